package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"testing"

	"github.com/idem/idem/internal/base/host"
	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/setup/profile"
	"github.com/idem/idem/internal/setup/selector"
	"github.com/idem/idem/internal/tune/node/training"
)

// withModels moves to a folder with a profile in force. Its forest has learned that
// ozaki-ell-outer is fastest above a sparsity of 0.5, and ozaki-dense below.
func withModels(t *testing.T, files map[string]string) {
	inFolder(t, files)
	var samples []selector.Sample
	for i := range 40 {
		s := selector.Sample{Features: ozaki.Features{Size: 70, Sparsity: float64(i) / 40}}
		s.Seconds = make([]float64, selector.Candidates)
		for place := range s.Seconds {
			s.Seconds[place] = 2
			if selector.Candidate(place) == map[bool]ozaki.Variant{true: ozaki.ELLOuter, false: ozaki.Dense}[i > 20] {
				s.Seconds[place] = 1
			}
		}
		samples = append(samples, s)
	}
	set, err := kernel.Default()
	must(t, err)
	r := profile.Rates{Product: 1, Panel: 1, Solve: 1e-8, Column: 1e-9}
	p := profile.Profile{Hardware: profile.ThisHardware(set), Selector: training.Fit(samples), Calibration: &profile.Calibration{
		Version: profile.CalibrationVersion, Threads: 1, Exact: r, Ordered: r, Mixed: r, Ozaki: 1e-9, Expansions: 2e-9, Superaccumulator: 4e-9, Generate: 1e-8, Digest: 1e-9,
	}}
	must(t, p.Save("node.yaml"))
	t.Setenv("IDEM_PROFILE", "node.yaml")
}

func predicted(t *testing.T, line string) (e estimate) {
	t.Helper()
	must(t, json.Unmarshal([]byte(idem("predict "+line+" --json").want(t, exitDone).Stdout), &e))
	return e
}

func TestPredictAsksForWhatTheJobChecks(t *testing.T) {
	withModels(t, nil)
	for _, line := range []string{
		"solve gen:normal:9000000", "solve gen:normal:9000000 gen:normal:9000000x900000 --precision mixed", "lu gen:normal:9000000x8000000",
		"gemm gen:normal:9000000x7 gen:normal:7x9000000 --method ozaki",
	} {
		idem(line+" --no-output").wantRefusal(t, "needs "+host.Format(predicted(t, line).RankBytes))
	}
	// Rank 0 holds 3×2 of the blocks.
	e := predicted(t, "lu gen:normal:500000 --grid 2x3 --block 100000 --threads 4")
	if extra := e.RankBytes / (8 * 3e5 * 2e5); extra < 1 || extra > 1.05 || e.Ranks != 6 || e.Profile != "node.yaml" {
		t.Errorf("got %+v", e)
	}
	requested, err := strconv.ParseFloat(regexp.MustCompile(`--mem-per-cpu=(\d+)M`).FindStringSubmatch(fmt.Sprint(e.Sbatch))[1], 64)
	if margin := 4 * requested * (1 << 20) / e.RankBytes; err != nil || margin < 1 || margin > 1.2 {
		t.Errorf("got %+v", e)
	}
}

func TestPredictFollowsTheSettings(t *testing.T) {
	withModels(t, map[string]string{"A.mtx": market("coordinate real general|20000 20000 1|1 1 2")})
	const byDefault, gemm = "solve gen:normal:20000 --threads 1", "gemm gen:normal:20000 gen:normal:20000 --threads 1"
	const solve = byDefault + " --arith exact"
	for _, c := range []struct {
		base, other string
		low, high   float64
	}{
		{byDefault, byDefault + " --precision mixed", 1, 1}, {solve, byDefault + " --precision double", 0.4, 0.6},
		{solve, solve + " --ranks 4", 0.25, 0.35}, {solve, solve + " --method superacc", 30, 60},
		{solve, "solve A.mtx gen:normal:20000x500 --threads 1 --arith exact", 1.5, 2.5}, {solve, "lu gen:normal:40000 --threads 1", 7, 9},
		{gemm + " --method ozaki", gemm + " --slices 2", 0.24, 0.26}, {gemm, gemm + " --ranks 4096", 1.0 / 4096, 0.01},
	} {
		if ratio := predicted(t, c.other).Seconds.Compute / predicted(t, c.base).Seconds.Compute; ratio < c.low || ratio > c.high {
			t.Errorf("%s takes %.3g times as long as %s", c.other, ratio, c.base)
		}
	}
	var before float64
	for _, output := range []string{"--no-output", "-o LU.npy", "-o LU.mtx", "-o LU.MTX.gz"} {
		seconds := predicted(t, "lu A.mtx "+output).Seconds.Write
		if seconds < 1.5*before {
			t.Errorf("%s takes %v s to write, and the form before it %v", output, seconds, before)
		}
		before = seconds
	}
	idem("predict solve A.mtx -o x.npy --ranks 2 --threads 3").want(t, exitDone, "s (estimate)", "a rank (estimate)", "sbatch --ntasks=2 --cpus-per-task=3")
	if _, err := os.Stat("x.npy"); err == nil {
		t.Error("predict wrote the output")
	}
	idem("predict").wantRefusal(t, "name the job")
	idem("predict diff A.mtx A.mtx").wantRefusal(t, `unknown command "diff"`)
	idem("predict solve missing.npy").wantRefusal(t, "missing.npy")
	idem("predict solve gen:normal:3x4").wantRefusal(t, "must be square")
}

func TestPredictWithoutAProfile(t *testing.T) {
	if testing.Short() {
		t.Skip("it calibrates for two seconds")
	}
	idem("predict lu gen:normal:5000 --threads 1").want(t, exitDone, "a quick one on this machine", "--time=")
}

func TestExplain(t *testing.T) {
	const sparse, dense = " gen:family2:60", " gen:integer:60"
	idem("explain"+sparse+dense).want(t, exitDone, "product A·B variant ozaki-crs-blocked", "the rule: A has a sparse slice", "size 60", "slices_of_b 1")
	idem("explain"+dense+dense).want(t, exitDone, "ozaki-batched", "no sparse slice")
	idem("explain"+dense+" gen:normal:5").wantRefusal(t, "the columns of the first must match")
	idem("explain --train 0s"+dense+dense).wantRefusal(t, "want a time above 0")
	idem("explain --train 1ns"+dense+dense).wantRefusal(t, "too little time")

	withModels(t, nil)
	idem("explain"+dense+dense).want(t, exitDone, "variant ozaki-dense", "a forest on 40 products, in node.yaml", "(score) 1.000",
		"dropped size, largest, smallest, sparse_slices, dense_slices, slices_of_b")
	out := idem("explain"+dense+sparse).want(t, exitDone, "Bᵀ·Aᵀ", "variant ozaki-ell-outer").Stdout
	if !regexp.MustCompile(`sparsity +0\.\d+ +\+0\.5\d+ +\+0\.\d+ +> 0\.725`).MatchString(out) {
		t.Errorf("got\n%s", out)
	}
	idem("explain"+sparse+" gen:integer:60x2").want(t, exitDone, "ozaki-batched", "too few slices")
	idem("explain gen:family2:90 gen:integer:90").want(t, exitDone, "ozaki-crs-blocked", "has seen sizes only up to 70")

	const product = "gemm gen:family3:70 gen:family3:70:2 --no-output --json"
	if got, want := idem(product+" --method ozaki --grid 2x2").record(t).Digest, idem(product).record(t).Digest; got != want {
		t.Errorf("the forest's variant gives %s, want %s", got, want)
	}
}
