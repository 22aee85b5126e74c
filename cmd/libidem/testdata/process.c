// Tests libidem in an awkward process: with threads, forks and a changed floating-point
// environment. It is also linked with -ffast-math, which flushes subnormals from the start.

#define _GNU_SOURCE
#include <fenv.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

enum { COL = IDEM_COL_MAJOR, N = IDEM_NO_TRANS, ORDER = 120, THREADS = 16 };

static double *a, solution[ORDER];
static idem_factors *factors;

static void *call_from_thread(void *number) {
	double x[ORDER];
	char own[32];
	snprintf(own, sizeof own, "n is -%d", (int)(intptr_t)number);
	for (int round = 0; round < 5; round++) {
		FAILS(idem_dsum(-(intptr_t)number, a, 1, x, NULL), IDEM_BAD_ARGUMENT, own);
		OK(idem_dsolve(COL, ORDER, 1, a, ORDER, a + 1, ORDER, x, ORDER, NULL, NULL));
		CHECK(SAME(x, solution));
		OK(idem_dsolve_factored(factors, COL, 1, a + 1, ORDER, x, ORDER, NULL, NULL));
		CHECK(SAME(x, solution) && strcmp(idem_message(), own) == 0);
	}
	return NULL;
}

static void test_fork(void) {
	pid_t child = fork();
	if (child == 0) {
		double x[ORDER], one = 1;
		idem_factors *own;
		alarm(120);
		OK(idem_dsolve(COL, 1, 1, &one, 1, &one, 1, x, 1, NULL, NULL));
		if (!factors) exit(0);
		OK(idem_dfactor(COL, ORDER, a, ORDER, &own, NULL));
		FAILS(idem_dsolve_factored(factors, COL, 1, a + 1, ORDER, x, ORDER, NULL, NULL), IDEM_FORKED, "fork");
		OK(idem_dsolve_factored(own, COL, 1, a + 1, ORDER, x, ORDER, NULL, NULL));
		CHECK(SAME(x, solution));
		exit(0);
	}
	int status;
	CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void test_threads_and_forks(void) {
	a = column_major(1, ORDER, ORDER);
	OK(idem_dsolve(COL, ORDER, 1, a, ORDER, a + 1, ORDER, solution, ORDER, NULL, NULL));
	OK(idem_dfactor(COL, ORDER, a, ORDER, &factors, NULL));
	pthread_t threads[THREADS];
	for (intptr_t i = 0; i < THREADS; i++) {
		CHECK(pthread_create(&threads[i], NULL, call_from_thread, (void *)(i + 1)) == 0);
		test_fork();
	}
	for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

// Every entry sums n subnormal products that each round to the least one, on any of Go's threads.
static void test_floating_point_environment(void) {
	enum { n = 256 };
	static double left[n * n], right[n * n], product[n * n];
	for (int i = 0; i < n * n; i++) left[i] = 0x3p-538, right[i] = 0x1p-538;
	idem_options options = in_arithmetic(IDEM_ORDERED);
	options.threads = 4;
	fesetround(FE_DOWNWARD);
	feclearexcept(FE_ALL_EXCEPT);
	feenableexcept(FE_INEXACT | FE_UNDERFLOW);
	int traps = fegetexcept();
	OK(idem_dgemm(COL, N, N, n, n, n, 1, left, n, right, n, 0, product, n, &options));
	CHECK(fegetround() == FE_DOWNWARD && fegetexcept() == traps && !fetestexcept(FE_ALL_EXCEPT));
	fedisableexcept(FE_ALL_EXCEPT);
	fesetround(FE_TONEAREST);
	const uint64_t bits = n;
	for (int i = 0; i < n * n; i++) CHECK(memcmp(&product[i], &bits, sizeof bits) == 0);
}

int main(void) {
	test_fork();
	test_floating_point_environment();
	test_threads_and_forks();
}
