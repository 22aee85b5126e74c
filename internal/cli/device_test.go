package cli

import (
	"testing"

	"github.com/idem/idem/internal/engine/gpu"
)

func TestDeviceIsNeverQuietlyTheCPU(t *testing.T) {
	const product = "gemm gen:normal:8 gen:normal:8 --no-output "
	idem(product+"--device tpu").wantRefusal(t, "want cpu or gpu")
	idem(product+"--device cpu --method ozaki-gpu-crs").wantRefusal(t, "needs a GPU")
	idem(product+"--device gpu --method superacc").wantRefusal(t, "only on the CPU")
	idem("solve gen:normal:8 --no-output --device gpu --precision mixed").wantRefusal(t, "only float64")
	idem("predict "+product+"--device gpu").wantRefusal(t, "no model")
	if _, err := gpu.Count(); err != nil {
		idem(product+"--device GPU --ranks 3").wantRefusal(t, "no GPU can be used")
		idem(product+"--method ozaki-gpu-ell").wantRefusal(t, "no GPU can be used")
	}
}
