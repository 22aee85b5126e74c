//go:build !mpi

package launch_test

import (
	"testing"

	"github.com/idem/idem/internal/testkit/commtest"
)

func TestRefusesUnderMpirun(t *testing.T) {
	t.Parallel()
	requireRefusal(t, runProgram(t, commtest.Launcher(t, 2), "example"))
}
