package cabi

import (
	"unsafe"

	"github.com/idem/idem/internal/blas/cblas"
)

// Slice returns the n elements at p. It is nil if p is null or n is not positive.
func Slice[T any](p unsafe.Pointer, n int) []T {
	if p == nil || n <= 0 {
		return nil
	}
	return unsafe.Slice((*T)(p), n)
}

// Array returns all that can be addressed from p, since C does not say where an array ends.
// A routine touches only the entries that its sizes name, and finds a null array too short.
func Array[T any](p unsafe.Pointer) []T { return Slice[T](p, 1<<47) }

// Arguments are the addresses of a routine's arguments, in Fortran's order.
// It overlays a C array, which ends with the last of them.
type Arguments [20]unsafe.Pointer

// Int returns argument i, which is a C int.
func (a *Arguments) Int(i int) int { return int(*(*int32)(a[i])) }

// flag returns the letter for one of the consecutive values of a CBLAS enum.
func flag(value, first int, letters string) byte {
	if i := uint(value - first); i < uint(len(letters)) {
		return letters[i]
	}
	return '?'
}

// Transpose converts a CBLAS_TRANSPOSE. Like the next three, it keeps a bad value bad.
func Transpose(value int) cblas.Transpose { return cblas.Transpose(flag(value, 111, "NTC")) }

// Uplo converts a CBLAS_UPLO.
func Uplo(value int) cblas.Uplo { return cblas.Uplo(flag(value, 121, "UL")) }

// Diag converts a CBLAS_DIAG.
func Diag(value int) cblas.Diag { return cblas.Diag(flag(value, 131, "NU")) }

// Side converts a CBLAS_SIDE.
func Side(value int) cblas.Side { return cblas.Side(flag(value, 141, "LR")) }
