package matfile

import (
	"encoding/binary"
	"fmt"
	"slices"
	"testing"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
)

func TestReadSlabs(t *testing.T) {
	t.Run("float32", checkSlabs[float32])
	t.Run("float64", checkSlabs[float64])
	t.Run("complex64", checkSlabs[complex64])
	t.Run("complex128", checkSlabs[complex128])
}

func checkSlabs[T view.Number](t *testing.T) {
	for tuple, sizes := range map[string][3]int{"5, 9, 8": {5, 9, 8}, "1100, 2, 3": {1100, 2, 3}, "7, 70": {7, 1, 70}, "6,": {6, 1, 1}} {
		slabs, rows, cols := sizes[0], sizes[1], sizes[2]
		inC, inFortran := make([]T, slabs*rows*cols), make([]T, slabs*rows*cols)
		for k := range inC {
			inC[k] = scalar.From[T](float64(k), -float64(k))
			inFortran[k/(rows*cols)+slabs*(k/cols%rows+rows*(k%cols))] = inC[k]
		}
		for mark, order := range map[string]binary.ByteOrder{"<": binary.LittleEndian, ">": binary.BigEndian} {
			for fortran, stored := range map[bool][]T{false: inC, true: inFortran} {
				header := dictionary(mark+typeDescrs[TypeOf[T]()][1:], fortran, tuple)
				r, err := OpenAny(save(t, "a.npy", npy(1, header, pack(order, stored...))))
				must(t, err)
				for _, span := range [][2]int{{0, slabs}, {2, slabs - 1}, {3, 4}, {slabs, slabs}} {
					want := inC[span[0]*rows*cols : span[1]*rows*cols]
					got := make([]T, len(want))
					must(t, ReadSlabs(r, got, span[0]))
					if !slices.Equal(got, want) || r.Shape.Type != TypeOf[T]() {
						t.Errorf("%s: slabs %v of a %v array are wrong", header, span, r.Shape.Type)
					}
				}
				must(t, r.Close())
			}
		}
	}
}

func TestBadStacks(t *testing.T) {
	for _, c := range [][3]string{
		{"<c8", "2, 2, 2", "declares 8 entries, but the file has 2"},
		{"<f8", "1, 1, 1, 2", "has 4 dimensions"},
		{"<c16", fmt.Sprint(1<<20, ",", 1<<20, ",", 1<<19), "too large"},
		{"<c32", "1, 1, 1", "not supported"},
		{"<i8", "1, 2, 1", "the integer at [0, 1, 0]"},
	} {
		path := save(t, "a.npy", npy(1, dictionary(c[0], false, c[1]), pack(binary.LittleEndian, int64(1), 1<<53+1)))
		r, err := OpenAny(path)
		if err == nil {
			err = ReadSlabs(r, make([]float64, 2), 0)
			must(t, r.Close())
		}
		wantError(t, err, path, c[2])
	}
}
