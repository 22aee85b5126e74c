// Package signatures lists the signatures of the BLAS and LAPACK routines in packages cblas and lapack.
// The typed methods of the gonum back end, and the C and Fortran symbols, are generated from it.
//
// rotg, rotmg and cabs1 take no arrays and follow no pattern, so they are not listed.
package signatures

import (
	"iter"
	"slices"
)

// Type is a number type.
type Type int

// The number types, in the order of their letters s, d, c and z.
const (
	Float32 Type = iota
	Float64
	Complex64
	Complex128
)

// String returns the name in Go.
func (t Type) String() string { return [...]string{"float32", "float64", "complex64", "complex128"}[t] }

// Real returns the type of t's parts.
func (t Type) Real() Type { return t % 2 }

// IsComplex reports whether t has an imaginary part.
func (t Type) IsComplex() bool { return t != t.Real() }

// Kind is what an argument or a result is, in terms of the routine's number type.
type Kind int

// The kinds.
const (
	// None is the result of a routine that has none.
	None Kind = iota
	Transpose
	Uplo
	Diag
	Side
	// Integer is a size, a leading dimension or an increment.
	Integer
	Scalar
	// RealScalar has the type of a Scalar's parts.
	RealScalar
	// Double is a float64, whatever the number type.
	Double
	Array
	// Pivots are rows, which cblas counts from 0.
	Pivots
	// Rotation is the flag and the four entries of a modified rotation: one argument in the
	// reference BLAS and in gonum, and two in cblas.
	Rotation
	// Index is a place in a vector, which cblas counts from 0, or −1.
	Index
	// Info is 0, or the first pivot that failed, counting from 1. LAPACK has it as a last argument.
	Info
)

// Parameter is one argument.
type Parameter struct {
	// Name is the one that a cblas.ArgumentError gives.
	Name    string
	Kind    Kind
	Written bool
}

// Level is 1, 2 or 3 for the BLAS, or LAPACK.
type Level int

// LAPACK is the level of the factorizations.
const LAPACK Level = 4

// Faces are the interfaces that have a routine, beside the drop-in BLAS, which has all.
type Faces int

// The faces.
const (
	// Gonum is a generated method of the gonum back end.
	Gonum Faces = 1 << iota
	// Batched is libidem's idem_NAME_batch. Package batch must have the routine.
	Batched
	// Single is libidem's idem_NAME.
	Single

	DropInOnly Faces = 0
)

// Has reports whether face is among f.
func (f Faces) Has(face Faces) bool { return f&face != 0 }

// Signature is one function of package cblas or lapack. That takes options, a layout unless its level is 1,
// and then the parameters. It returns the result, if there is one, and an error.
type Signature struct {
	Function string
	// TypeArguments is 0, 1 for the number type, or 2 for that and the type of its parts.
	TypeArguments int
	Level         Level
	// Names has the Fortran name for each Type, or "" where there is no such routine.
	Names [4]string
	// Parameters are in Fortran's order, which gonum and CBLAS keep.
	Parameters []Parameter
	Result     Kind
	Faces
}

// Routine is a signature in one number type.
type Routine struct {
	*Signature
	Type Type
	Name string
}

// All yields every routine.
func All() iter.Seq[Routine] {
	return func(yield func(Routine) bool) {
		for i := range table {
			for t, name := range table[i].Names {
				if name != "" && !yield(Routine{&table[i], Type(t), name}) {
					return
				}
			}
		}
	}
}

// Callee returns the Go expression for the routine's function, such as typed.Float64.Gemm.
func (r Routine) Callee() string {
	if r.TypeArguments == 0 {
		return "cblas." + r.Function
	}
	return "typed." + [...]string{"Float32", "Float64", "Complex64", "Complex128"}[r.Type] + "." + r.Function
}

// HasPivots reports whether the routine reads or writes row swaps.
func (s *Signature) HasPivots() bool { return s.Position("ipiv") > 0 }

// Position returns the place of the named parameter in Fortran, counting from 1, or 0 if there is none.
func (s *Signature) Position(name string) int {
	return 1 + slices.IndexFunc(s.Parameters, func(p Parameter) bool { return p.Name == name })
}
