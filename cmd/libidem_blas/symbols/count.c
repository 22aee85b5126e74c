// With IDEM_COUNT_CALLS=1, a process lists at its exit the calls that reached idem.

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bridge.h"

static int counting;

// called lists the symbols that have a count.
static struct symbol *called;

void count_call(struct symbol *symbol) {
	if (counting && __atomic_fetch_add(&symbol->calls, 1, __ATOMIC_RELAXED) == 0)
		symbol->next = __atomic_exchange_n(&called, symbol, __ATOMIC_ACQ_REL);
}

static void forget_parents_calls(void) {
	for (; called; called = called->next) called->calls = 0;
}

__attribute__((constructor)) static void start_counting(void) {
	const char *value = getenv("IDEM_COUNT_CALLS");
	counting = value && *value && strcmp(value, "0") != 0;
	if (counting) pthread_atfork(NULL, NULL, forget_parents_calls);
}

__attribute__((destructor)) static void print_counts(void) {
	for (const struct symbol *symbol = called; symbol; symbol = symbol->next)
		fprintf(stderr, "idem: %s %lu\n", symbol->name, symbol->calls);
}
