package peer

import (
	"fmt"
	"runtime"
	"unsafe"

	"github.com/idem/idem/internal/base/view"
)

// Argument is one argument of a Fortran routine.
type Argument struct {
	address unsafe.Pointer
	isFlag  bool
}

// Flag passes one letter.
func Flag(letter byte) Argument { return Argument{unsafe.Pointer(&letter), true} }

// Value passes a size or a scalar.
func Value[T int | view.Number](x T) Argument { return Argument{address: unsafe.Pointer(&x)} }

// Array passes storage that the routine may read and write.
func Array[T int32 | view.Number](x []T) Argument {
	return Argument{address: unsafe.Pointer(unsafe.SliceData(x))}
}

// Routine returns a function that calls a subroutine, such as "zgemm", with the same arguments each time.
func (l *BLAS) Routine(name string, arguments ...Argument) (func(), error) {
	call := l.lookUp(name + "_")
	if call == nil {
		return nil, fmt.Errorf("%s has no %s_", l.Path, name)
	}
	var words, lengths []uintptr
	for _, a := range arguments {
		// They have escaped to the heap, where nothing moves.
		words = append(words, uintptr(a.address))
		if a.isFlag {
			lengths = append(lengths, 1)
		}
	}
	words, kept := append(words, lengths...), append([]Argument(nil), arguments...)
	return func() {
		call(words)
		runtime.KeepAlive(kept)
	}, nil
}
