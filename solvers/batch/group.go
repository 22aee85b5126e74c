// Package batch runs many small BLAS or LU calls as one, in any of the four number types.
// Each member gets the bits that it would get alone, whatever the threads or the CPU.
//
// A batch is a list of groups, and the members of a [Group] differ only in where they lie.
// So a fixed or strided batch is one group, and a variable batch has one for each member.
package batch

import (
	"gonum.org/v1/gonum/blas"

	inner "github.com/idem/idem/internal/blas/batch"
)

// Number lists the element types.
type Number interface {
	float32 | float64 | complex64 | complex128
}

// Routine is what each member of a batch does.
type Routine int

// The routines have the meanings of the BLAS and LAPACK. Each reads the fields of a Group
// that are named here, and all but Dot and Axpy read ColumnMajor.
const (
	Gemm  = Routine(inner.Gemm)  // TransA, TransB, M, N, K, Alpha, A, B, Beta, C
	Symm  = Routine(inner.Symm)  // Side, Uplo, M, N, Alpha, A, B, Beta, C
	Hemm  = Routine(inner.Hemm)  // as Symm
	Syrk  = Routine(inner.Syrk)  // Uplo, TransA, N, K, Alpha, A, Beta, C
	Herk  = Routine(inner.Herk)  // as Syrk, with real Alpha and Beta
	Syr2k = Routine(inner.Syr2k) // Uplo, TransA, N, K, Alpha, A, B, Beta, C
	Her2k = Routine(inner.Her2k) // as Syr2k, with real Beta
	Trmm  = Routine(inner.Trmm)  // Side, Uplo, TransA, Diag, M, N, Alpha, A, B
	Trsm  = Routine(inner.Trsm)  // as Trmm
	Gemv  = Routine(inner.Gemv)  // TransA, M, N, Alpha, A, x in B, Beta, y in C
	Dot   = Routine(inner.Dot)   // N, x in A, y in B, the result in C; a TransA of ConjTrans conjugates x
	Axpy  = Routine(inner.Axpy)  // N, Alpha, x in A, y in B
	Getrf = Routine(inner.Getrf) // M, N, A, Pivots
	Getrs = Routine(inner.Getrs) // TransA, N, A, Pivots, and K right-hand sides in B
	Gesv  = Routine(inner.Gesv)  // N, A, Pivots, and K right-hand sides in B; it does not refine
	Potrf = Routine(inner.Potrf) // Uplo, N, A
	Potrs = Routine(inner.Potrs) // Uplo, N, A, and K right-hand sides in B
	Posv  = Routine(inner.Posv)  // as Potrs; it factors A first, and does not refine
)

// String returns the routine's name, such as "gemm".
func (r Routine) String() string { return inner.Routine(r).String() }

// Group is Count calls that share all their arguments but storage. What
// one member writes, no other member and no other operand may overlap.
type Group[T Number] struct {
	Count int
	// ColumnMajor says that the columns of the matrices are contiguous, and not their rows.
	ColumnMajor bool
	// TransA and TransB default to NoTrans.
	TransA, TransB blas.Transpose
	Side           blas.Side
	Uplo           blas.Uplo
	// Diag defaults to NonUnit.
	Diag        blas.Diag
	M, N, K     int
	Alpha, Beta T
	A, B, C     Operand[T]
	// Pivots has a run for each member, as long as the shorter side of A. Step k
	// swapped row k with the row that entry k names, counting from 0.
	Pivots []int
}

// Operand tells where one argument of each member lies. [Strided] and [List] make one.
type Operand[T Number] = inner.Operand[T]

// Strided places member i at data[i·stride:]. ld is the distance between a matrix's
// lines, or a vector's increment. With a stride of 0, all members share one input.
func Strided[T Number](data []T, ld, stride int) Operand[T] { return inner.Strided(data, ld, stride) }

// List places member i at members[i].
func List[T Number](members [][]T, ld int) Operand[T] { return inner.List(members, ld) }
