// Some BLASes have 64-bit integers under the usual names. Their callers bind to idem all the same,
// if it comes first, and must be sent back.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gate.h"

static int find_segment(struct dl_phdr_info *object, size_t size, void *data) {
	struct caller *caller = data;
	for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
		uintptr_t from = object->dlpi_addr + segment->p_vaddr;
		if (segment->p_type != PT_LOAD || caller->address - from >= segment->p_memsz) continue;
		*caller = (struct caller){caller->address, from, segment->p_memsz, object->dlpi_name};
		return 1;
	}
	return 0;
}

struct caller caller_at(uintptr_t address) {
	uintptr_t page = getpagesize();
	struct caller caller = {address, address - address % page, page, NULL};
	dl_iterate_phdr(find_segment, &caller);
	return caller;
}

static int note_loads(struct dl_phdr_info *object, size_t size, void *loads) {
	*(unsigned long long *)loads = object->dlpi_adds;
	return 1;
}

unsigned long long count_loads(void) {
	unsigned long long loads = 0;
	dl_iterate_phdr(note_loads, &loads);
	return loads;
}

bool is_in_idem(const void *address) {
	extern __attribute__((visibility("hidden"))) const char __ehdr_start[], _end[];
	return (const char *)address >= __ehdr_start && (const char *)address < _end;
}

static void *handle_of(const char *path) { return path && *path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL; }

enum width { NO_BLAS, NARROW, WIDE };

// width_of asks a library, or those that it needs, for a dot product whose length is 1 in 32 bits and negative in 64.
static enum width width_of(void *library) {
	typedef const int64_t *integer;
	const int64_t length = -((int64_t)1 << 32) + 1, step = 1;
	const double one = 1;
	double (*fortran)(integer, const double *, integer, const double *, integer) = dlsym(library, "ddot_");
	double (*c)(int64_t, const double *, int64_t, const double *, int64_t) = dlsym(library, "cblas_ddot");
	if (fortran && !is_in_idem(fortran)) return fortran(&length, &one, &step, &one, &step) == 0 ? WIDE : NARROW;
	if (c && !is_in_idem(c)) return c(length, &one, step, &one, step) == 0 ? WIDE : NARROW;
	return NO_BLAS;
}

// is_wide goes by the file's name if the library has no dot product.
static bool is_wide(void *routine) {
	const char *path = caller_at((uintptr_t)routine).path;
	void *library = handle_of(path);
	if (!library) return false;
	enum width width = width_of(library);
	dlclose(library);
	return width == WIDE || (width == NO_BLAS && strstr(basename(path), "64."));
}

struct paths {
	char **list;
	size_t count;
};

static int note_path(struct dl_phdr_info *object, size_t size, void *data) {
	struct paths *paths = data;
	char **longer = reallocarray(paths->list, paths->count + 1, sizeof *longer);
	if (!longer) return 1;
	paths->list = longer;
	longer[paths->count++] = strdup(object->dlpi_name);
	return 0;
}

// among_all is for a caller that has no BLAS of its own. Then the call came through a pointer, or by a tail call.
static void *among_all(const char *name) {
	struct paths paths = {0};
	void *wide = NULL;
	bool narrow = false;
	dl_iterate_phdr(note_path, &paths);
	for (size_t i = 0; i < paths.count; i++) {
		void *library = handle_of(paths.list[i]);
		free(paths.list[i]);
		if (!library) continue;
		void *routine = dlsym(library, name);
		if (routine && !is_in_idem(routine)) {
			if (is_wide(routine)) wide = routine;
			else narrow = true;
		}
		if (routine != wide || !wide) dlclose(library); // A route's target stays loaded.
	}
	free(paths.list);
	if (wide && narrow) {
		fprintf(stderr, "idem: this process has a BLAS with 32-bit integers and one with 64, and a call of %s may mean either\n", name);
		exit(2);
	}
	return wide;
}

void *wide_routine(const struct caller *caller, const char *name, bool *lasting) {
	const char *preloaded = getenv("LD_PRELOAD");
	void *library = handle_of(caller->path); // It stays open, so that no other object takes over its route.
	void *own = library ? dlsym(library, name) : NULL, *next = dlsym(RTLD_NEXT, name);
	void *meant = next && !is_in_idem(own) ? next : own, *wide = NULL;
	if (meant) {
		wide = !is_in_idem(meant) && is_wide(meant) ? meant : NULL;
	} else if (preloaded && strstr(preloaded, "libidem_blas")) { // Otherwise the program asked for idem.
		*lasting = false;
		wide = among_all(name);
	}
	dlerror(); // The program's next one is its own.
	return wide;
}
