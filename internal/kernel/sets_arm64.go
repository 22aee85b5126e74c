//go:build !purego

package kernel

// assemblySets needs no test of the CPU: Go's arm64 always has NEON.
func assemblySets() []*Set {
	lines := lineKernels{simd: true}
	set := &Set{
		Name:      "neon",
		Basics:    basics(chainTilesNEON, 256, 96, lines),
		Single:    basics(chainTilesSingleNEON, 256, 192, lines),
		Certified: Tiles[float64]{tileFamily: certifiedTilesNEON, Depth: 384, Width: 72},
		Rounded:   Tiles[float64]{tileFamily: roundedTilesNEON, Depth: 256, Width: 96},
		remedies:  remediesNEON,
	}
	set.offer(chainVariantsNEON, chainVariantsSingleNEON, certifiedVariantsNEON)
	return []*Set{set}
}
