package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/engine/gpu"
	"github.com/idem/idem/internal/linalg/solve"
)

const deviceOption, cpuDevice, gpuDevice = "device", "cpu", "gpu"

func parseDevice(s *settings, text string) error {
	s.GPU = text == gpuDevice
	if !s.GPU && text != cpuDevice {
		return fmt.Errorf("want cpu or gpu, not %.40q", text)
	}
	return nil
}

// settleDevice lets a GPU's method ask for one, and refuses what would leave a GPU idle.
func (s *settings) settleDevice(cmd *cobra.Command) error {
	from := s.sources[deviceOption]
	if s.Method.NeedsGPU() && !s.GPU {
		if from.precedence != byDefault {
			return fmt.Errorf("%s: the method %v needs a GPU", from.place, s.Method)
		}
		s.GPU, from = true, s.sources["method"]
	}
	switch {
	case !s.GPU:
	case isPrediction(cmd):
		return fmt.Errorf("%s: there is no model of a GPU's time", from.place)
	case s.Arithmetic == arith.Exact && !s.Method.UsesGPU():
		return fmt.Errorf("%s: the method %v runs only on the CPU", from.place, s.Method)
	case s.solve.Precision == solve.Mixed:
		return fmt.Errorf("%s: the GPU takes only float64, and mixed precision factors in float32", from.place)
	}
	return nil
}

// gpusRow tells what idem info finds, without opening a GPU.
func gpusRow() string {
	devices, err := gpu.Count()
	if err != nil {
		return fmt.Sprint("GPUs\tnone: ", err)
	}
	return fmt.Sprint("GPUs\t", devices)
}
