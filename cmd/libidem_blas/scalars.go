//go:build linux && cgo

package main

import (
	"unsafe"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/cabi"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
)

// rotation is the argument "param" of rotm and rotmg.
type rotation[R kernel.Real] struct {
	flag R
	h    [4]R
}

// rotationFlag goes by the sign of a flag that is none of the four, as the reference BLAS does.
func rotationFlag[R kernel.Real](param unsafe.Pointer) gonum.Flag {
	switch flag := (*rotation[R])(param).flag; {
	case flag == R(gonum.Identity):
		return gonum.Identity
	case flag < 0:
		return gonum.Rescaling
	case flag == 0:
		return gonum.OffDiagonal
	}
	return gonum.Diagonal
}

func rotationEntries[R kernel.Real](param unsafe.Pointer) [4]R { return (*rotation[R])(param).h }

func rotmg[R kernel.Real](_ *engine.Options, _ cblas.Layout, args *cabi.Arguments) error {
	d1, d2, x1, y1, param := (*R)(args[0]), (*R)(args[1]), (*R)(args[2]), (*R)(args[3]), (*rotation[R])(args[4])
	var flag gonum.Flag
	flag, param.h, *d1, *d2, *x1 = cblas.Rotmg(*d1, *d2, *x1, *y1)
	param.flag = R(flag)
	return nil
}

func rotg[R kernel.Real](_ *engine.Options, _ cblas.Layout, args *cabi.Arguments) error {
	a, b, c, s := (*R)(args[0]), (*R)(args[1]), (*R)(args[2]), (*R)(args[3])
	*c, *s, *a, *b = cblas.Rotg(*a, *b)
	return nil
}

func complexRotg[T view.Number, R kernel.Real](_ *engine.Options, _ cblas.Layout, args *cabi.Arguments) error {
	a, b, c, s := (*T)(args[0]), (*T)(args[1]), (*R)(args[2]), (*T)(args[3])
	*c, *s, *a = cblas.ComplexRotg[T, R](*a, *b)
	return nil
}

func cabs1[T view.Number, R kernel.Real](_ *engine.Options, _ cblas.Layout, args *cabi.Arguments) error {
	store(args[1], cblas.Cabs1[T, R](*(*T)(args[0])))
	return nil
}
