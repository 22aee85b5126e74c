package suite

import "math"

// searchedBlocks are the block sizes that ScaLAPACK is tried at, the likeliest first.
var searchedBlocks = []int{64, 32, 128, 256, 512}

// fastestLayout tries every grid at one block size, and then the other block
// sizes on the best grid.
func (s *session) fastestLayout(rival side, p problem) (best layout) {
	least := math.Inf(1)
	try := func(cols, block int) {
		s.scalapack.FreeMatrices() // of the last trial
		l := layout{s.gridOf(cols), block, true, s.scalapack}
		t := p.prepare(rival, l, p.size)
		if seconds := min(s.timeOnce(t), s.timeOnce(t)); seconds < least {
			best, least = l, seconds
		}
	}
	for cols := s.ranks.Size(); cols >= 1; cols-- {
		if s.ranks.Size()%cols == 0 {
			try(cols, searchedBlocks[0])
		}
	}
	for _, block := range searchedBlocks[1:] {
		try(best.grid.Across.Size(), block)
	}
	return best
}
