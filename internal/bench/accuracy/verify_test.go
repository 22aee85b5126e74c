package accuracy

import (
	"math"
	"math/cmplx"
	"os"
	"slices"
	"testing"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/blas/signatures"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
)

func idem(arithmetic arith.Arithmetic) Subject {
	kernels, _ := kernel.Default()
	return Idem(engine.Options{Arithmetic: arithmetic, Threads: 1, Kernels: kernels})
}

// eachWorst runs every routine at one size.
func eachWorst(t *testing.T, size int, subjects []Subject, check func(r signatures.Routine, subject string, worst Outcome)) {
	t.Helper()
	report, err := Plan{Routines: Routines(), Sizes: []int{size}, Members: 2, Seed: 1, Threads: 2}.Run(subjects)
	if err != nil || len(report.Routines) != 30 {
		t.Fatalf("got %+v, %v", report, err)
	}
	for k, r := range report.Routines {
		for subject, series := range report.Series[k] {
			check(r, report.Subjects[subject], series.Worst())
		}
	}
}

func wantPasses(t *testing.T, subjects ...Subject) {
	t.Helper()
	eachWorst(t, 7, subjects, func(r signatures.Routine, subject string, worst Outcome) {
		if !worst.Passes() || worst.Ratio == 0 {
			t.Errorf("%s %s: %+v", subject, r.Name, worst)
		}
	})
}

func TestIdemPasses(t *testing.T) { wantPasses(t, idem(arith.Exact), idem(arith.Ordered)) }

func TestPeerPasses(t *testing.T) {
	path := os.Getenv("IDEM_TEST_PEER")
	if path == "" {
		t.Skip("IDEM_TEST_PEER names no library")
	}
	peer, err := Peer(path, Routines())
	if err != nil {
		t.Fatal(err)
	}
	wantPasses(t, peer)
}

// planted is idem with a change to one entry of the last member.
func planted(name string, i, j int, change func(p *problems, z complex128) complex128) Subject {
	return Subject{name, func(p *problems) ([]complex128, error) {
		results, err := idem(arith.Exact).solve(p)
		at := len(results) - p.size*p.size + i + j*p.size
		results[at] = change(p, results[at])
		return results, err
	}}
}

func TestPlantedErrorsAreCaught(t *testing.T) {
	subjects := []Subject{
		planted("a small error", 1, 1, func(p *problems, z complex128) complex128 { return z + complex(2000*p.epsilon(), 0) }),
		planted("NaN", 2, 2, func(*problems, complex128) complex128 { return cmplx.NaN() }),
		planted("infinity", 0, 0, func(*problems, complex128) complex128 { return cmplx.Inf() }),
		planted("a stray write", 0, 2, func(p *problems, z complex128) complex128 {
			if p.flags["trans"] != 0 && p.stores(0, 2) {
				return z
			}
			return 7
		}),
	}
	eachWorst(t, 4, subjects, func(r signatures.Routine, subject string, worst Outcome) {
		if worst.Passes() {
			t.Errorf("%s in %s passes: %+v", subject, r.Name, worst)
		}
	})
}

// TestRatiosByHand also shows that errors below the rounding of the true result are seen.
func TestRatiosByHand(t *testing.T) {
	const e = 0x1p-52
	for name, c := range map[string]struct {
		flags           flags
		a, b, c, result []complex128
		want            float64
	}{
		// 2·A·B + 3·C is [5 2^-59; 0 7], with ‖A‖∞ = 2, ‖B‖∞ = 1 and ‖C‖∞ = 1.
		"dgemm": {flags{"transa": 'N', "transb": 'N'}, []complex128{1, 0, 0, 2}, []complex128{1, 0, 0x1p-60, 1}, []complex128{1, 0, 0, 1},
			[]complex128{5, 0, 0, 7}, 0x1p-59 / ((2*2*2*1 + 3) * e)},
		// A = [1 2; 0 0] has ‖A‖∞ = 3 and ‖A‖₁ = 2, and 2·A·Aᵀ is [10 0; 0 0].
		"dsyrk": {flags{"uplo": 'L', "trans": 'N'}, []complex128{1, 0, 2, 0}, nil, make([]complex128, 4),
			[]complex128{10 + 48*e, 0, 0, 0}, 48.0 / (2 * 2 * 3 * 2)},
		// [1 0; 1 2]·X − 2·B is [0 0; 32e 0], with ‖A‖∞ = 3 and ‖X‖∞ = 4.
		"dtrsm": {flags{"side": 'L', "uplo": 'L', "transa": 'N', "diag": 'N'}, []complex128{1, 1, cmplx.NaN(), 2}, []complex128{2, 3, 0, 0}, nil,
			[]complex128{4, 1 + 16*e, 0, 0}, 32.0 / (2 * 3 * 4)},
	} {
		r := Routines()[slices.IndexFunc(Routines(), func(r signatures.Routine) bool { return r.Name == name })]
		p := newProblems(r, c.flags, 2, 1, 1)
		p.scalars, p.arrays = map[string]complex128{"alpha": 2, "beta": 3}, map[string][]complex128{"a": c.a, "b": c.b, "c": c.c}
		if got := p.ratios(0, [][]complex128{c.result})[0]; !(math.Abs(got/c.want-1) < 1e-15) {
			t.Errorf("%s: the ratio is %v, want %v", name, got, c.want)
		}
	}
}
