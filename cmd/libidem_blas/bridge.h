// What the C and Go halves of the library share.

#ifndef BRIDGE_H
#define BRIDGE_H

#include <stddef.h>

// The routines that package signatures lacks. Its own follow from LISTED on.
enum {
	ROTG_s, ROTG_d, ROTG_c, ROTG_z, ROTMG_s, ROTMG_d, CABS1_s, CABS1_d,
	BATCH_s, BATCH_d, BATCH_c, BATCH_z, STRIDED_s, STRIDED_d, STRIDED_c, STRIDED_z,
	LISTED
};

enum { ROW_MAJOR = 101, COLUMN_MAJOR = 102 };

// Go sets this at its first call, unless short.h's calls may not run. It lies among Go's variables,
// so a child of fork() starts without it.
extern int short_calls;
enum { SHORT_EXACT = 1, SHORT_ORDERED };

// goCall returns 0, or STOP once it has said why the program must, or the position of a bad
// argument, where the layout is the first whether the routine has one or not.
enum { STOP = -1 };

// dispatch runs a routine on the addresses of its arguments, followed by that of any result.
// It returns 0, or the position of a bad argument that it has reported.
int dispatch(const char *symbol, int has_layout, int routine, int layout, const void **arguments);

void report_bad_argument(const char *symbol, int position);

#define DISPATCH(has_layout, layout, routine, ...) dispatch(__func__, has_layout, routine, layout, (const void *[]){__VA_ARGS__})
#define FORTRAN(...) DISPATCH(0, COLUMN_MAJOR, __VA_ARGS__)
#define CBLAS1(...) DISPATCH(0, COLUMN_MAJOR, __VA_ARGS__)
#define CBLAS(...) DISPATCH(1, layout, __VA_ARGS__)

#define LAPACK(...) \
	do { \
		*info = 0; \
		int bad = FORTRAN(__VA_ARGS__, info); \
		if (bad) *info = -bad; \
	} while (0)

#endif
