package scalapack

import (
	"cmp"
	"errors"
	"fmt"
	"unsafe"

	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/dist"
)

// pivotArray is ScaLAPACK's ipiv. It is dealt as the matrix's rows are, to every column of
// the grid, and its entries are rows of the whole matrix, from 1.
type pivotArray struct {
	rows  line
	local []int32
}

func pivotsOf(g dist.Grid, a operand, ipiv *int32) (p pivotArray) {
	p.rows, _ = a.lines(g)
	p.rows.length = min(a.rows, a.cols)
	var err error
	switch held := p.rows.places(); {
	case held.Len() == 0:
	case ipiv == nil:
		err = errors.New("ipiv is null")
	default:
		p.local = unsafe.Slice(ipiv, held.To)
	}
	agree.On(g.All, err)
	return p
}

func (p pivotArray) store(pivots []int) {
	for k, pivot := range pivots {
		if owner, place := p.rows.locate(k); owner == p.rows.group.Rank() {
			p.local[place] = int32(p.rows.offset + pivot + 1)
		}
	}
}

// load returns all the pivots of a square matrix, as rows of the submatrix, from 0.
func (p pivotArray) load(all *collective.Group) []int {
	pivots := make([]int, p.rows.length)
	var err error
	for k := range pivots {
		if owner, place := p.rows.locate(k); owner == p.rows.group.Rank() {
			pivots[k] = int(p.local[place]) - 1 - p.rows.offset
			if pivots[k] < 0 || pivots[k] >= len(pivots) {
				err = cmp.Or(err, fmt.Errorf("ipiv(%d) is %d, outside rows %d to %d", place+1, p.local[place], p.rows.offset+1, p.rows.end()))
			}
		}
	}
	agree.On(all, err)
	collective.AllReduce(all, pivots, dist.Max)
	return pivots
}

// permutation returns which row the swaps bring to each place.
func permutation(pivots []int) []int {
	rows := make([]int, len(pivots))
	for i := range rows {
		rows[i] = i
	}
	for k, pivot := range pivots {
		rows[k], rows[pivot] = rows[pivot], rows[k]
	}
	return rows
}
