package matfile

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
)

// A Type is the number type of an array's entries. Integers count as Float64.
type Type int

// The four number types.
const (
	Float64 Type = iota
	Float32
	Complex128
	Complex64
)

var (
	typeNames  = []string{"float64", "float32", "complex128", "complex64"}
	typeDescrs = []string{"<f8", "<f4", "<c16", "<c8"}
)

func (t Type) String() string { return typeNames[t] }

// ParseType returns the Type of a name, in any letter case.
func ParseType(name string) (Type, error) {
	if k := slices.Index(typeNames, strings.ToLower(strings.TrimSpace(name))); k >= 0 {
		return Type(k), nil
	}
	return 0, fmt.Errorf("the type must be one of %s, not %.40q", strings.Join(typeNames, ", "), name)
}

// TypeOf returns the Type of T.
func TypeOf[T view.Number]() Type { return typeWith(scalar.IsComplex[T](), scalar.IsSingle[T]()) }

func typeWith(isComplex, isSingle bool) (t Type) {
	if isComplex {
		t = Complex128
	}
	if isSingle {
		t++
	}
	return t
}

// IsComplex reports whether an entry has two parts.
func (t Type) IsComplex() bool { return t == Complex128 || t == Complex64 }

// IsSingle reports whether an entry's parts are float32s.
func (t Type) IsSingle() bool { return t == Float32 || t == Complex64 }

// Parts returns the number of an entry's parts, 1 or 2.
func (t Type) Parts() int { return t.Bytes() / t.partBytes() }

// Common returns the narrowest type that holds every value of both.
func (t Type) Common(other Type) Type {
	return typeWith(t.IsComplex() || other.IsComplex(), t.IsSingle() && other.IsSingle())
}

// Bytes returns the size of an entry.
func (t Type) Bytes() int { return [...]int{8, 4, 16, 8}[t] }

func (t Type) partBytes() int { return [...]int{8, 4, 8, 4}[t] }

func storageOf[T view.Number](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*TypeOf[T]().Bytes())
}

func swapBytes(raw []byte, size int) {
	for word := range slices.Chunk(raw, size) {
		slices.Reverse(word)
	}
}

// LittleEndian returns the bytes of values as files and digests have them. They may be the values' own storage.
func LittleEndian[T view.Number](values []T) []byte {
	raw := storageOf(values)
	if cpu.IsBigEndian {
		raw = slices.Clone(raw)
		swapBytes(raw, TypeOf[T]().partBytes())
	}
	return raw
}
