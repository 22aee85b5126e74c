// Package accuracy tests the accuracy of level 3 routines against their error bounds, as in the
// tester of the batched BLAS proposal. Errors are computed exactly, so that the bound needs no
// tolerance: a routine passes if its error is at most the bound.
package accuracy

import (
	"math"
	"slices"

	"github.com/idem/idem/internal/base/team"
	"github.com/idem/idem/internal/blas/batch"
	"github.com/idem/idem/internal/blas/signatures"
)

// A Plan says what to test.
type Plan struct {
	Routines []signatures.Routine
	Sizes    []int
	// Members is the number of problems for each size and each choice of a routine's flags.
	Members int
	Seed    uint64
	Threads int
	// Done, if set, hears of the work in each problem that has been tested, from any thread.
	Done func(work int)
}

// Routines lists those that can be tested.
func Routines() (list []signatures.Routine) {
	for r := range signatures.All() {
		if r.Level == 3 && r.Has(signatures.Batched) {
			list = append(list, r)
		}
	}
	return list
}

var batchRoutines = map[string]batch.Routine{
	"Gemm": batch.Gemm, "Symm": batch.Symm, "Hemm": batch.Hemm, "Syrk": batch.Syrk, "Herk": batch.Herk,
	"Syr2k": batch.Syr2k, "Her2k": batch.Her2k, "Trmm": batch.Trmm, "Trsm": batch.Trsm,
}

// An Outcome is the worst ratio of error to bound among some problems. A result that is not finite has an infinite one.
type Outcome struct {
	Ratio float64
	Size  int
	Flags string
}

// Passes reports whether the error is within the bound.
func (o Outcome) Passes() bool { return o.Ratio <= 1 }

// A Series is one subject's outcomes on one routine, by size.
type Series []Outcome

// Worst returns the outcome with the largest ratio.
func (s Series) Worst() (worst Outcome) {
	for _, o := range s {
		if worst.Size == 0 || o.Ratio > worst.Ratio {
			worst = o
		}
	}
	return worst
}

// A Report has a Series for each routine, and within that for each subject.
type Report struct {
	Routines []signatures.Routine
	Subjects []string
	Series   [][]Series
}

// Work returns the sum of all that Done will hear.
func (p Plan) Work() (work float64) {
	for _, r := range p.Routines {
		for _, size := range p.Sizes {
			work += float64(len(flagChoices(r))*p.Members) * float64(workOf(r, size))
		}
	}
	return work
}

func workOf(r signatures.Routine, size int) int {
	if r.Type.IsComplex() {
		return 4 * size * size
	}
	return size * size
}

// Run gives all the subjects the same problems.
func (p Plan) Run(subjects []Subject) (*Report, error) {
	report, threads := &Report{Routines: p.Routines}, team.New(p.Threads)
	for _, s := range subjects {
		report.Subjects = append(report.Subjects, s.Name)
	}
	for _, r := range p.Routines {
		series := make([]Series, len(subjects))
		for _, size := range p.Sizes {
			tried := make([]Series, len(subjects))
			for _, flags := range flagChoices(r) {
				ratios, err := p.test(newProblems(r, flags, size, p.Members, p.Seed), subjects, threads)
				if err != nil {
					return nil, err
				}
				for k := range subjects {
					tried[k] = append(tried[k], Outcome{slices.Max(ratios[k]), size, flags.String()})
				}
			}
			for k := range subjects {
				series[k] = append(series[k], tried[k].Worst())
			}
		}
		report.Series = append(report.Series, series)
	}
	return report, nil
}

// test returns the ratios by subject, then by member.
func (p Plan) test(given *problems, subjects []Subject, threads *team.Team) (ratios [][]float64, err error) {
	results := make([][]complex128, len(subjects))
	for k, s := range subjects {
		results[k], err = s.solve(given)
		if err != nil {
			return nil, err
		}
		ratios = append(ratios, make([]float64, p.Members))
	}
	threads.For(p.Members, func(_, member int) {
		for k, ratio := range given.ratios(member, results) {
			ratios[k][member] = ratio
			if math.IsNaN(ratio) {
				ratios[k][member] = math.Inf(1)
			}
		}
		if p.Done != nil {
			p.Done(workOf(given.Routine, given.size))
		}
	})
	return ratios, nil
}
