package oracle

import (
	"math"

	"github.com/idem/idem/internal/base/view"
)

// Single is Ordered in float32. Its operands and results are float32 values, held as float64s.
const Single Arithmetic = 2

// round rounds the result of one float64 operation on the arithmetic's numbers. For a
// product or quotient of float32s, rounding twice is rounding once.
func (arith Arithmetic) round(x float64) float64 {
	if arith == Single {
		x = float64(float32(x))
	}
	return canonical(x)
}

// Gemm is the function of that name, for float64 or Single.
func (arith Arithmetic) Gemm(alpha float64, a, b Matrix, beta float64, c Matrix) Matrix {
	if arith == Single {
		return Widen(Gemm(Ordered, float32(alpha), Narrow(a), Narrow(b), float32(beta), Narrow(c)))
	}
	return Gemm(arith, alpha, a, b, beta, c)
}

// Getrf is the function of that name, for float64 or Single.
func (arith Arithmetic) Getrf(a Matrix) (Matrix, []int) {
	if arith == Single {
		lu, pivots := Getrf(Ordered, Narrow(a))
		return Widen(lu), pivots
	}
	return Getrf(arith, a)
}

// Trsm is the function of that name, for float64 or Single.
func (arith Arithmetic) Trsm(t Matrix, unitDiagonal bool, b Matrix) Matrix {
	if arith == Single {
		return Widen(Trsm(Ordered, Narrow(t), unitDiagonal, 1, Narrow(b)))
	}
	return Trsm(arith, t, unitDiagonal, 1, b)
}

// Getrs is the function of that name, for float64 or Single.
func (arith Arithmetic) Getrs(lu Matrix, pivots []int, b Matrix) Matrix {
	if arith == Single {
		return Widen(Getrs(Ordered, Narrow(lu), pivots, Narrow(b)))
	}
	return Getrs(arith, lu, pivots, b)
}

// Narrow rounds the storage of m to float32, and keeps its layout. Padding stays padding.
func Narrow(m Matrix) view.View[float32] {
	return convert(m, func(x float64) float32 {
		if Same(x, padding) {
			return math.Float32frombits(singlePadding)
		}
		return float32(x)
	})
}

const singlePadding, singleNaN = 0x7F800BAD, 0x7FC00000

// Widen undoes Narrow. Only the canonical NaN becomes the canonical NaN.
func Widen(m view.View[float32]) Matrix {
	return convert(m, func(x float32) float64 {
		switch math.Float32bits(x) {
		case singlePadding:
			return padding
		case singleNaN:
			return math.Float64frombits(NaNBits)
		}
		return float64(x)
	})
}

// Rounded returns m with each entry rounded to float32.
func Rounded(m Matrix) Matrix {
	return Build(m.Rows, m.Cols, func(i, j int) float64 { return Single.round(m.At(i, j)) })
}

func convert[From, To view.Number](m view.View[From], entry func(From) To) view.View[To] {
	data := make([]To, len(m.Data))
	for i, x := range m.Data {
		data[i] = entry(x)
	}
	return view.View[To]{Data: data, Offset: m.Offset, Rows: m.Rows, Cols: m.Cols, RowStride: m.RowStride, ColStride: m.ColStride}
}

// SingleFamilies adds to Families those that are hard in float32.
var SingleFamilies = append([]Family{
	around("underflowing float32", -70, 6),
	around("subnormal float32", -135, 12),
	around("overflowing float32", 62, 3),
}, Families...)
