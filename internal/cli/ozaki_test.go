package cli

import (
	"testing"

	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/engine/ozaki"
)

const familyProduct = "gemm gen:family3,phi=12,sparsity=0.95:40x64 gen:normal:64x30 --no-output "

func TestOzakiMethodsGiveTheExactResultAndTheFeatures(t *testing.T) {
	exact := idem(familyProduct+"--json").want(t, exitDone).record(t)
	if exact.Ozaki != nil {
		t.Errorf("auto reported %+v", exact.Ozaki)
	}
	for v := range ozaki.CPUVariants {
		run := idem(familyProduct+"--json --ranks 4 --block 7 --method", v.String()).want(t, exitDone).record(t)
		f := run.Ozaki.Features
		if run.Digest != exact.Digest || run.Tiers != (record.Tiers{Slices: 40 * 30}) || run.Ozaki.ErrorBound != 0 ||
			f.Size != 64 || f.Largest != 1e11 || f.Sparsity < 0.9 || f.SparseSlices != 2 || f.DenseSlices != 0 || f.SlicesOfB < 3 {
			t.Errorf("%v: digest %s, tiers %+v, %+v", v, run.Digest, run.Tiers, run.Ozaki)
		}
	}
}

func TestDroppedSlicesAreReported(t *testing.T) {
	inFolder(t, map[string]string{"rough.yaml": "version: 1\nmax-product-error: 1.0e-9\n"})
	// Published runs name these settings, so the digest must never change.
	const digest = "1ed55bde3cfbe87d"
	for _, flags := range []string{"--slices 2", "--config rough.yaml --ranks 3", "--max-product-error 1e-11 --method ozaki-ell-outer"} {
		run := idem(familyProduct+"--json "+flags).want(t, exitDone).record(t)
		if record.Abbreviate(run.Digest) != digest || run.Settings.Slices != 2 || run.Ozaki.ErrorBound != 0x3p-40 {
			t.Errorf("%s: digest %s, %+v, %+v", flags, run.Digest, run.Settings, run.Ozaki)
		}
	}
	idem(familyProduct+"--config rough.yaml --slices 1").want(t, exitDone, "error bound 3.0517578125e-05", "with 1 slice")
	if run := idem(familyProduct + "--config rough.yaml --slices all --json").record(t); run.Ozaki != nil {
		t.Errorf("--slices all left %+v", run.Ozaki)
	}
	idem("lu gen:normal:3 --no-output --config rough.yaml").want(t, exitDone)
}

func TestShippedOzakiConfig(t *testing.T) {
	idem(familyProduct+"--config ../../configs/ozaki.yaml").want(t, exitDone, "with 3 slices")
}

func TestOzakiRefusals(t *testing.T) {
	for line, cause := range map[string]string{
		"lu gen:normal:3 --no-output --method ozaki":          "serves gemm and not lu",
		"solve gen:normal:3 --no-output --method ozaki-dense": "serves gemm and not solve",
		"repro gen:normal:3 --method ozaki-batched":           "serves gemm and not repro",
		familyProduct + "--slices 13":                         "from 1 to 12",
		familyProduct + "--max-product-error -1":              "finite tolerance",
		familyProduct + "--slices 2 --max-product-error 1":    "either a number of slices or a tolerance",
		familyProduct + "--slices 2 --arith ordered":          "--slices: ordered arithmetic has no slices",
		familyProduct + "--max-product-error 1 --method fpe":  "--max-product-error: the method fpe has no slices",
		"gen family2 --size 3 --phi 4 -o unwritten.npy":       `family2 has no parameter "phi"`,
	} {
		idem(line).wantRefusal(t, cause)
	}
}
