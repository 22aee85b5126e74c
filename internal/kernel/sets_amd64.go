//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

func assemblySets() []*Set {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	all := lineKernels{simd: true, vector: true}
	sets := []*Set{{
		Name:      "avx2",
		Basics:    basics(chainTilesAVX2, 256, 96, all),
		Single:    basics(chainTilesSingleAVX2, 256, 192, all),
		Certified: Tiles[float64]{tileFamily: certifiedTilesAVX2, Depth: 384, Width: 72},
		Rounded:   Tiles[float64]{tileFamily: roundedTilesAVX2, Depth: 256, Width: 96},
		remedies:  remediesAVX2,
	}}
	sets[0].offer(chainVariantsAVX2, chainVariantsSingleAVX2, certifiedVariantsAVX2)
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL {
		all.wide = true
		sets = append(sets, &Set{
			Name:      "avx512",
			Basics:    basics(chainTilesAVX512, 384, 192, all),
			Single:    basics(chainTilesSingleAVX512, 384, 384, all),
			Certified: Tiles[float64]{tileFamily: certifiedTilesAVX512, Depth: 512, Width: 144},
			Rounded:   Tiles[float64]{tileFamily: roundedTilesAVX512, Depth: 384, Width: 192},
			remedies:  remediesAVX512,
			wide:      true,
		})
		sets[1].offer(chainVariantsAVX512, chainVariantsSingleAVX512, certifiedVariantsAVX512)
	}
	return sets
}
