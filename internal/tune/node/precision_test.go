package node

import (
	"math"
	"testing"

	"github.com/idem/idem/internal/tune/search"
)

func planTuner(t *testing.T, c Config) (*tuner, func() string) {
	c.GEMMSizes = []int{60}
	job, said := newJob(t, c)
	job.CPUs = 1
	tn, err := newTuner(job)
	must(t, err)
	tn.bench.Observers = tn.bench.Observers[1:] // Other tests' load would only repeat the duels.
	return tn, said.String
}

func TestEachStageOfAPlanChangesTheError(t *testing.T) {
	tn, _ := planTuner(t, Config{MaxError: 1e-6})
	errorAt := func(s *planSearch, p ...int) float64 {
		trial, err := tn.planTrial(s, p)
		must(t, err)
		_, err = trial.Run(t.Context())
		must(t, err)
		return trial.Error()
	}
	solve, product := solveStages(tn.planMatrix(), 60), productStages(tn.planMatrix())
	refined, exact, single := errorAt(solve, 0, 0, 0), errorAt(solve, 0, 0, 5), errorAt(solve, 2, 0, 5)
	if !(refined < exact && exact < 1e-12 && single > 1e-8) || errorAt(solve, 0, 1, 5) == exact || errorAt(solve, 1, 0, 5) == exact {
		t.Errorf("the errors are %g refined, %g not, and %g in float32; or an arithmetic changes nothing", refined, exact, single)
	}
	if all, fewest := errorAt(product, 0), errorAt(product, 1); all != 0 || !(fewest > 0 && fewest <= 1e-6) {
		t.Errorf("the products' bounds are %g and %g", all, fewest)
	}
}

func TestThePlanKeepsItsTolerance(t *testing.T) {
	tn, said := planTuner(t, Config{MaxError: 1e-13})
	must(t, tn.searchPlan(t.Context(), math.MaxFloat32))
	wantText(t, said(), "plan: factors=", "max-error=1e-13")
	solve := tn.planSearches[0]
	trial, err := tn.planTrial(solve, solve.outcome.Winner.Point)
	must(t, err)
	_, err = trial.Run(t.Context())
	if err != nil || trial.Error() > 1e-13 || len(solve.outcome.History) < 2 {
		t.Errorf("%v has an error of %g (%v), after %v", tn.profile.Plan, trial.Error(), err, solve.outcome.History)
	}
}

func TestThereMayBeNoPlan(t *testing.T) {
	for reason, c := range map[string]Config{
		"singular to working precision": {MaxError: 1e-6, PlanMatrix: "gen:hilbert:100"},
		"none saves the energy":         {MaxError: 1e-6, Aim: search.Aim{MaxEnergyRatio: 1e-6, IdleWatts: 1}},
	} {
		tn, said := planTuner(t, c)
		must(t, tn.searchPlan(t.Context(), math.MaxFloat32))
		wantText(t, said(), "no precision plan", reason)
		if tn.profile.Plan != nil || (tn.planMissed != "") != (c.IdleWatts > 0) {
			t.Errorf("%s: got %v and %v", reason, tn.profile.Plan, tn.planMissed)
		}
	}
}
