// Go's mmap.

#define _GNU_SOURCE
#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>

// At its start Go reserves over 1 GiB for tables of which it maps a few pages. A limit on the address
// space counts all of that. So under one, each table gets a slot in a zone that the kernel, which
// fills the space from the top, never reaches. A page at the slot's start marks it as taken.
#define ZONE ((uintptr_t)3 << 44)
#define SLOT ((uintptr_t)1 << 32)
enum { SLOTS = 64, LEAST_TABLE = 64 << 20 };

static bool space_is_limited(void) {
	struct rlimit limit;
	return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

static void *map_unforked(void *address, size_t length, int protection, int flags, int file, off_t offset) {
	void *mapped = mmap(address, length, protection, flags, file, offset);
	if (mapped != MAP_FAILED) madvise(mapped, length, MADV_DONTFORK);
	return mapped;
}

static void *take_slot(void) {
	for (uintptr_t slot = ZONE; slot < ZONE + SLOTS * SLOT; slot += SLOT) {
		void *mark = map_unforked((void *)slot, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		if (mark == (void *)slot) return (void *)(slot + SLOT / 2);
		if (mark != MAP_FAILED) munmap(mark, 1);
	}
	return NULL;
}

void *guest_mmap(void *address, size_t length, int protection, int flags, int file, off_t offset) {
	bool is_table = !address && protection == PROT_NONE && length >= LEAST_TABLE && length <= SLOT / 2;
	void *slot = is_table && space_is_limited() ? take_slot() : NULL;
	if (slot) return slot;
	bool in_zone = (uintptr_t)address + length > ZONE && (uintptr_t)address < ZONE + SLOTS * SLOT;
	if (in_zone && !(flags & MAP_FIXED)) { // Go places its heap at random, and will try elsewhere.
		errno = ENOMEM;
		return MAP_FAILED;
	}
	return map_unforked(address, length, protection, flags, file, offset);
}
