package main

import "math"

// divideComplex writes kernel.DivideComplex, for two numbers at a time.
func (w *writer) divideComplex() {
	for _, stored := range []element{single, double} {
		w.function("divideComplex"+stored.infix+"AVX2", 0,
			[]string{"x *" + stored.goType, "n int", "re float64", "im float64", "norm float64"}, "done int")
		re, im, norm := w.broadcast("re"), w.broadcast("im"), w.broadcast("norm")
		abs, least, most, zero := w.absMask(), w.constant(0x1p-480), w.constant(0x1p480), w.zero()
		x, size, extreme, other := w.vector(), w.vector(), w.vector(), w.vector()
		w.op("VXORPD", im, w.fill(x, math.Float64bits(math.Copysign(0, -1))), x)
		w.op("VUNPCKLPD", x, im, im)
		stop := w.newLabel()
		w.load("x", "DI")
		w.eachVector(func(func(string) string) {
			address := indexed(0, "DI", "BX", stored.size)
			if stored == single {
				w.op("VCVTPS2PD", address, x)
			} else {
				w.op("VMOVUPD", address, x)
			}
			const notAtMost = "$22"
			w.op("VANDPD", abs, x, size)
			w.op("VCMPPD", lessThan, least, size, extreme)
			w.op("VCMPPD", notEqual, zero, size, other)
			w.op("VANDPD", other, extreme, extreme)
			w.op("VCMPPD", notAtMost, most, size, other)
			w.op("VORPD", other, extreme, extreme)
			w.op("VTESTPD", extreme, extreme)
			w.op("JNE", stop)
			w.op("VPERMILPD", "$5", x, other)
			w.op("VMULPD", re, x, x)
			w.op("VMULPD", im, other, other)
			w.op("VADDPD", other, x, x)
			w.op("VDIVPD", norm, x, x)
			if stored == single {
				w.op("VCVTPD2PSY", x, low(x))
				w.op("VMOVUPS", low(x), address)
			} else {
				w.op("VMOVUPD", x, address)
			}
		})
		w.label(stop)
		w.retDone()
	}
}
