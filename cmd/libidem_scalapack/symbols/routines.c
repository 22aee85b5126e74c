// The exported symbols. Every argument is an address, and the lengths of Fortran's strings are not read.

#include <stdint.h>
#include <string.h>

#include "go.h"
#include "guest.h"
#include "host.h"
#include "tally.h"

struct symbol {
	const char *name;
	char *routine, letter;
	bool in_pblas;
	// These are set by the first call.
	bool ready;
	uint64_t *count;
	void *wide; // the program's own routine, if its integers have 64 bits
};

static void prepare(struct symbol *symbol) {
	if (has_wide_integers()) symbol->wide = need_routine(symbol->name);
	symbol->count = tally_counter(symbol->name, symbol->wide ? TALLY_WIDE : TALLY_SERVED);
	__atomic_store_n(&symbol->ready, true, __ATOMIC_RELEASE);
}

// pass_on gives each flag a length of 1. A routine takes no notice of words beyond its own.
static void pass_on(void *routine, void **arguments, int count) {
	enum { MOST = 21 };
	typedef uintptr_t w;
	w a[MOST];
	for (int i = 0; i < MOST; i++) a[i] = i < count ? (w)arguments[i] : 1;
	((void (*)(w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w))routine)(
		a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13], a[14], a[15], a[16], a[17], a[18], a[19], a[20]);
}

static void serve(struct symbol *symbol, void **arguments, int count) {
	if (!__atomic_load_n(&symbol->ready, __ATOMIC_ACQUIRE)) prepare(symbol);
	if (symbol->count) __atomic_fetch_add(symbol->count, 1, __ATOMIC_RELAXED);
	if (symbol->wide) {
		pass_on(symbol->wide, arguments, count);
		return;
	}
	struct outcome outcome = GUEST_CALL(goServe(symbol->routine, symbol->letter, arguments, count));
	if (outcome.bad == STOP) stop_all_ranks(outcome.context);
	if (outcome.bad) report_bad_argument(outcome.context, symbol->name, outcome.bad, symbol->in_pblas);
}

// A list of arguments applies ONE to each.
#define MATRIX(ONE, x) ONE(x), ONE(i##x), ONE(j##x), ONE(desc##x)
#define VECTOR(ONE, x) MATRIX(ONE, x), ONE(inc##x)

#define DOT(ONE) ONE(n), ONE(dot), VECTOR(ONE, x), VECTOR(ONE, y)
#define NORM(ONE) ONE(n), ONE(norm), VECTOR(ONE, x)
#define GEMM(ONE) ONE(transa), ONE(transb), ONE(m), ONE(n), ONE(k), ONE(alpha), MATRIX(ONE, a), MATRIX(ONE, b), ONE(beta), MATRIX(ONE, c)
#define SYRK(ONE) ONE(uplo), ONE(trans), ONE(n), ONE(k), ONE(alpha), MATRIX(ONE, a), ONE(beta), MATRIX(ONE, c)
#define TRSM(ONE) ONE(side), ONE(uplo), ONE(transa), ONE(diag), ONE(m), ONE(n), ONE(alpha), MATRIX(ONE, a), MATRIX(ONE, b)
#define GETRF(ONE) ONE(m), ONE(n), MATRIX(ONE, a), ONE(ipiv), ONE(info)
#define GESV(ONE) ONE(n), ONE(nrhs), MATRIX(ONE, a), ONE(ipiv), MATRIX(ONE, b), ONE(info)
#define GETRS(ONE) ONE(trans), GESV(ONE)
#define POTRF(ONE) ONE(uplo), ONE(n), MATRIX(ONE, a), ONE(info)
#define POSV(ONE) ONE(uplo), ONE(n), ONE(nrhs), MATRIX(ONE, a), MATRIX(ONE, b), ONE(info)

#define PARAMETER(x) void *x
#define ARGUMENT(x) x

#define SYMBOL(function, type, name_in_go, LIST, pblas) \
	void function(LIST(PARAMETER)) { \
		static struct symbol symbol = {.name = #function, .routine = #name_in_go, .letter = #type[0], .in_pblas = pblas}; \
		void *arguments[] = {LIST(ARGUMENT)}; \
		serve(&symbol, arguments, sizeof arguments / sizeof *arguments); \
	}

#define PBLAS(type, routine, LIST) SYMBOL(p##type##routine##_, type, routine, LIST, true)
#define SOLVER(type, routine, LIST) SYMBOL(p##type##routine##_, type, routine, LIST, false)

#define OF_ANY(type) \
	PBLAS(type, gemm, GEMM) \
	PBLAS(type, syrk, SYRK) \
	PBLAS(type, trsm, TRSM) \
	SOLVER(type, getrf, GETRF) \
	SOLVER(type, getrs, GETRS) \
	SOLVER(type, gesv, GESV) \
	SOLVER(type, potrf, POTRF) \
	SOLVER(type, potrs, POSV) \
	SOLVER(type, posv, POSV)

#define OF_REAL(type) \
	OF_ANY(type) \
	SYMBOL(p##type##dot_, type, dotu, DOT, true) \
	PBLAS(type, nrm2, NORM) \
	PBLAS(type, asum, NORM)

#define OF_COMPLEX(type, part) \
	OF_ANY(type) \
	PBLAS(type, herk, SYRK) \
	PBLAS(type, dotu, DOT) \
	PBLAS(type, dotc, DOT) \
	SYMBOL(p##part##type##nrm2_, type, nrm2, NORM, true) \
	SYMBOL(p##part##type##asum_, type, asum, NORM, true)

OF_REAL(s)
OF_REAL(d)
OF_COMPLEX(c, s)
OF_COMPLEX(z, d)
