package node

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/setup/selector"
	"github.com/idem/idem/internal/tune/node/training"
)

func TestACalibrationUnderLoadIsNotStored(t *testing.T) {
	for loadedAttempts, want := range []string{"ready for idem predict", "ready for idem predict", "the profile has none"} {
		job, said := newJob(t, Config{Parts: []string{"calibration"}})
		tn, err := newTuner(job)
		must(t, err)
		attempts := 0
		tn.disturbed = func(work func()) bool {
			work()
			attempts++
			return attempts <= loadedAttempts
		}
		must(t, tn.runStages(t.Context()))
		must(t, tn.report("", "").Save(filepath.Join(t.TempDir(), "report.html")))
		wantText(t, said.String(), want)
		if stored := tn.profile.Calibration != nil; stored != (loadedAttempts < 2) {
			t.Errorf("after %d attempts under load: %+v", loadedAttempts, tn.profile.Calibration)
		}
	}
}

// One variant always loses 8%. Which of two others is the fastest follows the sparsity, or else chance.
func TestAForestThatLosesToAFixedVariantIsNotStored(t *testing.T) {
	const steady, sparse, dense = ozaki.CRSMulti, ozaki.ELLMulti, ozaki.Dense
	for bySparsity, want := range map[bool]ozaki.Variant{true: sparse, false: steady} {
		random, samples := rand.New(rand.NewPCG(1, 2)), make([]selector.Sample, 24)
		for i := range samples {
			s := selector.Sample{Features: ozaki.Features{Size: 100, Sparsity: float64(i % 2)}, Seconds: slices.Repeat([]float64{2}, selector.Candidates)}
			fastest := dense
			if (bySparsity && i%2 == 1) || (!bySparsity && random.IntN(2) == 1) {
				fastest = sparse
			}
			s.Seconds[selector.PlaceOf(steady)], s.Seconds[selector.PlaceOf(fastest)] = 1.08, 1
			samples[i] = s
		}
		job, said := newJob(t, Config{})
		tn, err := newTuner(job)
		must(t, err)
		got := tn.validate(selectorPart, training.Fit(samples)).Select(ozaki.Features{Size: 100, Sparsity: 1})
		if got != want {
			t.Errorf("took %v, want %v: %s", got, want, said)
		}
	}
}
