package tune

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/idem/idem/internal/tune/program"
)

// ProgramOptions steer [Program].
type ProgramOptions struct {
	// Config is the path of the YAML file with the sources, the commands and the tolerances.
	Config string
	// Output is the directory for the winners, the patches, the reports and the log.
	Output string
	// Progress, if set, hears of each candidate in a line.
	Progress func(line string)
}

// ProgramResult is what [Program] has found.
type ProgramResult struct {
	// Report is the path of the HTML report. Beside it, report.json has every candidate's figures.
	Report   string
	Searches []Search
}

// A Search covers the program's variables, its install regions, or its static regions at one size.
type Search struct {
	// Title says which, and Summary tells the outcome in a few sentences.
	Title   string
	Summary []string
	// Winner is nil if the original should stay.
	Winner *Winner
}

// A Winner keeps to the tolerances, and beats the original by more than the noise.
type Winner struct {
	// Patch is the path of its changes as a unified diff, and Directory holds its sources.
	Patch, Directory string
	// SpeedUp is the original's time over its own, when both were timed afresh.
	SpeedUp float64
	// Error is its distance from the original's results, by the config's metric.
	Error float64
}

// Program finds the fastest version of a program that keeps to a tolerance. It builds and runs the
// candidates by the config's shell commands, in scratch copies, and leaves the program as it is. So
// trust a config as you would a script. The error is [ErrToleranceMissed] if a search has no such candidate.
func Program(ctx context.Context, o ProgramOptions) (*ProgramResult, error) {
	if o.Config == "" || o.Output == "" {
		return nil, errors.New("tuning a program needs a config and an output directory")
	}
	config, err := program.LoadConfig(o.Config)
	if err != nil {
		return nil, err
	}
	sources, err := config.Read()
	if err != nil {
		return nil, err
	}
	report, err := program.Tune(ctx, config, sources, o.Output, orSilence(o.Progress))
	if err != nil {
		return nil, err
	}
	result := &ProgramResult{Report: filepath.Join(o.Output, "report.html")}
	for _, pass := range report.Passes {
		search := Search{Title: pass.Title(), Summary: report.Summary(pass)}
		if pass.Status == program.Improved {
			directory := filepath.Join(o.Output, pass.Name)
			search.Winner = &Winner{Patch: directory + ".patch", Directory: directory, SpeedUp: pass.Winner.SpeedUp, Error: pass.Winner.Error}
		}
		result.Searches = append(result.Searches, search)
	}
	if !report.Feasible() {
		return result, missed("no candidate keeps to the tolerances")
	}
	return result, nil
}
