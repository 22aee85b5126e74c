package job

import (
	"slices"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/data/checkpoint"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/linalg/solve"
)

// withCheckpoints gives work the store for a, which is nil if the job keeps none, and records its use.
func withCheckpoints[T view.Number](l log, a dist.Matrix[T], work func(*checkpoint.Store)) {
	store := checkpoint.Open(l.rank.Checkpoints, l.rank.io, l.rank.engine.Team(), a)
	work(store)
	if store != nil {
		l.ResumedAt, l.Seconds.Checkpoint = store.ResumedAt, store.Spent.Seconds()
	}
}

// savingTo returns the options of a solve in type t that saves its factors. It starts with the best
// that are finished, among those that the user's choices allow.
func savingTo(store *checkpoint.Store, o solve.Options, chosen arith.Arithmetic, t matfile.Type) solve.Options {
	if store == nil {
		return o
	}
	algorithm := checkpoint.LU
	if o.IsHermitian() {
		algorithm = checkpoint.Cholesky
	}
	o.Algorithm = store.Algorithm(o.IsHermitian())
	if o.Precision == solve.Mixed {
		return o
	}
	has := func(single, scaled bool, arithmetic arith.Arithmetic) bool {
		if o.ArithmeticGiven && arithmetic != chosen {
			return false
		}
		return slices.ContainsFunc(store.Finished, func(k checkpoint.Kind) bool {
			stored, _ := matfile.ParseType(k.Type)
			return k.Algorithm == algorithm && k.Arithmetic == arithmetic.String() && k.IsScaled() == scaled &&
				stored.IsComplex() == t.IsComplex() && stored.IsSingle() == single
		})
	}
	switch {
	case has(false, true, arith.Exact) && !o.IsHermitian():
		o.ArithmeticGiven = true // The engine's is exact, by choice or by default.
	case has(false, true, arith.Ordered):
		o.Precision = solve.Double
	case has(false, false, arith.Exact):
		o.Unscaled = new(arith.Exact)
	case has(false, false, arith.Ordered):
		o.Unscaled = new(arith.Ordered)
	case has(true, true, arith.Ordered) && o.Precision == solve.Auto && !o.IsCapped(): // Mixed would change a capped solve.
		o.Precision = solve.Mixed
	}
	return o
}
