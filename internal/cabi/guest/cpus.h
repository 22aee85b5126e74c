// The CPUs on which Go's threads may run: those of the threads that have called, and OpenMP's places.

#ifndef GUEST_CPUS_H
#define GUEST_CPUS_H

#include <sched.h>

#pragma GCC visibility push(hidden)

// A cpu_set_t holds only 1024.
typedef struct {
	cpu_set_t parts[8];
} guest_cpus;

// guest_callers_cpus may take the dynamic linker's lock, so the caller holds none of its own.
void guest_callers_cpus(guest_cpus *cpus);

// guest_add_cpus returns how many of them are new.
int guest_add_cpus(const guest_cpus *cpus);

void guest_forget_cpus(void);

#pragma GCC visibility pop

#endif
