// Package backend puts idem under gonum. After one call to [Install], an unchanged
// program's products, solves and inverses are faster, and have the same bits on every machine.
//
// docs/gonum.md lists the operations of package mat that this covers.
package backend

//go:generate go run ./internal/gen

import (
	"fmt"

	gonum "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/cblas128"
	"gonum.org/v1/gonum/blas/cblas64"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/solvers"
	"github.com/idem/idem/solvers/internal/call"
)

// BLAS is gonum's interface in all four number types.
type BLAS interface {
	gonum.Float32
	gonum.Float64
	gonum.Complex64
	gonum.Complex128
}

// Backend is idem behind gonum's interfaces. Any number of goroutines may call it at
// once. Like gonum's own, it takes row-major matrices and panics on a bad argument.
type Backend struct {
	BLAS BLAS
	// LAPACK has idem's Dgetrf, Dgetrs, Dgetri, Dgecon, Dpotrf and Dpotrs. Its other routines are
	// gonum's, which call the BLAS that is installed under blas64.
	LAPACK lapack.Float64
}

// New returns a back end, and does not install it. The options may be
// a [solvers.Arithmetic] and a number of [solvers.Threads] for each call.
func New(options ...solvers.Option) (Backend, error) {
	var o engine.Options
	var threads *int
	for _, option := range options {
		switch option := option.(type) {
		case solvers.Arithmetic:
			if option != solvers.Exact && option != solvers.Ordered {
				return Backend{}, fmt.Errorf("unknown arithmetic %d", option)
			}
			o.Arithmetic = arith.Arithmetic(option)
		case solvers.Threads:
			threads = new(int(option))
		default:
			return Backend{}, fmt.Errorf("a back end takes an arithmetic and threads, and no option of type %T", option)
		}
	}
	o, err := call.Complete(o, threads)
	if err != nil {
		return Backend{}, err
	}
	return Backend{routines{&o}, factorizations{o: &o}}, nil
}

// Install puts a [New] back end under blas32, blas64, cblas64, cblas128 and lapack64.
// Those keep it in plain variables, so call Install before other goroutines use gonum.
// On an error it changes nothing.
func Install(options ...solvers.Option) error {
	b, err := New(options...)
	if err != nil {
		return err
	}
	blas32.Use(b.BLAS)
	blas64.Use(b.BLAS)
	cblas64.Use(b.BLAS)
	cblas128.Use(b.BLAS)
	lapack64.Use(b.LAPACK)
	return nil
}
