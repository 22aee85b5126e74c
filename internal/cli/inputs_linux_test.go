package cli

import (
	"archive/zip"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/idem/idem/internal/testkit/commtest"
)

func saveNpz(t *testing.T, name string, arrays map[string]string) {
	t.Helper()
	file, err := os.Create(name)
	must(t, err)
	archive := zip.NewWriter(file)
	for array, content := range arrays {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: array + ".npy"})
		must(t, err)
		_, err = io.WriteString(member, content)
		must(t, err)
	}
	must(t, archive.Close())
	must(t, file.Close())
}

func TestRightSideMayBeARow(t *testing.T) {
	inFolder(t, map[string]string{
		"a.csv": "0,0,1\n2,0,0\n0,4,0\n", "row.txt": "3 2 8\n", "row.npy": npy("1, 3", 3, 2, 8), "complex.txt": "3+1i 2 8-4i\n",
		"row.mtx": market("array real general|1 3|3|2|8"), "sums.mtx": market("coordinate real general|1 3 4|1 3 5|1 1 3|1 2 2|1 3 3"),
	})
	idem("gen integer --size 1x3 --type complex128 -o generated.npy").want(t, exitDone)
	for _, layout := range testLayouts[:3] {
		for _, b := range []string{"row.txt", "row.npy", "row.mtx", "sums.mtx"} {
			idem("solve a.csv -o x.npy "+b+" "+layout).want(t, exitDone)
			wantFile(t, "x.npy", npy("3,", 1, 2, 3))
		}
		idem("solve a.csv complex.txt --no-output "+layout).want(t, exitDone, digestOf(littleEndian(1, 2-1i, 3+1i)))
		want := idem("solve a.csv generated.npy --no-output --json " + layout).record(t).Digest
		idem("solve a.csv gen:integer:1x3:complex128 --no-output "+layout).want(t, exitDone, want)
	}
}

func TestArchivesAndStandardInput(t *testing.T) {
	inFolder(t, map[string]string{"a.txt": "0 1\n2 0\n", "a.mtx": market("array real general|2 2|0|2|1|0"), "flat.txt": "1 2 3 4\n"})
	a := npy("2, 2", 0, 1, 2, 0)
	save(t, "a.npy", a)
	saveNpz(t, "a.npz", map[string]string{"arr_0": a})
	saveNpz(t, "all.npz", map[string]string{"A": a, "stack": npy("2, 1, 1", 2, 4)})
	want := digestOf(littleEndian(0.5, 1))
	idem("solve all.npz:A --no-output --ranks 2").want(t, exitDone, want)
	idem("batch solve all.npz:stack --no-output --ranks 2").want(t, exitDone, digestOf(littleEndian(0.5, 0.25)))
	piped := func(name, line string) outcome {
		return outcome(commtest.Reexecute(t, []string{"sh", "-c", `cat "$0" | "$@"`, name}, nil, strings.Fields(line)...))
	}
	for _, name := range []string{"a.txt", "a.mtx", "a.npy", "a.npz"} {
		piped(name, "solve - --no-output --ranks 2").want(t, exitDone, want)
	}
	piped("/dev/null", "lu - --no-output").wantRefusal(t, "standard input: the file is empty")
	piped("a.txt", "gemm - /dev/stdin --no-output").wantRefusal(t, "can be read only once")
	piped("a.txt", "repro -").wantRefusal(t, "reads its inputs many times")
	outcome(commtest.Reexecute(t, []string{"sh", "-c", `"$@" <a.npy`, "sh"}, nil, "lu", "-", "-o", "a.npy")).wantRefusal(t, "would replace")
	idem("solve flat.txt --no-output").wantRefusal(t, "one row on each line")
}

func TestTransposedOperands(t *testing.T) {
	inFolder(t, map[string]string{"a.txt": "1 2i 3\n4 5 6\n", "b.txt": "1 0\n1i 2\n", "v.npy": npy("2,", 3, 4), "s.npy": npy("1, 2, 3", 1, 2, 3, 4, 5, 6)})
	for _, layout := range testLayouts {
		for line, want := range map[string]string{
			"gemm a.txt b.txt --trans-a t":                     littleEndian(1+4i, 8, 7i, 10, 3+6i, 12),
			"gemm a.txt b.txt --trans-a C --trans-b transpose": littleEndian(1, 8+1i, -2i, 12, 3, 12+3i),
			"gemm b.txt b.txt --trans-b conjugate-transpose":   littleEndian(1, complex(0, -1), 1i, 5),
			"gemm v.npy v.npy --trans-a t --trans-b none":      littleEndian(25.0),
			"gemm v.npy v.npy --trans-b t --arith ordered":     littleEndian(9.0, 12, 12, 16),
			"batch gemm s.npy s.npy --trans-b t":               littleEndian(14.0, 32, 32, 77),
			"batch gemm s.npy v.npy --trans-a c":               littleEndian(19.0, 26, 33),
		} {
			idem(line+" --no-output "+layout).want(t, exitDone, digestOf(want))
		}
	}
	idem("gemm a.txt b.txt --trans-a t --no-output --json").want(t, exitDone, `"trans_a": "transpose"`)
	idem("gemm b.txt a.txt --trans-b t --no-output").wantRefusal(t, "the transpose of a.txt is 3×2")
}

// Alone, the imaginary part would have no correct digit.
func TestErrorsOfComplexSidesTakeBothParts(t *testing.T) {
	inFolder(t, map[string]string{"a.txt": "3 0\n0 3\n", "b.txt": "1+5e-324i\n1\n"})
	for _, layout := range testLayouts[:3] {
		idem("solve a.txt b.txt --no-output --max-forward-error 1e-15 --max-backward-error 1e-16 "+layout).want(t, exitDone)
	}
}
