package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/setup/selector"
	"github.com/idem/idem/internal/tune/node/training"
)

const (
	heldOutMatrices, heldOutEffort = 60, 400 * time.Millisecond
	largerMatrices, largerSize     = 2, 1400
)

// selectorStudy trains as idem tune does. It times the held-out
// products twice, to show how often one measurement predicts the next.
type selectorStudy struct{ threads, largestSize int }

func (s selectorStudy) steps() (steps []step) {
	add := func(p training.Product, effort time.Duration) {
		steps = append(steps, step{fmt.Sprintf("%v on %d", p, s.threads), func() (string, error) {
			kernels, err := kernel.Default()
			if err != nil {
				return "", err
			}
			sample, err := p.Measure(context.Background(), engine.Options{Threads: s.threads, Kernels: kernels}, effort)
			return sample.String(), err
		}})
	}
	for i := range uint64(training.Matrices) {
		add(training.Draw(i, s.largestSize), training.Effort(time.Minute))
	}
	for i := range uint64(2 * heldOutMatrices) {
		add(training.Draw(training.Matrices+i%heldOutMatrices, s.largestSize), heldOutEffort)
	}
	for i := range largerMatrices {
		add(training.Product{Kind: fmt.Sprintf("family%d,sparsity=0.92", 2+i), Size: largerSize}, 0)
	}
	return steps
}

func (s selectorStudy) report(results []string, out io.Writer) error {
	samples := make([]selector.Sample, len(results))
	for i, result := range results {
		var err error
		samples[i], err = selector.ParseSample(result, selector.Candidates)
		if err != nil {
			return fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	forest, rest := training.Fit(samples[:training.Matrices]), samples[training.Matrices:]
	first, second, larger := rest[:heldOutMatrices], rest[heldOutMatrices:2*heldOutMatrices], rest[2*heldOutMatrices:]
	_, _ = fmt.Fprintf(out, "trained on %d products of sizes up to %d; dropped %v\n", training.Matrices, s.largestSize, forest.Dropped())
	_, _ = fmt.Fprintln(out, "held out\tpicked by\tfastest\twithin 5%\ttime lost")
	row := func(set, picker string, score training.Score) {
		_, _ = fmt.Fprintf(out, "%s\t%s\t%.1f%%\t%.1f%%\t%.1f%%\n", set, picker, 100*score.Fastest, 100*score.Within5, 100*score.MeanLoss)
	}
	compare := func(set string, samples []selector.Sample) {
		row(set, "the forest", training.Rate(samples, func(i int) ozaki.Variant { return training.Explain(forest, samples[i].Features).Ranking[0].Variant }))
		row(set, "the rule", training.Rate(samples, func(i int) ozaki.Variant { return ozaki.Rule(samples[i].Features.SparseSlices) }))
		single, score := training.BestSingle(samples)
		row(set, "always "+single.String(), score)
	}
	both := make([]selector.Sample, heldOutMatrices)
	for i := range both {
		both[i] = selector.Sample{Features: first[i].Features, Seconds: slices.Clone(first[i].Seconds)}
		for place, seconds := range second[i].Seconds {
			both[i].Seconds[place] = math.Sqrt(both[i].Seconds[place] * seconds)
		}
	}
	compare(fmt.Sprintf("%d like them", heldOutMatrices), both)
	row("their second timing", "their first timing", training.Rate(second, func(i int) ozaki.Variant {
		return selector.Candidate(floats.MinIdx(first[i].Seconds))
	}))
	sparse := slices.DeleteFunc(both, func(s selector.Sample) bool { return s.Features.SparseSlices == 0 })
	compare(fmt.Sprintf("the %d with a sparse slice", len(sparse)), sparse)
	compare(fmt.Sprintf("%d of size %d", largerMatrices, largerSize), larger)
	return nil
}
