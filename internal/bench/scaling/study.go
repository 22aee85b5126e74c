package scaling

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/idem/idem/internal/data/record"
)

// A run is one timed solve.
type run struct {
	path                                      string
	ranks, gridRows, gridCols, block, threads int
	order, rightSides                         int
	seconds                                   float64
	arith, digest                             string
}

// gflops counts the operations of a plain LU solve, whatever the arithmetic.
func (r run) gflops() float64 {
	n := float64(r.order)
	return (2*n*n*n/3 + 2*n*n*float64(r.rightSides)) / r.seconds / 1e9
}

// A series is a list of runs by rising ranks. The first is the baseline.
type series struct {
	name string
	runs []run
}

func (s series) speedup(r run) float64 { return r.gflops() / s.runs[0].gflops() }

func (s series) efficiency(r run) float64 {
	return s.speedup(r) * float64(s.runs[0].ranks) / float64(r.ranks)
}

// loadStudy sorts records into a strong and a weak series, and drops one that has only the baseline.
func loadStudy(paths []string) ([]series, error) {
	runs := make([]run, len(paths))
	for k, path := range paths {
		var err error
		runs[k], err = loadRun(path)
		if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(runs, func(a, b run) int { return cmp.Or(a.ranks-b.ranks, a.order-b.order) })
	baseline := runs[0]
	strong, weak := series{"strong", []run{baseline}}, series{"weak", []run{baseline}}
	for _, r := range runs[1:] {
		switch {
		case r.arith != baseline.arith:
			return nil, fmt.Errorf("%s and %s differ in their arithmetic", baseline.path, r.path)
		case r.order == baseline.order:
			strong.runs = append(strong.runs, r)
		default:
			weak.runs = append(weak.runs, r)
		}
	}
	if runs[len(runs)-1].ranks == baseline.ranks {
		return nil, errors.New("the records must come from two rank counts or more")
	}
	return slices.DeleteFunc([]series{strong, weak}, func(s series) bool { return len(s.runs) == 1 }), nil
}

func loadRun(path string) (run, error) {
	saved, err := record.Load(path)
	if err != nil {
		return run{}, err
	}
	if saved.Command != "solve" || len(saved.Outputs) == 0 {
		return run{}, fmt.Errorf("%s: not the record of a finished solve", path)
	}
	settings, x := saved.Settings, saved.Outputs[0]
	r := run{
		path: path, ranks: settings.Ranks, block: settings.Block, threads: settings.Threads,
		order: x.Rows, rightSides: x.Cols, seconds: saved.Seconds.Compute, arith: settings.Arith, digest: x.Digest,
	}
	_, err = fmt.Sscanf(settings.Grid, "%dx%d", &r.gridRows, &r.gridCols)
	if err != nil || min(r.ranks, r.order, r.rightSides) < 1 || r.seconds < shortestTime {
		return run{}, fmt.Errorf("%s: the record lacks its ranks, its grid, its size or its time", path)
	}
	return r, nil
}

// shortestTime, the clock's tick in seconds, keeps every rate finite.
const shortestTime = 1e-9
