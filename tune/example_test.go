package tune_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/idem/idem/tune"
)

func ExampleGenerate() {
	output, err := os.MkdirTemp("", "candidates")
	if err != nil {
		log.Fatal(err)
	}
	candidates, err := tune.Generate(context.Background(), tune.GenerateOptions{Sources: []string{"testdata/axpy.f90"}, Output: output})
	for _, c := range candidates {
		fmt.Println(c.Name)
	}
	if err := errors.Join(err, os.RemoveAll(output)); err != nil {
		log.Fatal(err)
	}
	// Output:
	// original
	// axpy-i-1
	// axpy-i-2
	// axpy-i-3
}

func ExampleNode() {
	result, err := tune.Node(context.Background(), tune.NodeOptions{
		Budget:   time.Minute,
		Profile:  "node.yaml",
		Progress: func(line string) { log.Print(line) },
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("run with IDEM_PROFILE=" + result.Profile)
}

func ExampleProgram() {
	result, err := tune.Program(context.Background(), tune.ProgramOptions{Config: "variables.yaml", Output: "results"})
	if err != nil && !errors.Is(err, tune.ErrToleranceMissed) {
		log.Fatal(err)
	}
	for _, search := range result.Searches {
		if w := search.Winner; w != nil {
			fmt.Printf("%s: %.2f times as fast, with an error of %.1g\n", w.Patch, w.SpeedUp, w.Error)
		}
	}
}
