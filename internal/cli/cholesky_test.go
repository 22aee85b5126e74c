package cli

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/idem/idem/internal/data/record"
)

func TestCholeskyKeepsItsType(t *testing.T) {
	single := func(values ...float32) string { return npyFile("<f4", "False", "2, 2", littleEndian(values...)) }
	inFolder(t, map[string]string{
		"a.npy": npy("2, 2", 4, 2, 2, 10), "single.npy": single(4, 2, 2, 10),
		"h.mtx": market("array complex hermitian|2 2|4 0|0 2|10 0"),
	})
	for _, layout := range []string{"", " --ranks 4 --block 1 --arith ordered"} {
		idem("cholesky a.npy -o l.npy"+layout).want(t, exitDone, "log-determinant 3.58351893845611, sign 1")
		wantFile(t, "l.npy", npy("2, 2", 2, 0, 1, 3))
		idem("cholesky single.npy -o l.npy"+layout).want(t, exitDone)
		wantFile(t, "l.npy", single(2, 0, 1, 3))
		idem("cholesky h.mtx -o l.npy"+layout).want(t, exitDone)
		wantFile(t, "l.npy", npyFile("<c16", "False", "2, 2", littleEndian[complex128](2, 0, 1i, 3)))
	}
}

func TestLUKeepsItsTypeAndGivesTheDeterminant(t *testing.T) {
	matrix := func(values ...complex64) string { return npyFile("<c8", "False", "2, 2", littleEndian(values...)) }
	inFolder(t, map[string]string{"a.npy": matrix(0, 3i, 2, 1)})
	idem("lu a.npy -o lu.npy --ranks 4 --block 1").want(t, exitDone, "log-determinant 1.791759469228055, sign (0-1i)")
	wantFile(t, "lu.npy", matrix(2, 1, 0, 3i))
	if run := idem("lu gen:normal:3x2:float32 --no-output --json").record(t); run.Determinant != nil || run.Outputs[0].Type != "float32" {
		t.Errorf("got %+v", run)
	}
}

func TestSPDGivesTheSolutionOfLU(t *testing.T) {
	want := idem("solve gen:definite:60 --no-output --json").record(t)
	inFolder(t, map[string]string{"spd.yaml": "version: 1\nspd: true\n"})
	for _, flags := range []string{"--spd", "--config spd.yaml --ranks 3 --precision mixed", "--spd --prove"} {
		got := idem("solve gen:definite:60 --no-output --json "+flags).want(t, exitDone).record(t)
		if got.Digest != want.Digest || !got.Settings.SPD {
			t.Errorf("%s: got %+v", flags, got)
		}
	}
}

func TestFactorsThatAreNotFinite(t *testing.T) {
	inFolder(t, map[string]string{
		"nan.txt": "1 NA\nNA 1\n", "inf.npy": npyFile("<f4", "False", "1, 1", littleEndian(float32(math.Inf(1)))), "large.txt": "1e308 1e308\n-1e308 1e308\n",
	})
	for _, layout := range []string{"", " --ranks 4 --block 1"} {
		idem("cholesky nan.txt --no-output"+layout).wantRefusal(t, "nan.txt: A has a NaN or an infinity in row 1, column 2")
		idem("cholesky inf.npy --no-output"+layout).wantRefusal(t, "a NaN or an infinity")
		got := idem("lu large.txt --no-output"+layout).want(t, exitDone, "warning: LU has a NaN or an infinity in row 2, column 2")
		if strings.Count(got.Stderr, "\n") != 1 {
			t.Errorf("want one warning, got %q", got.Stderr)
		}
	}
}

func TestAnExtraRowOrColumnIsExplained(t *testing.T) {
	inFolder(t, map[string]string{"a.csv": "2,1\n1,2\n", "b.csv": "0\n0.5\n1.5\n", "years.csv": "2001,2002\n2,1\n1,2\n", "index.csv": "0,2,1\n1,1,2\n"})
	for line, cause := range map[string]string{
		"solve a.csv b.csv": "numbers as names of columns", "cholesky years.csv": "numbers as names of columns", "solve index.csv": "no column that numbers the rows",
	} {
		idem(line, "--no-output").wantRefusal(t, cause)
	}
}

func TestMatricesThatAreNotDefinite(t *testing.T) {
	inFolder(t, map[string]string{"lopsided.npy": npy("2, 2", 4, 2, 3, 10), "saddle.npy": npy("2, 2", 1, 2, 2, 1)})
	for _, command := range []string{"cholesky -o out.npy", "solve --spd -o out.npy --ranks 2 --block 1"} {
		idem(command, "lopsided.npy").wantRefusal(t, "lopsided.npy: the matrix is not symmetric: entry (2, 1) is 3, but entry (1, 2) is 2")
		idem(command, "gen:normal:2x3").wantRefusal(t, "square")
		run := idem(command, "saddle.npy", "--json").want(t, exitUntrusted, "not positive definite: the pivot in column 2").record(t)
		if _, err := os.Stat("out.npy"); err == nil || run.Status != record.NotPositiveDefinite {
			t.Errorf("%s: an output, or the status %s", command, run.Status)
		}
	}
}
