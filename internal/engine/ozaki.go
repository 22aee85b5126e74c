package engine

import "github.com/idem/idem/internal/engine/ozaki"

// OzakiMethod returns the method that runs a variant of the Ozaki scheme.
func OzakiMethod(v ozaki.Variant) Method { return Ozaki + Method(v) }

// IsOzaki reports whether m is a variant of the Ozaki scheme, which needs each sum's terms on one rank.
func (m Method) IsOzaki() bool { return m >= Ozaki }

func (m Method) variant() ozaki.Variant { return ozaki.Variant(m - Ozaki) }

// NeedsGPU reports whether m runs only on a GPU.
func (m Method) NeedsGPU() bool { return m.IsOzaki() && m.variant().OnGPU() }

// UsesGPU reports whether m runs on a GPU if there is one.
func (m Method) UsesGPU() bool { return m == Auto || m == Certified || m == Ozaki || m.NeedsGPU() }

func ozakiNames() (names []string) {
	for v := range ozaki.Variants {
		names = append(names, v.String())
	}
	return names
}

// Slicer returns an Ozaki engine on e's threads and workspace.
func (e *doubleEngine) Slicer() ozaki.Engine {
	plain := e.uncounted()
	return ozaki.Engine{
		Team: e.team, Kernels: e.Kernels(), Progress: e.Progress, Selector: e.options.Selector,
		Plain: func(a, b matrix, beta float64, c matrix) { plain.multiplyOrdered(1, a, b, beta, c) },
	}
}

// uncounted returns an alias of e whose progress reports report no work.
func (e *core[T]) uncounted() *core[T] {
	aliasOf := func(original *core[T]) *core[T] {
		alias := *original
		alias.options.Progress, alias.members = func(int) { e.Progress(0) }, nil
		return &alias
	}
	team := aliasOf(e)
	for _, member := range e.members {
		team.members = append(team.members, aliasOf(member))
	}
	return team
}

// MultiplyBySlices does p, for which it supplies Exact. The engine needs a GPU if the variant does.
func (e *doubleEngine) MultiplyBySlices(p ozaki.Product) {
	p = e.withLastTier(p)
	if p.Variant.OnGPU() {
		e.tiers.Slices += e.options.GPU.Slice(e.host(nil), p)
	} else {
		e.tiers.Slices += e.Slicer().Multiply(p)
	}
}

func (e *doubleEngine) withLastTier(p ozaki.Product) ozaki.Product {
	dots := NewDots(e, p.A, p.B)
	p.Exact = func(worker, i, j int, old float64) float64 {
		return dots.Sum(worker, i, j).Finish(p.Alpha, p.Beta, old)
	}
	return p
}
