package launch_test

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/internal/setup/launch"
	"github.com/idem/idem/internal/testkit/commtest"
)

// programVar names the program that a re-executed test binary becomes.
const programVar = "IDEM_TEST_PROGRAM"

func TestMain(m *testing.M) {
	switch name := os.Getenv(programVar); name {
	case "":
		os.Exit(m.Run())
	case "example":
		Example()
	default:
		launch.Main(programs[name])
	}
}

func runProgram(t *testing.T, launcher []string, name string, env ...string) commtest.Outcome {
	t.Helper()
	return commtest.Reexecute(t, launcher, append(env, programVar+"="+name))
}

var programs = map[string]func(*launch.World) int{
	"threads": func(w *launch.World) int {
		fmt.Println(w.Threads)
		return 0
	},
	"slowExit3": func(w *launch.World) int {
		if w.Comm.Rank() == 0 {
			time.Sleep(300 * time.Millisecond)
			fmt.Println("done")
		}
		return 3
	},
	"parent": func(w *launch.World) int {
		if w.Comm.Rank() != 0 {
			return 0
		}
		child := exec.Command(os.Args[0])
		child.Env, child.Stdout = append(os.Environ(), programVar+"=example"), os.Stdout
		if _, launched := launch.ThisTask(); !launched || child.Run() != nil {
			return 1
		}
		return 0
	},
	"allAbort":   abort,
	"lastAborts": onLastRank(abort),
	"lastPanics": onLastRank(func(*launch.World) int {
		var nowhere *int
		return *nowhere
	}),
	"lowerAbortsLater": func(w *launch.World) int {
		time.Sleep(time.Duration(w.Comm.Size()-1-w.Comm.Rank()) * 150 * time.Millisecond)
		if w.Comm.Rank() == 0 {
			return block(w)
		}
		return abort(w)
	},
	"allAbortAside":   abortAside,
	"lastAbortsAside": onLastRank(abortAside),
}

func abort(w *launch.World) int {
	w.Abort(3, "the cause")
	return 0
}

// abortAside aborts from two other goroutines while this one is blocked.
func abortAside(w *launch.World) int {
	go abort(w)
	go abort(w)
	return block(w)
}

func onLastRank(body func(*launch.World) int) func(*launch.World) int {
	return func(w *launch.World) int {
		if w.Comm.Rank() == w.Comm.Size()-1 {
			return body(w)
		}
		return block(w)
	}
}

// block leaves odd ranks inside MPI, and even ones outside it.
func block(w *launch.World) int {
	if w.Comm.Rank()%2 == 1 {
		_, _ = w.Comm.SendRecv(nil, comm.NoRank, nil, 0)
	}
	time.Sleep(time.Hour)
	return 0
}
