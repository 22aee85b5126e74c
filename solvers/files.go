package solvers

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/base/team"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/data/distio"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/linalg/certify"
	"github.com/idem/idem/solvers/internal/call"
)

// ReadMatrix reads any real matrix that the idem command takes as an input, by the same name.
// Every rank must see a .npy file, and only rank 0 any other. Warnings go to the standard logger.
func (g *Grid) ReadMatrix(name string) (*Distributed, error) {
	return asDistributed(readPart[float64](g, name))
}

// Scatter deals out a copy of rank 0's matrix. The other ranks may pass nil.
func (g *Grid) Scatter(m mat.Matrix) (*Distributed, error) {
	return asDistributed(scatter(g, func() (view.View[float64], error) {
		whole, err := call.Operand("the matrix", m)
		return whole.Local, err
	}))
}

// WriteFile writes a .npy, .mtx or .mtx.gz file, which takes the place of any other only once it is whole.
// For a .npy file, every rank must see its folder.
func (d *Distributed) WriteFile(path string) error { return d.operand().writeFile(path) }

// Gather returns a copy of the whole matrix on rank 0. It returns nil on the others, and for an empty matrix.
func (d *Distributed) Gather() (*mat.Dense, error) {
	whole, err := d.operand().gather()
	return asDense(whole), err
}

// Digest returns, on every rank, the digest that the idem command prints: the SHA-256 in
// hex of the values, little-endian, in row order. The layout plays no part.
func (d *Distributed) Digest() (string, error) { return d.operand().digest() }

// ReadComplexMatrix is like [Grid.ReadMatrix], and takes a real matrix too.
func (g *Grid) ReadComplexMatrix(name string) (*DistributedComplex, error) {
	return asDistributedComplex(readPart[complex128](g, name))
}

// ScatterComplex is like [Grid.Scatter].
func (g *Grid) ScatterComplex(m mat.CMatrix) (*DistributedComplex, error) {
	return asDistributedComplex(scatter(g, func() (view.View[complex128], error) { return complexOperand("the matrix", m) }))
}

// WriteFile is like [Distributed.WriteFile].
func (d *DistributedComplex) WriteFile(path string) error { return d.operand().writeFile(path) }

// Gather is like [Distributed.Gather].
func (d *DistributedComplex) Gather() (*mat.CDense, error) {
	whole, err := d.operand().gather()
	return asCDense(whole), err
}

// Digest is like [Distributed.Digest].
func (d *DistributedComplex) Digest() (string, error) { return d.operand().digest() }

func asDistributed(p part[float64], err error) (*Distributed, error) {
	if err != nil {
		return nil, err
	}
	return &Distributed{p}, nil
}

func asDistributedComplex(p part[complex128], err error) (*DistributedComplex, error) {
	if err != nil {
		return nil, err
	}
	return &DistributedComplex{p}, nil
}

// transfer runs work once the ranks have agreed on what they do.
func (g *Grid) transfer(what string, work func(distio.IO)) (err error) {
	if err := g.check(); err != nil {
		return err
	}
	defer abort.Catch(&err)
	agree.Same(g.grid.All, []string{what})
	work(distio.IO{Comm: g.comm, Grid: g.grid, Warn: func(message string) { log.Print("idem: warning: ", message) }})
	return nil
}

func (p part[T]) fileShape() matfile.Shape {
	return matfile.Shape{Rows: p.m.Rows.Len, Cols: p.m.Cols.Len, Type: matfile.TypeOf[T]()}
}

// newPartOnAll is newPart that fails on all ranks or on none.
func newPartOnAll[T certify.Double](g *Grid, rows, cols int) part[T] {
	p, err := newPart[T](g, rows, cols)
	agree.On(g.grid.All, err)
	return p
}

func readPart[T certify.Double](g *Grid, name string) (p part[T], err error) {
	err = g.transfer(fmt.Sprintf("reading %q as %v", name, matfile.TypeOf[T]()), func(io distio.IO) {
		in := io.OpenAny(name)
		defer in.Close()
		in.RequireMatrix(matfile.TypeOf[T]())
		p = newPartOnAll[T](g, in.Shape.Rows, in.Shape.Cols)
		distio.LoadInto(in, p.m, team.New(1))
	})
	return p, err
}

func (p part[T]) writeFile(path string) error {
	return p.grid.transfer(fmt.Sprintf("writing a %v matrix to %q", p.fileShape(), path), func(io distio.IO) {
		out := io.Create(path)
		defer out.Discard()
		distio.WriteMatrix(out, p.fileShape(), p.m)
		out.Commit()
	})
}

func (p part[T]) digest() (digest string, err error) {
	err = p.grid.transfer(fmt.Sprintf("the digest of a %v matrix", p.fileShape()), func(io distio.IO) {
		digest = agree.Text(io.Grid.All, distio.Digest(io, p.m), 0)
	})
	return digest, err
}

// scatter calls source on rank 0.
func scatter[T certify.Double](g *Grid, source func() (view.View[T], error)) (p part[T], err error) {
	err = g.transfer(fmt.Sprint("scattering ", matfile.TypeOf[T]()), func(io distio.IO) {
		var whole view.View[T]
		var err error
		if io.Grid.All.Rank() == 0 {
			whole, err = source()
		}
		size := []int{whole.Rows, whole.Cols}
		agree.On(io.Grid.All, err)
		collective.Broadcast(io.Grid.All, size, 0)
		p = newPartOnAll[T](g, size[0], size[1])
		distio.Scatter(io, p.m, whole)
	})
	return p, err
}

func (p part[T]) gather() (whole view.View[T], err error) {
	shape := p.fileShape()
	err = p.grid.transfer(fmt.Sprintf("gathering a %v matrix", shape), func(io distio.IO) {
		var err error
		if io.Grid.All.Rank() == 0 {
			err = call.Reserve(shape.Rows, scalar.Width[T]()*shape.Cols)
		}
		agree.On(io.Grid.All, err)
		whole = distio.Gather(io, p.m)
	})
	return whole, err
}
