package commtest

import (
	"math/rand/v2"

	"github.com/idem/idem/comm"
)

// startBroadcast starts to broadcast n bytes that depend on tag, and returns a
// function that waits for them and checks them.
func startBroadcast(c comm.Comm, n, root, tag int) (finish func()) {
	want, buf := pattern(n, root, tag), make([]byte, n)
	if c.Rank() == root {
		copy(buf, want)
	}
	request := must(c.StartBroadcast(buf, root))
	return func() {
		succeed(request.Wait())
		requireEqual("broadcast", buf, want)
		clear(buf)
	}
}

func checkBroadcastRoots(c comm.Comm) {
	for root := range c.Size() {
		for tag, n := range lengths {
			startBroadcast(c, n, root, tag)()
		}
	}
}

// checkBroadcastsInFlight has each rank wait in an order of its own.
func checkBroadcastsInFlight(c comm.Comm) {
	var finishes []func()
	for tag := range 2 * len(lengths) {
		finishes = append(finishes, startBroadcast(c, lengths[tag%len(lengths)], tag/3%c.Size(), tag))
	}
	for _, i := range rand.New(rand.NewPCG(1, uint64(c.Rank()))).Perm(len(finishes)) {
		finishes[i]()
	}
}

// checkBroadcastBesideMessages has odd ranks start a broadcast before a round
// of messages of the same length, and even ranks after it.
func checkBroadcastBesideMessages(c comm.Comm) {
	if c.Size() == 1 {
		return
	}
	for tag, n := range lengths {
		if c.Rank()%2 == 0 {
			shift(c, n, 1)
		}
		finish := startBroadcast(c, n, tag%c.Size(), -tag)
		if c.Rank()%2 == 1 {
			shift(c, n, 1)
		}
		shift(c, n, c.Size()-1)
		finish()
	}
}
