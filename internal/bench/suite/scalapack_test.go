//go:build mpi

package suite

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/idem/idem/internal/setup/launch"
	"github.com/idem/idem/internal/testkit/commtest"
)

// commandVar makes the test binary act as the command.
const commandVar = "IDEM_TEST_BENCH_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(commandVar) == "" {
		os.Exit(m.Run())
	}
	launch.Main(func(world *launch.World) int {
		out, err := execute(world, Options{Suite: clusterSuite, JSON: true, Peer: os.Args[1], ScaLAPACK: os.Args[2]})
		if err != nil {
			world.Abort(2, err.Error())
		}
		fmt.Print(out)
		return 0
	})
}

func TestBesideScaLAPACK(t *testing.T) {
	got := commtest.Reexecute(t, commtest.Launcher(t, 2), []string{commandVar + "=1"}, library(t, "IDEM_TEST_PEER"), library(t, "IDEM_TEST_SCALAPACK"))
	if got.ExitCode != 0 {
		t.Fatalf("exit %d: %s", got.ExitCode, got.Stderr)
	}
	for i, row := range decode(t, got.Stdout, clusterCases...).Results {
		routine := []string{"pdgemm", "pdgemm", "pdgesv", "pdgesv", "pdgesv", "pdpotrf", "pdpotrf"}[i]
		if p := row.Peer; p.Routine != routine || !slices.Contains([]string{"1x2", "2x1"}, p.Grid) || !slices.Contains(searchedBlocks, p.Block) {
			t.Errorf("%s ran beside %+v", row.Case, p)
		}
	}
}
