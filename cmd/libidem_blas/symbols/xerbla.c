// The handlers of bad arguments. A program's own take precedence over these. Those of its libraries
// would come too late in a preloaded library's search order, so these pass the call on to them.

#define _GNU_SOURCE
#include <ctype.h>
#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "bridge.h"

// Netlib's CBLAS exports both. While the first is set, its cblas_xerbla exchanges positions, as its wrappers have
// exchanged arguments.
int RowMajorStrg, CBLAS_CallFromC;

void xerbla_(const char *name, const int *position, size_t length) {
	void (*next)(const char *, const int *, size_t) = dlsym(RTLD_NEXT, "xerbla_");
	if (next) {
		next(name, position, length);
		return;
	}
	int letters = 0;
	while (letters < (int)length && letters < 32 && isgraph((unsigned char)name[letters])) letters++;
	fprintf(stderr, "idem: argument %d of %.*s is bad\n", *position, letters, name);
}

static void report_to_xerbla(const char *symbol, int position) {
	enum { SHORTEST = 6 };
	char name[32] = "      ";
	size_t length = strnlen(symbol, sizeof name - 1);
	if (length > 0 && symbol[length - 1] == '_') length--;
	for (size_t i = 0; i < length; i++) name[i] = toupper((unsigned char)symbol[i]);
	xerbla_(name, &position, length < SHORTEST ? SHORTEST : length);
}

void cblas_xerbla(int position, const char *name, const char *format, ...) {
	void (*next)(int, const char *, const char *, ...) = dlsym(RTLD_NEXT, "cblas_xerbla");
	if (!next) {
		report_to_xerbla(name, position);
		return;
	}
	char text[256];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(text, sizeof text, format, arguments);
	va_end(arguments);
	next(position, name, "%s", text);
}

void report_bad_argument(const char *symbol, int position) {
	if (strncmp(symbol, "cblas_", strlen("cblas_")) != 0) {
		report_to_xerbla(symbol, position);
		return;
	}
	RowMajorStrg = 0;
	cblas_xerbla(position, symbol, "%s", "");
}
