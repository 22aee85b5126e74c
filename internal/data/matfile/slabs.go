package matfile

import (
	"io"
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/safefile"
	"github.com/idem/idem/internal/base/view"
)

// ReadAt fills dst with the entries of a Seekable file from the given one on, in the file's
// order. T holds every value of the file's type.
func ReadAt[T view.Number](r *Reader, dst []T, first int) error {
	b := r.body.(*npyBody)
	if doubles, ok := any(dst).([]float64); ok {
		return r.ReadAt(doubles, first)
	}
	if TypeOf[T]() != b.shape.Type {
		return readAsComplex(r, dst, first)
	}
	raw := storageOf(dst)
	if n, err := b.file.ReadAt(raw, b.size+b.bytes(first)); err == io.EOF {
		return safefile.Locate(r.name, b.checkDataSize(b.bytes(first)+int64(n)))
	} else if err != nil {
		return safefile.Locate(r.name, err)
	}
	if b.dtype.bigEndian != cpu.IsBigEndian {
		swapBytes(raw, TypeOf[T]().partBytes())
	}
	return nil
}

// readAsComplex is ReadAt for a complex T that is wider than the file's type.
func readAsComplex[T view.Number](r *Reader, dst []T, first int) error {
	b := r.body.(*npyBody)
	parts := b.shape.Type.Parts()
	b.parts = slices.Grow(b.parts[:0], parts*len(dst))[:parts*len(dst)]
	err := r.ReadAt(b.parts, first)
	for k := range dst {
		var value [2]float64
		copy(value[:parts], b.parts[parts*k:])
		dst[k] = scalar.From[T](value[0], value[1])
	}
	return err
}

// ReadSlabs fills dst with whole slabs of a Seekable file, from the given one on, each in row order.
func ReadSlabs[T view.Number](r *Reader, dst []T, first int) error {
	slabs, size := r.Shape.Slabs()
	if len(dst) == 0 {
		return nil
	}
	if r.ByColumns() {
		return gatherSlabs(r, dst, first, slabs, size)
	}
	const window = 16 * maxRun
	for done := 0; done < len(dst); done += window {
		if err := ReadAt(r, dst[done:min(done+window, len(dst))], first*size+done); err != nil {
			return err
		}
	}
	return nil
}

// gatherSlabs reads from a file in Fortran order, which has one entry of every slab, then the next of each.
func gatherSlabs[T view.Number](r *Reader, dst []T, first, slabs, size int) error {
	const mostSlabs, mostPlaces = 1024, 64 // of a tile
	rows, cols := 1, size
	if r.Shape.Stack {
		rows, cols = r.Shape.Rows, r.Shape.Cols
	}
	pitch, wanted := min(slabs, mostSlabs), len(dst)/size
	tile := make([]T, pitch*min(size, mostPlaces))
	for place := 0; place < size; place += mostPlaces {
		places := min(mostPlaces, size-place)
		for slab := 0; slab < wanted; slab += pitch {
			count, reads, length := min(pitch, wanted-slab), places, min(pitch, wanted-slab)
			if pitch == slabs { // One read through the gaps beats many short ones.
				reads, length = 1, (places-1)*pitch+count
			}
			for k := range reads {
				if err := ReadAt(r, tile[k*pitch:][:length], (place+k)*slabs+first+slab); err != nil {
					return err
				}
			}
			for k := range places {
				to := dst[slab*size+(place+k)%rows*cols+(place+k)/rows:]
				for s, value := range tile[k*pitch:][:count] {
					to[s*size] = value
				}
			}
		}
	}
	return nil
}
