//go:build mpi

package cli

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/setup/plan"
	"github.com/idem/idem/internal/testkit/commtest"
)

func underMPI(t *testing.T, ranks int, line string) outcome {
	t.Helper()
	return outcome(commtest.Reexecute(t, commtest.Launcher(t, ranks), nil, strings.Fields(line)...))
}

// withOddRank runs two ranks, and a third that first runs a line of shell, which may change "$@".
func withOddRank(t *testing.T, script, line string) outcome {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	args := strings.Fields(line)
	odd := []string{":", "-n", "1", "sh", "-c", script + ` && exec "$@"`, "sh", self}
	return outcome(commtest.Reexecute(t, commtest.Launcher(t, 2), nil, slices.Concat(args, odd, args)...))
}

func TestMPIGivesTheSameBits(t *testing.T) {
	inFolder(t, nil)
	underMPI(t, 3, "gen graded --size 70 -o a.npy").want(t, exitDone)
	idem("gen graded --size 70 -o a.mtx").want(t, exitDone)
	for _, line := range []string{"solve a.npy gen:normal:70x2", "lu a.mtx --pivots p.npy --block 64", "gemm a.mtx a.npy --block 5"} {
		alone := idem(line+" --json -o alone.npy").want(t, exitDone).record(t)
		run := underMPI(t, 4, line+" --json -o spread.npy").want(t, exitDone).record(t)
		if c := record.Compare(alone, run); !c.Agree() || run.Settings.Grid != "2x2" || run.Settings.Transport != record.OverMPI {
			t.Errorf("%s: %+v", line, c)
		}
		wantFile(t, "spread.npy", contents(t, "alone.npy"))
	}
	const diff = "diff a.npy gen:graded:70:2"
	if got, want := underMPI(t, 4, diff), idem(diff).want(t, exitDiffers); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	withOddRank(t, `export IDEM_ISA=generic && set -- "$@" --threads 2`, "solve a.npy --no-output").want(t, exitDone,
		idem("solve a.npy --no-output --json").record(t).Digest)
}

// PRRTE and PALS give each task its rank, and only MPI their number.
func TestLauncherThatGivesNoCountStartsOneJob(t *testing.T) {
	launcher := append(commtest.Launcher(t, 3), "env", "-u", "OMPI_COMM_WORLD_SIZE", "-u", "OMPI_COMM_WORLD_RANK")
	outcome(commtest.Reexecute(t, launcher, nil, "lu", "gen:normal:9", "--no-output")).want(t, exitDone, "3 ranks")
}

func TestMPISpreadsBatches(t *testing.T) {
	inFolder(t, nil)
	underMPI(t, 3, "gen graded --size 7x9x9 --type complex64 -o a.npy").want(t, exitDone)
	for _, line := range []string{"batch gemm a.npy gen:normal:9x4:complex64", "batch solve a.npy"} {
		alone := idem(line + " --json -o alone.npy").record(t)
		run := underMPI(t, 4, line+" --json -o spread.npy").record(t)
		if c := record.Compare(alone, run); !c.Agree() || run.Message != alone.Message || run.Settings.Transport != record.OverMPI {
			t.Errorf("%s: %+v", line, c)
		}
		wantFile(t, "spread.npy", contents(t, "alone.npy"))
	}
	const diff = "diff a.npy gen:graded:7x9x9:2:complex64"
	if got, want := underMPI(t, 4, diff), idem(diff).want(t, exitDiffers); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestMPIFaultsGetOneMessage(t *testing.T) {
	inFolder(t, map[string]string{"out.npy": "old", "a.npy": npy("2, 2", 1, 2, 2, 4), "cut.mtx": market("array real general|2 2|1.000|2.000|3.000")})
	must(t, os.Mkdir("elsewhere", 0o755))
	underMPI(t, 3, "lu cut.mtx -o out.npy").wantRefusal(t, "the file has 3")
	underMPI(t, 3, "lu a.npy -o out.npy --ranks 2").wantRefusal(t, "the launcher started 3")
	underMPI(t, 2, "lu gen:normal:9000000 --no-output").wantRefusal(t, "of memory")
	underMPI(t, 2, "repro").wantRefusal(t, "--launcher")
	if o := underMPI(t, 3, "solve a.npy -o out.npy").want(t, exitUntrusted); strings.Count(o.Stderr, "column 2") != 1 {
		t.Errorf("want one message, got %q", o.Stderr)
	}
	for script, cause := range map[string]string{
		"cd elsewhere":                 "rank 2: a.npy: no such file",
		"export IDEM_ARITH=ordered":    "rank 2: started with --arith=ordered, but rank 0 with --arith=exact",
		`set -- "$@" --nonsense`:       "rank 2: unknown flag",
		`set -- "$1" diff a.npy a.npy`: "rank 2: started with",
	} {
		withOddRank(t, script, "lu a.npy -o out.npy").wantRefusal(t, cause)
	}
	withOddRank(t, "cd elsewhere", "lu gen:normal:9 -o out.npy").wantRefusal(t, "all ranks must see")
	wantFile(t, "out.npy", "old")
	wantNoTemporaries(t)
}

func TestMPIKilledRankLeavesNoOutput(t *testing.T) {
	inFolder(t, map[string]string{"a.mtx.gz": "old"})
	const killWhileWriting = `{ (until [ -s .idem-*.tmp ]; do sleep 0.05; done; kill -9 $$) & }`
	if o := withOddRank(t, killWhileWriting, "gen normal --size 20000 -o a.mtx.gz"); o.ExitCode == exitDone {
		t.Errorf("got %+v", o)
	}
	wantFile(t, "a.mtx.gz", "old")
}

func TestReproDrivesMPI(t *testing.T) {
	launcher := commtest.Launcher(t, 1)
	launcher[len(launcher)-1] = ranksField
	o := commtest.Reexecute(t, nil, nil, "repro", "gen:normal:50", "--rank-counts", "1,3", "--launcher", strings.Join(launcher, " "))
	outcome(o).want(t, exitDone, "3 3x1", "the same bits on all 4 layouts")
}

func TestMPIRanksFollowOnePlan(t *testing.T) {
	inFolder(t, nil)
	savePlan(t, "first.yaml", loosePlan)
	savePlan(t, "odd.yaml", plan.Example)
	want := idem(plannedSolve + "--plan " + loosePlan).record(t).Digest
	t.Setenv("IDEM_PROFILE", "first.yaml")
	withOddRank(t, "export IDEM_PROFILE=odd.yaml", plannedSolve+"--plan tuned").want(t, exitDone, want, loosePlan)
	t.Setenv("IDEM_PROFILE", "none")
	withOddRank(t, "export IDEM_PROFILE=odd.yaml", plannedSolve+"--plan tuned").wantRefusal(t, "on rank 0")
	withOddRank(t, `set -- "$@" --plan tuned`, plannedSolve).wantRefusal(t, "rank 2: started with --plan=tuned")
}
