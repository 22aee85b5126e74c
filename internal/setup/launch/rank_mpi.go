//go:build mpi

package launch

/*
#include <mpi.h>
#include <stdlib.h>

// node_leader returns the lowest rank that shares memory with the caller.
// MPI_COMM_WORLD's errors are fatal, so no call needs a check.
static int node_leader(int rank) {
	MPI_Comm node;
	MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
	MPI_Bcast(&rank, 1, MPI_INT, 0, node);
	MPI_Comm_free(&node);
	return rank;
}
*/
import "C"

import (
	"fmt"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/mpi"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/collective"
)

func runRank(self Task, body func(*World) int) {
	mask := affinity() // MPI_Init may narrow this thread's
	mpi.Main(func(c comm.Comm) error {
		if !self.fits(c.Size()) {
			self.explainRefusal(fmt.Sprintf("%s sees a world of %d", MPIVersion(), c.Size()), rightLaunchers())
			finalizeAndExit(exitRefused)
		}
		w, err := newWorld(c, mask)
		if err != nil {
			return err
		}
		if exitCode := w.run(body); exitCode != 0 {
			finalizeAndExit(exitCode)
		}
		return nil
	})
}

func newWorld(c comm.Comm, mask cpuMask) (w *World, err error) {
	defer abort.Catch(&err)
	node := collective.NewGroup(c).Split(int(C.node_leader(C.int(c.Rank()))), 0)
	defer node.Free()
	return &World{Comm: c, Threads: threadsOn(node, mask), NodeRanks: node.Size(), NodeRank: node.Rank(), abortJob: newAborter(c).abort}, nil
}

// finalizeAndExit leaves through C, as [mpi.Main] does.
func finalizeAndExit(exitCode int) {
	C.MPI_Finalize()
	C.exit(C.int(exitCode))
}
