// Every exported routine is a stub that jumps to the gate in gates.S. The gate looks up its caller among
// the symbol's routes, counts the call if that is wanted, and jumps on with the arguments untouched:
// to idem's own routine, to the pinned LAPACK's, or back to the program's BLAS if its integers have 64 bits.

#ifndef GATE_H
#define GATE_H

// The places of the fields below, for gates.S.
#define ROUTE_FROM 0
#define ROUTE_SIZE 8
#define ROUTE_TARGET 16
#define ROUTE_COUNT 24
#define ROUTE_NEXT 32
#define GATE_CODE 8
#define GATE_WORDS 16

#ifndef __ASSEMBLER__

#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

// A destination's count may be null.
struct destination {
	void *target;
	uint64_t *count;
};

// A route is for the callers in one range of addresses. It never changes once a gate has it.
struct route {
	uintptr_t from, size;
	struct destination to;
	struct route *next;
	// If its target is gate_ask, it leads to for_now for as long as no further object is loaded.
	struct destination for_now;
	unsigned long long loads;
};

struct gate {
	struct route *routes;
	intptr_t code; // from the gate's own address, which spares a relocation
	int64_t words; // that the arguments of a pinned routine take, or -1 for one of idem's own
	char name[];
};

// gate_ask saves the arguments, and jumps to what find_target returns.
void gate_ask(void);
void *find_target(struct gate *gate, uintptr_t caller);

// gate_pinned calls a pinned routine in the default floating-point environment.
void gate_pinned(void);

extern const bool has_lapack;

// A caller is the loaded object from which a call comes.
struct caller {
	uintptr_t address, from, size;
	const char *path; // empty for the program, and null for code that was made at run time
};

struct caller caller_at(uintptr_t address);

// count_loads rises whenever an object is loaded.
unsigned long long count_loads(void);

// wide_routine returns the routine with 64-bit integers that the caller means by a name, or null if idem
// is to serve it. *lasting tells whether that holds whatever is loaded later.
void *wide_routine(const struct caller *caller, const char *name, bool *lasting);

bool is_in_idem(const void *address);

#pragma GCC visibility pop

#endif

#endif
