package program

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/idem/idem/internal/tune/program/harness"
	"github.com/idem/idem/internal/tune/program/metric"
	"github.com/idem/idem/internal/tune/search"
)

// A Reference is the original's run on one case.
type Reference struct {
	workshop *Workshop
	harness.Case
	results    []byte
	printed    []metric.Result
	resolution metric.Resolution
	limit      time.Duration
	// neighbors are other inputs on which a build is judged, and abroad has the worst that each build did on them.
	neighbors []*Reference
	abroad    map[string]finding
}

// A finding is an error, and where it arose.
type finding struct {
	distance float64
	worst    string
}

func (c *Config) metric() metric.Metric {
	return map[string]func(float64) metric.Metric{relative: metric.Relative, normwise: metric.Normwise, digits: metric.Decimal}[c.Metric](c.Floor)
}

// Reference runs the original, and refuses results that cannot show the tolerance.
func (w *Workshop) Reference(ctx context.Context, c harness.Case) (*Reference, error) {
	out, err := w.Harness.Run(ctx, Original, c, w.Timeout)
	r := &Reference{workshop: w, Case: c, results: out.Results, limit: cmp.Or(w.Timeout, runGrace+patience*out.Wall), abroad: map[string]finding{}}
	switch {
	case err != nil:
	case w.Metric == command:
		_, err = w.Harness.Compare(ctx, Original, c, r.results, r.results, w.Timeout)
	default:
		err = r.read()
	}
	if err != nil {
		return nil, w.fault("run", fmt.Errorf("with the original source%s, %w", describeCase(c), err))
	}
	return r, nil
}

func (r *Reference) read() (err error) {
	if err := metric.CheckOverflow(r.results); err != nil {
		return err
	}
	r.printed, err = metric.Read(r.results)
	if err != nil {
		return err
	}
	if len(r.printed) == 0 {
		return errors.New("the results hold no number")
	}
	r.resolution, err = r.workshop.metric().Resolve(r.printed, r.workshop.MaxError)
	return err
}

// Neighborhood is [Workshop.Reference], for trials that must also keep to the tolerance on the config's neighbors.
func (w *Workshop) Neighborhood(ctx context.Context, c harness.Case) (*Reference, error) {
	r, err := w.Reference(ctx, c)
	if err != nil {
		return nil, err
	}
	for _, input := range w.Neighbors {
		neighbor, err := w.Reference(ctx, harness.Case{Size: c.Size, Input: input})
		if err != nil {
			return nil, err
		}
		if input != c.Input && r.sameResults(neighbor) {
			return nil, w.fault("neighbors", fmt.Errorf("on input %.40s the results are the same as on %.40q, so it would check nothing; does the run use $OAT_INPUT?", input, c.Input))
		}
		r.neighbors = append(r.neighbors, neighbor)
	}
	return r, nil
}

func (r *Reference) sameResults(other *Reference) bool {
	if r.printed == nil {
		return bytes.Equal(r.results, other.results)
	}
	return slices.Equal(metric.Values(r.printed), metric.Values(other.printed))
}

func (r *Reference) warnings() []string {
	excused := r.resolution.Excused
	if excused == nil {
		return nil
	}
	first := r.printed[excused[0]]
	return []string{fmt.Sprintf("%d of the %d results have too few digits to show the tolerance, and are taken to be exact. The first is %.40s, in the line %.60q.",
		len(excused), len(r.printed), first.Word, bytes.TrimSpace(first.Line))}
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

// Trial returns the trial of a build on the reference's case. If it is accurate there, its error is the worst with the neighbors'.
func (r *Reference) Trial(ctx context.Context, name string) search.Trial {
	w, last, found := r.workshop, harness.Output{}, finding{}
	return search.Trial{
		Run: func(ctx context.Context) (_ float64, err error) {
			last, err = w.Harness.Run(ctx, name, r.Case, r.limit)
			if err == nil && w.Metric != command {
				found, err = r.compare(last.Results)
			}
			return last.Seconds, err
		},
		Error: func() float64 {
			if w.Metric == command {
				distance, err := w.Harness.Compare(ctx, name, r.Case, last.Results, r.results, r.limit+buildGrace)
				if err != nil {
					return math.NaN()
				}
				found = finding{distance: distance}
			}
			if name == Original || found.distance > w.MaxError {
				return found.distance
			}
			if abroad := r.onNeighbors(ctx, name); abroad.distance > found.distance {
				found = abroad
			}
			return found.distance
		},
		Worst: func() string { return found.worst },
	}
}

// compare adds to the error what the printing may hide of it.
func (r *Reference) compare(results []byte) (finding, error) {
	got, err := metric.Read(results)
	if err != nil {
		return finding{}, err
	}
	distance, k, err := r.workshop.metric().Compare(metric.Values(got), metric.Values(r.printed))
	if err != nil || distance == 0 {
		return finding{distance: r.resolution.Blur}, err
	}
	want := r.printed[k]
	worst := fmt.Sprintf("result %d is %.40s for %.40s", k+1, got[k].Word, want.Word)
	if line := bytes.TrimSpace(want.Line); bytes.ContainsAny(bytes.ToLower(line), "abcfghijklmnopqrstuvwxyz") { // It has a label.
		worst += fmt.Sprintf(", in the line %.60q", bytes.Join(bytes.Fields(line), []byte(" ")))
	}
	return finding{distance + r.resolution.Blur, worst}, nil
}

// onNeighbors runs a build once on each, until it misses the tolerance.
func (r *Reference) onNeighbors(ctx context.Context, name string) finding {
	found, done := r.abroad[name]
	if done {
		return found
	}
	for _, neighbor := range r.neighbors {
		n := neighbor.Check(ctx, name)
		if n.Failure != "" {
			n.Error, n.Worst = math.MaxFloat64, n.Failure
		}
		if n.Error > found.distance {
			found = finding{n.Error, fmt.Sprintf("on input %.40s, %s", n.Input, cmp.Or(n.Worst, "one of its results"))}
		}
		if !n.Kept {
			break
		}
	}
	r.abroad[name] = found
	return found
}

// A Neighbor is how a build did on another input.
type Neighbor struct {
	Input   string  `json:"input"`
	Error   float64 `json:"error"`
	Worst   string  `json:"worst,omitempty"`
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
	return Neighbor{Input: r.Input, Error: distance, Worst: trial.Worst(), Kept: distance <= r.workshop.MaxError}
}
