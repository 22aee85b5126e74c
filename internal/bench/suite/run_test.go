package suite

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/local"
	"github.com/idem/idem/internal/setup/launch"
)

var clusterCases = []string{"gemm/exact", "gemm/ordered", "solve/default", "gesv/exact", "gesv/ordered", "cholesky/exact", "cholesky/ordered"}

// execute keeps a run short, where the options leave that open.
func execute(world *launch.World, o Options) (string, error) {
	var out strings.Builder
	o.Suite, o.Size, o.Repeat = cmp.Or(o.Suite, "node"), cmp.Or(o.Size, 70), cmp.Or(o.Repeat, 1)
	err := Run(o, world, &out)
	return out.String(), err
}

func executeAlone(t *testing.T, o Options) string {
	t.Helper()
	out, err := execute(nil, o)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// executeOnRanks returns all that the ranks print, and their errors.
func executeOnRanks(t *testing.T, ranks int, o Options) (string, []error) {
	t.Helper()
	outs, errs := make([]string, ranks), make([]error, ranks)
	if err := local.Run(t.Context(), ranks, func(_ context.Context, c comm.Comm) error {
		outs[c.Rank()], errs[c.Rank()] = execute(&launch.World{Comm: c, Threads: 1, NodeRanks: ranks}, o)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return strings.Join(outs, ""), errs
}

// decode also checks that the report has exactly the given cases.
func decode(t *testing.T, out string, cases ...string) (r report) {
	t.Helper()
	if err := json.Unmarshal([]byte(out), &r); err != nil {
		t.Fatalf("%v in %q", err, out)
	}
	var got []string
	for _, row := range r.Results {
		got = append(got, row.Case)
	}
	if !slices.Equal(got, cases) {
		t.Fatalf("cases %v, want %v", got, cases)
	}
	return r
}

func library(t *testing.T, variable string) string {
	t.Helper()
	path := os.Getenv(variable)
	if path == "" {
		t.Skip(variable + " names no library")
	}
	return path
}

func TestWithoutPeer(t *testing.T) {
	out := executeAlone(t, Options{JSON: true, Threads: []int{2}, Repeat: 2, Only: "exact"})
	r := decode(t, out, "gemm/exact", "solve/exact", "dot/exact")
	for i, size := range []int{70, 70, 4900} {
		row := r.Results[i]
		if row.Size != size || row.Threads != 2 || len(row.Idem.Samples) != 2 || row.Peer != nil || row.Ratio != nil {
			t.Errorf("unexpected result %+v", row)
		}
	}
}

func TestTable(t *testing.T) {
	out := executeAlone(t, Options{Suite: "paper", Threads: []int{1, 2}, Only: "lu/fpe|trsv/cert"})
	_, body, _ := strings.Cut(out, "\n\n")
	var got []string
	for line := range strings.Lines(body) {
		got = append(got, strings.Join(strings.Fields(line)[:3], " "))
	}
	want := []string{"case n threads", "lu/fpe 70 1", "trsv/certified 70 1", "lu/fpe 70 2", "trsv/certified 70 2"}
	if !slices.Equal(got, want) {
		t.Errorf("rows start with %q, want %q", got, want)
	}
}

func TestBesidePeer(t *testing.T) {
	path := library(t, "IDEM_TEST_PEER")
	for suite, routines := range map[string][]string{
		"node": {"dgemm", "dgesv", "ddot"}, "paper": {"dgemm", "dgetf2", "dtrsv"}, "ozaki": {"dgemm"}, "hard": {"dgemm", "dgetrf"},
		"cliffs": slices.Concat([]string{"dgemm", "dgetrf"}, slices.Repeat([]string{"dgemv", "dger", "drot"}, 4), []string{"dgemm"}),
	} {
		var cases, got []string
		for _, p := range suites[suite] {
			for _, v := range p.variants {
				cases = append(cases, p.caseName(v))
			}
		}
		for _, row := range decode(t, executeAlone(t, Options{JSON: true, Threads: []int{1}, Peer: path, Suite: suite}), cases...).Results {
			got = append(got, row.Peer.Routine)
			if want := row.Idem.Seconds / row.Peer.Seconds; row.Ratio.Median != want {
				t.Errorf("%s: ratio %v, want %v", row.Case, row.Ratio.Median, want)
			}
		}
		got = slices.Compact(got)
		if !slices.Equal(got, routines) {
			t.Errorf("suite %s ran %v, want %v", suite, got, routines)
		}
	}
}

func TestClusterWithoutPeer(t *testing.T) {
	out, errs := executeOnRanks(t, 3, Options{JSON: true, Suite: "cluster", Grid: "3x1", Block: 8})
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
	for _, row := range decode(t, out, clusterCases...).Results {
		if row.Idem.Grid != "3x1" || row.Idem.Block != 8 {
			t.Errorf("%s ran on grid %s with block %d", row.Case, row.Idem.Grid, row.Idem.Block)
		}
	}
}

func TestRefusals(t *testing.T) {
	absent := filepath.Join(t.TempDir(), "absent.so")
	for _, c := range []struct {
		ranks int
		o     Options
		cause string
	}{
		{1, Options{Matrices: []string{"gen:normal:3"}}, "needs --suite hard"},
		{1, Options{Suite: "hard", Matrices: []string{"gen:normal:3x2"}}, "not square"},
		{1, Options{Suite: "galaxy"}, "unknown suite"},
		{1, Options{Only: "("}, "--only"},
		{1, Options{Only: "syrk"}, "gemm/exact"},
		{1, Options{Size: -1}, "--size"},
		{1, Options{Size: 1000000000}, "timing gemm at size"},
		{1, Options{Block: -1}, "--block"},
		{1, Options{Repeat: -1}, "--repeat"},
		{1, Options{Threads: []int{1, 0}}, "--threads"},
		{1, Options{Peer: absent}, "peer"},
		{1, Options{ScaLAPACK: absent}, "needs --suite cluster"},
		{1, Options{Suite: "cluster"}, "2 or more ranks"},
		{2, Options{}, "runs on one rank"},
		{2, Options{Suite: "cluster", Grid: "2x2"}, "--grid"},
		{2, Options{Suite: "cluster", Grid: "2"}, "--grid"},
		{2, Options{Suite: "cluster", ScaLAPACK: absent}, "together with --peer"},
	} {
		out, errs := executeOnRanks(t, c.ranks, c.o)
		for rank, err := range errs {
			if err == nil || !strings.Contains(err.Error(), c.cause) || out != "" {
				t.Errorf("%+v on rank %d: error %v and output %q, want only an error with %q", c.o, rank, err, out, c.cause)
			}
		}
	}
}
