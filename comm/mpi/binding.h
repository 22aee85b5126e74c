// Wrappers that keep MPI's sentinel pointers off Go's stacks, and whose char *
// arguments spare cgo its scan for Go pointers.

#include <mpi.h>
#include <stdlib.h>

// allocate returns NULL where cgo's malloc would end the process.
static inline void *allocate(size_t size) { return malloc(size); }

static inline int start_send(char *data, int length, int to, int tag, MPI_Comm comm, MPI_Request *request) {
	return MPI_Isend(data, length, MPI_BYTE, to, tag, comm, request);
}

static inline int start_receive(char *data, int length, int from, int tag, MPI_Comm comm, MPI_Request *request) {
	return MPI_Irecv(data, length, MPI_BYTE, from, tag, comm, request);
}

static inline int start_broadcast(char *data, int length, int root, MPI_Comm comm, MPI_Request *request) {
	return MPI_Ibcast(data, length, MPI_BYTE, root, comm, request);
}

typedef struct {
	int code, length;
} arrival;

// probe waits until a message is on offer, and leaves it there.
static inline arrival probe(int from, int tag, MPI_Comm comm) {
	MPI_Status status;
	arrival a = {MPI_Probe(from, tag, comm, &status), 0};
	if (a.code == MPI_SUCCESS) a.code = MPI_Get_count(&status, MPI_BYTE, &a.length);
	return a;
}

static inline int receive(char *data, int length, int from, int tag, MPI_Comm comm) {
	return MPI_Recv(data, length, MPI_BYTE, from, tag, comm, MPI_STATUS_IGNORE);
}

static inline int poll_for(int from, int tag, MPI_Comm comm) {
	int found;
	return MPI_Iprobe(from, tag, comm, &found, MPI_STATUS_IGNORE);
}

static inline int wait_for(MPI_Request *request) { return MPI_Wait(request, MPI_STATUS_IGNORE); }

static inline arrival wait_for_receive(MPI_Request *request) {
	MPI_Status status;
	arrival a = {MPI_Wait(request, &status), 0};
	if (a.code == MPI_SUCCESS) a.code = MPI_Get_count(&status, MPI_BYTE, &a.length);
	return a;
}

static inline MPI_Comm comm_from_handle(MPI_Fint handle) { return MPI_Comm_f2c(handle); }

static inline MPI_Fint world_handle(void) { return MPI_Comm_c2f(MPI_COMM_WORLD); }

// Open MPI turns an unknown handle into NULL.
static inline int is_null(MPI_Comm comm) { return comm == MPI_COMM_NULL || !comm; }

static inline int return_errors(MPI_Comm comm) { return MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN); }

static inline int abort_world(int code) { return MPI_Abort(MPI_COMM_WORLD, code); }
