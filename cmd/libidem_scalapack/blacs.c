// The calls of the program's BLACS, and of its handlers of errors.

#include <ctype.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bridge.h"
#include "host.h"

typedef void gridinfo(const void *context, void *rows, void *cols, void *row, void *col);
typedef void transfer(const int *context, const int *m, const int *n, int *a, const int *lda, const int *row, const int *col);
typedef void blacs_abort(const int *context, const int *status);
typedef void pxerbla(const int *context, const char *name, const int *number, size_t length);
typedef void pblas_abort(int context, const char *name, int info);

// These references make the linker export what a program has from a static ScaLAPACK.
__attribute__((weak)) gridinfo blacs_gridinfo_;
__attribute__((weak)) transfer igesd2d_, igerv2d_;
__attribute__((weak)) blacs_abort blacs_abort_;
__attribute__((weak)) pxerbla pxerbla_;
__attribute__((weak)) pblas_abort PB_Cabort;
__attribute__((weak)) int numroc_(void);

#define NEED(name) (name ? name : need_routine(#name))
#define FIND(name) (name ? name : find_routine(#name))

static gridinfo *tell_grid;
static transfer *send_words, *receive_words;
static bool wide;
static pthread_once_t found = PTHREAD_ONCE_INIT;

// The grid of no context has -1 rows, which fills as many bytes as an integer has.
static void find_blacs(void) {
	const int64_t no_context = -1;
	int64_t answers[4] = {0};
	tell_grid = NEED(blacs_gridinfo_);
	send_words = NEED(igesd2d_);
	receive_words = NEED(igerv2d_);
	tell_grid(&no_context, &answers[0], &answers[1], &answers[2], &answers[3]);
	wide = answers[0] == -1;
}

bool has_wide_integers(void) {
	pthread_once(&found, find_blacs);
	return wide;
}

struct grid grid_of(int context) {
	struct grid g;
	pthread_once(&found, find_blacs);
	tell_grid(&context, &g.rows, &g.cols, &g.row, &g.col);
	return g;
}

// MPI may pin what it sees, and so must see no memory of Go's. The BLACS themselves serve one thread at a time.
static int staged[1 << 16];

static size_t piece_of(size_t length) { return length < sizeof staged ? length : sizeof staged; }

static void transfer_staged(transfer *routine, int context, int row, int col, size_t length) {
	const int words = (length + sizeof(int) - 1) / sizeof(int), one = 1;
	routine(&context, &words, &one, staged, &words, &row, &col);
}

void send_bytes(int context, int row, int col, const char *data, size_t length) {
	for (size_t piece; (piece = piece_of(length)) > 0; data += piece, length -= piece) {
		memcpy(staged, data, piece);
		transfer_staged(send_words, context, row, col, piece);
	}
}

void receive_bytes(int context, int row, int col, char *data, size_t length) {
	for (size_t piece; (piece = piece_of(length)) > 0; data += piece, length -= piece) {
		transfer_staged(receive_words, context, row, col, piece);
		memcpy(data, staged, piece);
	}
}

void stop_all_ranks(int context) {
	const int status = 2;
	blacs_abort *stop = FIND(blacs_abort_);
	if (stop) stop(&context, &status);
	exit(status);
}

// is_own tells whether a handler is the program's, and not its ScaLAPACK's.
static bool is_own(void *handler) { return handler && object_of(handler) != object_of(FIND(numroc_)); }

// The PBLAS have no info to return, so they end the program, by PB_Cabort. A program's own handler decides for itself.
void report_bad_argument(int context, const char *symbol, int number, bool in_pblas) {
	char name[16] = "";
	for (size_t i = 0; symbol[i] != '_'; i++) name[i] = toupper((unsigned char)symbol[i]);
	pxerbla *handler = FIND(pxerbla_);
	pblas_abort *aborter = FIND(PB_Cabort);
	if (in_pblas && aborter && (is_own(aborter) || !is_own(handler))) {
		aborter(context, name, -number);
		return;
	}
	if (handler) handler(&context, name, &number, strlen(name));
	else fprintf(stderr, "idem: argument %d of %s is bad\n", number, name);
	if (in_pblas && !is_own(handler)) stop_all_ranks(context);
}
