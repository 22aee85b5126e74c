package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/local"
	"github.com/idem/idem/internal/data/matgen"
	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/job"
	"github.com/idem/idem/internal/linalg/solve"
	"github.com/idem/idem/internal/report"
	"github.com/idem/idem/internal/setup/plan"
	"github.com/idem/idem/internal/tune/ampt"
	"github.com/idem/idem/internal/tune/search"
)

const (
	planPart              = "plan"
	planRuns, planRepeats = 12, 2
	// leastPlanError is above what the default solve's bound can be.
	leastPlanError = 1e-15
)

func (c *Config) setMaxError(text string) error {
	if err := parsePositive(&c.MaxError, text); err != nil || text == "none" {
		return err
	}
	if c.MaxError < leastPlanError || c.MaxError > 1 {
		return fmt.Errorf("want a tolerance from %g to 1, or none, not %.40q", leastPlanError, text)
	}
	return nil
}

func (c *Config) setPlanMatrix(text string) error {
	if text == "auto" {
		return nil
	}
	m, err := matgen.ParseName(text)
	c.PlanMatrix = text
	if err == nil && m.Rows != m.Cols {
		return fmt.Errorf("%.40q is not square", text)
	}
	return err
}

// A planSearch is AMPT-GA on the stages of one kind of job. Its parameters and values are those of a plan's text.
type planSearch struct {
	name    string
	problem ampt.Problem
	run     func(*job.Rank) (run *record.Record, err float64)
	outcome ampt.Outcome
}

func solveStages(matrix string, order int) *planSearch {
	steps := []int{solve.DefaultSteps, 4, 3, 2, 1, 0}
	refine := search.Parameter{Name: "refine"}
	for _, most := range steps {
		refine.Values = append(refine.Values, strconv.Itoa(most))
	}
	return &planSearch{
		name: "solve",
		problem: ampt.Problem{
			Space:  search.Space{{Name: "factors", Values: []string{"auto", "ordered", "single"}}, {Name: "solves", Values: []string{"exact", "ordered"}}, refine},
			Groups: [][]int{{0, 1}},
			// In ordered multiply-adds, over order². A step is bound by memory, and float32 factors need twice as many.
			Model: func(p search.Point) float64 {
				const residual = 20
				factors, solves, usualSteps := [...]float64{2, 1, 0.5}[p[0]], [...]float64{20, 12}[p[1]], 3
				if p[0] == 0 && p[2] == 0 {
					factors = 1 // The default starts with ordered factors, and a capped solve with exact ones.
				}
				if p[0] == 2 {
					solves, usualSteps = 6, 6
				}
				return factors*float64(order)/3 + float64(2+min(steps[p[2]], usualSteps))*(residual+solves)
			},
		},
		run: func(r *job.Rank) (*record.Record, float64) {
			run := job.Solve{A: matrix, Options: plan.SolveOptions(r.Plan)}.Run(r)
			return run, float64(cmp.Or(run.Accuracy, &record.Accuracy{}).ForwardError)
		},
	}
}

func productStages(matrix string) *planSearch {
	return &planSearch{
		name: "gemm",
		problem: ampt.Problem{
			Space: search.Space{{Name: "slices", Values: []string{"all", "fewest"}}},
			Model: func(p search.Point) float64 { return float64(2 - p[0]) }, // Only a run can tell.
		},
		run: func(r *job.Rank) (*record.Record, float64) {
			run := job.GEMM{A: matrix, B: matrix, Alpha: 1}.Run(r)
			return run, float64(cmp.Or(run.Ozaki, &record.Ozaki{}).ErrorBound)
		},
	}
}

// text returns a point as the start of a plan's text.
func (s *planSearch) text(p search.Point) (text string) {
	for k, parameter := range s.problem.Space {
		text += parameter.Name + "=" + parameter.Values[p[k]] + ","
	}
	return text
}

func (t *tuner) parsePlan(start string) (plan.Plan, error) {
	return plan.Parse(fmt.Sprint(start, "max-error=", t.MaxError))
}

// planTrial runs the job as the command would, and takes the figure that the command checks as its error.
func (t *tuner) planTrial(s *planSearch, point search.Point) (search.Trial, error) {
	p, err := t.parsePlan(s.text(point))
	o, tuningErr := t.options(t.profile.Tuning)
	settings := job.Settings{Arithmetic: p.Factors, Plan: &p, Kernels: o.Kernels, Grid: job.Grid{Rows: 1, Cols: 1}, Threads: o.Threads, NodeRanks: 1}
	if p.FewestSlices {
		settings.Method, settings.Accuracy = engine.Ozaki, ozaki.Accuracy{Tolerance: p.MaxError}
	}
	if t.profile.Selector != nil {
		settings.Selector = t.profile.Selector
	}
	var distance float64
	return search.Trial{
		Run: func(ctx context.Context) (float64, error) {
			var run *record.Record
			err := local.Run(ctx, 1, func(ctx context.Context, c comm.Comm) error {
				return job.Run(ctx, c, settings, func(r *job.Rank) { run, distance = s.run(r) })
			})
			if err != nil {
				return 0, err
			}
			if run.Status != record.OK && run.Status != record.ToleranceMissed {
				return 0, errors.New(run.Message)
			}
			return run.Seconds.Compute, nil
		},
		Error: func() float64 { return distance },
	}, errors.Join(err, tuningErr)
}

func (t *tuner) planMatrix() string {
	return cmp.Or(t.PlanMatrix, fmt.Sprintf("%snormal:%d", matgen.Prefix, slices.Max(t.GEMMSizes)))
}

// searchPlan leaves no plan if the solve cannot be searched, or cannot save the energy asked for.
func (t *tuner) searchPlan(ctx context.Context, deadline float64) error {
	matrix, err := matgen.ParseName(t.planMatrix())
	if err != nil {
		return err
	}
	bench, text := *t.bench, ""
	bench.MaxError = t.MaxError
	for k, s := range []*planSearch{solveStages(t.planMatrix(), matrix.Rows), productStages(t.planMatrix())} {
		prepare := func(_ context.Context, p search.Point) (search.Trial, error) { return t.planTrial(s, p) }
		track := ampt.Track{
			Bench: &bench, Problem: &search.Problem{Name: "plan for " + s.name, Space: s.problem.Space, Baseline: s.problem.Original(), Prepare: prepare},
			Repeats: planRepeats, Deadline: t.partOfRest(deadline, 0.4*float64(k+1)), // The rest is for the duel.
		}
		s.outcome, err = track.Search(ctx, &ampt.Search{Problem: &s.problem, Goal: bench.Goal, Method: ampt.Genetic, Seed: t.Seed, Budget: planRuns}, nil)
		t.planSearches = append(t.planSearches, s)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			return t.withoutPlan(err.Error())
		case k == 0 && s.outcome.Verdict == search.NoTime:
			return t.withoutPlan("the budget has no time for one")
		case k == 0 && s.outcome.Verdict != search.Replaced && !bench.Allows(1):
			t.planMissed = energyMissed + " by every precision plan"
			return t.withoutPlan("none saves the energy asked for")
		}
		text += s.text(s.outcome.Winner.Point)
	}
	p, err := t.parsePlan(text)
	t.profile.Plan = &p
	t.Tell(fmt.Sprintf("plan: %v, for jobs that ask; a solve takes %.2f of the time, and a product %.2f", p, t.planSearches[0].outcome.Winner.Time, t.planSearches[1].outcome.Winner.Time))
	return err
}

func (t *tuner) withoutPlan(reason string) error {
	t.warn("there is no precision plan: " + reason)
	return nil
}

func (t *tuner) reportPlan(p *report.Page) {
	p.Heading("The precision plan")
	if t.profile.Plan != nil {
		p.Paragraph(fmt.Sprintf("The plan is %v. It changes bits, so only a job with --plan tuned, or with that key in its config, follows it.", t.profile.Plan))
	}
	p.Paragraph(fmt.Sprintf("AMPT-GA searched on %s. The error is a solve's bound on the forward error, or a product's error bound.", t.planMatrix()))
	var rows [][]string
	for _, s := range t.planSearches {
		row := func(step string, r ampt.Run) []string {
			cells := []string{s.name, step, s.problem.Space.Label(r.Point), fmt.Sprintf("%.3f", r.Time), fmt.Sprintf("%.2g", r.Error), ""}
			if r.Failure != "" {
				cells[3], cells[4] = "", r.Failure
			} else if r.Energy > 0 {
				cells[5] = fmt.Sprintf("%.3f", r.Energy)
			}
			return cells
		}
		for k, r := range s.outcome.History {
			rows = append(rows, row(strconv.Itoa(k+1), r))
		}
		if s.outcome.Verdict == search.Replaced {
			rows = append(rows, row("winner, afresh", s.outcome.Winner))
		}
	}
	p.Table([]string{"Job", "Run", "Stages", "Time over the default's", "Error", "Over the default, " + t.energyName()}, rows)
}
