package fortran

import (
	"math"
	"strings"
	"unicode"
	"unsafe"

	"github.com/idem/idem/internal/blas/scalapack"
	"github.com/idem/idem/internal/dist"
)

// A code is 100 times an argument's position, plus the number of an entry if it is a descriptor. So the least is the first.
type code int

const (
	perArgument      = 100
	none        code = math.MaxInt32
)

// number returns ScaLAPACK's form of a code.
func (c code) number() int {
	switch {
	case c == none:
		return 0
	case c%perArgument == 0:
		return int(c / perArgument)
	}
	return int(c)
}

// An integer is a value, and the argument that it came from.
type integer struct {
	value int
	code
}

// An operand is the four arguments of a submatrix.
type operand struct {
	scalapack.Array
	code       // of the first
	rows, cols integer
}

// call reads the arguments of one call in their order.
type call struct {
	scalapack.Routines
	letter    byte
	arguments []unsafe.Pointer
	at        code // of the last that was read

	bad      code
	shared   []integer // must be the same on all ranks
	operands []*operand
	// main is the operand that should stay where it lies. It is nil unless the whole grid makes the call together.
	main *operand
	// info is nil in the PBLAS.
	info       *int32
	pivotsCode code
}

func (c *call) blame(bad code) { c.bad = min(c.bad, bad) }

func (c *call) next() unsafe.Pointer {
	c.at += perArgument
	return c.arguments[c.at/perArgument-1]
}

// share notes a value of the last argument.
func (c *call) share(value int) integer {
	c.shared = append(c.shared, integer{value, c.at})
	return integer{value, c.at}
}

func (c *call) integer() integer { return c.share(int(*(*int32)(c.next()))) }

func (c *call) size() integer {
	size := c.integer()
	if size.value < 0 {
		c.blame(size.code)
	}
	return size
}

// choice returns which of some capital letters a flag is.
func (c *call) choice(letters string) int {
	i := strings.IndexRune(letters, unicode.ToUpper(rune(*(*byte)(c.next()))))
	if i < 0 {
		c.blame(c.at)
	}
	return max(i, 0)
}

// flag reports whether it is the second of two letters.
func (c *call) flag(letters string) bool { return c.share(c.choice(letters)).value == 1 }

func (c *call) isComplex() bool { return c.letter == 'c' || c.letter == 'z' }

func (c *call) transpose() scalapack.Transpose {
	t := scalapack.Transpose(c.choice("NTC"))
	if !c.isComplex() {
		t = min(t, scalapack.Transposed)
	}
	c.share(int(t))
	return t
}

// realLetter is that of the type's parts.
func (c *call) realLetter() byte {
	if c.letter == 's' || c.letter == 'c' {
		return 's'
	}
	return 'd'
}

// scalar reads one in the type with the given letter. The ranks need only agree on whether it is 0.
func (c *call) scalar(letter byte) (x complex128) {
	switch address := c.next(); letter {
	case 's':
		x = complex(float64(*(*float32)(address)), 0)
	case 'd':
		x = complex(*(*float64)(address), 0)
	case 'c':
		x = complex128(*(*complex64)(address))
	default:
		x = *(*complex128)(address)
	}
	if x == 0 {
		c.share(0)
	} else {
		c.share(1)
	}
	return x
}

// result returns the way to set a scalar in the type with the given letter.
func (c *call) result(letter byte) (set func(complex128)) {
	address := c.next()
	return func(x complex128) {
		switch letter {
		case 's':
			*(*float32)(address) = float32(real(x))
		case 'd':
			*(*float64)(address) = real(x)
		case 'c':
			*(*complex64)(address) = complex64(x)
		default:
			*(*complex128)(address) = x
		}
	}
}

func (c *call) pivots() *int32 {
	ipiv := (*int32)(c.next())
	c.pivotsCode = c.at
	return ipiv
}

// readInfo reads the last argument of a routine that is not of the PBLAS.
func (c *call) readInfo() {
	c.info = (*int32)(c.next())
	*c.info = 0
}

func (c *call) matrix(rows, cols integer) *operand {
	x := &operand{rows: rows, cols: cols}
	x.Local = c.next()
	x.code = c.at
	x.Row, x.Col = c.integer().value, c.integer().value
	x.Descriptor = scalapack.DescriptorAt(c.next())
	if x.Descriptor == nil {
		x.Descriptor = &scalapack.Descriptor{Context: -1}
	}
	c.operands = append(c.operands, x)
	return x
}

// stored reads a matrix that is rows×cols after its transpose, if it has one.
func (c *call) stored(transposed bool, rows, cols integer) *operand {
	if transposed {
		return c.matrix(cols, rows)
	}
	return c.matrix(rows, cols)
}

// vector takes an increment of the matrix's number of rows for a row, and one of 1 for a column.
func (c *call) vector(n integer) scalapack.Vector {
	x := c.matrix(n, integer{value: 1})
	step := c.integer()
	isRow := step.value == int(x.Descriptor.Rows)
	if isRow {
		x.rows, x.cols = x.cols, x.rows
	} else if step.value != 1 {
		c.blame(step.code)
	}
	return scalapack.Vector{Array: x.Array, IsRow: isRow}
}

func (c *call) checkOperands(g dist.Grid) {
	for _, x := range c.operands {
		d := x.Descriptor
		if fault := x.Fault(g, x.rows.value, x.cols.value); fault != nil {
			c.blame(c.codeOf(x, fault.Culprit))
		}
		if d.Context != c.operands[0].Descriptor.Context {
			c.blame(c.codeOf(x, scalapack.BadContext))
		}
		if d.Stride < 1 {
			c.blame(c.codeOf(x, scalapack.BadStride))
		}
		for i, entry := range []int32{d.FirstRows, d.FirstCols, d.RowBlock, d.ColBlock, d.RowSource, d.ColSource} {
			c.shared = append(c.shared, integer{int(entry), c.codeOf(x, scalapack.BadFirstRows+scalapack.Culprit(i))})
		}
	}
}

// codeOf knows two differences. The PBLAS number the entries of every descriptor as those of a long one.
// And where a submatrix does not fit they blame its start, while the rest of ScaLAPACK blames its size.
func (c *call) codeOf(x *operand, culprit scalapack.Culprit) code {
	const lacking = 2
	row, col, descriptor, inPBLAS := x.code+perArgument, x.code+2*perArgument, x.code+3*perArgument, c.info == nil
	switch culprit {
	case scalapack.BadSize:
		return none // It was blamed when it was read.
	case scalapack.BadLocal:
		return x.code
	case scalapack.BadRow:
		return row
	case scalapack.BadCol:
		return col
	case scalapack.TooManyRows:
		if inPBLAS || x.Row > int(x.Descriptor.Rows) {
			return row
		}
		return x.rows.code
	case scalapack.TooManyCols:
		if inPBLAS || x.Col > int(x.Descriptor.Cols) {
			return col
		}
		return x.cols.code
	}
	if !inPBLAS && x.Descriptor.Type == scalapack.ShortType && culprit > scalapack.BadFirstCols {
		culprit -= lacking
	}
	return descriptor + code(culprit)
}
