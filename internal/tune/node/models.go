package node

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/idem/idem/internal/engine/gpu"
	"github.com/idem/idem/internal/setup/profile"
	"github.com/idem/idem/internal/setup/selector"
	"github.com/idem/idem/internal/tune/node/calibration"
	"github.com/idem/idem/internal/tune/node/training"
	"github.com/idem/idem/internal/tune/search"
)

const selectorPart = "selector"

func (t *tuner) until(deadline float64) time.Duration {
	return time.Duration(max(deadline-t.bench.Log.Spent(), 0) * float64(time.Second))
}

func (t *tuner) recallSamples(sampleKey search.Key, candidates int) (samples []selector.Sample) {
	for entry, found := t.bench.Log.Recall(sampleKey); found; entry, found = t.bench.Log.Recall(sampleKey) {
		var s selector.Sample
		if json.Unmarshal([]byte(entry.Note), &s) == nil && len(s.Seconds) == candidates && slices.Min(s.Seconds) > 0 {
			samples = append(samples, s)
		}
	}
	return samples
}

func (t *tuner) trainSelector(ctx context.Context, deadline float64) (err error) {
	t.profile.Selector, err = t.train(ctx, selectorPart, nil, deadline)
	return err
}

// A trained forest has been judged by cross-validation.
type trained struct {
	forest *selector.Selector
	training.Evaluation
}

// train returns nil if there is too little time. With a GPU, the GPU's variants compete too.
func (t *tuner) train(ctx context.Context, part string, device *gpu.Device, deadline float64) (*selector.Selector, error) {
	options, err := t.options(t.profile.Tuning)
	if err != nil {
		return nil, err
	}
	options.GPU = device
	sampleKey := search.Key{Problem: part}
	known := t.recallSamples(sampleKey, training.Candidates(options))
	var logErr error
	forest, err := training.Train(ctx, options, t.until(deadline), known, func(s selector.Sample) {
		note, err := json.Marshal(s)
		logErr = cmp.Or(logErr, err, t.bench.Log.Append(search.Entry{Key: sampleKey, Note: string(note)}))
	})
	switch {
	case errors.Is(err, training.ErrTooFew):
		t.warn(err.Error() + ", so the simple rule stays")
		return nil, logErr
	case err != nil:
		return nil, err
	}
	return t.validate(part, forest), logErr
}

// validate returns the forest, or in its place the best fixed variant if that loses less time.
func (t *tuner) validate(part string, forest *selector.Selector) *selector.Selector {
	e := training.Evaluate(forest)
	t.forests[part] = trained{forest, e}
	chosen := forest
	if e.ForestLoses() {
		chosen = forest.WithFixed(e.Single)
	}
	t.Tell(fmt.Sprintf("%s: %v", part, chosen))
	return chosen
}

// calibrate is short, and does not resume. It keeps nothing that other work has disturbed, since every later estimate would be too high.
func (t *tuner) calibrate(ctx context.Context, deadline float64) error {
	options, err := t.options(t.profile.Tuning)
	if err != nil {
		return err
	}
	if t.profile.Selector != nil {
		options.Selector = t.profile.Selector
	}
	const budgetShare, attempts = 25, 2 // It gains little from the time that others have left.
	budget := min(t.until(deadline), t.Budget/budgetShare)
	for range attempts {
		var measured *profile.Calibration
		disturbed := t.disturbed(func() { measured, err = calibration.Measure(ctx, options, budget) })
		if err != nil {
			return err
		}
		if !disturbed {
			t.profile.Calibration = measured
			t.Tell("calibration: ready for idem predict")
			return nil
		}
	}
	t.warn("other work on the node disturbed the calibration, so the profile has none; tune again when it is idle")
	return nil
}
