// The program's own ScaLAPACK, which may be linked, static, or opened by dlopen for itself alone.

#ifndef HOST_H
#define HOST_H

#include <stdbool.h>

#pragma GCC visibility push(hidden)

// find_routine returns the first function of a name that is not in this library, or null.
void *find_routine(const char *name);

// need_routine ends the program where find_routine returns null.
void *need_routine(const char *name);

// object_of returns the base of the executable or library that has an address.
void *object_of(const void *address);

// has_wide_integers tells whether those of the program's BLACS have 64 bits.
bool has_wide_integers(void);

// report_bad_argument passes a bad argument's number on to the program's handler.
void report_bad_argument(int context, const char *symbol, int number, bool in_pblas);

_Noreturn void stop_all_ranks(int context);

#pragma GCC visibility pop

#endif
