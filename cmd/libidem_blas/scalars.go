//go:build linux && cgo

package main

import (
	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/cabi"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
)

func rotmg[R kernel.Real](_ *engine.Options, _ cblas.Layout, args *cabi.Arguments) error {
	d1, d2, x1, y1, param := (*R)(args[0]), (*R)(args[1]), (*R)(args[2]), (*R)(args[3]), (*cabi.Rotation[R])(args[4])
	var flag gonum.Flag
	flag, param.H, *d1, *d2, *x1 = cblas.Rotmg(*d1, *d2, *x1, *y1)
	param.Flag = R(flag)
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
	*(*R)(args[1]) = cblas.Cabs1[T, R](*(*T)(args[0]))
	return nil
}
