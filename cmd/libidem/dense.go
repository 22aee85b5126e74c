//go:build linux && cgo

package main

// #include "bridge.h"
import "C"

import (
	"fmt"
	"unsafe"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/cabi"
	"github.com/idem/idem/internal/data/matfile"
)

// denseOf returns a caller's matrix.
func denseOf[T view.Number](name string, layout C.int, rows, cols C.int, data unsafe.Pointer, ld C.int) (view.View[T], error) {
	v := view.RowMajor(cabi.Array[T](data), int(rows), int(cols), int(ld))
	line := cols
	if layout == C.IDEM_COL_MAJOR {
		v.RowStride, v.ColStride, line = 1, int(ld), rows
	}
	switch {
	case layout != C.IDEM_ROW_MAJOR && layout != C.IDEM_COL_MAJOR:
		return v, fmt.Errorf("layout is %d, not IDEM_ROW_MAJOR or IDEM_COL_MAJOR", layout)
	case rows < 0 || cols < 0:
		return v, fmt.Errorf("%s cannot be %d×%d", name, rows, cols)
	case ld < max(line, 1):
		return v, fmt.Errorf("ld%s is %d, but must be at least %d", name, ld, max(line, 1))
	case !v.Empty() && v.Index(v.Rows-1, v.Cols-1) >= len(v.Data):
		return v, unaddressable(name)
	}
	return v, nil
}

// dense gives a real matrix to package matfile.
type dense struct{ view.View[float64] }

// Row implements [matfile.Source].
func (d dense) Row(i, j int, dst []float64) {
	for k := range dst {
		dst[k] = d.At(i, j+k)
	}
}

// Column implements [matfile.Source].
func (d dense) Column(i, j int, dst []float64) { dense{d.T()}.Row(j, i, dst) }

//export goDigest
func goDigest(layout, m, n C.int, a C.input, lda C.int, digest *C.char) C.int {
	return run(func() error {
		values, err := denseOf[float64]("a", layout, m, n, unsafe.Pointer(a), lda)
		if err != nil {
			return err
		}
		if digest == nil {
			return isNull("digest")
		}
		text := matfile.Digest(matfile.Shape{Rows: values.Rows, Cols: values.Cols}, dense{values}) + "\x00"
		copy(cabi.Slice[byte](unsafe.Pointer(digest), len(text)), text)
		return nil
	})
}
