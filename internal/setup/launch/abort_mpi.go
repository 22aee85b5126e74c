//go:build mpi

package launch

/*
#include <fcntl.h>
#include <mpi.h>
#include <unistd.h>

static MPI_Comm new_channel(void) {
	MPI_Comm channel;
	MPI_Comm_dup(MPI_COMM_WORLD, &channel);
	MPI_Comm_set_errhandler(channel, MPI_ERRORS_RETURN);
	return channel;
}

static void send_claim(MPI_Comm channel, int to) {
	MPI_Request request;
	if (MPI_Isend(NULL, 0, MPI_BYTE, to, 0, channel, &request) == MPI_SUCCESS) MPI_Request_free(&request);
}

// take_claim returns the rank that sent a claim, or -1 if none has arrived.
static int take_claim(MPI_Comm channel) {
	int arrived = 0;
	MPI_Status status;
	if (MPI_Iprobe(MPI_ANY_SOURCE, 0, channel, &arrived, &status) != MPI_SUCCESS || !arrived) return -1;
	MPI_Recv(NULL, 0, MPI_BYTE, status.MPI_SOURCE, 0, channel, MPI_STATUS_IGNORE);
	return status.MPI_SOURCE;
}

// abort_world first shuts stderr, where MPICH would add a line of its own.
static void abort_world(int code) {
	dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
	MPI_Abort(MPI_COMM_WORLD, code);
}
*/
import "C"

import (
	"math/bits"
	"os"
	"time"

	"github.com/idem/idem/comm"
)

const (
	claimTransit = 100 * time.Millisecond // ample for a claim to arrive
	killTransit  = 3 * time.Second        // ample for a launcher to end a job
)

// aborter chooses which of the failing ranks speaks, with no help from the
// healthy ones. A rank that hears no claim sends one to all the others, and
// the lowest claimant wins.
type aborter struct {
	channel    C.MPI_Comm
	rank, size int
}

func newAborter(world comm.Comm) *aborter {
	return &aborter{channel: C.new_channel(), rank: world.Rank(), size: world.Size()}
}

func (a *aborter) abort(exitCode int, message string) {
	if !a.mayLead() {
		// The leader's abort should end this process during the pause.
		time.Sleep(killTransit + a.stagger())
	}
	report(message)
	// A launcher may drop the output that it has not yet forwarded.
	time.Sleep(claimTransit)
	C.abort_world(C.int(exitCode))
	os.Exit(exitCode)
}

func (a *aborter) mayLead() bool {
	// Another thread cannot send, since the main one may be inside MPI.
	var onMainThread C.int
	C.MPI_Is_thread_main(&onMainThread)
	if onMainThread == 0 {
		return a.rank == 0
	}
	if a.hearsClaimBelow(a.size, a.stagger()) {
		return false
	}
	for rank := range a.size {
		if rank != a.rank {
			C.send_claim(a.channel, C.int(rank))
		}
	}
	return !a.hearsClaimBelow(a.rank, 2*claimTransit)
}

// stagger lets low ranks go first, so that few claim when all fail together.
func (a *aborter) stagger() time.Duration {
	return claimTransit * time.Duration(1+bits.Len(uint(a.rank)))
}

func (a *aborter) hearsClaimBelow(limit int, patience time.Duration) bool {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		switch claimant := int(C.take_claim(a.channel)); {
		case claimant < 0:
			time.Sleep(time.Millisecond)
		case claimant < limit:
			return true
		}
	}
	return false
}
