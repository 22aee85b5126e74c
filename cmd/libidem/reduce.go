//go:build linux && cgo

package main

// #include "bridge.h"
import "C"

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/idem/idem/accum"
	"github.com/idem/idem/internal/cabi"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// An accumulator must fit the storage that C gives it.
const _ = C.sizeof_idem_accumulator - unsafe.Sizeof(accum.Accumulator{})

// vector is a caller's. Entry i is data[first + i·inc].
type vector struct {
	data       []float64
	first, inc int
}

func vectorOf(name string, n int, data C.input, inc C.int) (vector, error) {
	v := vector{cabi.Array[float64](unsafe.Pointer(data)), max(0, (1-n)*int(inc)), int(inc)}
	if n > len(v.data)/max(v.inc, -v.inc, 1) {
		return v, unaddressable(name)
	}
	return v, nil
}

// gather fills buffer with the entries from one on.
func (v vector) gather(buffer []float64, from int) []float64 {
	for i := range buffer {
		buffer[i] = v.data[v.first+(from+i)*v.inc]
	}
	return buffer
}

// terms are those of one reduction.
type terms struct {
	kind C.enum_reduction
	n    int
	x, y vector
}

func termsOf(kind C.enum_reduction, n C.int64_t, x C.input, incx C.int, y C.input, incy C.int) (terms, error) {
	if n < 0 {
		return terms{}, fmt.Errorf("n is %d", n)
	}
	if kind != C.DOT {
		y, incy = x, incx
	}
	left, errX := vectorOf("x", int(n), x, incx)
	right, errY := vectorOf("y", int(n), y, incy)
	return terms{kind, int(n), left, right}, cmp.Or(errX, errY)
}

func (t terms) add(sum *accum.Accumulator, from, to int) {
	if t.x.inc == 1 && t.y.inc == 1 {
		t.addContiguous(sum, t.x.data[from:to], t.y.data[from:to])
		return
	}
	var x, y [512]float64
	for ; from < to; from += len(x) {
		n := min(len(x), to-from)
		t.addContiguous(sum, t.x.gather(x[:n], from), t.y.gather(y[:n], from))
	}
}

func (t terms) addContiguous(sum *accum.Accumulator, x, y []float64) {
	switch t.kind {
	case C.SUM:
		sum.AddSum(x)
	case C.ASUM:
		sum.AddAsum(x)
	default:
		sum.AddDot(x, y)
	}
}

func (t terms) round(sum *accum.Accumulator) C.double {
	if t.kind == C.NRM2 {
		return C.double(sum.Sqrt())
	}
	return C.double(sum.Float64())
}

// total returns the result for all ranks of a group, on the threads of an engine.
func (t terms) total(o *engine.Options, g *collective.Group) C.double {
	e := engine.NewFloat64(*o)
	defer e.Close()
	return t.round(dist.Accumulate(e, g, t.n, t.add))
}

//export goReduce
func goReduce(kind C.enum_reduction, n C.int64_t, x C.input, incx C.int, y C.input, incy C.int, result *C.double, options C.input_options) C.int {
	const fewTerms = 1 << 17 // for which threads do not pay
	return run(func() error {
		t, errTerms := termsOf(kind, n, x, incx, y, incy)
		o, errOptions := engineOptions(options)
		switch err := cmp.Or(errTerms, errOptions); {
		case err != nil:
			return err
		case result == nil:
			return isNull("result")
		case t.n > fewTerms:
			*result = t.total(o, collective.Self())
		default:
			var sum accum.Accumulator
			t.add(&sum, 0, t.n)
			*result = t.round(&sum)
		}
		return nil
	})
}

// withAccumulator runs work on the accumulator in a caller's storage.
func withAccumulator(storage C.input, work func(sum *accum.Accumulator) error) C.int {
	return run(func() error {
		if storage == nil {
			return isNull("the accumulator")
		}
		return work((*accum.Accumulator)(storage))
	})
}

//export goAddProduct
func goAddProduct(storage C.input, x, y C.double) C.int {
	return withAccumulator(storage, func(sum *accum.Accumulator) error {
		sum.AddProduct(float64(x), float64(y))
		return nil
	})
}

//export goAddTerms
func goAddTerms(storage C.input, kind C.enum_reduction, n C.int64_t, x C.input, incx C.int, y C.input, incy C.int) C.int {
	return withAccumulator(storage, func(sum *accum.Accumulator) error {
		t, err := termsOf(kind, n, x, incx, y, incy)
		if err == nil {
			t.add(sum, 0, t.n)
		}
		return err
	})
}

//export goMerge
func goMerge(storage, other C.input) C.int {
	return withAccumulator(storage, func(sum *accum.Accumulator) error {
		if other == nil {
			return isNull("the other accumulator")
		}
		sum.Merge((*accum.Accumulator)(other))
		return nil
	})
}

//export goRound
func goRound(storage C.input, how C.enum_rounding, result unsafe.Pointer) C.int {
	return withAccumulator(storage, func(sum *accum.Accumulator) error {
		switch {
		case result == nil:
			return isNull("result")
		case how == C.TO_FLOAT:
			*(*float32)(result) = sum.Float32()
		case how == C.ROOT_TO_DOUBLE:
			*(*float64)(result) = sum.Sqrt()
		default:
			*(*float64)(result) = sum.Float64()
		}
		return nil
	})
}

//export goEncode
func goEncode(storage C.input, bytes unsafe.Pointer, capacity C.int, length *C.int) C.int {
	return withAccumulator(storage, func(sum *accum.Accumulator) error {
		wire, _ := sum.MarshalBinary() // It cannot fail.
		room := cabi.Slice[byte](bytes, int(capacity))
		put(length, C.int(len(wire)))
		if len(room) < len(wire) {
			return fmt.Errorf("the encoding takes %d bytes, and there is room for %d", len(wire), len(room))
		}
		copy(room, wire)
		return nil
	})
}

//export goDecode
func goDecode(storage, bytes C.input, length C.int) C.int {
	return withAccumulator(storage, func(sum *accum.Accumulator) error {
		return sum.UnmarshalBinary(cabi.Slice[byte](unsafe.Pointer(bytes), int(length)))
	})
}
