#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "go.h"
#include "guest.h"
#include "short.h"

// The handlers are the program's. One defined here would hide them.
extern void xerbla_(const char *name, const int *position, size_t length) __attribute__((weak));
extern void cblas_xerbla(int position, const char *name, const char *format, ...) __attribute__((weak));

// While this is set, Netlib's cblas_xerbla exchanges positions, as Netlib's wrappers have exchanged arguments.
extern int RowMajorStrg __attribute__((weak));

static void report_to_xerbla(const char *symbol, int position) {
	enum { SHORTEST = 6 };
	char name[32] = "      ";
	size_t length = strlen(symbol);
	if (symbol[length - 1] == '_') length--;
	for (size_t i = 0; i < length; i++) name[i] = toupper(symbol[i]);
	xerbla_(name, &position, length < SHORTEST ? SHORTEST : length);
}

static void report(const char *symbol, int position) {
	if (cblas_xerbla && strncmp(symbol, "cblas_", strlen("cblas_")) == 0) {
		if (&RowMajorStrg) RowMajorStrg = 0;
		cblas_xerbla(position, symbol, "");
	} else if (xerbla_) {
		report_to_xerbla(symbol, position);
	} else {
		fprintf(stderr, "idem: argument %d of %s is bad\n", position, symbol);
	}
}

static bool served_in_c(int routine, int layout, const void **arguments) {
	short_call *move = short_moves[routine], *sum = short_sums[routine];
	if (!(move || sum) || !guest_goroutine || !short_calls) return false;
	guest_fenv callers = guest_default_fenv();
	bool served = (move && move(layout, arguments)) || (sum && sum(layout, arguments));
	guest_restore_fenv(callers);
	return served;
}

int dispatch(struct symbol *symbol, int routine, int layout, const void **arguments) {
	count_call(symbol);
	if (served_in_c(routine, layout, arguments)) return 0;
	int position = GUEST_CALL(goCall(routine, layout, arguments));
	if (position == 0) return 0;
	if (position == STOP) exit(2);
	position -= !symbol->has_layout;
	report(symbol->name, position);
	return position;
}
