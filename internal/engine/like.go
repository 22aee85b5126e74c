package engine

import (
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/view"
)

// Like returns e's like for T and an arithmetic. Its release leaves the counts of the tiers with e.
func Like[T view.Number](e *Float64, arithmetic arith.Arithmetic) (typed Engine[T], release func()) {
	if same, ok := e.In(arithmetic).(Engine[T]); ok {
		return same, func() {}
	}
	options := e.Options()
	options.Arithmetic, options.GPU = arithmetic, nil
	typed = New[T](options)
	return typed, func() {
		e.Tiers().Add(TotalTiers(typed))
		typed.Close()
	}
}
