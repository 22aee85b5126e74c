package node

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/tune/search"
)

const mostRetimingRounds = 15

// winnersFelt returns the knobs whose winners bear on k's workload.
func (t *tuner) winnersFelt(k *knob) []*knob {
	return slices.DeleteFunc(slices.Clone(t.knobs), func(other *knob) bool { return !other.holdsWinner() || !k.feels(other) })
}

// awaitingRetiming lists the searched knobs whose workloads have not been timed under the present winners.
func (t *tuner) awaitingRetiming() []*knob {
	return slices.DeleteFunc(slices.Clone(t.knobs), func(k *knob) bool {
		return k.retimed != nil || k.outcome.Verdict == search.NoTime || len(t.winnersFelt(k)) == 0
	})
}

// retimeAll sets all the winners together against the defaults, since a tile that suits GEMM may not suit LU.
func (t *tuner) retimeAll(ctx context.Context, deadline float64) error {
	for todo := t.awaitingRetiming(); len(todo) > 0; todo = t.awaitingRetiming() {
		var round float64
		for _, k := range todo {
			round += 2 * t.pace(k.workload)
		}
		rounds := int(min((deadline-t.bench.Log.Spent())/round, mostRetimingRounds))
		if err := t.retime(ctx, todo[0], rounds); err != nil {
			return err
		}
	}
	t.profile.Tuning = t.chosen()
	return nil
}

// loses reports whether a tuning does worse than the defaults. Under a tolerance that rules those out, it cannot.
func (t *tuner) loses(d search.Duel) bool {
	return d.Failure != "" || (t.bench.Allows(1) && (d.Cost.Worse() || !t.bench.Allows(d.Energy.Low)))
}

// rematch sets a tuning against the defaults, and again if it loses: among so many duels, noise alone loses one.
func (t *tuner) rematch(ctx context.Context, w workload, tuning kernel.Tuning, rounds int) (search.Duel, error) {
	problem := t.contest(w, tuning)
	duel, err := t.bench.Duel(ctx, problem, "retiming", search.Point{1}, rounds, 0)
	if err == nil && duel.Failure == "" && t.loses(duel) {
		return t.bench.Duel(ctx, problem, "retiming", search.Point{1}, rounds, 0)
	}
	return duel, err
}

func (t *tuner) result(d search.Duel) string {
	if d.Failure != "" {
		return "failed: " + d.Failure
	}
	return "took " + t.describe(d)
}

// retime answers a loss by withdrawing the knob's own winner, or else all that its workload feels.
func (t *tuner) retime(ctx context.Context, k *knob, rounds int) error {
	duel, err := t.rematch(ctx, k.workload, t.chosen(), rounds)
	k.retimed = &duel
	if err != nil || !t.loses(duel) {
		return err
	}
	suspects, cause := t.winnersFelt(k), t.result(duel)
	if duel.Failure != "" {
		t.warn(k.workload.name + " " + cause)
	} else if k.holdsWinner() {
		suspects = []*knob{k}
	}
	for _, suspect := range suspects {
		suspect.withdrawn = k.workload.name + " then " + cause
		t.Tell(suspect.name() + ": " + t.reason(suspect))
		for _, other := range t.knobs {
			if other.feels(suspect) {
				other.retimed = nil
			}
		}
	}
	return nil
}

// missedTolerance names the workloads that save less energy than the config asks.
func (t *tuner) missedTolerance() string {
	var names []string
	for _, k := range t.knobs {
		if !t.bench.Allows(1) && (k.retimed == nil || !t.bench.Allows(k.retimed.Energy.Median)) && !slices.Contains(names, k.workload.name) {
			names = append(names, k.workload.name)
		}
	}
	if names == nil {
		return ""
	}
	return fmt.Sprintf("%s: these take more than %g of the default's %s: %s", energyMissed, t.MaxEnergyRatio, t.energyName(), strings.Join(names, "; "))
}
