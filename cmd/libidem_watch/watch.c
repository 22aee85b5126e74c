// libidem_watch.so, which only "idem run" loads. It counts a program's calls of the ScaLAPACK routines whose bits
// depend on the grid, and lets them run. On a link line its symbols would hide those of a static ScaLAPACK.

#define _GNU_SOURCE
#include <errno.h>
#include <link.h>
#include <stdint.h>

#include "host.h"
#include "tally.h"

// stubs.S has one for each routine.
struct watched {
	void *target;
	uint64_t *count;
	uintptr_t from, size; // the code around the target, whose calls are ScaLAPACK's own
	char name[];
};

static int find_code(struct dl_phdr_info *object, size_t size, void *data) {
	struct watched *code = data;
	for (int i = 0; i < object->dlpi_phnum; i++) {
		code->from = object->dlpi_addr + object->dlpi_phdr[i].p_vaddr;
		code->size = object->dlpi_phdr[i].p_memsz;
		if (object->dlpi_phdr[i].p_type == PT_LOAD && (uintptr_t)code->target - code->from < code->size) return 1;
	}
	return 0;
}

static void prepare(struct watched *routine) {
	int callers_errno = errno;
	struct watched found = {.target = need_routine(routine->name)};
	dl_iterate_phdr(find_code, &found);
	routine->from = found.from;
	routine->size = found.size;
	routine->count = tally_counter(routine->name, TALLY_ON_GRID);
	__atomic_store_n(&routine->target, found.target, __ATOMIC_RELEASE);
	errno = callers_errno;
}

// note_call returns the routine to go on to.
__attribute__((visibility("hidden"))) void *note_call(struct watched *routine, uintptr_t caller) {
	if (!__atomic_load_n(&routine->target, __ATOMIC_ACQUIRE)) prepare(routine);
	if (routine->count && caller - routine->from >= routine->size) __atomic_fetch_add(routine->count, 1, __ATOMIC_RELAXED);
	return routine->target;
}
