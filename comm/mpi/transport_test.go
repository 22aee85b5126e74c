//go:build mpi

package mpi_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/mpi"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/testkit/commtest"
)

func runSuite(t *testing.T, prepare func(comm.Comm) comm.Comm) {
	t.Helper()
	if delegated(t, commtest.MaxRanks) {
		return
	}
	commtest.Suite(t, func(ranks int, body func(comm.Comm) error) error {
		if err := onFirstRanks(ranks, func(c comm.Comm) error { return body(prepare(c)) }); err != nil {
			panic(err) // the other ranks would wait for this one
		}
		return nil
	})
}

func TestSuite(t *testing.T) {
	runSuite(t, func(c comm.Comm) comm.Comm { return c })
}

// The suite has lengths of one chunk and of a byte more. Its smaller
// communicators broadcast directly, and its larger ones by MPI_Ibcast.
func TestSuiteDelayedInSmallChunks(t *testing.T) {
	runSuite(t, func(c comm.Comm) comm.Comm {
		mpi.SetLimits(c, 8192, 2)
		return commtest.WithDelays(c, 7)
	})
}

func TestLengthsAroundChunks(t *testing.T) {
	if delegated(t, 2) {
		return
	}
	for _, chunk := range []int{1, 3, 8, 9} {
		for directRanks := 1; directRanks <= 2; directRanks++ {
			mpi.SetLimits(world, chunk, directRanks)
			for n := range 3*chunk + 2 {
				sendAndBroadcast(t, n)
			}
		}
	}
}

func TestPastTwoGiB(t *testing.T) {
	if os.Getenv("IDEM_TEST_LARGE") == "" {
		t.Skip("needs 5 GiB of memory; set IDEM_TEST_LARGE=1")
	}
	if !delegated(t, 2) {
		sendAndBroadcast(t, 1<<31+5)
	}
}

// sendAndBroadcast moves n bytes from rank 0 to rank 1 in both ways.
func sendAndBroadcast(t *testing.T, n int) {
	t.Helper()
	var buf []byte
	var err error
	if world.Rank() == 0 {
		buf = make([]byte, n)
		for i := range buf {
			buf[i] = byteAt(i)
		}
		_, err = world.SendRecv(buf, 1, nil, comm.NoRank)
	} else {
		buf, err = world.SendRecv(nil, comm.NoRank, nil, 0)
		requireBytes(t, "message", buf, n)
		clear(buf)
	}
	if err != nil {
		t.Fatal(err)
	}
	collective.Broadcast(collective.NewGroup(world), buf, 0)
	requireBytes(t, "broadcast", buf, n)
}

func byteAt(i int) byte { return byte(1 + i%251) }

func requireBytes(t *testing.T, what string, got []byte, n int) {
	t.Helper()
	if len(got) != n {
		t.Fatalf("%s of %d bytes, want %d", what, len(got), n)
	}
	for i, b := range got {
		if b != byteAt(i) {
			t.Fatalf("%s of %d bytes is wrong at %d", what, n, i)
		}
	}
}

func TestMisuse(t *testing.T) {
	if delegated(t, 2) {
		return
	}
	if err := commtest.Misuse(world); err != nil {
		t.Error(err)
	}
}

func TestMPIErrorsAreReturned(t *testing.T) {
	if delegated(t, 2) {
		return
	}
	storage := bytes.Repeat([]byte{byte(world.Rank())}, 4)
	request, err := world.StartBroadcast(storage[:4-world.Rank()], 0)
	if err == nil {
		err = request.Wait()
	}
	if world.Rank() == 1 && (err == nil || !strings.Contains(err.Error(), "truncated") || storage[3] != 1) {
		t.Errorf("a short buffer gave error %v and bytes %v", err, storage)
	}
}

func TestCallsDoNotAllocate(t *testing.T) {
	if delegated(t, 2) {
		return
	}
	g, buf := collective.NewGroup(world), make([]float64, 8)
	allocations := testing.AllocsPerRun(20, func() {
		collective.AllGather(g, buf)
		collective.Broadcast(g, buf, 0)
	})
	if allocations != 0 {
		t.Errorf("%v allocations for an AllGather and a Broadcast", allocations)
	}
}
