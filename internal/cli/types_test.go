package cli

import (
	"fmt"
	"testing"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/testkit/oracle"
)

func typedNpy[T view.Number](m view.View[T], fortranOrder bool) string {
	descr, shape := []string{"<f8", "<f4", "<c16", "<c8"}[matfile.TypeOf[T]()], fmt.Sprintf("%d, %d", m.Rows, m.Cols)
	if fortranOrder {
		return npyFile(descr, "True", shape, littleEndian(oracle.Clone(m.T()).Data...))
	}
	return npyFile(descr, "False", shape, littleEndian(oracle.Clone(m).Data...))
}

func widened[To, From view.Number](m view.View[From]) view.View[To] {
	return oracle.Build(m.Rows, m.Cols, func(i, j int) To { return oracle.From[To](oracle.Parts(m.At(i, j))) })
}

func TestGemmKeepsTheNarrowestCommonType(t *testing.T) {
	t.Run("float32", checkTypedGemm[float32, float32, float32, float32])
	t.Run("complex64", checkTypedGemm[complex64, complex64, complex64, complex64])
	t.Run("complex128", checkTypedGemm[complex128, complex128, complex128, complex128])
	t.Run("to float64", checkTypedGemm[float32, float32, float64, float64])
	t.Run("to complex64", checkTypedGemm[float32, complex64, float32, complex64])
	t.Run("to complex128", checkTypedGemm[float64, complex64, float32, complex128])
}

func checkTypedGemm[A, B, C, T view.Number](t *testing.T) {
	a, b, c := oracle.Draw[A](oracle.Normal, 1, 9, 13), oracle.Draw[B](oracle.Normal, 2, 13, 7), oracle.Draw[C](oracle.Normal, 3, 9, 7)
	inFolder(t, map[string]string{"a.npy": typedNpy(a, false), "b.npy": typedNpy(b, true), "c.npy": typedNpy(c, false)})
	alpha, beta, flags := oracle.From[T](0.1, -2), oracle.From[T](0.3, 0.7), "--alpha 0.1 --beta 0.3"
	if oracle.IsComplex[T]() {
		flags = "--alpha 0.1-2i --beta (0.3+0.7j)"
	}
	for name, arithmetic := range map[string]oracle.Arithmetic{"exact": oracle.Exact, "ordered": oracle.Ordered} {
		want := oracle.Gemm(arithmetic, alpha, widened[T](a), widened[T](b), beta, widened[T](c))
		for _, layout := range []string{"--ranks 1", "--grid 2x3 --block 2", "--grid 3x1 --block 4"} {
			line := fmt.Sprintf("gemm a.npy b.npy --add c.npy --json %s --arith %s %s", flags, name, layout)
			run := idem(line+" -o out.npy").want(t, exitDone).record(t)
			wantFile(t, "out.npy", typedNpy(want, false))
			if run.Digest != digestOf(littleEndian(want.Data...)) || run.Inputs[1].Digest != digestOf(littleEndian(widened[T](b).Data...)) {
				t.Errorf("%s: wrong digests in %+v", line, run)
			}
			if settled := run.Tiers.Certified + run.Tiers.Superaccumulator; arithmetic == oracle.Exact && settled != 9*7 {
				t.Errorf("%s: the tiers settled %d entries", line, settled)
			}
			idem(line+" -o out.mtx").want(t, exitDone)
			idem("diff out.mtx out.npy").want(t, exitDone)
		}
	}
}

func TestGemmOfComplexText(t *testing.T) {
	inFolder(t, map[string]string{
		"h.mtx": market("coordinate complex hermitian|2 2 4|1 1 1 0|2 1 1 1|2 2 4 0|2 1 1 2"),
		"r.mtx": market("array real general|2 2|1|2|0|1"),
	})
	for _, layout := range []string{"--ranks 1", "--grid 2x2 --block 1"} {
		idem("gemm h.mtx r.mtx -o out.mtx "+layout).want(t, exitDone, "2×2 complex128")
		wantFile(t, "out.mtx", market("array complex general|2 2|5 -6|10 3|2 -3|4 0"))
		idem("diff out.mtx h.mtx").want(t, exitDiffers, "different")
		idem("gen normal --size 5000x2 --type complex64 -o tall.mtx.gz").want(t, exitDone)
		idem("gemm tall.mtx.gz h.mtx -o x.npy "+layout).want(t, exitDone)
		idem("gemm gen:normal:5000x2:complex64 h.mtx -o y.mtx "+layout).want(t, exitDone)
		idem("diff x.npy y.mtx").want(t, exitDone)
	}
	idem("diff h.mtx r.mtx").want(t, exitDiffers, "types differ: complex128 and float64")
	idem("lu h.mtx --no-output").want(t, exitDone, "LU 2×2 complex128")
}

func TestGemmRefusesWhatItsTypeCannotDo(t *testing.T) {
	const product = "gemm gen:normal:3:float32 gen:normal:3:float32 --no-output "
	idem(product+"--alpha 1e39").wantRefusal(t, "--alpha is too large for float32")
	idem(product+"--alpha 2i").wantRefusal(t, "the matrices are real")
	idem(product+"--slices 2").wantRefusal(t, "take only float64")
	idem(product+"--add gen:normal:2x3x3").wantRefusal(t, "idem batch")
}
