package commtest

import (
	"slices"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/internal/collective"
)

// split divides c by functions of the rank, and checks who ends up where.
func split(c comm.Comm, color, key func(rank int) int) comm.Comm {
	var want []int
	for rank := range c.Size() {
		if color(rank) == color(c.Rank()) {
			want = append(want, rank)
		}
	}
	slices.SortStableFunc(want, func(a, b int) int { return key(a) - key(b) })

	part := must(c.Split(color(c.Rank()), key(c.Rank())))
	require(part.Size() == len(want), "wrong size after Split")
	require(part.Rank() == slices.Index(want, c.Rank()), "wrong rank after Split")
	members := collective.AllGather(collective.NewGroup(part), []int{c.Rank()})
	requireEqual("members after Split", slices.Concat(members...), want)
	return part
}

func same(int) int          { return 0 }
func distinct(rank int) int { return rank }
func parity(rank int) int   { return rank % 2 }
func sparse(rank int) int   { return rank / 3 << 29 }
func reversed(rank int) int { return -rank }

func checkSplitOrder(c comm.Comm) {
	for _, color := range []func(int) int{same, distinct, parity, sparse} {
		for _, key := range []func(int) int{same, parity, reversed} {
			succeed(split(c, color, key).Free())
		}
	}
}

// checkSplitIsolation starts broadcasts on three Comms of the same ranks, in an
// order that differs between ranks, and splits while one is in flight.
func checkSplitIsolation(c comm.Comm) {
	across := startBroadcast(c, 100, 0, -1)
	comms := []comm.Comm{c, split(c, same, same), split(c, same, same)}
	across()
	for _, n := range lengths {
		var finishes []func()
		for i := range comms {
			tag := (i + c.Rank()) % len(comms)
			finishes = append(finishes, startBroadcast(comms[tag], n, 0, tag))
		}
		for _, finish := range finishes {
			finish()
		}
	}
	succeed(comms[1].Free())
	succeed(comms[2].Free())
}

// checkNestedSplits halves down to single ranks, and uses each part after its
// parent is freed.
func checkNestedSplits(c comm.Comm) {
	for parent := split(c, same, reversed); ; {
		part := split(parent, parity, reversed)
		succeed(parent.Free())
		checkBroadcastsInFlight(part)
		if part.Size() == 1 {
			succeed(part.Free())
			return
		}
		shift(part, 100, 1)
		parent = part
	}
}
