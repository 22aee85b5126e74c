package cabi

import (
	"slices"
	"unsafe"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/signatures"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
)

// Listed are the routines, by the numbers that the generated C gives them.
var Listed = slices.Collect(signatures.All())

// A Call runs a routine on Fortran's arguments. It stores any result at the address that follows them.
type Call func(*engine.Options, cblas.Layout, *Arguments) error

// letter returns a Fortran flag in upper case.
func letter(flag unsafe.Pointer) byte { return *(*byte)(flag) &^ ('a' - 'A') }

func store[T any](to unsafe.Pointer, value T) { *(*T)(to) = value }

// Rotation is the argument "param" of rotm and rotmg.
type Rotation[R kernel.Real] struct {
	Flag R
	H    [4]R
}

// rotationFlag goes by the sign of a flag that is none of the four, as the reference BLAS does.
func rotationFlag[R kernel.Real](param unsafe.Pointer) gonum.Flag {
	switch flag := (*Rotation[R])(param).Flag; {
	case flag == R(gonum.Identity):
		return gonum.Identity
	case flag < 0:
		return gonum.Rescaling
	case flag == 0:
		return gonum.OffDiagonal
	}
	return gonum.Diagonal
}

func rotationEntries[R kernel.Real](param unsafe.Pointer) [4]R { return (*Rotation[R])(param).H }
