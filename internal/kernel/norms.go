package kernel

import "math"

const (
	// normSlack covers the rounding of a norm of 1024 entries, and leaves room for
	// that of the sums which the norm must confine.
	normSlack = 1 + 0x1p-38
	// normFloor covers squares that underflow, and keeps a product of norms normal.
	normFloor = 0x1p-480
	// normLanes is the number of sums that the vector kernel keeps.
	normLanes = 12
)

// magnitude summarizes some numbers. A NaN among them makes squares NaN.
type magnitude struct{ squares, largest float64 }

func (m *magnitude) add(squares, largest float64) {
	m.squares += squares
	if largest > m.largest {
		m.largest = largest
	}
}

func (m *magnitude) addEntry(x float64, weights []float64, p int) {
	weighted := x
	if weights != nil {
		weighted *= weights[p]
	}
	m.add(weighted*weighted, math.Abs(x))
}

// normBound exceeds the 2-norm by a factor near normSlack at least, and is zero only for zeros.
// The numbers are every stride-th of x, k in all, which it reads again only if their weighted squares overflow.
func (m magnitude) normBound(x []float64, stride, k int, weights []float64) float64 {
	switch {
	case m.largest == 0:
		return m.squares
	case m.squares > math.MaxFloat64:
		if weights != nil {
			m.largest = 0
			for p, weight := range weights[:k] {
				m.largest = max(m.largest, math.Abs(x[p*stride])*weight)
			}
		}
		return math.Sqrt(float64(k)) * normSlack * m.largest
	}
	return math.Sqrt(m.squares)*normSlack + normFloor
}

// magnitude weights the squares, unless weights is nil.
func (s *Set) magnitude(x, weights []float64) (m magnitude) {
	done := 0
	if groups := len(x) / normLanes; s.simd && groups > 1 {
		var lanes [2][normLanes]float64
		done = groups * normLanes
		if weights == nil {
			magnitudesSIMD(&lanes, &x[0], normLanes, groups, nil)
		} else {
			weightedRowSIMD(&lanes, &x[0], normLanes, groups, &weights[:done][0])
		}
		for lane, squares := range lanes[0] {
			m.add(squares, lanes[1][lane])
		}
	}
	for p := done; p < len(x); p++ {
		m.addEntry(x[p], weights, p)
	}
	return m
}

// MaxAbs returns the largest magnitude in x, or NaN if x holds one.
func (s *Set) MaxAbs(x []float64) float64 {
	m := s.magnitude(x, nil)
	if math.IsNaN(m.squares) {
		return NaN()
	}
	return m.largest
}

// RowOffset returns a row's factor in the offsets of the certified tiles. Unless
// weights is nil, it is that of the row times those powers of two.
func (s *Set) RowOffset(row, weights []float64) float64 {
	return 3 * s.magnitude(row, weights).normBound(row, 1, len(row), weights)
}

// PanelNorms sets each column's factor in those offsets, for panels of k×width.
// Their weights are the reciprocals of the rows'.
func (s *Set) PanelNorms(norms, panels []float64, k, width int, weights []float64) {
	for j := 0; j < len(norms); {
		column := panels[j/width*width*k+j%width:]
		if s.simd && width%normLanes == 0 {
			var lanes [2][normLanes]float64
			if weights == nil {
				magnitudesSIMD(&lanes, &column[0], width, k, nil)
			} else {
				weightedColumnsSIMD(&lanes, &column[0], width, k, &weights[:k][0])
			}
			for lane, squares := range lanes[0] {
				norms[j+lane] = magnitude{squares, lanes[1][lane]}.normBound(column[lane:], width, k, weights)
			}
			j += normLanes
			continue
		}
		var m magnitude
		for p := range k {
			m.addEntry(column[p*width], weights, p)
		}
		norms[j] = m.normBound(column, width, k, weights)
		j++
	}
}

// gridOffset rounds a number in [0, 2) to a multiple of 2^-26. Sums of up to 2^26
// of those are exact, so they are the same in any order.
const gridOffset = 0x1p26

// OnGrid rounds a number in [0, 2) for an order-free sum.
func OnGrid(x float64) float64 { return (float64(x) + gridOffset) - gridOffset }

// RaiseColumns raises each columns[j] to |row[j]|·scale, and returns the sum of
// those products on the grid.
func (s *Set) RaiseColumns(columns, row []float64, scale float64) (sum float64) {
	columns = columns[:len(row)]
	done := 0
	if s.takesSIMD(len(row)) {
		var lanes [4]float64
		done = raiseColumnsSIMD(&columns[0], &row[0], len(row), scale, &lanes)
		sum = lanes[0] + lanes[1] + lanes[2] + lanes[3]
	}
	for j := done; j < len(row); j++ {
		x := math.Abs(row[j]) * scale
		columns[j] = max(columns[j], x)
		sum += OnGrid(x)
	}
	return sum
}

// AddToColumns adds |row[j]|·scale·columnScales[j], on the grid, to each columns[j].
func (s *Set) AddToColumns(columns, row []float64, scale float64, columnScales []float64) {
	columns, columnScales = columns[:len(row)], columnScales[:len(row)]
	done := 0
	if s.takesSIMD(len(row)) {
		done = addToColumnsSIMD(&columns[0], &row[0], len(row), scale, &columnScales[0])
	}
	for j := done; j < len(row); j++ {
		columns[j] += OnGrid(math.Abs(row[j]) * scale * columnScales[j])
	}
}
