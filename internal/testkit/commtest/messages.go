package commtest

import (
	"unsafe"

	"github.com/idem/idem/comm"
)

func send(c comm.Comm, data []byte, to int) {
	must(c.SendRecv(data, to, nil, comm.NoRank))
}

func receive(c comm.Comm, from int) []byte {
	return must(c.SendRecv(nil, comm.NoRank, nil, from))
}

// around returns the ranks at the given distance after and before the caller.
func around(c comm.Comm, distance int) (after, before int) {
	return (c.Rank() + distance) % c.Size(), (c.Rank() - distance + c.Size()) % c.Size()
}

// shift passes n bytes from every rank to the one at the given distance. The
// sender wipes its buffer at once, which shows a message that was not copied.
func shift(c comm.Comm, n, distance int) {
	to, from := around(c, distance)
	data := pattern(n, c.Rank(), to)
	got := must(c.SendRecv(data, to, nil, from))
	clear(data)
	requireEqual("shifted message", got, pattern(n, from, c.Rank()))
}

func checkRing(c comm.Comm) {
	for distance := 1; distance < c.Size(); distance++ {
		for _, n := range lengths {
			shift(c, n, distance)
		}
	}
}

// checkOrder streams messages one way, so that the sender can run far ahead.
func checkOrder(c comm.Comm) {
	peer := c.Rank() ^ 1
	if peer >= c.Size() {
		return
	}
	for i := range 150 {
		n := i % 5
		if i < len(lengths) {
			n = lengths[i]
		}
		data := pattern(n, i, 0)
		if c.Rank() < peer {
			send(c, data, peer)
			clear(data)
		} else {
			requireEqual("streamed message", receive(c, peer), data)
		}
	}
}

// checkSenders has rank 0 choose among messages that are all on offer.
func checkSenders(c comm.Comm) {
	for _, n := range lengths {
		if c.Rank() != 0 {
			send(c, pattern(n, c.Rank(), n), 0)
			continue
		}
		for from := c.Size() - 1; from > 0; from-- {
			requireEqual("chosen message", receive(c, from), pattern(n, from, n))
		}
	}
}

// checkIndependentHalves deadlocks if SendRecv does its halves in a fixed order.
func checkIndependentHalves(c comm.Comm) {
	if c.Size() < 2 || c.Rank() > 1 {
		return
	}
	for _, n := range lengths {
		request, reply := pattern(n, 0, n), pattern(n, 1, n)
		if c.Rank() == 0 {
			requireEqual("late reply", must(c.SendRecv(request, 1, nil, 1)), reply)
			requireEqual("early reply", must(c.SendRecv(request, 1, nil, 1)), reply)
			continue
		}
		requireEqual("request before reply", receive(c, 0), request)
		send(c, reply, 0)
		send(c, reply, 0)
		requireEqual("request after reply", receive(c, 0), request)
	}
}

func checkStorage(c comm.Comm) {
	idle := make([]byte, 4)
	got := must(c.SendRecv(nil, comm.NoRank, idle, comm.NoRank))
	require(len(got) == 0 && unsafe.SliceData(got) == &idle[0], "receiving from NoRank did not return recv[:0]")
	if c.Size() == 1 {
		return
	}
	to, from := around(c, 1)
	for _, n := range lengths {
		if n == 0 {
			continue
		}
		data, want := pattern(n, c.Rank(), 0), pattern(n, from, 0)
		padded, untouched := pattern(n+8, 0, 1), pattern(n+8, 0, 1)

		got = must(c.SendRecv(data, to, padded[:0:n], from))
		requireEqual("message that just fits", got, want)
		require(&got[0] == &padded[0], "recv's capacity sufficed, but was not used")

		got = must(c.SendRecv(data, to, padded[1:n:n], from))
		requireEqual("message one byte too long", got, want)
		require(uintptr(unsafe.Pointer(&got[0]))%8 == 0, "new storage is not aligned")
		requireEqual("bytes past recv's capacity", padded[n:], untouched[n:])
	}
}
