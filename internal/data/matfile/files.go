// Package matfile reads and writes real and complex matrices as Matrix Market (.mtx, .mtx.gz)
// and NumPy (.npy) files. A .npy file may also be a stack of matrices. It also reads .npz files and text tables, and any of these from a pipe.
//
// Entries stream between the file and the caller's own storage, so no second
// copy of a matrix is held. What is written reads back bit for bit. Every error
// is one line that starts with the file's path.
package matfile

import (
	"errors"
	"fmt"
	"math"
	"strings"
)

// Shape is the size and the type of a matrix, or of a stack of matrices.
type Shape struct {
	Rows, Cols int
	Vector     bool // a 1-D .npy array; Cols is then 1
	Stack      bool // a 3-D .npy array, of Members matrices
	Members    int
	Type       Type
}

const (
	// maxEntries keeps the size in bytes of a dense matrix within an int.
	maxEntries = math.MaxInt / 8

	// maxRun is the most entries that go to a Sink, or come from a Source, in one call.
	maxRun = 4096

	bufferSize = 64 << 10
)

// canonicalNaN is the one NaN of idem's arithmetic, which math.NaN is not.
var canonicalNaN = math.Float64frombits(0x7FF8 << 48)

// String returns the sizes as in 3×4, or as in 10×3×4 for a stack.
func (s Shape) String() string {
	if s.Stack {
		return fmt.Sprintf("%d×%d×%d", s.Members, s.Rows, s.Cols)
	}
	return fmt.Sprintf("%d×%d", s.Rows, s.Cols)
}

// Slabs returns the number and the size of the slices along the first axis: a stack's members, or a matrix's rows.
func (s Shape) Slabs() (slabs, entries int) {
	if s.Stack {
		return s.Members, s.Rows * s.Cols
	}
	return s.Rows, s.Cols
}

// Entries returns the number of entries.
func (s Shape) Entries() int {
	slabs, entries := s.Slabs()
	return slabs * entries
}

// Validate refuses a shape that no file can have.
func (s Shape) Validate() error {
	switch {
	case s.Rows < 0 || s.Cols < 0 || s.Members < 0 || s.Vector && s.Cols != 1:
		return fmt.Errorf("invalid shape %v", s)
	case max(s.Rows, 1) > maxEntries/max(s.Type.Bytes()/8, 1)/max(s.Cols, 1)/max(s.Members, 1):
		return fmt.Errorf("a %v matrix is too large to address", s)
	}
	return nil
}

// AsMatrix returns the shape of the array once it is read as a matrix of type t.
func (s Shape) AsMatrix(t Type) (Shape, error) {
	switch {
	case s.Stack:
		return s, errors.New("the array has 3 dimensions; a stack of matrices goes to idem batch")
	case s.Type.Common(t) != t:
		return s, fmt.Errorf("complex matrices are not supported here: the type is %v", s.Type)
	}
	s.Type = t
	return s, s.Validate()
}

type format int

const (
	formatMarket format = iota
	formatMarketGzip
	formatNpy
	formatNpz
	formatTable
	formatUnnamed // one that the file's name does not tell
)

func formatOf(path string) format {
	for suffix, f := range map[string]format{".mtx": formatMarket, ".mtx.gz": formatMarketGzip, ".npy": formatNpy, ".npz": formatNpz} {
		if strings.HasSuffix(strings.ToLower(path), suffix) {
			return f
		}
	}
	return formatUnnamed
}
