package program

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/idem/idem/internal/tune/program/harness"
	"github.com/idem/idem/internal/tune/program/metric"
	"github.com/idem/idem/internal/tune/rewrite"
	"github.com/idem/idem/internal/tune/search"
)

// Original names the build of the program as it was written.
const Original = "original"

const (
	// A command hangs if it takes patience times as long as the original's, and its grace.
	patience             = 20
	runGrace, buildGrace = 5 * time.Second, 2 * time.Minute
	// keptBuilds is more than race at once.
	keptBuilds = 12
)

// A Workshop builds candidates, and judges their runs by the original's.
type Workshop struct {
	*Config
	Harness   *harness.Harness
	buildTime time.Duration
	recent    []string // the builds that [Workshop.Provide] keeps, the oldest first
}

// Workshop returns one that works in a scratch folder.
func (c *Config) Workshop(scratch string) *Workshop {
	return &Workshop{Config: c, Harness: &harness.Harness{Commands: c.Commands, Dir: scratch}}
}

// Open copies the tree, less some folders, and builds the original.
func (w *Workshop) Open(ctx context.Context, original []rewrite.File, leftOut ...string) error {
	if err := w.Harness.Adopt(ctx, w.Root, leftOut...); err != nil {
		return err
	}
	start := time.Now()
	if err := w.Harness.Build(ctx, Original, w.fromRoot(original), 0); err != nil {
		return w.fault("build", fmt.Errorf("with the original source, %w", err))
	}
	w.buildTime = time.Since(start)
	return nil
}

// fromRoot renames the files that a front end returns.
func (c *Config) fromRoot(sources []rewrite.File) []rewrite.File {
	renamed := slices.Clone(sources)
	for k, file := range sources {
		renamed[k].Name, _ = filepath.Rel(c.Root, file.Name) // It was joined to the root.
	}
	return renamed
}

// Make builds a candidate under a name.
func (w *Workshop) Make(ctx context.Context, name string, sources []rewrite.File) error {
	return w.Harness.Build(ctx, name, w.fromRoot(sources), buildGrace+patience*w.buildTime)
}

// Provide returns the name of a build of the sources, which lasts while a few others are provided.
func (w *Workshop) Provide(ctx context.Context, sources []rewrite.File) (string, error) {
	name := digestOf(sources)[:16]
	if k := slices.Index(w.recent, name); k >= 0 {
		w.recent = slices.Delete(w.recent, k, k+1)
	} else if err := w.Make(ctx, name, sources); err != nil {
		return "", errors.Join(err, w.Harness.Remove(name))
	}
	if w.recent = append(w.recent, name); len(w.recent) <= keptBuilds {
		return name, nil
	}
	oldest := w.recent[0]
	w.recent = w.recent[1:]
	return name, w.Harness.Remove(oldest)
}

func digestOf(sources []rewrite.File) string {
	hash := sha256.New()
	for _, file := range sources {
		_, _ = fmt.Fprintf(hash, "%q %d\n%s", filepath.Base(file.Name), len(file.Text), file.Text) // A hash takes all.
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// A Reference is the original's run on one case.
type Reference struct {
	workshop *Workshop
	harness.Case
	results []byte
	numbers []float64
	limit   time.Duration
}

// Reference runs the original.
func (w *Workshop) Reference(ctx context.Context, c harness.Case) (*Reference, error) {
	out, err := w.Harness.Run(ctx, Original, c, w.Timeout)
	r := &Reference{workshop: w, Case: c, results: out.Results, limit: cmp.Or(w.Timeout, runGrace+patience*out.Wall)}
	switch {
	case err != nil:
	case w.Metric == command:
		_, err = w.Harness.Compare(ctx, Original, c, r.results, r.results, w.Timeout)
	default:
		if r.numbers, err = metric.Numbers(r.results); err == nil && len(r.numbers) == 0 {
			err = errors.New("the results hold no number")
		}
	}
	if err != nil {
		return nil, w.fault("run", fmt.Errorf("with the original source%s, %w", describeCase(c), err))
	}
	return r, nil
}

func describeCase(c harness.Case) (text string) {
	if c.Size != "" {
		text += fmt.Sprintf(" at size %.40s", c.Size)
	}
	if c.Input != "" {
		text += fmt.Sprintf(" on input %.40s", c.Input)
	}
	return text
}

// Trial returns the trial of a build on the reference's case.
func (r *Reference) Trial(ctx context.Context, name string) search.Trial {
	w, last, distance := r.workshop, harness.Output{}, 0.0
	measure := map[string]func(float64) metric.Metric{relative: metric.Relative, normwise: metric.Normwise, digits: metric.Decimal}[w.Metric]
	return search.Trial{
		Run: func(ctx context.Context) (_ float64, err error) {
			if last, err = w.Harness.Run(ctx, name, r.Case, r.limit); err != nil || w.Metric == command {
				return last.Seconds, err
			}
			numbers, err := metric.Numbers(last.Results)
			if err == nil {
				distance, err = measure(w.Floor).Compare(numbers, r.numbers)
			}
			return last.Seconds, err
		},
		Error: func() float64 {
			if w.Metric != command {
				return distance
			}
			distance, err := w.Harness.Compare(ctx, name, r.Case, last.Results, r.results, r.limit+buildGrace)
			if err != nil {
				return math.NaN()
			}
			return distance
		},
	}
}

// A Neighbor is how a winner did on another input.
type Neighbor struct {
	Input   string  `json:"input"`
	Error   float64 `json:"error"`
	Kept    bool    `json:"within_tolerance"`
	Failure string  `json:"failure,omitempty"`
}

// Check runs a build once.
func (r *Reference) Check(ctx context.Context, name string) Neighbor {
	trial := r.Trial(ctx, name)
	if _, err := trial.Run(ctx); err != nil {
		return Neighbor{Input: r.Input, Failure: err.Error()}
	}
	distance := trial.Error()
	if math.IsNaN(distance) {
		return Neighbor{Input: r.Input, Failure: "the comparison failed"}
	}
	return Neighbor{Input: r.Input, Error: distance, Kept: distance <= r.workshop.MaxError}
}
