package ozaki_test

import (
	"context"
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/internal/testkit/oracle"
	"github.com/idem/idem/solvers"
	"github.com/idem/idem/solvers/ozaki"
)

func TestMultiplyInPlaceByEveryVariant(t *testing.T) {
	const n = 17
	a := oracle.Cancelling.Matrix(1, n, n)
	want := oracle.Exact.Gemm(0.3, a, a.T(), -2, a)
	for variant := ozaki.Auto; variant <= ozaki.Batched; variant++ {
		got := oracle.Clone(a)
		c := mat.NewDense(n, n, got.Data)
		bound, err := ozaki.Multiply(t.Context(), 0.3, c, c.T(), -2, c, variant, ozaki.Threads(3))
		err = errors.Join(err, oracle.Diff(got, want))
		if err != nil || bound != 0 {
			t.Errorf("variant %d: bound %v, %v", variant, bound, err)
		}
	}
}

func TestErrors(t *testing.T) {
	a, c := mat.NewDense(2, 3, nil), mat.NewDense(2, 2, nil)
	for _, options := range [][]ozaki.Option{
		{ozaki.Variant(-1)}, {ozaki.Batched + 1}, {ozaki.Slices(13)}, {ozaki.Tolerance(math.NaN())},
		{ozaki.Slices(1), ozaki.Tolerance(1)}, {ozaki.Threads(0)},
	} {
		if _, err := ozaki.Multiply(t.Context(), 1, a, a.T(), 0, c, options...); err == nil {
			t.Errorf("%v was accepted", options)
		}
	}
	_, inner := ozaki.FeaturesOf(t.Context(), a, a)
	_, outer := ozaki.Multiply(t.Context(), 1, a.T(), a, 0, c)
	_, absent := ozaki.Multiply(t.Context(), 1, a, a.T(), 0, nil)
	for _, err := range []error{inner, outer, absent} {
		if !errors.Is(err, solvers.ErrShape) {
			t.Errorf("got %v, want ErrShape", err)
		}
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := ozaki.Multiply(ended, 1, a, a.T(), 0, c); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}
