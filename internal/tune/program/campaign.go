// Package program is idem oat tune: it tunes a user's program in scratch copies, and writes the winner, a patch and a report.
package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/idem/idem/internal/base/safefile"
	"github.com/idem/idem/internal/tune/ampt"
	"github.com/idem/idem/internal/tune/program/metric"
	"github.com/idem/idem/internal/tune/rewrite"
	"github.com/idem/idem/internal/tune/search"
)

const logName = "search.log"

// A campaign is a run of the command.
type campaign struct {
	*Workshop
	program rewrite.Program
	bench   *search.Bench
	tell    func(string)
}

// Tune searches the program that the config's sources hold, and writes into a folder, from which it resumes if it
// was stopped. It tells of each candidate in a line. That no candidate is feasible is no error, but in the report.
func Tune(ctx context.Context, config *Config, program rewrite.Program, output string, tell func(string)) (_ *Report, err error) {
	c := &campaign{program: program, tell: tell}
	run, err := c.plan(config)
	if err != nil {
		return nil, err
	}
	original, err := program.Apply(nil)
	if err != nil {
		return nil, err
	}
	c.bench, err = config.NewBench()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", config.path, err)
	}
	defer c.bench.Close()
	c.bench.MaxError = config.MaxError
	if err := makeOutput(output, config.Root); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "idem-oat-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	c.Workshop = config.Workshop(scratch)
	if err := c.Open(ctx, original, output); err != nil {
		return nil, err
	}
	if err := c.openLog(ctx, filepath.Join(output, logName), original); err != nil {
		return nil, err
	}
	defer c.bench.Log.Close()
	report := c.newReport()
	report.Passes, err = run(ctx)
	if err != nil {
		return nil, err
	}
	if err := report.save(output, original); err != nil {
		return nil, err
	}
	return report, c.bench.Log.Finish()
}

// plan finds what it can of a config's faults before anything is built.
func (c *campaign) plan(config *Config) (func(context.Context) ([]*Pass, error), error) {
	regions := c.program.Regions()
	static := slices.IndexFunc(regions, func(r rewrite.Region) bool { return r.Static })
	byVariables := config.Vary == Variables || (config.Vary == "" && len(regions) == 0)
	switch {
	case config.Sizes != nil && (byVariables || static < 0):
		return nil, config.fault("sizes", errors.New("these are for static regions, and none is being tuned; give one size"))
	case byVariables:
		retyping, err := config.Retyping(c.program.Graph())
		return func(ctx context.Context) ([]*Pass, error) { return c.tuneVariables(ctx, retyping) }, err
	case len(regions) == 0:
		return nil, config.fault("vary", errors.New("the sources have no directives"))
	}
	if sizes := regions[0].Sizes; sizes != nil && config.Sizes == nil {
		config.Size = cmp.Or(config.Size, sizes[len(sizes)-1])
		if static >= 0 {
			config.Sizes = sizes
		}
	}
	if static >= 0 && config.Sizes == nil {
		return nil, regions[static].Errorf("a static region is tuned at each of the sizes in the config, and %s gives none", config.path)
	}
	return c.tuneRegions, nil
}

func makeOutput(output, root string) error {
	if err := os.MkdirAll(output, 0o777); err != nil {
		return err
	}
	outputInfo, err := os.Stat(output)
	if err != nil {
		return err
	}
	for dir, last := root, os.FileInfo(nil); ; dir += string(filepath.Separator) + ".." {
		info, err := os.Stat(dir)
		switch {
		case err != nil || os.SameFile(info, last):
			return nil
		case os.SameFile(info, outputInfo):
			return fmt.Errorf("%s holds the program's tree, %s; give the results a folder of their own", output, root)
		}
		last = info
	}
}

// openLog resumes only with the same config, sources and results of the original.
func (c *campaign) openLog(ctx context.Context, path string, original []rewrite.File) error {
	first := c.Case
	if first.Size == "" && c.Sizes != nil {
		first.Size = c.Sizes[0]
	}
	reference, err := c.Reference(ctx, first)
	if err != nil {
		return err
	}
	text, err := safefile.ReadSmall(c.path, mostSource)
	if err != nil {
		return err
	}
	identity := digestOf(append([]rewrite.File{{Text: text}, {Text: fmt.Append(nil, metric.Values(reference.printed), c.bench.EnergySource)}}, original...))
	c.bench.Log, err = search.OpenLog(path, identity)
	if err == nil && c.bench.Log.Pending() > 0 {
		c.tell(fmt.Sprintf("resuming from the %d measurements in %s", c.bench.Log.Pending(), path))
	}
	return err
}

// A family is a space of candidates.
type family struct {
	name   string
	space  search.Space
	source func(search.Point) ([]rewrite.File, error)
	// describe lists what a point changes.
	describe func(search.Point) []string
}

func (c *campaign) track(f family, reference *Reference, pass *Pass) *ampt.Track {
	prepare := func(ctx context.Context, p search.Point) (search.Trial, error) {
		if slices.Max(p) == 0 {
			return reference.Trial(ctx, Original), nil
		}
		name, err := c.provide(ctx, f, p)
		return reference.Trial(ctx, name), err
	}
	return &ampt.Track{
		Bench: c.bench, Repeats: c.Repeats, Deadline: c.Budget.Seconds(),
		Problem: &search.Problem{Name: f.name + describeCase(reference.Case), Space: f.space, Baseline: make(search.Point, len(f.space)), Prepare: prepare},
		Watch: func(r ampt.Run) {
			pass.History = append(pass.History, c.candidate(f, r))
			c.tell(fmt.Sprintf("%3d  %s", len(pass.History), pass.History[len(pass.History)-1].line(c.Config, c.bench.Estimated())))
		},
	}
}

func (c *campaign) provide(ctx context.Context, f family, p search.Point) (string, error) {
	sources, err := f.source(p)
	if err != nil {
		return "", err
	}
	return c.Provide(ctx, sources)
}

// search goes on from some runs, which are not charged to it, and completes the pass.
func (c *campaign) search(ctx context.Context, f family, problem *ampt.Problem, reference *Reference, pass *Pass, known []ampt.Run) (search.Point, error) {
	s := &ampt.Search{Problem: problem, Goal: c.bench.Goal, Method: c.Method, Seed: uint64(c.Seed), Budget: len(known) + c.Runs}
	outcome, err := c.track(f, reference, pass).Search(ctx, s, known)
	if err != nil {
		return nil, err
	}
	if outcome.Verdict == search.Replaced {
		if err := c.confirm(ctx, f, reference, pass, &outcome); err != nil {
			return nil, err
		}
	}
	pass.Warnings = append(reference.warnings(), pass.Warnings...)
	c.conclude(pass, f, outcome)
	return outcome.Winner.Point, ctx.Err()
}

// confirm runs a winner on each neighbor, and withdraws it if it misses the tolerance there. The
// search saw to that already, unless its measurements came from a log that left the neighbors out.
func (c *campaign) confirm(ctx context.Context, f family, reference *Reference, pass *Pass, o *ampt.Outcome) error {
	sources, err := f.source(o.Winner.Point)
	if err != nil {
		return err
	}
	for _, neighbor := range reference.neighbors {
		name, err := c.Provide(ctx, sources)
		if err != nil {
			return err
		}
		checked := neighbor.Check(ctx, name)
		if !checked.Kept {
			pass.warn("The best candidate misses the tolerance when it runs again on input %.40s, so it is no winner.", checked.Input)
			pass.Neighbors, o.Verdict, o.Winner = nil, search.NoneBetter, ampt.Run{Point: make(search.Point, len(f.space))}
			return nil
		}
		pass.Neighbors = append(pass.Neighbors, checked)
	}
	pass.sources = sources
	return nil
}
