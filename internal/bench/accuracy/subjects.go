package accuracy

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/bench/peer"
	"github.com/idem/idem/internal/blas/batch"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/signatures"
	"github.com/idem/idem/internal/blas/typed"
	"github.com/idem/idem/internal/engine"
)

// A Subject is an implementation under test.
type Subject struct {
	Name string
	// solve returns the results of all members, and leaves the problems as they are.
	solve func(*problems) ([]complex128, error)
}

// A caller computes problems in one type, on arrays that it may overwrite.
type caller[T view.Number] func(p *problems, arrays map[string][]T) error

func newSubject(name string, s caller[float32], d caller[float64], c caller[complex64], z caller[complex128]) Subject {
	return Subject{name, func(p *problems) ([]complex128, error) {
		return [...]func(*problems) ([]complex128, error){s.solve, d.solve, c.solve, z.solve}[p.Type](p)
	}}
}

func narrowed[T view.Number](z complex128) T { return scalar.From[T](real(z), imag(z)) }

func (call caller[T]) solve(p *problems) ([]complex128, error) {
	arrays := map[string][]T{}
	for name, entries := range p.arrays {
		array := make([]T, len(entries))
		for k, z := range entries {
			array[k] = narrowed[T](z)
		}
		arrays[name] = array
	}
	err := call(p, arrays)
	results := make([]complex128, len(arrays[p.written]))
	for k, x := range arrays[p.written] {
		results[k] = complex(scalar.Parts(x))
	}
	return results, err
}

// Idem is idem's batches, under the given options.
func Idem(o engine.Options) Subject {
	return newSubject(o.Arithmetic.String(), asBatch[float32](&o), asBatch[float64](&o), asBatch[complex64](&o), asBatch[complex128](&o))
}

func asBatch[T view.Number](o *engine.Options) caller[T] {
	return func(p *problems, arrays map[string][]T) error {
		n := p.size
		return typed.For[T]().Batch(o, batchRoutines[p.Function], []batch.Group[T]{{
			Count: p.members, ColumnMajor: true, M: n, N: n, K: n,
			TransA: cblas.Transpose(p.transA()), TransB: cblas.Transpose(p.flags["transb"]),
			Side: cblas.Side(p.flags["side"]), Uplo: cblas.Uplo(p.flags["uplo"]), Diag: cblas.Diag(p.flags["diag"]),
			Alpha: narrowed[T](p.scalars["alpha"]), Beta: narrowed[T](p.scalars["beta"]),
			A: batch.Strided(arrays["a"], n, n*n), B: batch.Strided(arrays["b"], n, n*n), C: batch.Strided(arrays["c"], n, n*n),
		}}, nil, nil)
	}
}

// Peer is a loop over the Fortran routines of the library at path, which must have all that are listed.
func Peer(path string, list []signatures.Routine) (Subject, error) {
	var names []string
	for _, r := range list {
		names = append(names, r.Name)
	}
	library, err := peer.OpenRoutines(path, names...)
	return newSubject("peer", asLoop[float32](library), asLoop[float64](library), asLoop[complex64](library), asLoop[complex128](library)), err
}

func asLoop[T view.Number](library *peer.BLAS) caller[T] {
	return func(p *problems, arrays map[string][]T) error {
		for member := range p.members {
			var arguments []peer.Argument
			for _, parameter := range p.Parameters {
				argument := peer.Flag(p.flags[parameter.Name])
				switch parameter.Kind {
				case signatures.Integer:
					argument = peer.Value(p.size)
				case signatures.Scalar, signatures.RealScalar: // A complex number starts with its real part.
					argument = peer.Value(narrowed[T](p.scalars[parameter.Name]))
				case signatures.Array:
					argument = peer.Array(arrays[parameter.Name][member*p.size*p.size:])
				}
				arguments = append(arguments, argument)
			}
			call, err := library.Routine(p.Name, arguments...)
			if err != nil {
				return err
			}
			call()
		}
		return nil
	}
}
