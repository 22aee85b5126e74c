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
	"github.com/idem/idem/internal/tune/node/calibration"
	"github.com/idem/idem/internal/tune/node/training"
	"github.com/idem/idem/internal/tune/search"
	"github.com/idem/idem/internal/tune/selector"
)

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
	t.profile.Selector, err = t.train(ctx, "selector", nil, deadline)
	return err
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
	case err != nil:
		return nil, err
	default:
		t.Tell(fmt.Sprintf("%s: a forest on %d products", part, len(forest.Samples())))
	}
	return forest, logErr
}

// calibrate is short, and does not resume.
func (t *tuner) calibrate(ctx context.Context, deadline float64) error {
	options, err := t.options(t.profile.Tuning)
	if err != nil {
		return err
	}
	if t.profile.Selector != nil {
		options.Selector = t.profile.Selector
	}
	const budgetShare = 25 // It gains little from the time that others have left.
	if t.profile.Calibration, err = calibration.Measure(ctx, options, min(t.until(deadline), t.Budget/budgetShare)); err != nil {
		return err
	}
	t.Tell("calibration: ready for idem predict")
	return nil
}
