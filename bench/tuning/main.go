// Tuning checks what docs/tuning.md claims for idem tune. It exits with 1 where a claim fails.
//
//	tuning guided [CONFIG]           sets the guided search against the exhaustive one
//	tuning retime PROFILE [CONFIG]   sets a profile against the defaults
//	tuning draw SEED PROFILE         writes a profile at random, for the sizes of the conformance cases
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"

	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/setup/profile"
	"github.com/idem/idem/internal/tune/node"
)

const (
	seeds, comparingRounds, retimingRounds = 3, 41, 11
	allowedGap                             = 1.03
)

func main() {
	if err := run(append(os.Args[1:], "", "", "")); err != nil {
		fmt.Fprintln(os.Stderr, "tuning:", err)
		os.Exit(1)
	}
}

// run takes an empty argument for an absent one.
func run(args []string) (err error) {
	job := node.Job{CPUs: runtime.GOMAXPROCS(0), Tell: func(line string) { fmt.Println(line) }}
	job.Kernels, err = kernel.Default()
	if err != nil {
		return err
	}
	switch {
	case args[0] == "guided":
		return guided(job, args[1])
	case args[0] == "retime" && args[1] != "":
		return retime(job, args[1], args[2])
	case args[0] == "draw" && args[2] != "":
		return draw(job, args[1], args[2])
	}
	return errors.New("usage: tuning guided [CONFIG] | retime PROFILE [CONFIG] | draw SEED PROFILE")
}

func guided(job node.Job, config string) (err error) {
	job.Config, err = node.LoadConfig(config)
	if err != nil {
		return err
	}
	if config == "" {
		job.Budget, job.Parts, job.GEMMSizes = node.DefaultBudget/3, []string{"exact-tiles", "ordered-tiles", "float32-tiles"}, []int{720}
	}
	worst, err := job.CompareSearches(context.Background(), seeds, comparingRounds)
	if err == nil && worst > allowedGap {
		err = fmt.Errorf("a guided winner takes %.3f of the exhaustive one's time", worst)
	}
	return err
}

func retime(job node.Job, path, config string) (err error) {
	job.Config, err = node.LoadConfig(config)
	if err != nil {
		return err
	}
	tuned, err := profile.Open(path, job.Kernels)
	if err != nil {
		return err
	}
	losses, err := job.Retime(context.Background(), tuned.Profile.Tuning, retimingRounds)
	if err == nil && losses > 0 {
		err = fmt.Errorf("the profile is slower than the defaults on %d workloads", losses)
	}
	return err
}

func draw(job node.Job, seed, place string) (err error) {
	job.Seed, err = strconv.ParseUint(seed, 10, 64)
	if err != nil {
		return err
	}
	job.GEMMSizes, job.LUSizes = []int{16, 50, 150, 450}, []int{22, 45, 90, 181, 362}
	p := profile.Profile{Hardware: profile.ThisHardware(job.Kernels), Tuning: job.Draw()}
	path, err := profile.Destination(place, p.Hardware)
	if err != nil {
		return err
	}
	return p.Save(path)
}
