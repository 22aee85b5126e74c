#define _GNU_SOURCE
#include "tally.h"

#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// A name may have several entries, if threads or forked processes asked for it at once.
struct entry {
	uint64_t count;
	uint32_t kind;
	char name[52];
};

enum { ENTRIES = 4095 };

static struct table {
	_Alignas(sizeof(struct entry)) uint32_t used;
	_Alignas(sizeof(struct entry)) struct entry entries[ENTRIES];
} *table;

// A child of fork() shares a table that is a file, and clears one that is not.
static bool in_file, listing;

static int add_object(struct dl_phdr_info *object, size_t size, void *file) {
	char program[PATH_MAX] = "";
	if (!*object->dlpi_name && readlink("/proc/self/exe", program, sizeof program - 1) < 0) return 0;
	char *path = *object->dlpi_name ? realpath(object->dlpi_name, program) : program;
	return path && write(*(int *)file, path, strlen(path) + 1) < 0;
}

// report_path returns false outside "idem run".
static bool report_path(char path[PATH_MAX], const char *name) {
	const char *directory = secure_getenv("IDEM_RUN_REPORT");
	return directory && snprintf(path, PATH_MAX, "%s/%s", directory, name) < PATH_MAX;
}

static void report_objects(void) {
	char path[PATH_MAX];
	int file = report_path(path, "objects") ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
	if (file < 0) return;
	dl_iterate_phdr(add_object, &file);
	close(file);
}

static struct table *map_report(void) {
	char path[PATH_MAX];
	int file = report_path(path, "calls.XXXXXX") ? mkostemp(path, O_CLOEXEC) : -1;
	if (file < 0) return NULL;
	void *mapped = MAP_FAILED;
	if (posix_fallocate(file, 0, sizeof *table) == 0) // On a full disk, a page without room would be a SIGBUS.
		mapped = mmap(NULL, sizeof *table, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
	close(file);
	return mapped == MAP_FAILED ? NULL : mapped;
}

static uint32_t count_entries(void) {
	uint32_t used = table ? __atomic_load_n(&table->used, __ATOMIC_ACQUIRE) : 0;
	return used < ENTRIES ? used : ENTRIES;
}

static void forget_parents_calls(void) {
	if (in_file) listing = false; // The parent lists both's.
	else for (uint32_t i = 0; i < count_entries(); i++) table->entries[i].count = 0;
}

static void open_table(void) {
	const char *value = getenv("IDEM_COUNT_CALLS");
	listing = value && *value && strcmp(value, "0") != 0;
	table = map_report();
	in_file = table;
	if (!table && listing) table = aligned_alloc(sizeof(struct entry), sizeof *table);
	if (table && !in_file) memset(table, 0, sizeof *table);
	if (table) pthread_atfork(NULL, NULL, forget_parents_calls);
}

uint64_t *tally_counter(const char *name, enum tally_kind kind) {
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, open_table);
	if (!table) return NULL;
	for (struct entry *entry = table->entries; entry < table->entries + count_entries(); entry++)
		if (strcmp(entry->name, name) == 0 && entry->kind == kind) return &entry->count;
	uint32_t i = __atomic_fetch_add(&table->used, 1, __ATOMIC_ACQ_REL);
	if (i >= ENTRIES) return NULL;
	table->entries[i].kind = kind;
	snprintf(table->entries[i].name, sizeof table->entries[i].name, "%s", name);
	return &table->entries[i].count;
}

__attribute__((destructor)) static void finish(void) {
	report_objects();
	for (uint32_t i = 0; listing && i < count_entries(); i++) {
		const struct entry *entry = &table->entries[i];
		if (entry->count && entry->kind == TALLY_SERVED) fprintf(stderr, "idem: %s %llu\n", entry->name, (unsigned long long)entry->count);
	}
}
