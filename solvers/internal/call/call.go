// Package call holds what the calls of the public packages have in common: operands
// on gonum's types, and an engine that follows the context and the environment.
package call

import (
	"cmp"
	"context"
	"fmt"

	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/setup/env"
	"github.com/idem/idem/internal/setup/profile"
)

// Complete fills in the options' threads, kernels and selector. If threads is nil, the environment decides.
func Complete(o engine.Options, threads *int) (engine.Options, error) {
	tuned, err := profile.Default()
	if err != nil {
		return o, err
	}
	o.Kernels, o.Selector, o.GPUSelector = tuned.Kernels, tuned.Selector, tuned.GPUSelector
	o.Threads, err = chooseThreads(threads, tuned.Threads)
	if err != nil {
		return o, err
	}
	if o.Threads < 1 || o.Threads > env.MaxThreads {
		return o, fmt.Errorf("%d threads: use 1 to %d", o.Threads, env.MaxThreads)
	}
	return o, nil
}

// Run calls work with an engine of its own for the [Complete] options, which stops when ctx ends.
func Run(ctx context.Context, o engine.Options, threads *int, work func(*engine.Float64) error) (err error) {
	o, err = Complete(o, threads)
	if err != nil {
		return err
	}
	o.Progress = ProgressOf(ctx)
	defer abort.Catch(&err)
	e := engine.NewFloat64(o)
	defer e.Close()
	e.Progress(0)
	return work(e)
}

// ProgressOf returns a progress hook that abandons the work, for [abort.Catch], once ctx has ended.
func ProgressOf(ctx context.Context) func(work int) {
	return func(int) {
		if err := ctx.Err(); err != nil {
			abort.Fail(err)
		}
	}
}

func chooseThreads(given *int, fallback int) (int, error) {
	if given != nil {
		return *given, nil
	}
	threads, err := env.Threads()
	return cmp.Or(threads, fallback), err
}
