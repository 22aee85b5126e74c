package backend

import (
	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/engine"
)

// routines is the BLAS. The methods that take arrays are generated.
type routines struct{ o *engine.Options }

func (routines) Srotg(a, b float32) (c, s, r, z float32) { return cblas.Rotg(a, b) }

func (routines) Drotg(a, b float64) (c, s, r, z float64) { return cblas.Rotg(a, b) }

func (routines) Srotmg(d1, d2, b1, b2 float32) (p gonum.SrotmParams, rd1, rd2, rb1 float32) {
	p.Flag, p.H, rd1, rd2, rb1 = cblas.Rotmg(d1, d2, b1, b2)
	return p, rd1, rd2, rb1
}

func (routines) Drotmg(d1, d2, b1, b2 float64) (p gonum.DrotmParams, rd1, rd2, rb1 float64) {
	p.Flag, p.H, rd1, rd2, rb1 = cblas.Rotmg(d1, d2, b1, b2)
	return p, rd1, rd2, rb1
}
