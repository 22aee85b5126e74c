//go:build mpi

package launch_test

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/idem/idem/internal/setup/launch"
	"github.com/idem/idem/internal/testkit/commtest"
)

func TestMPIVersion(t *testing.T) {
	if got := launch.MPIVersion(); !regexp.MustCompile(`^(Open MPI v|MPICH )\d[\w.]*$`).MatchString(got) {
		t.Errorf("got %q", got)
	}
}

func TestJobs(t *testing.T) {
	threads := min(max(runtime.NumCPU()/3, 1), runtime.GOMAXPROCS(0))
	for program, want := range map[string]commtest.Outcome{
		"example":   {Stdout: "3 in the job, 3 on this node\n"},
		"threads":   {Stdout: strings.Repeat(fmt.Sprintln(threads), 3)},
		"parent":    {Stdout: "no launcher\n"},
		"slowExit3": {ExitCode: 3, Stdout: "done\n"},
	} {
		t.Run(program, func(t *testing.T) {
			if got := runProgram(t, commtest.Launcher(t, 3), program); got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}

func TestAbortEndsEveryRankWithOneMessage(t *testing.T) {
	for _, want := range []struct {
		program  string
		exitCode int
		message  string
	}{
		{"allAbort", 3, "the cause"},
		{"lastAborts", 3, "the cause"},
		{"lowerAbortsLater", 3, "the cause"},
		{"allAbortAside", 3, "the cause"},
		{"lastAbortsAside", 3, "the cause"},
		{"lastPanics", 1, "rank 3 panicked: runtime error"},
	} {
		t.Run(want.program, func(t *testing.T) {
			start := time.Now()
			got := runProgram(t, commtest.Launcher(t, 4), want.program)
			if got.ExitCode != want.exitCode || strings.Count(got.Stderr, want.message) != 1 {
				t.Errorf("got %+v, want %+v", got, want)
			}
			if took := time.Since(start); took > 20*time.Second {
				t.Errorf("the job took %v to end", took)
			}
		})
	}
}
