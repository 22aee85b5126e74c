package training

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/setup/selector"
)

func options() engine.Options {
	set, _ := kernel.Default()
	return engine.Options{Threads: 2, Kernels: set}
}

func TestDrawsCoverTheFamilies(t *testing.T) {
	var small, large int
	for index := range uint64(60) {
		p := Draw(index, 800)
		if p != Draw(index, 800) || p.Size < 50 || p.Size > 800 || !strings.HasPrefix(p.Kind, "family"+"123"[index%3:][:1]) {
			t.Errorf("product %d is %+v", index, p)
		}
		if p.Size < 200 {
			small++
		} else if p.Size > 400 {
			large++
		}
	}
	if small < 10 || large < 10 {
		t.Errorf("%d small and %d large", small, large)
	}
}

func TestTypicalIgnoresTheSlowerHalf(t *testing.T) {
	if got := Typical([]float64{500, 4, 90, 1, 2}); math.Abs(got-2) > 1e-12 {
		t.Errorf("got %v, want 2", got)
	}
}

func TestTrainingResumes(t *testing.T) {
	var samples []selector.Sample
	ctx, cancel := context.WithCancel(t.Context())
	_, err := Train(ctx, options(), time.Hour, nil, func(s selector.Sample) {
		samples = append(samples, s)
		if len(samples) == 3 {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) || len(samples) != 3 {
		t.Fatalf("got %v after %d samples", err, len(samples))
	}
	if _, err := Train(t.Context(), options(), 0, samples, nil); !errors.Is(err, ErrTooFew) {
		t.Errorf("with no time: %v", err)
	}

	for len(samples) < Matrices-2 {
		samples = append(samples, samples[len(samples)%3])
	}
	var fresh int
	s, err := Train(t.Context(), options(), time.Hour, samples, func(selector.Sample) { fresh++ })
	if err != nil || fresh != 2 || len(s.Samples()) != Matrices {
		t.Fatalf("got %v after %d more samples", err, fresh)
	}
	for _, sample := range s.Samples() {
		if f := sample.Features; f.Size < leastSize || f.SlicesOfB < 1 || floats.Min(sample.Seconds) <= 0 || floats.Max(sample.Seconds) > 3600 {
			t.Fatalf("got %v", sample)
		}
	}
}
