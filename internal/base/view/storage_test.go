package view

import (
	"slices"
	"testing"
	"unsafe"
)

func checkMake[T Number](t *testing.T) {
	for _, n := range []int{1, 7, 1000, hugePage/4 + 1, hugePage} {
		data := Make[T](n)
		if len(data) != n || slices.ContainsFunc(data, func(x T) bool { return x != 0 }) {
			t.Errorf("Make[%T](%d) is not %d zeros", data[0], n, n)
		}
		if address := uintptr(unsafe.Pointer(&data[0])); address%cacheLine != 0 {
			t.Errorf("Make[%T](%d) starts at %#x", data[0], n, address)
		}
	}
}

func TestMakeReturnsAlignedZeros(t *testing.T) {
	checkMake[float32](t)
	checkMake[float64](t)
	checkMake[complex128](t)
}

func TestBufferReusesItsStorage(t *testing.T) {
	var b Buffer[float64]
	first := b.Slice(100)
	if again := b.Slice(40); len(again) != 40 || &again[0] != &first[0] {
		t.Error("a smaller request did not reuse the storage")
	}
	if grown := b.Slice(101); len(grown) != 101 || cap(grown) < 125 {
		t.Errorf("a larger request gave length %d and capacity %d", len(grown), cap(grown))
	}
}

func TestLongRowsLieAnOddNumberOfCacheLinesApart(t *testing.T) {
	for cols, want := range map[int]int{0: 0, 63: 63, 64: 72, 65: 72, 1024: 1032} {
		if m := New[float64](3, cols); m.RowStride != want || len(m.Row(2)) != cols {
			t.Errorf("%d columns: stride %d, want %d", cols, m.RowStride, want)
		}
	}
}

func TestOtherTypesFitTheStorageOfTheirParts(t *testing.T) {
	for _, cols := range []int{0, 1, 7, 64, 100, 129} {
		var storage Buffer[float64]
		first := unsafe.SliceData(storage.Matrix(3, 2*cols).Data)
		single, double := MatrixIn[complex64](&storage, 3, cols), MatrixIn[complex128](&storage, 3, cols)
		if unsafe.Pointer(unsafe.SliceData(single.Data)) != unsafe.Pointer(first) || unsafe.Pointer(unsafe.SliceData(double.Data)) != unsafe.Pointer(first) {
			t.Errorf("%d columns need new storage", cols)
		}
	}
}
