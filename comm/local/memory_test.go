//go:build !race

// Under the race detector sync.Pool drops items at random.

package local_test

import (
	"context"
	"runtime"
	"testing"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/local"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/collective"
)

func TestSteadyStateDoesNotAllocate(t *testing.T) {
	const ranks, rounds = 3, 200
	for _, n := range []int{16, large} {
		err := local.Run(patient(t), ranks, func(_ context.Context, c comm.Comm) (err error) {
			defer abort.Catch(&err)
			g := collective.NewGroup(c)
			buf := make([]byte, n)
			parts := [][]byte{buf, buf, buf}
			round := func() {
				collective.Broadcast(g, buf, 1)
				collective.AllGather(g, buf)
				collective.AllToAll(g, parts)
				collective.AllReduce(g, buf, func(_, _ []byte) {})
			}
			if c.Rank() != 0 {
				for range rounds + 1 { // AllocsPerRun warms up with one more
					round()
				}
			} else if allocations := testing.AllocsPerRun(rounds, round); allocations != 0 {
				t.Errorf("%d bytes: %v allocations a round", n, allocations)
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	}
}

func liveHeap() int64 {
	runtime.GC()
	runtime.GC() // empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// Every pair of ranks talks, and a pointer kept for each pair would take 8 KiB
// a rank.
func TestMemoryIsLinearInRanks(t *testing.T) {
	const ranks, limitPerRank = 1024, 4 << 10
	before := liveHeap()
	err := local.Run(patient(t), ranks, func(_ context.Context, c comm.Comm) (err error) {
		defer abort.Catch(&err)
		g := collective.NewGroup(c).Split(0, -c.Rank())
		defer g.Free()
		buf := make([]byte, 1)
		for root := range ranks {
			collective.Broadcast(g, buf, root)
		}
		collective.AllReduce(g, buf, func(_, _ []byte) {}) // leaves no broadcast in flight
		if g.Rank() == 0 {
			if perRank := (liveHeap() - before) / ranks; perRank > limitPerRank {
				t.Errorf("%d bytes live for each rank", perRank)
			}
		}
		collective.Broadcast(g, buf, 0)
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}
