// Stands in, by LD_PRELOAD, for an RDMA network under MPI. Such a network pins a buffer's pages, reads
// and writes those pages and not their addresses, and caches the pins by address. As MPI libraries have
// done, this one keeps its cache right by making malloc release no page.
//
// vmsplice pins a page by putting it into a pipe, and tee reads it from there. A page that differs from
// what the program has at its address would have given a wrong result, so that ends the process.

#define _GNU_SOURCE
#include <fcntl.h>
#include <malloc.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// It pins one page in each STRIDE, and compares that page's first bytes.
enum { STRIDE = 128 << 10, SAMPLE = 4096, MOST_PINS = 800 };

static struct {
	const char *page;
	int pipe;
} pins[MOST_PINS];
static int pin_count, wire[2];
static long reuses;

static void stop(const char *why) {
	fprintf(stderr, "rdma: %s\n", why);
	_exit(3);
}

__attribute__((constructor)) static void keep_pages(void) {
	mallopt(M_MMAP_MAX, 0);
	mallopt(M_TRIM_THRESHOLD, -1);
	mallopt(M_ARENA_MAX, 1);
}

static void pin(const char *page) {
	int ends[2];
	if (pipe(ends) != 0 || vmsplice(ends[1], &(struct iovec){(void *)page, SAMPLE}, 1, 0) != SAMPLE) stop("cannot pin a page");
	close(ends[1]);
	pins[pin_count].page = page;
	pins[pin_count++].pipe = ends[0];
}

static void compare(int pinned, const char *page) {
	char seen[SAMPLE];
	if (!wire[0] && pipe(wire) != 0) stop("no pipe");
	if (tee(pinned, wire[1], SAMPLE, 0) != SAMPLE || read(wire[0], seen, SAMPLE) != SAMPLE) stop("cannot read a pinned page");
	if (memcmp(seen, page, SAMPLE) != 0) stop("a buffer's pinned pages are stale");
	reuses++;
}

static void use(const char *buffer, int count, MPI_Datatype type) {
	if (type != MPI_BYTE) return;
	for (const char *page = buffer + -(uintptr_t)buffer % STRIDE; page + SAMPLE <= buffer + count; page += STRIDE) {
		int i = 0;
		while (i < pin_count && pins[i].page != page) i++;
		if (i < pin_count) compare(pins[i].pipe, page);
		else if (pin_count < MOST_PINS) pin(page);
	}
}

int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm, MPI_Request *request) {
	use(buffer, count, type);
	return PMPI_Isend(buffer, count, type, to, tag, comm, request);
}

int MPI_Recv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm, MPI_Status *status) {
	int code = PMPI_Recv(buffer, count, type, from, tag, comm, status);
	use(buffer, count, type);
	return code;
}

int MPI_Finalize(void) {
	if (reuses == 0) stop("no pinned page was used twice, so nothing was tested");
	return PMPI_Finalize();
}
