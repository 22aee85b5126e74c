// Package launch runs a command as one task of a job that mpirun, mpiexec, srun or
// another launcher started. It builds with and without the tag mpi.
package launch

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/local"
)

const (
	exitFailure = 1
	exitRefused = 2
)

// World is a rank's view of its job.
type World struct {
	Comm      comm.Comm // of all ranks, for the goroutine that runs Main's body
	Threads   int       // this rank's share of the CPUs, at least 1
	NodeRanks int       // the ranks that share this node's memory, this one included
	NodeRank  int       // this one's place among them

	abortJob func(exitCode int, message string) // nil in a job of one task
}

// Main calls body and exits with its result. It never returns.
//
// body gets nil unless [ThisTask] finds one. A job that is known to have one task needs no
// MPI and starts none. A larger one exits with 2, and one line, if its tasks cannot form one world.
//
// Main waits until body has returned on every rank, so a failure that other
// ranks may not know of must go to [World.Abort], as a panic in body does.
func Main(body func(w *World) (exitCode int)) {
	self, launched := ThisTask()
	if !launched {
		os.Exit(body(nil))
	}
	unset(self.foreign...)
	switch cause, remedy := obstacleToMPI(self); {
	case self.Count == 1, cause != "" && self.fits(1):
		runAlone(body)
	case cause != "":
		self.explainRefusal(cause, remedy)
		os.Exit(exitRefused)
	default:
		runRank(self, body)
	}
}

// aborting holds back every Abort but the first of this process.
var aborting sync.Mutex

// Abort prints message on stderr and ends every rank within seconds, without
// running deferred calls. It never returns, and any goroutine may call it.
//
// Where several ranks abort at once, one message is printed. That is certain
// only for calls from the goroutine that runs Main's body.
func (w *World) Abort(exitCode int, message string) {
	aborting.Lock()
	if w != nil && w.abortJob != nil {
		w.abortJob(exitCode, message)
	}
	report(message)
	os.Exit(exitCode)
}

func runAlone(body func(*World) int) {
	err := local.Run(context.Background(), 1, func(_ context.Context, c comm.Comm) error {
		mask := affinity()
		w := &World{Comm: c, Threads: allotment(mask, []cpuMask{mask}), NodeRanks: 1}
		os.Exit(w.run(body))
		return nil
	})
	report(err.Error())
	os.Exit(exitFailure)
}

func (w *World) run(body func(*World) int) (exitCode int) {
	defer func() {
		if value := recover(); value != nil {
			w.Abort(exitFailure, fmt.Sprintf("idem: rank %d panicked: %v\n\n%s", w.Comm.Rank(), value, debug.Stack()))
		}
	}()
	hideLauncher()
	exitCode = body(w)
	aborting.Lock() // an Abort under way decides the exit code
	defer aborting.Unlock()
	return exitCode
}

func report(message string) {
	if message != "" {
		fmt.Fprintln(os.Stderr, strings.TrimSuffix(message, "\n"))
	}
}
