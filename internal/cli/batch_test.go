package cli

import (
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/data/matgen"
	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

// stackFile returns the .npy file of some matrices of one size.
func stackFile[T view.Number](fortran bool, members ...view.View[T]) string {
	rows, cols := members[0].Rows, members[0].Cols
	values := make([]T, len(members)*rows*cols)
	for k := range values {
		values[k] = members[k/(rows*cols)].At(k/cols%rows, k%cols)
		if fortran {
			values[k] = members[k%len(members)].At(k/len(members)%rows, k/len(members)/rows)
		}
	}
	descr := fmt.Sprintf("<%c%d", matfile.TypeOf[T]().String()[0], binary.Size(values[0]))
	order := map[bool]string{false: "False", true: "True"}[fortran]
	return npyFile(descr, order, fmt.Sprintf("%d, %d, %d", len(members), rows, cols), littleEndian(values...))
}

func TestBatchesMatchTheOracle(t *testing.T) {
	t.Run("float32", func(t *testing.T) { checkBatches[float32](t, "0.5D0", 0.5) })
	t.Run("float64", func(t *testing.T) { checkBatches(t, "0.3", 0.3) })
	t.Run("complex64", func(t *testing.T) { checkBatches[complex64](t, "(0.3-2j)", 0.3-2i) })
	t.Run("complex128", func(t *testing.T) { checkBatches(t, "0.3-2i", 0.3-2i) })
}

func checkBatches[T view.Number](t *testing.T, alphaText string, alpha T) {
	const members = 5
	var a, b, c []view.View[T]
	for k := range uint64(members) {
		normal := oracle.Normal
		a, b, c = append(a, oracle.Draw[T](normal, k, 6, 6)), append(b, oracle.Draw[T](normal, 10+k, 6, 3)), append(c, oracle.Draw[T](normal, 20+k, 6, 3))
	}
	inFolder(t, map[string]string{
		"a.npy": stackFile(true, a...), "b.npy": stackFile(false, b...), "c.npy": stackFile(true, c...), "one.npy": stackFile(false, a[0]),
	})
	for _, arithmetic := range []arith.Arithmetic{arith.Exact, arith.Ordered} {
		arith := oracle.Arithmetic(arithmetic)
		for line, formula := range map[string]func(k int) view.View[T]{
			"gemm a.npy b.npy --add c.npy --beta 3 --alpha " + alphaText: func(k int) view.View[T] { return oracle.Gemm(arith, alpha, a[k], b[k], 3, c[k]) },
			"gemm one.npy b.npy":                              func(k int) view.View[T] { return oracle.Gemm(arith, 1, a[0], b[k], 0, c[k]) },
			"trsm a.npy b.npy --alpha " + alphaText:           func(k int) view.View[T] { return oracle.Trsm(arith, a[k], false, alpha, b[k]) },
			"trsm a.npy b.npy --uplo U --trans t --diag unit": func(k int) view.View[T] { return oracle.Trsm(arith, a[k].T(), true, 1, b[k]) },
			"solve a.npy b.npy": func(k int) view.View[T] {
				factors, pivots := oracle.Getrf(arith, a[k])
				return oracle.Getrs(arith, factors, pivots, b[k])
			},
		} {
			var results []view.View[T]
			for k := range members {
				results = append(results, formula(k))
			}
			want := stackFile(false, results...)
			var first *record.Record
			for _, layout := range []string{"--threads 1", "--ranks 2 --threads 2", "--ranks 7"} {
				run := idem("batch "+line+" --json -o x.npy "+layout+" --arith "+arithmetic.String()).want(t, exitDone).record(t)
				if first == nil {
					first = run
				}
				if contents(t, "x.npy") != want || run.Digest != digestOf(want[npyHeaderBytes:]) || !record.Compare(first, run).Agree() {
					t.Errorf("%s, %v, %s: the result or its record is wrong", line, arithmetic, layout)
				}
			}
		}
	}
}

func TestBatchSharesAMatrixInText(t *testing.T) {
	inFolder(t, map[string]string{
		"stack.npy": npy("3, 2, 2", 1, 0, 0, 1, 2, 0, 0, 4, 0, 1, 1, 0), "row.txt": "2 8\n",
		"a.csv": "1,2\n3,4\n5,6\n", "z.mtx": market("coordinate complex general|2 1 1|2 1 3 4"),
		"z.npy": npyFile("<c16", "False", "2, 1, 2", littleEndian[complex128](7, 1, 7, 1i)),
	})
	for _, layout := range []string{"", " --ranks 4"} {
		idem("batch solve stack.npy row.txt -o x.npy"+layout).want(t, exitDone)
		wantFile(t, "x.npy", npy("3, 2, 1", 2, 8, 1, 2, 8, 2))
		idem("batch gemm a.csv stack.npy -o x.npy"+layout).want(t, exitDone)
		wantFile(t, "x.npy", npy("3, 3, 2", 1, 2, 3, 4, 5, 6, 2, 8, 6, 16, 10, 24, 2, 1, 4, 3, 6, 5))
		idem("batch gemm z.npy z.mtx -o x.npy"+layout).want(t, exitDone)
		wantFile(t, "x.npy", npyFile("<c16", "False", "2, 1, 1", littleEndian[complex128](3+4i, -4+3i)))
	}
}

func TestBatchNamesSingularMembers(t *testing.T) {
	const tiny = 0x1p-1030
	regular, zeroPivot, hidden := []float64{2, 0, 0, 0, 4, 0, 0, 0, 8}, []float64{1, 2, 0, 2, 4, 0, 0, 0, 1}, []float64{1, 2, 3, 4, 5, 6, 7, 8, 9}
	inFolder(t, map[string]string{
		"a.npy":      npy("3, 3, 3", slices.Concat(zeroPivot, regular, zeroPivot)...),
		"hidden.npy": npy("2, 3, 3", slices.Concat(regular, hidden)...),
		"tiny.npy":   npy("1, 2, 2", 0, tiny, tiny, 0), "b.npy": npy("2,", tiny, 2*tiny),
		"scaled.npy": npy("1, 2, 2", 1e-200, 2e-100, 3e100, 4e200),
	})
	nan := kernel.NaN()
	run := idem("batch solve a.npy -o x.npy --ranks 2 --json").want(t, exitUntrusted, "members 1, 3 of 3: singular").record(t)
	if run.Status != record.Singular || !slices.Equal(run.Singular.First, []int{1, 3}) {
		t.Errorf("got %s, %+v", run.Status, run.Singular)
	}
	wantFile(t, "x.npy", npy("3, 3, 1", nan, nan, nan, 0.5, 0.25, 0.125, nan, nan, nan))
	for _, arith := range []string{"exact", "ordered"} {
		idem("batch solve hidden.npy --no-output --arith "+arith).want(t, exitUntrusted, "member 2 of 2: ", "singular")
	}
	idem("batch solve gen:hilbert:30x16x16 --no-output --ranks 4").want(t, exitUntrusted, "9, 10 and 20 more of 30: X is not to be trusted")
	idem("batch solve gen:hilbert:2x8x8 --no-output").want(t, exitDone)
	idem("batch solve gen:hilbert:2x8x8:complex64 --no-output").want(t, exitUntrusted)
	idem("batch solve scaled.npy --no-output").want(t, exitDone)
	idem("batch solve tiny.npy b.npy -o x.npy").want(t, exitDone)
	wantFile(t, "x.npy", npy("1, 2, 1", 2, 1))
	idem("batch trsm tiny.npy b.npy --no-output").want(t, exitUntrusted, "member 1 of 1: singular, with a zero on the diagonal")
	idem("batch trsm tiny.npy b.npy --no-output --diag unit").want(t, exitDone)
}

func TestBatchChecksAndCertifiesItsMembers(t *testing.T) {
	const n = 60
	growth, ramp := oracle.Wilkinson(n), oracle.Build(n, 1, func(i, _ int) float64 { return float64(i+1) / 10 })
	inFolder(t, map[string]string{
		"a.npy": npy("2, 2, 2", 2, 1, 1, 1, 2, 1e20, 1, 1), "b.npy": npy("2, 2, 1", 3, 2, 1e20, 2), "refine.yaml": "version: 1\nrefine: 5\n",
		"growth.npy": npy("1, 60, 60", growth.Data...), "ramp.npy": npy("60,", ramp.Data...),
		"singular.npy": npy("1, 5, 5", 4, 0, 0, -4, -4, -1, -7, 5, -1, -1, 3, -1, 1, -3, -5, 0, -6, 4, -2, 0, -2, 3, -2, 3, 4),
	})
	idem("batch solve a.npy b.npy -o x.npy --config refine.yaml").want(t, exitUntrusted, "member 2 of 2: X is not to be trusted")
	wantFile(t, "x.npy", npy("2, 2, 1", 1, 1, 0, 1))
	idem("batch solve a.npy b.npy -o x.npy --refine 30 --ranks 2").want(t, exitDone)
	wantFile(t, "x.npy", npy("2, 2, 1", 1, 1, 1, 1))
	idem("batch solve growth.npy ramp.npy --no-output").want(t, exitUntrusted)
	idem("batch solve growth.npy ramp.npy -o x.npy --refine 30").want(t, exitDone)
	wantFile(t, "x.npy", npy("1, 60, 1", oracle.RoundSolution[float64](oracle.Solve(growth, ramp)).Data...))
	for _, flags := range []string{"", "--arith ordered", "--refine 30"} {
		idem("batch solve singular.npy --no-output "+flags).want(t, exitUntrusted, "singular")
	}
	idem("batch solve a.npy --no-output --refine 3").wantRefusal(t, "a batch takes 0, or 30")
}

func TestBatchCertifiesSinglePrecision(t *testing.T) {
	inFolder(t, nil)
	generator, err := matgen.New("hilbert", 6, 1)
	if err != nil {
		t.Fatal(err)
	}
	a := oracle.Build(6, 6, func(i, j int) float32 { return float32(generator.At(i, j)) })
	want := oracle.RoundSolution[float32](oracle.Solve(a, oracle.Column[float32](1, 1, 1, 1, 1, 1)))
	idem("batch solve gen:hilbert:1x6x6:float32 --no-output --refine 30").want(t, exitDone, digestOf(string(matfile.LittleEndian(want.Data))))
}

func TestBatchOfEmptyThings(t *testing.T) {
	inFolder(t, map[string]string{"none.npy": npy("0, 2, 2"), "flat.npy": npy("2, 1, 0"), "thin.npy": npy("2, 0, 1"), "void.npy": npy("1000000000000, 0, 0")})
	for line, want := range map[string]string{
		"gemm none.npy none.npy": npy("0, 2, 2"), "solve none.npy": npy("0, 2, 1"), "gemm flat.npy thin.npy": npy("2, 1, 1", 0, 0),
		"solve void.npy": npy("1000000000000, 0, 1"), "trsm void.npy void.npy": npy("1000000000000, 0, 0"),
	} {
		idem("batch "+line+" -o x.npy --ranks 3 --json").want(t, exitDone)
		wantFile(t, "x.npy", want)
	}
}

func TestBatchRefusesBadInput(t *testing.T) {
	whole := npy("2, 1, 1", 1, math.Inf(1))
	var packed strings.Builder
	stream := gzip.NewWriter(&packed)
	_, err := stream.Write([]byte(whole))
	must(t, errors.Join(err, stream.Close()))
	inFolder(t, map[string]string{"out.npy": "old", "inf.npy": whole, "cut.npy": whole[:len(whole)-1], "a.npy.gz": packed.String()})
	for line, cause := range map[string]string{
		"gemm gen:normal:2x3x4 gen:normal:2x3x4":               "must match the rows",
		"gemm gen:normal:2x3x3 gen:normal:4x3x3":               "has 2 members and gen:normal:4x3x3 has 4",
		"gemm gen:normal:2x3x3 gen:normal:2x3x3:float32":       "one type",
		"gemm gen:normal:3 gen:normal:3":                       "needs a stack",
		"gemm inf.npy inf.npy --add gen:normal:2x2x1":          "each product is 1×1",
		"gemm inf.npy inf.npy --alpha 1+2i":                    "the matrices are real",
		"gemm inf.npy inf.npy --method ozaki":                  "not batch gemm",
		"gemm inf.npy cut.npy":                                 "declares 2 entries, but the file has 1",
		"gemm inf.npy a.npy.gz":                                "a.npy.gz: a stack is read in place",
		"solve gen:normal:5x3x3 gen:normal:5x3":                "b[:, :, None]",
		"gemm inf.npy absent.npy":                              "no such file",
		"solve gen:normal:2x3x4":                               "must be square",
		"solve inf.npy --ranks 2":                              "member 2, row 1, column 1 is +Inf",
		"trsm gen:normal:2x3x3 gen:normal:2x3x2 --side right":  "must have 3 columns",
		"trsm gen:normal:2x3x3 gen:normal:2x3x2 --uplo middle": "lower, upper",
	} {
		idem("batch "+line+" -o out.npy").wantRefusal(t, cause)
	}
	idem("batch gemm gen:normal:9999999x9999x1 gen:normal:1x9999 --no-output").wantRefusal(t, "of memory")
	idem("batch gemm inf.npy inf.npy -o out.mtx").wantRefusal(t, "a stack needs a .npy file")
	idem("batch lu").wantRefusal(t, "unknown command")
	wantFile(t, "out.npy", "old")
	wantNoTemporaries(t)
}

func TestBatchVerify(t *testing.T) {
	inFolder(t, nil)
	o := idem("batch verify --routines DGEMM,trsm --sizes 6,4 --members 2 --plot ratios.svg").want(t, exitDone, "dgemm forward", "ztrsm backward", "at most 1")
	if plot := contents(t, "ratios.svg"); strings.Contains(o.Stdout, "sgemm") || !strings.Contains(plot, "TRSM") || strings.Contains(plot, "SYRK") {
		t.Errorf("the table or the plot has the wrong routines:\n%s", o.Stdout)
	}
	for flag, cause := range map[string]string{
		"--routines=dhemm": "is none of", "--sizes=1": "from 2 to 1024", "--members=0": "--members", "--plot=a.gif": ".svg", "--peer=./absent.so": "peer",
	} {
		idem("batch verify "+flag).wantRefusal(t, cause)
	}
}
