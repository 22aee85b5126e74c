package distio

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/local"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/base/team"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/dist"
)

// onLayouts runs body on every rank of several grids.
func onLayouts(t *testing.T, body func(io IO, block int)) {
	t.Helper()
	for _, l := range []struct{ rows, cols, block int }{{1, 1, 4}, {2, 3, 7}, {3, 1, 1}, {1, 2, 100}} {
		must(t, local.Run(t.Context(), l.rows*l.cols, func(_ context.Context, c comm.Comm) (err error) {
			defer abort.Catch(&err)
			grid := dist.NewGrid(collective.NewGroup(c), l.cols)
			defer grid.Free()
			body(IO{Comm: c, Grid: grid}, l.block)
			return nil
		}))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantEntries(t *testing.T, io IO, path string, block int, entry func(i, j int) float64) {
	in := io.Open(path)
	defer in.Close()
	m := in.Load(block, team.New(1))
	for row := range m.Local.Rows {
		for col, got := range m.Local.Row(row) {
			if i, j := m.Rows.Global(row), m.Cols.Global(col); got != entry(i, j) {
				t.Errorf("%s in blocks of %d: (%d, %d) is %v, want %v", path, block, i, j, got, entry(i, j))
				return
			}
		}
	}
}

// numbered is a files.Source whose entries all differ.
type numbered struct{}

func (numbered) at(i, j int) float64 { return float64(i<<20 + j) }

func (n numbered) Row(i, j int, dst []float64) {
	for k := range dst {
		dst[k] = n.at(i, j+k)
	}
}

func (n numbered) Column(i, j int, dst []float64) {
	for k := range dst {
		dst[k] = n.at(i+k, j)
	}
}

func TestFilesRoundTripOnAnyLayout(t *testing.T) {
	const long = windowEntries + 9
	for _, size := range [][2]int{{0, 5}, {5, 0}, {1, 1}, {13, 29}, {450, 460}, {2, long}, {long, 2}} {
		shape, dir := matfile.Shape{Rows: size[0], Cols: size[1]}, t.TempDir()
		var source numbered
		values := make([]float64, shape.Rows*shape.Cols)
		for i := range shape.Rows {
			source.Row(i, 0, values[i*shape.Cols:][:shape.Cols])
		}
		raw, err := binary.Append(nil, binary.LittleEndian, values)
		must(t, err)
		// The same bytes in Fortran order hold the transpose.
		header := fmt.Sprintf("{'descr': '<f8', 'fortran_order': True, 'shape': (%d, %d)}", shape.Cols, shape.Rows)
		transposed := filepath.Join(dir, "transposed.npy")
		must(t, os.WriteFile(transposed, append(fmt.Appendf(nil, "\x93NUMPY\x01\x00\x66\x00%-101s\n", header), raw...), 0o644))

		onLayouts(t, func(io IO, block int) {
			wantEntries(t, io, transposed, block, func(i, j int) float64 { return source.at(j, i) })
			m := io.Formula("", shape, source.at).Load(block, team.New(2))
			if digest := Digest(io, m); io.isRoot() && digest != fmt.Sprintf("%x", sha256.Sum256(raw)) {
				t.Errorf("%v in blocks of %d: wrong digest", shape, block)
			}
			for _, name := range []string{"matrix.npy", "matrix.mtx", "source.npy"} {
				path := filepath.Join(dir, name)
				out := io.Create(path)
				if strings.HasPrefix(name, "matrix") {
					WriteMatrix(out, shape, m)
				} else {
					out.WriteSource(shape, source)
				}
				out.Commit()
				out.Discard()
				wantEntries(t, io, path, block, source.at)
				if io.isRoot() && strings.HasSuffix(name, ".npy") {
					if written, err := os.ReadFile(path); err != nil || !bytes.HasSuffix(written, raw) {
						t.Errorf("%v in blocks of %d: wrong bytes in %s (%v)", shape, block, name, err)
					}
				}
			}
		})
	}
}

func TestRepeatedEntriesAreSummedExactly(t *testing.T) {
	const n = 300 // more than a window
	var text strings.Builder
	for _, term := range []string{"1e300", "", "-1e300"} {
		for i := n; i > 0; i-- {
			for j := 1 + i%5; j <= i; j += 5 {
				if term == "" {
					fmt.Fprintln(&text, i, j, i*j)
				} else {
					fmt.Fprintln(&text, i, j, term)
				}
			}
		}
	}
	path := filepath.Join(t.TempDir(), "a.mtx")
	banner := fmt.Sprintln("%%MatrixMarket matrix coordinate real symmetric\n", n, n, strings.Count(text.String(), "\n"))
	must(t, os.WriteFile(path, []byte(banner+text.String()), 0o644))
	onLayouts(t, func(io IO, block int) {
		wantEntries(t, io, path, block, func(i, j int) float64 {
			if (max(i, j)+1)%5 != min(i, j)%5 {
				return 0
			}
			return float64((i + 1) * (j + 1))
		})
	})
}
