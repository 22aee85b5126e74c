package suite

import (
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/ozaki"
)

// ozakiSuite times the dense variant on normal data, and every variant on a sparse family.
func ozakiSuite() []problem {
	const order = 2048
	var all []variant
	for v := range ozaki.CPUVariants {
		all = append(all, byMethod(engine.OzakiMethod(v)))
	}
	return []problem{{gemm, order, []variant{all[ozaki.Dense]}}, {gemmOn("sparse", "family2,sparsity=0.98"), order, all}}
}
