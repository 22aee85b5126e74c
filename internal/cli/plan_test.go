package cli

import (
	"testing"

	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/setup/plan"
	"github.com/idem/idem/internal/setup/profile"
)

// savePlan writes a profile for this node that holds only a plan.
func savePlan(t *testing.T, path, text string) {
	t.Helper()
	set, err := kernel.Default()
	must(t, err)
	p, err := plan.Parse(text)
	must(t, err)
	must(t, (&profile.Profile{Hardware: profile.ThisHardware(set), Plan: &p}).Save(path))
}

const (
	loosePlan    = "factors=single,solves=ordered,refine=1,slices=fewest,max-error=1e-06"
	plannedSolve = "solve gen:normal:50 --no-output --json "
	plannedGEMM  = "gemm gen:normal:50 gen:normal:50:2 --no-output --json "
)

func TestAPlanIsFollowedOnlyWhenAsked(t *testing.T) {
	inFolder(t, map[string]string{"job.yaml": "version: 1\nplan: Tuned\n"})
	savePlan(t, "node.yaml", loosePlan)
	for line, same := range map[string]string{plannedSolve: "--precision mixed --refine 1", plannedGEMM: "--max-product-error 1e-6"} {
		t.Setenv("IDEM_PROFILE", "none")
		usual, wanted := idem(line).record(t).Digest, idem(line+same).record(t).Digest
		idem(line+"--config job.yaml").wantRefusal(t, "job.yaml:2: plan: no profile with a precision plan")
		t.Setenv("IDEM_PROFILE", "node.yaml")
		unasked, asked := idem(line).record(t), idem(line+"--config job.yaml --ranks 3").want(t, exitDone).record(t)
		if unasked.Digest != usual || unasked.Settings.Plan != "" || asked.Digest != wanted || wanted == usual || asked.Settings.Plan != loosePlan {
			t.Errorf("%s: unasked it gives %+v, and asked %+v", line, unasked, asked)
		}
		t.Setenv("IDEM_PROFILE", "none")
		idem(line, "--plan", asked.Settings.Plan).want(t, exitDone, asked.Digest)
	}
}

func TestAPlanSetsEachStage(t *testing.T) {
	digests := map[string]bool{}
	for _, stages := range []string{"factors=exact,solves=exact", "factors=exact,solves=ordered", "factors=ordered,solves=exact", "factors=ordered,solves=ordered"} {
		line := plannedSolve + "--plan refine=0,max-error=1e-9," + stages
		digest := idem(line).want(t, exitDone).record(t).Digest
		idem(line+" --grid 2x2 --block 7").want(t, exitDone, digest)
		digests[digest] = true
	}
	if len(digests) != 4 || !digests[idem(plannedSolve+"--refine 0").record(t).Digest] || !digests[idem(plannedSolve+"--refine 0 --arith ordered").record(t).Digest] {
		t.Errorf("the four plans give %v", digests)
	}
}

func TestAPlanBesideOtherSettings(t *testing.T) {
	inFolder(t, map[string]string{"plan.yaml": "version: 1\nplan: factors=single,refine=0,max-error=1e-12\n", "other.yaml": "version: 1\nrefine: 9\nslices: 1\n"})
	idem(plannedSolve+"--config plan.yaml").want(t, exitUntrusted, "misses the tolerance 1e-12")
	idem(plannedSolve+"--config plan.yaml --max-forward-error 0.1").want(t, exitDone)
	idem(plannedSolve+"--config plan.yaml --refine 5 --arith ordered").want(t, exitDone, "factors=single,solves=ordered,refine=5,")
	idem(plannedSolve+"--config other.yaml --plan refine=2,max-error=1").want(t, exitDone, `"refine": 2`)
	idem(plannedGEMM+"--config other.yaml --plan max-error=1").want(t, exitDone, idem(plannedGEMM).record(t).Digest)
	idem(plannedSolve+"--refine 1 --plan max-error=1").wantRefusal(t, "the plan sets refine, and so does --refine")
	idem(plannedGEMM+"--arith ordered --plan slices=fewest,max-error=1").wantRefusal(t, "no slices to drop")
	idem(plannedSolve+"--plan fast").wantRefusal(t, "no part of a plan")
}
