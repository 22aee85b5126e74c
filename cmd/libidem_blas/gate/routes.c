#include <errno.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#include "gate.h"
#include "guest.h"
#include "tally.h"

_Static_assert(offsetof(struct route, size) == ROUTE_SIZE && offsetof(struct route, to.target) == ROUTE_TARGET &&
		offsetof(struct route, to.count) == ROUTE_COUNT && offsetof(struct route, next) == ROUTE_NEXT &&
		offsetof(struct gate, code) == GATE_CODE && offsetof(struct gate, words) == GATE_WORDS,
	"gates.S has other places");

static void warn_without_lapack(void) {
	static bool warned;
	if (has_lapack || __atomic_exchange_n(&warned, true, __ATOMIC_RELAXED)) return;
	fputs("idem: warning: this libidem_blas was built without LAPACK. Only LU and Cholesky are idem's, "
		  "so the bits of other LAPACK routines may vary\n", stderr);
}

static struct destination add_route(struct gate *gate, uintptr_t address) {
	struct caller caller = caller_at(address);
	struct route route = {.from = caller.from, .size = caller.size, .loads = count_loads()};
	struct destination to = {gate->words < 0 ? (char *)gate + gate->code : (void *)gate_pinned, NULL};
	bool lasting = true;
	if (!is_in_idem((void *)address)) {
		void *wide = wide_routine(&caller, gate->name, &lasting);
		if (wide) to.target = wide;
		else warn_without_lapack();
		to.count = tally_counter(gate->name, wide ? TALLY_WIDE : TALLY_SERVED);
	}
	route.to = lasting ? to : (struct destination){gate_ask, NULL};
	route.for_now = to;

	struct route *kept = malloc(sizeof *kept);
	if (!kept) return to;
	*kept = route;
	kept->next = __atomic_load_n(&gate->routes, __ATOMIC_ACQUIRE);
	while (!__atomic_compare_exchange_n(&gate->routes, &kept->next, kept, true, __ATOMIC_RELEASE, __ATOMIC_ACQUIRE)) {}
	return to;
}

void *find_target(struct gate *gate, uintptr_t caller) {
	struct route *route = __atomic_load_n(&gate->routes, __ATOMIC_ACQUIRE);
	while (route && caller - route->from >= route->size) route = route->next;
	struct destination to;
	if (route && route->loads == count_loads()) {
		to = route->for_now;
	} else {
		int callers_errno = errno;
		guest_fenv callers = guest_default_fenv();
		to = add_route(gate, caller);
		guest_restore_fenv(callers);
		errno = callers_errno;
	}
	if (to.count) __atomic_fetch_add(to.count, 1, __ATOMIC_RELAXED);
	return to.target;
}
