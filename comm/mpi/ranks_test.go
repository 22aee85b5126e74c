//go:build mpi

package mpi_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/mpi"
	"github.com/idem/idem/internal/testkit/commtest"
)

// programVar names what a re-executed test binary does: one of programs, or else
// the tests on its command line, as a rank of world.
const programVar = "IDEM_TEST_PROGRAM"

var world comm.Comm

func TestMain(m *testing.M) {
	name := os.Getenv(programVar)
	if name == "" {
		os.Exit(m.Run())
	}
	if program, ok := programs[name]; ok {
		program()
	}
	mpi.Main(func(c comm.Comm) error {
		world = c
		if m.Run() != 0 {
			return errors.New("tests failed")
		}
		return nil
	})
}

func runProgram(t *testing.T, ranks int, name string, args ...string) commtest.Outcome {
	t.Helper()
	return commtest.Reexecute(t, commtest.Launcher(t, ranks), []string{programVar + "=" + name}, args...)
}

// delegated runs the calling test on MPI ranks, unless this process is one.
func delegated(t *testing.T, ranks int) bool {
	t.Helper()
	if world != nil {
		return false
	}
	got := runProgram(t, ranks, "tests", "-test.run=^"+t.Name()+"$", "-test.failfast")
	if got.ExitCode != 0 || strings.Count(got.Stdout, "PASS") != ranks {
		t.Errorf("exit %d\n%s%s", got.ExitCode, got.Stdout, got.Stderr)
	}
	return true
}

// onFirstRanks calls body on a new Comm of the world's first ranks.
func onFirstRanks(ranks int, body func(comm.Comm) error) error {
	color := min(world.Rank()/ranks, 1)
	c, err := world.Split(color, 0)
	if err != nil {
		return err
	}
	if color == 0 {
		err = body(c)
	}
	return errors.Join(err, c.Free())
}
