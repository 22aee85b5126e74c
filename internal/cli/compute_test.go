package cli

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/job"
	"github.com/idem/idem/internal/kernel"
)

var testLayouts = []string{"", "--grid 1x2 --block 1", "--grid 2x1 --block 1", "--grid 2x3", "--ranks 4 --block 2 --threads 2"}

func TestKnownAnswers(t *testing.T) {
	const tiny = 0x1p-1030
	cancelling := slices.Repeat([]float64{0x1p53, 1, -0x1p53, 1}, 4096)
	identity3 := market("coordinate pattern general|3 3 3|1 1|2 2|3 3")
	for _, c := range []struct {
		name, command string
		files         map[string]string
		want          string
	}{
		{"cancellation", "gemm a.npy b.npy", map[string]string{
			"a.npy": npy("1, 16384", cancelling...), "b.npy": npy("16384,", slices.Repeat([]float64{1}, 16384)...)}, npy("1,", 8192)},
		{"exact products", "gemm a.npy b.npy", map[string]string{
			"a.npy": npy("1, 2", 1+0x1p-27, -1), "b.npy": npy("2, 1", 1-0x1p-27, 1)}, npy("1, 1", -0x1p-54)},
		{"last rounding", "gemm a.npy b.npy --method superacc", map[string]string{
			"a.npy": npy("2, 3", 0x1p-200, 1, 0x1p-53, 0, 1, 0x1p-53), "b.npy": npy("3,", 1, 1, 1)}, npy("2,", 1+0x1p-52, 1)},
		{"beta 0 skips C", "gemm a.npy b.npy --add c.npy --beta=0.0", map[string]string{
			"a.npy": npy("1,", 2), "b.npy": npy("1,", 3), "c.npy": npy("1,", math.NaN())}, npy("1,", 6)},
		{"alpha 0 skips A", "gemm a.npy a.npy --add c.npy --alpha=0 --beta 2.0D0", map[string]string{
			"a.npy": npy("1,", math.NaN()), "c.npy": npy("1,", 3)}, npy("1,", 6)},
		{"add means beta 1", "gemm a.npy a.npy --add a.npy --alpha -2", map[string]string{"a.npy": npy("1,", 3)}, npy("1,", -15)},
		{"no terms", "gemm a.npy b.npy", map[string]string{"a.npy": npy("2, 0"), "b.npy": npy("0, 1")}, npy("2, 1", 0, 0)},
		{"tiny pivots", "solve a.npy b.npy", map[string]string{
			"a.npy": npy("2, 2", 0, tiny, tiny, 0), "b.npy": npy("2,", tiny, 2*tiny)}, npy("2,", 2, 1)},
		{"ranks with no rows", "solve a.npy b.npy", map[string]string{"a.npy": npy("1, 1", 2), "b.npy": npy("1, 1", 6)}, npy("1, 1", 3)},
		{"a swap across ranks", "solve a.npy b.npy --arith ordered --method fpe", map[string]string{
			"a.npy": npy("2, 2", 0, 1, 2, 0), "b.npy": npy("2,", 3, 4)}, npy("2,", 2, 3)},
		{"b defaults to ones", "solve a.mtx", map[string]string{"a.mtx": market("array real skew-symmetric|2 2|5")}, npy("2,", 0.2, -0.2)},
		{"empty system", "solve a.npy", map[string]string{"a.npy": npy("0, 0")}, npy("0,")},
		{"Fortran order", "gemm a.npy i.mtx", map[string]string{
			"a.npy": npyFile("<f8", "True", "2, 3", littleEndian(1.0, 2, 3, 4, 5, 6)), "i.mtx": identity3}, npy("2, 3", 1, 3, 5, 2, 4, 6)},
	} {
		t.Run(c.name, func(t *testing.T) {
			inFolder(t, c.files)
			for _, layout := range testLayouts {
				idem(c.command+" -o out.npy "+layout).want(t, exitDone, "digest "+digestOf(c.want[npyHeaderBytes:]))
				wantFile(t, "out.npy", c.want)
				must(t, os.Remove("out.npy"))
			}
		})
	}
}

func TestLayoutsAndFormatsAgree(t *testing.T) {
	inFolder(t, nil)
	for _, name := range []string{"a.npy", "a.mtx.gz"} {
		idem("gen graded --size 45 --seed 7 -o "+name).want(t, exitDone)
	}
	for _, command := range []string{"solve %s gen:normal:45x3:2", "lu %s", "gemm %s gen:integer:45x50"} {
		first := idem(fmt.Sprintf(command, "gen:graded:45:7")+" -o first.npy --json").want(t, exitDone).record(t)
		if want := digestOf(contents(t, "a.npy")[npyHeaderBytes:]); first.Inputs[0].Digest != want {
			t.Errorf("A's digest is %s, want %s", first.Inputs[0].Digest, want)
		}
		for _, layout := range testLayouts {
			for input, output := range map[string]string{"a.npy": "out.mtx", "a.mtx.gz": "out.npy"} {
				run := idem(fmt.Sprintf(command+" --json -o %s %s", input, output, layout)).want(t, exitDone).record(t)
				if c := record.Compare(first, run); !c.Agree() {
					t.Errorf("%s on %s with %q: %+v", command, input, layout, c)
				}
				idem("diff first.npy "+output).want(t, exitDone, "equal bits")
			}
		}
	}
	wantNoTemporaries(t)
}

func TestLU(t *testing.T) {
	inFolder(t, map[string]string{
		"a.npy": npy("3, 2", 1, 2, 4, 2, 2, 4), "singular.npy": npy("2, 2", 1, 2, 2, 4),
		"nan.npy": npy("8, 8", slices.Repeat([]float64{math.NaN()}, 64)...),
	})
	for _, layout := range testLayouts {
		run := idem("lu a.npy -o lu.npy --pivots p.npy --json "+layout).want(t, exitDone).record(t)
		wantFile(t, "lu.npy", npy("3, 2", 4, 2, 0.5, 3, 0.25, 0.5))
		pivots := littleEndian[int64](1, 2)
		wantFile(t, "p.npy", npyFile("<i8", "False", "2,", pivots))
		if run.Outputs[1].Digest != digestOf(pivots) {
			t.Errorf("outputs %+v", run.Outputs)
		}
		idem("lu singular.npy -o lu.npy "+layout).want(t, exitDone, "warning:", "column 2")
		wantFile(t, "lu.npy", npy("2, 2", 2, 4, 0.5, 0))
		idem("lu nan.npy -o lu.npy --pivots p.mtx "+layout).want(t, exitDone)
		wantFile(t, "lu.npy", npy("8, 8", slices.Repeat([]float64{kernel.NaN()}, 64)...))
		wantFile(t, "p.mtx", market("array integer general|8 1|0|1|2|3|4|5|6|7"))
	}
}

func TestSolvesThatEndWith3(t *testing.T) {
	inFolder(t, map[string]string{
		"zero.npy": npy("2, 2", 1, 2, 2, 4), "nines.npy": npy("3, 3", 1, 2, 3, 4, 5, 6, 7, 8, 9), "e1.npy": npy("3,", 1, 0, 0),
		"small.npy": npy("1,", 1e-300), "large.npy": npy("1,", 1e300), "tight.yaml": "version: 1\nmax-forward-error: 1.0D-25\n",
	})
	for _, layout := range testLayouts {
		for _, rest := range []string{"", "e1.npy", "--refine 0", "e1.npy --arith ordered"} {
			idem("solve nines.npy --no-output "+rest+" "+layout).want(t, exitUntrusted, "singular")
		}
	}
	for _, c := range []struct {
		args, cause string
		status      record.Status
	}{
		{"zero.npy", "column 2", record.Singular},
		{"gen:hilbert:100", "not to be trusted", record.Untrusted},
		{"small.npy large.npy", "not to be trusted", record.Untrusted},
		{"gen:normal:20 --max-backward-error 1e-25", "backward error", record.ToleranceMissed},
		{"gen:normal:20 --config tight.yaml", "misses the tolerance 1e-25", record.ToleranceMissed},
	} {
		save(t, "x.npy", "old")
		run := idem("solve -o x.npy --json --ranks 2 "+c.args).want(t, exitUntrusted, c.cause).record(t)
		if written := contents(t, "x.npy") != "old"; run.Status != c.status || written == (c.status == record.Singular) {
			t.Errorf("%s: status %s, written %v", c.args, run.Status, written)
		}
	}
	idem("solve gen:normal:20 --no-output --config tight.yaml --max-forward-error none").want(t, exitDone,
		"refinement", "converged", "backward error", "pivot growth", "condition", "tiers", "time", "digest")
}

func TestBadInputChangesNothing(t *testing.T) {
	inFolder(t, map[string]string{
		"out.npy": "old", "a.npy": npy("2, 2", 1, 2, 3, 4), "wide.npy": npy("1, 2", 1, 2), "inf.npy": npy("2, 2", 1, 2, math.Inf(1), 4),
		"cut.mtx": market("coordinate real general|3 3 3|1 1 1.00000|2 2 1.00000"),
		"cut.npy": npy("2, 2", 1, 2, 3), "three.npy": npy("1, 3", 1, 2, 3),
		"huge.mtx": market("coordinate real general|900000000 900000000 1|1 1 1"),
		"flat.npy": npy("0, 1000000000000000"), "tall.npy": npy("100000000, 0"), "long.npy": npy("0, 100000000"),
		"odd.npy":  npyFile("<i8", "False", "2, 2", littleEndian[int64](1, 2, 3, 1<<53+1)),
		"key.yaml": "version: 1\n\nblocks: 3\n", "value.yaml": "version: 1\nblock: many\n",
	})
	must(t, os.Symlink("out.npy", "link.npy"))
	for args, cause := range map[string]string{
		"solve missing.npy":                         "missing.npy: no such file",
		"solve key.yaml":                            `key.yaml:3: "blocks:" is not a number`,
		"solve cut.mtx --ranks 3":                   "declares 3 entries, but the file has 2",
		"solve cut.npy --ranks 2":                   "declares 4 entries, but the file has 3",
		"solve odd.npy --grid 2x2 --block 1":        "cannot hold the integer at [1, 1]",
		"solve wide.npy":                            "must be square",
		"solve a.npy three.npy":                     "equally many rows",
		"solve inf.npy --ranks 4 --block 1":         "inf.npy: A has a NaN or an infinity in row 2, column 1",
		"solve a.npy inf.npy":                       "inf.npy: B has",
		"solve huge.mtx --ranks 2":                  "of memory",
		"lu flat.npy":                               "of memory",
		"gemm a.npy wide.npy":                       "must match",
		"gemm a.npy a.npy --add wide.npy":           "the product is 2×2",
		"gemm a.npy a.npy --beta 2":                 "--add",
		"gemm a.npy a.npy --add=":                   "name is empty",
		"gemm a.npy a.npy --alpha 1,5":              "comma",
		"gemm a.npy":                                "usage: idem gemm A B",
		"lu a.npy --pivots ./link.npy":              "cannot both go",
		"lu a.npy --pivots nowhere/p.npy":           "cannot create",
		"lu a.npy --no-output":                      "either -o",
		"lu a.npy --refine 2":                       "unknown flag",
		"lu gen:normal":                             "gen:KIND:SIZE[:SEED]",
		"lu gen:odd:3":                              "the kinds are",
		"gen normal --size 0":                       "the size must be",
		"gen normal --size 3 --seed -1":             "the seed must be",
		"solve a.npy --ranks 3 --grid 2x2":          "a 2x2 grid does not fit 3 ranks",
		"solve a.npy --grid 2":                      "rows by columns",
		"solve a.npy --grid 40x40":                  "at most 1024 ranks",
		"solve a.npy --ranks 1000 --threads 1000":   "at most 4096 threads",
		"solve a.npy --ranks 0":                     "--ranks: want a whole number",
		"solve a.npy --threads 100000":              "--threads: want a whole number",
		"solve a.npy --block -4":                    "--block: want a whole number",
		"solve a.npy --refine -1":                   "--refine: want a whole number",
		"solve a.npy --arith fast":                  "unknown arithmetic",
		"solve a.npy --precision half":              "use one of double, mixed, auto",
		"solve a.npy --max-forward-error nan":       "finite tolerance",
		"solve a.npy --config key.yaml":             `key.yaml:3: unknown key "blocks"`,
		"solve a.npy --config value.yaml --block 2": "value.yaml:2: block: want a whole number",
	} {
		t.Run(args, func(t *testing.T) {
			idem(args+" -o out.npy").wantRefusal(t, cause)
			wantFile(t, "out.npy", "old")
			wantNoTemporaries(t)
		})
	}
	idem("gemm tall.npy long.npy --no-output").wantRefusal(t, "of memory")
	idem("solve a.npy").wantRefusal(t, "either -o")
	idem("solve a.npy -o out.npy", "").wantRefusal(t, "name is empty")
	idem("solve a.npy -o x.txt").wantRefusal(t, "unknown format")
	idem("frobnicate").wantRefusal(t, "unknown command")
}

func TestNoOutputReplacesAnInput(t *testing.T) {
	a := npy("2, 2", 1, 2, 3, 4)
	inFolder(t, map[string]string{"a.npy": a, "b.npy": a})
	must(t, os.Symlink("a.npy", "link.npy"))
	for _, line := range []string{
		"solve a.npy -o a.npy", "solve b.npy ./a.npy -o link.npy", "lu a.npy --no-output --pivots a.npy", "lu link.npy -o a.npy",
		"gemm b.npy a.npy -o a.npy", "gemm b.npy b.npy --add a.npy -o a.npy", "batch trsm gen:normal:3x2x2 a.npy -o a.npy",
		"tune --config a.npy --profile a.npy", "scaling b.npy a.npy --plot link.npy", "batch verify --peer a.npy --plot a.npy",
	} {
		idem(line).wantRefusal(t, "would replace the input")
		wantFile(t, "a.npy", a)
	}
}

func TestThinProductAsksForLittleMemory(t *testing.T) {
	thin := job.GEMM{A: "gen:normal:1x1000000", B: "gen:normal:1000000x1:2"}
	footprint, err := job.FootprintOf(job.Settings{Grid: job.Grid{Rows: 1, Cols: 1}, Threads: 1, Kernels: kernel.Available()[0]}, thin.Footprint)
	must(t, err)
	if footprint.RankBytes < 16e6 || footprint.RankBytes > 50e6 {
		t.Errorf("the estimate is %g bytes", footprint.RankBytes)
	}
}

func TestUnendedLastLineWarns(t *testing.T) {
	inFolder(t, map[string]string{"cut.mtx": strings.TrimSpace(market("array real general|1 1|1.2345"))})
	idem("lu cut.mtx --no-output --ranks 2").want(t, exitDone, "warning: cut.mtx:3: the last line has no end")
}

func TestLostRecordFails(t *testing.T) {
	closed, err := os.Create(t.TempDir() + "/closed")
	must(t, err)
	must(t, closed.Close())
	inFolder(t, map[string]string{"lu.npy": "old"})
	for _, line := range []string{"info", "lu gen:normal:3 -o lu.npy --json", "lu gen:normal:3 -o lu.npy --ranks 2"} {
		var errOut strings.Builder
		outcome{ExitCode: newSession(nil, closed, &errOut).execute(strings.Fields(line)), Stderr: errOut.String()}.wantRefusal(t, "closed")
		wantFile(t, "lu.npy", "old")
	}
}
