package cost

import (
	"math"
	"testing"

	"github.com/idem/idem/internal/setup/profile"
)

func calibrated(o Observed) *profile.Calibration {
	r := o.Rates()
	return &profile.Calibration{
		Version: profile.CalibrationVersion, Threads: o.Threads, Exact: r, Ordered: r, Mixed: r,
		Ozaki: 1e-9, Expansions: 2e-9, Superaccumulator: 4e-9, Generate: 1e-8, Digest: 4e-9,
	}
}

var observed = Observed{Order: 1000, Layout: Layout{Threads: 2, Block: 64}, GEMM: 0.03, LU: 0.02, Solve: 0.027, Column: 0.001}

func TestEstimatesGiveBackWhatWasObserved(t *testing.T) {
	for _, method := range []Method{Ordered, Certified} {
		o := observed
		o.Exact = method == Certified
		for _, c := range []struct {
			Operation
			columns int
			want    float64
		}{{Multiply, 1000, o.GEMM}, {Factor, 1000, o.LU}, {Solve, 1, o.Solve}, {Solve, 11, o.Solve + 10*o.Column}} {
			job := Job{Operation: c.Operation, Method: method, Layout: o.Layout, Rows: 1000, Cols: 1000, Columns: c.columns, Refine: 30}
			if got := job.Estimate(calibrated(o)).Compute; math.Abs(got/c.want-1) > 1e-9 {
				t.Errorf("%+v: got %v s, want %v", job, got, c.want)
			}
		}
	}
}

func TestEstimatesOfMethodsAndFiles(t *testing.T) {
	job := Job{
		Method: Ozaki, Slices: 2, Layout: Layout{GridCols: 2, Threads: 5}, Rows: 1e3, Cols: 1e4, Columns: 1e5,
		Inputs: []Input{{NoFile, 1e8, 0}, {Binary, 1.25e8, 0}, {Text, 7.75e8, 2.4e8}}, Output: Binary,
	}
	got, want := job.Estimate(calibrated(observed)), Estimate{Read: 0.1 + 2 + 3 + 4, Compute: 100.0 * 3 / usualProducts, Write: 0.4 + 1.6}
	if math.Abs(got.Read-want.Read)+math.Abs(got.Compute-want.Compute)+math.Abs(got.Total()-want.Total()) > 1e-9 {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestCheck(t *testing.T) {
	noisy := observed
	noisy.LU, noisy.Solve = 1e-4, 1e-5
	if err := calibrated(noisy).Check(); err != nil {
		t.Error(err)
	}
	for i, damage := range []func(*profile.Calibration){
		func(c *profile.Calibration) { c.Version++ }, func(c *profile.Calibration) { c.Mixed.Panel = 0 }, func(c *profile.Calibration) { c.Digest = math.NaN() },
	} {
		c := calibrated(observed)
		damage(c)
		if c.Check() == nil {
			t.Errorf("damage %d passes", i)
		}
	}
}
