package collective

import (
	"fmt"
	"unsafe"

	"github.com/idem/idem/internal/base/abort"
)

// Word is a type that travels as its bytes in memory.
type Word interface {
	~byte | ~int | ~int64 | ~uint64 | ~float32 | ~float64 | ~complex64 | ~complex128
}

// alignment is a multiple of every Word's alignment.
const alignment = 8

// Bytes returns the storage of x's elements, as bytes.
func Bytes[T Word](x []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(x))), len(x)*sizeOf[T]())
}

// AlignedBytes returns n new bytes that are aligned for any Word.
func AlignedBytes(n int) []byte {
	return Bytes(make([]uint64, alignUp(n)/alignment))[:n]
}

// words is the inverse of Bytes, for a received message in aligned storage.
func words[T Word](message []byte) []T {
	if len(message) == 0 {
		return nil
	}
	size := sizeOf[T]()
	if len(message)%size != 0 {
		abort.Fail(fmt.Errorf("collective: received %d bytes for elements of %d", len(message), size))
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&message[0])), len(message)/size)
}

func sizeOf[T Word]() int {
	var x T
	return int(unsafe.Sizeof(x))
}

func alignUp(n int) int { return (n + alignment - 1) &^ (alignment - 1) }
