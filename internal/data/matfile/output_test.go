package matfile

import (
	"encoding/binary"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

func create(t *testing.T, path string) *Output {
	t.Helper()
	out, err := Create(path)
	must(t, err)
	t.Cleanup(out.Discard)
	return out
}

func store(t *testing.T, path string, d dense) {
	t.Helper()
	out := create(t, path)
	must(t, out.WriteMatrix(d.shape, d))
	must(t, out.Commit())
	out.Discard()
}

func wantFileCount(t *testing.T, dir string, want int) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	if len(entries) != want {
		t.Errorf("the directory holds %v, want %d files", entries, want)
	}
}

func modeOf(t *testing.T, path string) fs.FileMode {
	t.Helper()
	info, err := os.Lstat(path)
	must(t, err)
	return info.Mode()
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	matrices := []dense{
		matrix(2, 4, negativeZero, 5e-324, 0x1p-1022, math.MaxFloat64, math.Inf(1), math.Inf(-1), canonicalNaN, 0.1),
		matrix(0, maxEntries), matrix(maxEntries, 0), vector(1, 2, 3),
	}
	random := rand.New(rand.NewPCG(3, 4))
	for _, shape := range []Shape{{Rows: 2, Cols: maxRun + 1}, {Rows: 2*maxRun + 3, Cols: 2}} {
		d := zeros(shape)
		for k := range d.values {
			d.values[k] = math.Ldexp(random.NormFloat64(), random.IntN(2100)-1080)
		}
		matrices = append(matrices, d)
	}
	for _, name := range []string{"a.npy", "a.mtx", "a.Mtx.gz"} {
		for _, d := range matrices {
			path := filepath.Join(t.TempDir(), name)
			store(t, path, d)
			d.shape.Vector = d.shape.Vector && name == "a.npy"
			wantMatrix(t, path, d)
			wantFileCount(t, filepath.Dir(path), 1)
		}
	}
}

func TestWrittenBytes(t *testing.T) {
	padded := func(descr, shape string) string { return fmt.Sprintf("%-117s", dictionary(descr, false, shape)) }
	writeMatrix := func(out *Output) error {
		d := matrix(2, 2, 1, 0.1, -3e100, 4)
		return out.WriteMatrix(d.shape, d)
	}
	writeIndices := func(out *Output) error { return out.WriteIndices([]int{2, 0, 300}) }
	for _, c := range []struct {
		name  string
		write func(*Output) error
		want  string
	}{
		{"a.npy", writeMatrix, npy(1, padded("<f8", "2, 2"), pack(binary.LittleEndian, 1, 0.1, -3e100, 4))},
		{"p.npy", writeIndices, npy(1, padded("<i8", "3,"), pack[int64](binary.LittleEndian, 2, 0, 300))},
		{"a.mtx", writeMatrix, market("array real general|2 2|1|-3e+100|0.1|4")},
		{"p.mtx", writeIndices, market("array integer general|3 1|2|0|300")},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		out := create(t, path)
		must(t, c.write(out))
		wantError(t, c.write(out), path, "already written")
		must(t, out.Commit())
		if got := contents(t, path); got != c.want {
			t.Errorf("%s holds %q, want %q", c.name, got, c.want)
		}
	}
}

func TestUnfinishedOutputLosesNothing(t *testing.T) {
	for name, abandon := range map[string]func(*testing.T, *Output, string){
		"discarded": func(t *testing.T, out *Output, _ string) {
			must(t, out.WriteIndices([]int{1}))
			out.Discard()
		},
		"never written": func(t *testing.T, out *Output, path string) {
			wantError(t, out.Commit(), path, "nothing was written")
		},
		"failed write": func(t *testing.T, out *Output, path string) {
			must(t, out.file.Close())
			wantError(t, out.WriteIndices([]int{1}), path, "closed")
			wantError(t, out.Commit(), path, "nothing was written")
		},
		"bad shape": func(t *testing.T, out *Output, path string) {
			wantError(t, out.WriteMatrix(Shape{Rows: 1, Cols: 2, Vector: true}, matrix(1, 2, 1, 2)), path, "invalid shape")
		},
	} {
		t.Run(name, func(t *testing.T) {
			path := save(t, "x.npy", "old")
			abandon(t, create(t, path), path)
			if got := contents(t, path); got != "old" {
				t.Errorf("the target now holds %q", got)
			}
			wantFileCount(t, filepath.Dir(path), 1)
		})
	}
}

func TestCreateRefuses(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "folder.npy"), 0o755))
	must(t, os.Symlink("loop.npy", filepath.Join(dir, "loop.npy")))
	must(t, os.WriteFile(filepath.Join(dir, "locked.npy"), nil, 0o444))
	cases := map[string]string{
		"x.txt":         "must end in .mtx",
		"folder.npy":    "is a directory",
		"missing/x.npy": "cannot create a file in " + filepath.Join(dir, "missing"),
		"loop.npy":      "symbolic links",
	}
	if os.Geteuid() != 0 {
		cases["locked.npy"] = "permission denied"
	}
	for name, want := range cases {
		path := filepath.Join(dir, name)
		_, err := Create(path)
		wantError(t, err, path, want)
	}
	wantFileCount(t, dir, 3)
}

func TestCommitSetsTheMode(t *testing.T) {
	dir := t.TempDir()
	plain, path := filepath.Join(dir, "plain"), filepath.Join(dir, "x.npy")
	must(t, os.WriteFile(plain, nil, 0o666))
	store(t, path, vector(1))
	if got, want := modeOf(t, path), modeOf(t, plain); got != want {
		t.Errorf("a new file has mode %v, want %v", got, want)
	}
	for _, want := range []fs.FileMode{0o600, 0o666} {
		must(t, os.Chmod(path, want))
		store(t, path, vector(1))
		if got := modeOf(t, path); got != want {
			t.Errorf("mode %v became %v", want, got)
		}
	}
}

func TestCommitFollowsLinks(t *testing.T) {
	dir := t.TempDir()
	must(t, os.MkdirAll(filepath.Join(dir, "real", "inner"), 0o755))
	must(t, os.Symlink("real/inner", filepath.Join(dir, "shortcut")))
	link := filepath.Join(dir, "shortcut", "link.npy")
	must(t, os.Symlink("../x.npy", link))
	for _, want := range []dense{vector(1), vector(2)} { // first dangling, then not
		store(t, link, want)
		wantMatrix(t, filepath.Join(dir, "real", "x.npy"), want)
		if modeOf(t, link)&fs.ModeSymlink == 0 {
			t.Fatal("the link was replaced")
		}
	}
}
