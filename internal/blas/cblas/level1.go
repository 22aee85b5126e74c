package cblas

import (
	"math/bits"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/level1"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
)

// As in the reference BLAS, level 1 takes a negative n for 0, and allows increments of zero.
// So its only error is a slice that is too short. R is always the type of T's parts.

// place makes v the n entries of a vector, which a negative increment takes from the end, and reports whether data has
// them. It fills v in place, since copying a vector costs a short call as much as its arithmetic.
func place[T view.Number](v *level1.Vector[T], n int, data []T, inc int) bool {
	if n <= 0 {
		return true
	}
	v.Data, v.Offset, v.Len, v.Stride = data, (n-1)*max(-inc, 0), n, inc
	overflow, last := bits.Mul(uint(n-1), uint(max(inc, -inc)))
	return overflow == 0 && last < uint(len(data))
}

var errShortX, errShortY error = ArgumentError{"x", Short}, ArgumentError{"y", Short}

// reaches reports whether data has steps·stride + rest elements, for a positive rest.
func reaches[T view.Number](data []T, steps, stride, rest int) bool {
	overflow, start := bits.Mul(uint(steps), uint(stride))
	return overflow == 0 && len(data) >= rest && start <= uint(len(data)-rest)
}

// forwards places the vector of a routine that finds no entries unless the increment is positive.
func forwards[T view.Number](v *level1.Vector[T], n int, x []T, inc int) error {
	if inc > 0 && !place(v, n, x, inc) {
		return errShortX
	}
	return nil
}

func twoVectors[T view.Number](u, v *level1.Vector[T], n int, x []T, incX int, y []T, incY int) error {
	switch {
	case !place(u, n, x, incX):
		return errShortX
	case !place(v, n, y, incY):
		return errShortY
	}
	return nil
}

// Dot returns Σ x·y. It is dotu for a complex T.
func Dot[T view.Number](o *engine.Options, n int, x []T, incX int, y []T, incY int) (T, error) {
	return dot(o, n, x, incX, y, incY, false)
}

// Dotc returns Σ conj(x)·y.
func Dotc[T view.Number](o *engine.Options, n int, x []T, incX int, y []T, incY int) (T, error) {
	return dot(o, n, x, incX, y, incY, true)
}

func dot[T view.Number](o *engine.Options, n int, x []T, incX int, y []T, incY int, conj bool) (T, error) {
	var u, v level1.Vector[T]
	err := twoVectors(&u, &v, n, x, incX, y, incY)
	if err != nil || n <= 0 {
		return 0, err
	}
	return level1.Dot(o.Kernels, &u, &v, conj), nil
}

// Dsdot returns Σ x·y as a float64.
func Dsdot(o *engine.Options, n int, x []float32, incX int, y []float32, incY int) (float64, error) {
	return mixedDot[float64](o, n, 0, x, incX, y, incY)
}

// Sdsdot returns alpha + Σ x·y.
func Sdsdot(o *engine.Options, n int, alpha float32, x []float32, incX int, y []float32, incY int) (float32, error) {
	return mixedDot[float32](o, n, alpha, x, incX, y, incY)
}

func mixedDot[R kernel.Real](o *engine.Options, n int, start float32, x []float32, incX int, y []float32, incY int) (R, error) {
	var u, v level1.Vector[float32]
	err := twoVectors(&u, &v, n, x, incX, y, incY)
	if err != nil {
		return 0, err
	}
	return level1.MixedDot[R](o.Kernels, start, &u, &v), nil
}

// Nrm2 returns the Euclidean norm of x.
func Nrm2[T view.Number, R kernel.Real](o *engine.Options, n int, x []T, incX int) (R, error) {
	var v level1.Vector[T]
	if !place(&v, n, x, incX) {
		return 0, errShortX
	}
	return R(level1.Nrm2(o.Kernels, &v)), nil
}

// Asum returns Σ |re x| + |im x|, or 0 unless incX is positive.
func Asum[T view.Number, R kernel.Real](o *engine.Options, n int, x []T, incX int) (R, error) {
	var v level1.Vector[T]
	err := forwards(&v, n, x, incX)
	if err != nil {
		return 0, err
	}
	return R(level1.Asum(o.Kernels, &v)), nil
}

// Iamax returns the index, from 0, of the first NaN or else the first largest Cabs1. It is −1 unless n and incX are positive.
func Iamax[T view.Number](o *engine.Options, n int, x []T, incX int) (int, error) {
	var v level1.Vector[T]
	err := forwards(&v, n, x, incX)
	if err != nil {
		return -1, err
	}
	return level1.Iamax(o.Kernels, &v), nil
}

// Cabs1 returns |re z| + |im z|.
func Cabs1[T view.Number, R kernel.Real](z T) R { return R(scalar.Magnitude(z)) }

// Swap exchanges x and y.
func Swap[T view.Number](o *engine.Options, n int, x []T, incX int, y []T, incY int) error {
	var u, v level1.Vector[T]
	err := twoVectors(&u, &v, n, x, incX, y, incY)
	if err == nil {
		level1.Swap(o.Kernels, &u, &v)
	}
	return err
}

// Copy sets y to x.
func Copy[T view.Number](_ *engine.Options, n int, x []T, incX int, y []T, incY int) error {
	var u, v level1.Vector[T]
	err := twoVectors(&u, &v, n, x, incX, y, incY)
	if err == nil {
		level1.Copy(&u, &v)
	}
	return err
}

// Axpy sets y to alpha·x + y.
func Axpy[T view.Number](o *engine.Options, n int, alpha T, x []T, incX int, y []T, incY int) error {
	var u, v level1.Vector[T]
	err := twoVectors(&u, &v, n, x, incX, y, incY)
	if err == nil {
		level1.Axpy(o.Kernels, alpha, &u, &v)
	}
	return err
}

// Scal sets x to alpha·x, if incX is positive. As in the reference BLAS, an alpha of 0 multiplies too, so that a NaN stays.
func Scal[T view.Number](o *engine.Options, n int, alpha T, x []T, incX int) error {
	var v level1.Vector[T]
	err := forwards(&v, n, x, incX)
	if err == nil {
		level1.Scal(o.Kernels, alpha, &v)
	}
	return err
}

// RealScal is Scal with a real alpha: csscal and zdscal.
func RealScal[T view.Number, R kernel.Real](o *engine.Options, n int, alpha R, x []T, incX int) error {
	return Scal(o, n, fromReal[T](alpha), x, incX)
}

func fromReal[T view.Number, R kernel.Real](x R) T { return scalar.From[T](float64(x), 0) }

// Rot sets x to c·x + s·y, and y to c·y − s·x. It is csrot or zdrot for a complex T.
func Rot[T view.Number, R kernel.Real](o *engine.Options, n int, x []T, incX int, y []T, incY int, c, s R) error {
	var u, v level1.Vector[T]
	err := twoVectors(&u, &v, n, x, incX, y, incY)
	if err == nil {
		level1.Transform(o.Kernels, &u, &v, [4]R{c, s, -s, c})
	}
	return err
}

// Rotm applies a modified rotation, whose h is column-major. As in the reference BLAS, a flag
// that is none of the four counts by its sign.
func Rotm[R kernel.Real](o *engine.Options, n int, x []R, incX int, y []R, incY int, flag gonum.Flag, h [4]R) error {
	var u, v level1.Vector[R]
	err := twoVectors(&u, &v, n, x, incX, y, incY)
	if err == nil {
		level1.Rotm(o.Kernels, &u, &v, min(flag, gonum.Diagonal), h)
	}
	return err
}

// Rotg returns the rotation that takes (a, b) to (r, 0), and the number z that encodes it.
func Rotg[R kernel.Real](a, b R) (c, s, r, z R) { return level1.Rotg(a, b) }

// ComplexRotg is crotg and zrotg.
func ComplexRotg[T view.Number, R kernel.Real](a, b T) (c R, s, r T) {
	return level1.ComplexRotg[T, R](a, b)
}

// Rotmg returns the modified rotation that zeros y1, and the new d1, d2 and x1. The entries of h
// that the flag implies are 0.
func Rotmg[R kernel.Real](d1, d2, x1, y1 R) (flag gonum.Flag, h [4]R, newD1, newD2, newX1 R) {
	return level1.Rotmg(d1, d2, x1, y1)
}
