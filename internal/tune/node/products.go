package node

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/team"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/data/matgen"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/tune/cost"
	"github.com/idem/idem/internal/tune/search"
)

// A product multiplies two square matrices of one kind, so many times.
type product struct {
	arithmetic    arith.Arithmetic
	kind          string
	size, repeats int
}

func generated[T kernel.Real](kind string, size int, seed uint64, threads int) view.View[T] {
	g, _ := matgen.New(kind, size, seed) // The kinds exist.
	m := view.New[T](size, size)
	team.New(threads).For(size, func(_, i int) {
		for j := range size {
			m.Set(i, j, T(g.At(i, j)))
		}
	})
	return m
}

func modelKernel(b kernel.Blocking, arithmetic arith.Arithmetic) cost.Kernel {
	return cost.Kernel{TileRows: b.Rows, TileCols: b.Cols, Depth: b.Depth, Width: b.Width, Exact: arithmetic == arith.Exact}
}

func (t *tuner) builtInKernel(arithmetic arith.Arithmetic) cost.Kernel {
	if arithmetic == arith.Exact {
		return modelKernel(t.Kernels.Certified.Blocking(), arithmetic)
	}
	return modelKernel(t.Kernels.Chain.Blocking(), arithmetic)
}

// productSeconds takes two float32 for one of the model's words.
func productSeconds[T kernel.Real](t *tuner, k cost.Kernel, size int) float64 {
	cols := size
	if matfile.TypeOf[T]() != matfile.Float64 {
		k.TileCols, k.Width, cols = k.TileCols/2, k.Width/2, size/2
	}
	return t.node.GEMM(k, size, size, cols, cost.Layout{Threads: t.CPUs})
}

func products[T kernel.Real](t *tuner, name string, list ...product) workload {
	w := workload{name: name}
	for _, p := range list {
		// Two operands, the result, its reference, and as much again for workspace.
		w.bytes += 8 * 8 * float64(p.size) * float64(p.size)
		w.seconds += float64(p.repeats) * productSeconds[T](t, t.builtInKernel(p.arithmetic), p.size)
	}
	w.open = func() run {
		var a, b, c []view.View[T]
		for _, p := range list {
			a, b = append(a, generated[T](p.kind, p.size, 1, t.CPUs)), append(b, generated[T](p.kind, p.size, 2, t.CPUs))
			c = append(c, view.New[T](p.size, p.size))
		}
		return func(ctx context.Context, o engine.Options) (seconds float64, results [][]byte, err error) {
			for i, p := range list {
				o.Arithmetic = p.arithmetic
				c[i].Clear()
				seconds += search.Timed(func() {
					for range p.repeats {
						e := engine.New[T](o)
						e.Multiply(1, a[i], b[i], 0, c[i])
						e.Close()
					}
				})
				results = append(results, matfile.LittleEndian(c[i].Data))
			}
			return seconds, results, ctx.Err()
		}
	}
	return w
}

func gemm[T kernel.Real](t *tuner, arithmetic arith.Arithmetic, size int) workload {
	kind := arithmetic.String()
	if matfile.TypeOf[T]() != matfile.Float64 {
		kind = matfile.TypeOf[T]().String()
	}
	return products[T](t, fmt.Sprintf("%s GEMM %d", kind, size), product{arithmetic, "normal", size, 1})
}

func exactTileKnobs(t *tuner) []*knob {
	return tileKnobs(t, arith.Exact, &t.Kernels.Certified, func(t *kernel.Tuning) *[]kernel.Ranged[kernel.Blocking] { return &t.ExactTiles })
}

func orderedTileKnobs(t *tuner) []*knob {
	return tileKnobs(t, arith.Ordered, &t.Kernels.Chain, func(t *kernel.Tuning) *[]kernel.Ranged[kernel.Blocking] { return &t.OrderedTiles })
}

func singleTileKnobs(t *tuner) []*knob {
	return tileKnobs(t, arith.Ordered, &t.Kernels.Single.Chain, func(t *kernel.Tuning) *[]kernel.Ranged[kernel.Blocking] { return &t.SingleTiles })
}

// upTo drops the values after the first that reaches the size, since they all act alike.
func upTo(size int, values ...int) []int {
	reached, _ := slices.BinarySearch(values, size)
	return values[:min(reached+1, len(values))]
}

func tileKnobs[T kernel.Real](t *tuner, arithmetic arith.Arithmetic, tiles *kernel.Tiles[T], choices func(*kernel.Tuning) *[]kernel.Ranged[kernel.Blocking]) (knobs []*knob) {
	builtIn, variants, kernels := tiles.Blocking(), tiles.Variants(), search.Parameter{}
	for _, v := range variants {
		kernels.Values = append(kernels.Values, v.String())
	}
	var panels []int
	for _, count := range []int{1, 2, 3, 4, 6, 8, 10, 13, 16, 22} {
		panels = append(panels, count*builtIn.Cols)
	}
	for i, size := range t.GEMMSizes {
		sizes := around(t.GEMMSizes, i, 2)
		if i == len(t.GEMMSizes)-1 && size >= pastTheCaches {
			sizes.To = kernel.MaxSize
		}
		depth, depths, builtInDepth := numbers("depth", builtIn.Depth, upTo(size, 64, 96, 128, 192, 256, 320, 384, 512, 768, kernel.ProvenDepth)...)
		width, widths, builtInWidth := numbers("width", builtIn.Width, upTo(size, slices.Clone(panels)...)...)
		blocking := func(p search.Point) kernel.Blocking {
			return kernel.Blocking{Variant: variants[p[0]], Depth: depths[p[1]], Width: widths[p[2]]}
		}
		knobs = append(knobs, &knob{
			workload: gemm[T](t, arithmetic, size), space: search.Space{kernels, depth, width}, baseline: search.Point{0, builtInDepth, builtInWidth},
			choose: func(t *kernel.Tuning, p search.Point) {
				*choices(t) = append(*choices(t), kernel.Ranged[kernel.Blocking]{Sizes: sizes, Choice: blocking(p)})
			},
			model: func(p search.Point) ([]float64, float64) {
				b := blocking(p)
				depth, width := math.Log(float64(b.Depth)), math.Log(float64(b.Width))
				return []float64{float64(b.Rows), float64(b.Unroll), depth, width, depth + width}, productSeconds[T](t, modelKernel(b, arithmetic), size)
			},
		})
	}
	return knobs
}

func threadKnobs(t *tuner) []*knob {
	if t.CPUs == 1 || !t.hasWholeNode() {
		return nil
	}
	return []*knob{numberKnob(gemm[float64](t, arith.Exact, slices.Max(t.GEMMSizes)), "threads",
		func(t *kernel.Tuning, threads int) { t.Threads = threads }, t.CPUs, (t.CPUs+3)/4, t.CPUs/2, 3*t.CPUs/4)}
}

// parallelWorkKnobs times products on both sides of every candidate, with about equal work for each size.
func parallelWorkKnobs(t *tuner) []*knob {
	if t.CPUs == 1 {
		return nil
	}
	const largest = 180
	var list []product
	for _, size := range []int{28, 45, 72, 112, largest} {
		repeats := largest * largest / (size * size)
		list = append(list, product{arith.Exact, "normal", size, repeats}, product{arith.Ordered, "normal", size, repeats})
	}
	return []*knob{numberKnob(products[float64](t, "small GEMMs", list...), "multiply-adds",
		func(t *kernel.Tuning, work int) { t.ParallelWork = work }, engine.ParallelWork, 1<<14, 1<<16, 1<<18, 1<<20, 1<<22)}
}

// sliceCostKnobs times products for which exact arithmetic weighs Ozaki slices against its tiers.
func sliceCostKnobs(t *tuner) []*knob {
	size := max(slices.Max(t.GEMMSizes)/4, 128)
	var list []product
	for _, kind := range []string{"integer", "graded", "family1,phi=30", "family2,sparsity=0.9", "family3,phi=30"} {
		list = append(list, product{arith.Exact, kind, size, 1})
	}
	return []*knob{numberKnob(products[float64](t, fmt.Sprintf("hard GEMMs %d", size), list...), "percent",
		func(t *kernel.Tuning, percent int) { t.SliceCost = percent }, 100, 25, 50, 70, 140, 200, 400)}
}
