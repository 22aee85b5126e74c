package main

import (
	"cmp"
	"fmt"
	"strings"
)

const defaultUnroll = 8

// unroll returns the steps in one round of a tile's loop.
func (w *writer) unroll() int { return cmp.Or(w.steps, defaultUnroll) }

// variant is a tile kernel that a profile may choose over the built-in one.
type variant struct {
	shape
	unroll int
}

// variants writes the alternatives to the kernels of tiles. Those of the certified tiles
// keep their panels, which the remedies share, and on x86 unroll by a multiple of vectors+1.
func (w *writer) variants(suffix string, builtIn shape, chain, certified []variant) {
	for _, w.element = range []element{single, double} {
		w.variantsOf("chain", suffix, builtIn, chain, w.chainTiles)
	}
	w.variantsOf("certified", suffix, certified[0].shape, certified, w.certifiedTiles)
}

// variantsOf writes only the full height of a variant where it can. A product has at most one
// lower row of tiles, which any kernel for the same panels serves as well.
func (w *writer) variantsOf(kind, suffix string, builtIn shape, variants []variant, write func(string, shape)) {
	written := map[shape]string{}
	for rows := 1; rows <= builtIn.rows; rows++ {
		written[shape{rows, builtIn.vectors}] = fmt.Sprintf("%sTiles%s%d%s", kind, w.infix, rows, suffix)
	}
	var families []string
	for _, v := range variants {
		var names []string
		for rows := 1; rows <= v.rows; rows++ {
			s := shape{rows, v.vectors}
			w.steps = 1
			if rows == v.rows {
				w.steps = v.unroll
			}
			if written[s] == "" || rows == v.rows {
				written[s] = fmt.Sprintf("%sTiles%s%dx%dBy%d%s", kind, w.infix, rows, v.vectors*w.lanes(), w.steps, suffix)
				write(written[s], s)
			}
			names = append(names, written[s])
		}
		families = append(families, w.family(v.shape, names)+",\n")
	}
	fmt.Fprintf(&w.declarations, "\nvar %sVariants%s%s = []tileFamily[%s]{\n%s}\n", kind, w.infix, suffix, w.goType, strings.Join(families, ""))
}

// family returns the fields of a tileFamily, in braces.
func (w *writer) family(full shape, names []string) string {
	return fmt.Sprintf("{cols: %d, unroll: %d, byRows: []tileFunc[%s]{%s}}", full.vectors*w.lanes(), w.unroll(), w.goType, strings.Join(names, ", "))
}

// allVariants returns the writer of each instruction set's variants.
func allVariants() (avx2, avx512, arm *writer) {
	avx2, avx512, arm = &writer{isa: ymm}, &writer{isa: zmm}, &writer{isa: neon}
	avx2.variants("AVX2", shape{6, 2},
		[]variant{{shape{6, 2}, 4}, {shape{4, 3}, 8}, {shape{4, 3}, 4}},
		[]variant{{shape{2, 3}, 4}, {shape{2, 3}, 16}})
	avx512.variants("AVX512", shape{8, 3},
		[]variant{{shape{8, 3}, 4}, {shape{6, 4}, 4}},
		[]variant{{shape{4, 3}, 4}})
	arm.variants("NEON", shape{6, 4},
		[]variant{{shape{6, 4}, 4}, {shape{3, 6}, 4}},
		[]variant{{shape{2, 6}, 4}})
	return avx2, avx512, arm
}
