package solvers_test

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/local"
	"github.com/idem/idem/solvers"
)

func ExampleGrid_Scatter() {
	err := local.Run(context.Background(), 4, func(ctx context.Context, c comm.Comm) error {
		grid, err := solvers.NewGrid(c, solvers.Layout{Block: 1})
		if err != nil {
			return err
		}
		defer grid.Free()
		a, err := grid.Scatter(mat.NewDense(2, 2, []float64{2, 1, 0, 4}))
		if err != nil {
			return err
		}
		b, err := grid.Scatter(mat.NewVecDense(2, []float64{3, 8}))
		if err != nil {
			return err
		}
		x, _, err := grid.Solve(ctx, a, b)
		if err != nil {
			return err
		}
		whole, err := x.Gather()
		if whole != nil {
			fmt.Println(mat.Formatted(whole.T()))
		}
		return err
	})
	fmt.Println(err)
	// Output:
	// [0.5    2]
	// <nil>
}

// onTransferGrids ends all ranks at the first panic, which is how succeeds reports an error.
func onTransferGrids(t *testing.T, body func(g *solvers.Grid, rank int)) {
	t.Helper()
	for _, layout := range []solvers.Layout{{Rows: 1, Cols: 1}, {Rows: 2, Cols: 3, Block: 2}} {
		err := local.Run(t.Context(), layout.Rows*layout.Cols, func(_ context.Context, c comm.Comm) error {
			g := succeeds(solvers.NewGrid(c, layout))
			defer g.Free()
			body(g, c.Rank())
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func succeeds[V string | *solvers.Grid | *solvers.Distributed | *solvers.DistributedComplex | *mat.Dense | *mat.CDense](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

func digestOfValues[T float64 | complex128](values []T) string {
	raw, _ := binary.Append(nil, binary.LittleEndian, values)
	return fmt.Sprintf("%x", sha256.Sum256(raw))
}

func TestMatricesTravelUnchanged(t *testing.T) {
	for _, size := range [][2]int{{5, 7}, {1, 70_000}} {
		folder, rows, cols := t.TempDir(), size[0], size[1]
		reals, complexes := make([]float64, rows*cols), make([]complex128, rows*cols)
		for k := range reals {
			reals[k], complexes[k] = float64(k)/8, complex(float64(k), -0.5)
		}
		onTransferGrids(t, func(g *solvers.Grid, rank int) {
			a := succeeds(g.Scatter(mat.DenseCopyOf(mat.NewDense(rows, cols, reals).T()).T()))
			z := succeeds(g.ScatterComplex(mat.NewCDense(rows, cols, complexes)))
			for _, suffix := range []string{".npy", ".mtx"} {
				realPath, complexPath := filepath.Join(folder, "a"+suffix), filepath.Join(folder, "z"+suffix)
				a = succeeds(g.ReadMatrix(succeeds(realPath, a.WriteFile(realPath))))
				z = succeeds(g.ReadComplexMatrix(succeeds(complexPath, z.WriteFile(complexPath))))
			}
			if succeeds(a.Digest())+succeeds(z.Digest()) != digestOfValues(reals)+digestOfValues(complexes) {
				t.Errorf("%v: wrong digests on rank %d", size, rank)
			}
			wholeA, wholeZ := succeeds(a.Gather()), succeeds(z.Gather())
			if rank > 0 && (wholeA != nil || wholeZ != nil) ||
				rank == 0 && (!slices.Equal(wholeA.RawMatrix().Data, reals) || !slices.Equal(wholeZ.RawCMatrix().Data, complexes)) {
				t.Errorf("%v: rank %d gathered other matrices", size, rank)
			}
		})
	}
}

func TestTransfersFailOnEveryRank(t *testing.T) {
	folder := t.TempDir()
	onTransferGrids(t, func(g *solvers.Grid, rank int) {
		want := func(cause string, err error) {
			if err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("rank %d: got %v, want %q", rank, err, cause)
			}
		}
		_, err := g.ReadMatrix(filepath.Join(folder, "absent.csv"))
		want("no such file", err)
		_, err = g.ReadMatrix("gen:normal:3:complex64")
		want("complex", err)
		_, err = g.ReadMatrix("gen:normal:900000000")
		want("of memory", err)
		_, err = g.Scatter(nil)
		want("nil", err)
		want("unknown format", succeeds(g.NewMatrix(1, 1)).WriteFile(filepath.Join(folder, "a.txt")))
		_, err = (*solvers.Distributed)(nil).Gather()
		want("not from NewGrid", err)
	})
}
