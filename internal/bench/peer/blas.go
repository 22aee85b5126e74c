// Package peer calls another BLAS, LAPACK or ScaLAPACK, loaded at run time, so
// that idem can be timed beside it. It needs no cgo. Matrices are column-major.
//
// Loading makes a binary depend on the system's dynamic linker. The build tag
// nopeer leaves it out.
package peer

import (
	"fmt"

	"github.com/idem/idem/internal/base/view"
)

type matrix = view.View[float64]

// BLAS is a library with the Fortran interface of BLAS and LAPACK. It stays
// loaded until the process ends.
type BLAS struct {
	Path    string `json:"path"`
	Version string `json:"version,omitempty"` // known for OpenBLAS only
	Core    string `json:"core,omitempty"`    // the kernels that OpenBLAS chose

	// Integers go as 64-bit little-endian words, which a library with 32-bit
	// integers reads just as well. The trailing values are the lengths of strings.
	dgemm          func(transA, transB string, m, n, k *int, alpha, a *float64, lda *int, b *float64, ldb *int, beta, c *float64, ldc *int, _, _ int)
	dgesv          func(n, nrhs *int, a *float64, lda *int, pivots []int, b *float64, ldb, info *int)
	dgetrf, dgetf2 func(m, n *int, a *float64, lda *int, pivots []int, info *int)
	dtrsv          func(uplo, trans, diag string, n *int, a *float64, lda *int, x []float64, incX *int, _, _, _ int)
	ddot           func(n *int, x []float64, incX *int, y []float64, incY *int) float64
	dnrm2, dasum   func(n *int, x []float64, incX *int) float64
	idamax         func(n *int, x []float64, incX *int) int32
	setThreads     func(threads int)                         // nil if the library has no known way
	lookUp         func(symbol string) func(words []uintptr) // which returns nil for an absent symbol
}

// CanSetThreads reports whether SetThreads has an effect, as it does on
// OpenBLAS, MKL and BLIS.
func (l *BLAS) CanSetThreads() bool { return l.setThreads != nil }

// SetThreads sets how many threads later calls use.
func (l *BLAS) SetThreads(threads int) {
	if l.CanSetThreads() {
		l.setThreads(threads)
	}
}

// Multiply sets c to a·b, by dgemm.
func (l *BLAS) Multiply(a, b, c matrix) {
	l.dgemm("N", "N", &c.Rows, &c.Cols, &a.Cols,
		new(1.0), first(a), &a.ColStride, first(b), &b.ColStride, new(0.0), first(c), &c.ColStride, 1, 1)
}

// Solve overwrites a with its factors and b with a⁻¹·b, by dgesv.
func (l *BLAS) Solve(a, b matrix) error {
	var info int
	l.dgesv(&a.Rows, &b.Cols, first(a), &a.ColStride, make([]int, a.Rows), first(b), &b.ColStride, &info)
	return checkInfo("dgesv", int32(info))
}

// Factor overwrites a with its LU factors, by dgetrf.
func (l *BLAS) Factor(a matrix) error {
	var info int
	l.dgetrf(&a.Rows, &a.Cols, first(a), &a.ColStride, make([]int, a.Rows), &info)
	return checkInfo("dgetrf", int32(info))
}

// FactorUnblocked overwrites a with its LU factors, by dgetf2.
func (l *BLAS) FactorUnblocked(a matrix) error {
	var info int
	l.dgetf2(&a.Rows, &a.Cols, first(a), &a.ColStride, make([]int, a.Rows), &info)
	return checkInfo("dgetf2", int32(info))
}

// FactorDefinite overwrites the lower triangle of a with its Cholesky factor, by dpotrf.
func (l *BLAS) FactorDefinite(a matrix) error {
	return l.callWithInfo("dpotrf", Flag('L'), Value(a.Rows), Array(a.Data[a.Offset:]), Value(a.ColStride))
}

// SolveDefinite is Solve by dposv, for the lower triangle of a.
func (l *BLAS) SolveDefinite(a, b matrix) error {
	return l.callWithInfo("dposv", Flag('L'), Value(a.Rows), Value(b.Cols),
		Array(a.Data[a.Offset:]), Value(a.ColStride), Array(b.Data[b.Offset:]), Value(b.ColStride))
}

func (l *BLAS) callWithInfo(name string, arguments ...Argument) error {
	info := make([]int32, 2) // room for a wide integer
	call, err := l.Routine(name, append(arguments, Array(info))...)
	if err != nil {
		return err
	}
	call()
	return checkInfo(name, info[0])
}

// SolveUpper overwrites x with u⁻¹·x for the upper triangle of u, by dtrsv.
func (l *BLAS) SolveUpper(u matrix, x []float64) {
	l.dtrsv("U", "N", "N", &u.Rows, first(u), &u.ColStride, x[:u.Rows], new(1), 1, 1, 1)
}

// Dot returns the dot product of x and y, of fewer than 2^31 terms, by ddot.
func (l *BLAS) Dot(x, y []float64) float64 {
	return l.ddot(new(len(x)), x, new(1), y[:len(x)], new(1))
}

// first returns the address by which Fortran knows a column-major matrix.
func first(a matrix) *float64 {
	if a.Empty() {
		return new(float64)
	}
	if !a.T().ContiguousRows() {
		panic("peer: the matrix is not column-major")
	}
	return &a.Data[a.Offset]
}

func checkInfo(routine string, info int32) error {
	switch {
	case info < 0:
		return fmt.Errorf("%s refused its argument %d", routine, -info)
	case info > 0:
		return fmt.Errorf("%s found a zero pivot in column %d", routine, info-1)
	}
	return nil
}

// Nrm2 returns the 2-norm of x.
func (l *BLAS) Nrm2(x []float64) float64 { return l.dnrm2(new(len(x)), x, new(1)) }

// Asum returns the sum of the magnitudes in x.
func (l *BLAS) Asum(x []float64) float64 { return l.dasum(new(len(x)), x, new(1)) }

// Iamax returns the index of the largest magnitude in x, counting from 0.
func (l *BLAS) Iamax(x []float64) int { return int(l.idamax(new(len(x)), x, new(1))) - 1 }
