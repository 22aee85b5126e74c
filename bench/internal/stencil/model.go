package stencil

import (
	"math"

	"github.com/idem/idem/internal/tune/cost"
)

const (
	wordBytes, lineWords = 8, 8
	planesRead           = 3
	accessesPerPoint     = 8
	lastCache            = len(cost.Node{}.CacheBytes) - 1
	// reusable is the share of a cache that holds data which the next plane uses again.
	reusable = planesRead / (2*planesRead - 1.0)
)

// These were fitted on an AMD Zen 4, to other configurations than those that the study holds out.
const (
	// The loop is scalar, so an operation takes as long as a vector of multiply-adds.
	lanes, pointOperations, rowOperations = 4, 9, 66
	// lastCacheShare is what the other cores of the chip leave of their cache.
	lastCacheShare = 0.25
	// A prefetcher loses half of so many rows. A line that it misses stalls for so many times its transfer.
	followedRows, stallFactor = 24, 2.5
	// teamOverhead is the time of a thread among others, over that of one alone.
	teamOverhead = 1.1
)

// Seconds models one step. The arithmetic overlaps the memory traffic, but not the stalls.
func Seconds(node cost.Node, grid, block Extent, threads int) float64 {
	node.CacheBytes[lastCache] *= lastCacheShare
	block = Extent{min(block.I, grid.I), min(block.J, grid.J), min(block.K, grid.K)}
	count := grid.blocks(block)
	blocks, sharers := float64(count.points()), float64(min(threads, count.points()))
	operations := float64(pointOperations*grid.points() + rowOperations*count.I*grid.J*grid.K)
	seconds := max(operations*lanes*node.MultiplyAdd, traffic(node, grid, block, sharers)) + stalls(node, grid, block)
	if sharers > 1 {
		seconds *= teamOverhead * math.Ceil(blocks/sharers) / blocks
	}
	return seconds
}

func (e Extent) bytes() float64 { return 2 * wordBytes * float64(e.withHalo().points()) }

// traffic is the cache model: each level serves the lines that miss the level before it
// and do not miss itself. The threads share the last cache.
func traffic(node cost.Node, grid, block Extent, sharers float64) (seconds float64) {
	arriving, unit := float64(accessesPerPoint*grid.points()), float64(wordBytes)
	for level, bytes := range node.CacheBytes {
		if level == lastCache {
			bytes /= sharers
		}
		var misses float64
		if grid.bytes()/sharers > bytes {
			merged := asCacheSees(grid, block, bytes)
			misses = min(float64(grid.blocks(merged).points())*blockMisses(merged, bytes/wordBytes), arriving)
		}
		seconds += (arriving - misses) * unit * node.ByteSeconds[level]
		arriving, unit = misses, lineWords*wordBytes
	}
	return seconds + arriving*unit*node.ByteSeconds[lastCache+1]
}

// asCacheSees merges a block with those after it, if the cache keeps the lines that they share.
func asCacheSees(grid, block Extent, bytes float64) Extent {
	if (Extent{block.I + lineWords, block.J, block.K}).bytes() < bytes {
		block.I = grid.I
		if block.bytes() < bytes {
			block.J = grid.J
		}
	}
	return block
}

// stalls is the wait for memory. It grows when blocks cut the rows into more short pieces than the
// prefetcher follows, and again when a block's lines leave the L2 before the next block uses their rest.
func stalls(node cost.Node, grid, block Extent) float64 {
	const whileFollowed = 0.4
	whole := block.withHalo()
	rows := float64(whole.J*whole.K + block.J*block.K)
	lost := rows / (rows + followedRows) * max(1-2*float64(block.I)/float64(grid.I), 0)
	extraWords := lineWords + 1.0 // that a piece of a row brings along, on average
	footprint := rows * (float64(block.I) + extraWords) * wordBytes
	fetches := 1 + node.Missed(lastCache-1, 2*footprint)*1.5*extraWords/float64(block.I)
	return (whileFollowed + stallFactor*lost*fetches) * node.Missed(lastCache, grid.bytes()) * grid.bytes() * node.ByteSeconds[lastCache+1]
}

// blockMisses returns the lines that a block brings into a cache of so many words.
func blockMisses(block Extent, words float64) float64 {
	lines := func(e Extent) float64 { return math.Ceil(float64(e.I)/lineWords) * float64(e.J*e.K) }
	return lines(block.withHalo())*planesFetched(block, words) + lines(block)
}

// planesFetched returns how often each plane is read: once if all those in use stay in the
// cache, and five times if not even the rows in use do. Between the limits it interpolates.
func planesFetched(block Extent, words float64) float64 {
	whole := block.withHalo()
	read := float64(whole.I * whole.J)
	total := planesRead*read + float64(block.I*block.J)
	limits := []struct{ words, planes float64 }{
		{total / reusable, 1}, {total, planesRead - 1}, {read / reusable, planesRead}, {planesRead * float64(whole.I) / reusable, 2*planesRead - 1},
	}
	if words >= limits[0].words {
		return limits[0].planes
	}
	for i, low := range limits[1:] {
		if high := limits[i]; words >= low.words {
			return low.planes + (high.planes-low.planes)*(words-low.words)/(high.words-low.words)
		}
	}
	return limits[len(limits)-1].planes
}
