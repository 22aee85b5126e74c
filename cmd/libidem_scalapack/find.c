#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

#include "host.h"

void *object_of(const void *address) {
	Dl_info info;
	return address && dladdr(address, &info) ? info.dli_fbase : NULL;
}

static void *unless_ours(void *routine) { return object_of(routine) == object_of(unless_ours) ? NULL : routine; }

struct search {
	int to_skip;
	char path[PATH_MAX];
};

static int copy_path(struct dl_phdr_info *object, size_t size, void *data) {
	struct search *search = data;
	if (search->to_skip-- > 0) return 0;
	snprintf(search->path, sizeof search->path, "%s", object->dlpi_name);
	return 1;
}

// among_all asks one object at a time, since dlopen may not be called during the walk.
static void *among_all(const char *name) {
	for (int i = 0;; i++) {
		struct search search = {.to_skip = i};
		if (!dl_iterate_phdr(copy_path, &search)) return NULL;
		void *library = dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD);
		if (!library) continue;
		void *routine = unless_ours(dlsym(library, name));
		if (routine) return routine; // It stays loaded.
		dlclose(library);
	}
}

void *find_routine(const char *name) {
	void *routine = unless_ours(dlsym(RTLD_DEFAULT, name));
	if (!routine) routine = dlsym(RTLD_NEXT, name);
	if (!routine) routine = among_all(name);
	dlerror(); // The program's next one is its own.
	return routine;
}

void *need_routine(const char *name) {
	void *routine = find_routine(name);
	if (routine) return routine;
	fprintf(stderr, "idem: the program has no %s: link it with ScaLAPACK, after the flags of pkg-config's idem-scalapack\n", name);
	exit(2);
}
