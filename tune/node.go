package tune

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/tune/node"
)

// NodeOptions steer [Node]. The zero value tunes all settings for time, in about 3 minutes.
type NodeOptions struct {
	// Config is the path of a YAML file with the objective, the sizes and more. It may be empty.
	Config string
	// Budget, from a second to a day, takes the place of the config's unless it is 0.
	Budget time.Duration
	// Profile is the .yaml file to write, or its directory. If it is empty, the profile goes where runs look for it.
	Profile string
	// CPUs is how many the tuning may keep busy, or 0 for GOMAXPROCS.
	CPUs int
	// Progress, if set, hears each step's result in a line. Warn, if set, hears each of the result's Warnings as it arises.
	Progress, Warn func(line string)
}

// NodeResult is what [Node] leaves.
type NodeResult struct {
	// These are the paths of the profile, of the log of all measurements, and of the HTML report.
	Profile, Log, Report string
	// Warnings name what was left untuned or is in doubt, and why.
	Warnings []string
}

// Node finds the fastest settings for this machine, and saves them as its profile. Processes that start
// later follow it, with the same bits as before. The error is [ErrToleranceMissed] if the config asks for
// a saving of energy that no setting gives.
func Node(ctx context.Context, o NodeOptions) (*NodeResult, error) {
	if o.CPUs < 0 {
		return nil, fmt.Errorf("cannot tune on %d CPUs", o.CPUs)
	}
	config, err := node.LoadConfig(o.Config)
	if err != nil {
		return nil, err
	}
	if o.Budget != 0 {
		if err := config.SetBudget(o.Budget); err != nil {
			return nil, fmt.Errorf("budget: %w", err)
		}
	}
	kernels, err := kernel.Default()
	if err != nil {
		return nil, err
	}
	job := node.Job{Config: config, Kernels: kernels, CPUs: cmp.Or(o.CPUs, runtime.GOMAXPROCS(0)), Tell: orSilence(o.Progress), Warn: orSilence(o.Warn)}
	outcome, err := job.Run(ctx, o.Profile)
	if err != nil {
		return nil, err
	}
	result := &NodeResult{Profile: outcome.Profile, Log: outcome.Log, Report: outcome.Report, Warnings: outcome.Warnings}
	if outcome.Missed != "" {
		return result, missed(outcome.Missed)
	}
	return result, nil
}
