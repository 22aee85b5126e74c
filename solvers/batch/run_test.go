package batch_test

import (
	"context"
	"math/rand/v2"
	"testing"

	"github.com/idem/idem/internal/testkit/pooltest"
	"github.com/idem/idem/solvers/batch"
)

func TestSmallProductsAllocateNothing(t *testing.T) {
	pooltest.NeedPools(t)
	const n, count = 4, 10
	r := rand.New(rand.NewPCG(1, 2))
	operand := func() batch.Operand[float64] {
		entries := make([]float64, count*n*n)
		for i := range entries {
			entries[i] = r.NormFloat64()
		}
		return batch.Strided(entries, n, n*n)
	}
	groups := []batch.Group[float64]{{Count: count, M: n, N: n, K: n, Alpha: 1, Beta: 1, A: operand(), B: operand(), C: operand()}}
	for _, arithmetic := range []batch.Arithmetic{batch.Exact, batch.Ordered} {
		options := []batch.Option{arithmetic}
		allocations := testing.AllocsPerRun(100, func() {
			if err := batch.Run(context.Background(), batch.Gemm, groups, nil, options...); err != nil {
				t.Fatal(err)
			}
		})
		if allocations > 0 {
			t.Errorf("arithmetic %d: %v allocations", arithmetic, allocations)
		}
	}
}
