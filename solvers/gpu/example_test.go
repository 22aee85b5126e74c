package gpu_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/solvers"
	"github.com/idem/idem/solvers/gpu"
)

// The product is the same with a GPU and without.
func Example() {
	device, err := gpu.Open(0)
	if err != nil {
		log.Print(err) // GPU is nil, which stands for the CPU
	} else {
		defer device.Close()
	}
	a := mat.NewDense(4, 4, []float64{1e20, 1, -1e20, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1})
	var c mat.Dense
	if err := solvers.Multiply(context.Background(), 1, a, a.T(), 0, &c, solvers.On(device)); err != nil {
		log.Print(err)
		return
	}
	fmt.Println(c.At(0, 1))
	// Output: 1
}
