package fortran

import (
	"github.com/idem/idem/internal/blas/scalapack"
	"github.com/idem/idem/internal/dist"
)

// work is what remains of a call once its arguments are found good.
type work = func(scalapack.Call)

// Each routine reads its arguments.
var routines = map[string]func(c *call) work{
	"dotu": func(c *call) work { return c.dot(false) },
	"dotc": func(c *call) work { return c.dot(true) },
	"nrm2": func(c *call) work { return c.norm(c.Nrm2) },
	"asum": func(c *call) work { return c.norm(c.Asum) },
	"gemm": (*call).gemm, "syrk": (*call).syrk, "herk": (*call).herk, "trsm": (*call).trsm,
	"getrf": (*call).getrf, "getrs": (*call).getrs, "gesv": (*call).gesv,
	"potrf": (*call).potrf, "potrs": (*call).potrs, "posv": (*call).posv,
}

func (c *call) dot(conjugate bool) work {
	n, set := c.size(), c.result(c.letter)
	x, y := c.vector(n), c.vector(n)
	return func(on scalapack.Call) { set(c.Dot(on, n.value, x, y, conjugate)) }
}

func (c *call) norm(of func(scalapack.Call, int, scalapack.Vector) float64) work {
	n, set := c.size(), c.result(c.realLetter())
	x := c.vector(n)
	return func(on scalapack.Call) { set(complex(of(on, n.value, x), 0)) }
}

// unlessEmpty sets the main operand. The PBLAS send nothing for a call without a result, so some ranks may leave it out.
func (c *call) unlessEmpty(result, main *operand) {
	if result.rows.value != 0 && result.cols.value != 0 {
		c.main = main
	}
}

func (c *call) gemm() work {
	transA, transB := c.transpose(), c.transpose()
	m, n, k, alpha := c.size(), c.size(), c.size(), c.scalar(c.letter)
	a, b := c.stored(transA != scalapack.Plain, m, k), c.stored(transB != scalapack.Plain, k, n)
	beta, result := c.scalar(c.letter), c.matrix(m, n)
	c.unlessEmpty(result, result)
	return func(on scalapack.Call) {
		c.Gemm(on, transA, transB, m.value, n.value, k.value, alpha, a.Array, b.Array, beta, result.Array)
	}
}

func (c *call) syrk() work {
	form := dist.RankUpdate{Upper: c.flag("LU")}
	if c.isComplex() {
		form.Transposed = c.flag("NT")
	} else {
		form.Transposed = c.transpose() != scalapack.Plain
	}
	return c.rankUpdate(form, c.letter)
}

func (c *call) herk() work {
	return c.rankUpdate(dist.RankUpdate{Upper: c.flag("LU"), Transposed: c.flag("NC"), Hermitian: true}, c.realLetter())
}

func (c *call) rankUpdate(form dist.RankUpdate, scalars byte) work {
	n, k, alpha := c.size(), c.size(), c.scalar(scalars)
	a := c.stored(form.Transposed, n, k)
	beta, result := c.scalar(scalars), c.matrix(n, n)
	c.unlessEmpty(result, result)
	return func(on scalapack.Call) { c.Syrk(on, form, n.value, k.value, alpha, a.Array, beta, result.Array) }
}

func (c *call) trsm() work {
	t := scalapack.Triangle{Right: c.flag("LR"), Upper: c.flag("LU"), Transpose: c.transpose(), Unit: c.flag("NU")}
	m, n, alpha := c.size(), c.size(), c.scalar(c.letter)
	order, sides := m, n
	if t.Right {
		order, sides = n, m
	}
	a, b := c.matrix(order, order), c.matrix(m, n)
	larger := a
	if sides.value > order.value {
		larger = b
	}
	c.unlessEmpty(b, larger)
	return func(on scalapack.Call) { c.Trsm(on, t, m.value, n.value, alpha, a.Array, b.Array) }
}

func (c *call) getrf() work {
	m, n := c.size(), c.size()
	c.main = c.matrix(m, n)
	ipiv := c.pivots()
	c.readInfo()
	return func(on scalapack.Call) { *c.info = int32(c.Getrf(on, m.value, n.value, c.main.Array, ipiv)) }
}

func (c *call) getrs() work {
	trans, n, nrhs := c.transpose(), c.size(), c.size()
	c.main = c.matrix(n, n)
	ipiv, b := c.pivots(), c.matrix(n, nrhs)
	c.readInfo()
	return func(on scalapack.Call) { c.Getrs(on, trans, n.value, nrhs.value, c.main.Array, ipiv, b.Array) }
}

func (c *call) gesv() work {
	n, nrhs := c.size(), c.size()
	c.main = c.matrix(n, n)
	ipiv, b := c.pivots(), c.matrix(n, nrhs)
	c.readInfo()
	return func(on scalapack.Call) { *c.info = int32(c.Gesv(on, n.value, nrhs.value, c.main.Array, ipiv, b.Array)) }
}

func (c *call) potrf() work {
	upper, n := c.flag("LU"), c.size()
	c.main = c.matrix(n, n)
	c.readInfo()
	return func(on scalapack.Call) { *c.info = int32(c.Potrf(on, upper, n.value, c.main.Array)) }
}

// positiveSystem reads the arguments that potrs and posv share.
func (c *call) positiveSystem() (upper bool, b *operand) {
	upper = c.flag("LU")
	n, nrhs := c.size(), c.size()
	c.main = c.matrix(n, n)
	b = c.matrix(n, nrhs)
	c.readInfo()
	return upper, b
}

func (c *call) potrs() work {
	upper, b := c.positiveSystem()
	return func(on scalapack.Call) { c.Potrs(on, upper, b.rows.value, b.cols.value, c.main.Array, b.Array) }
}

func (c *call) posv() work {
	upper, b := c.positiveSystem()
	return func(on scalapack.Call) {
		*c.info = int32(c.Posv(on, upper, b.rows.value, b.cols.value, c.main.Array, b.Array))
	}
}
