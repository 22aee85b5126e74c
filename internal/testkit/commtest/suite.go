// Package commtest checks a transport against the contract of [comm.Comm], wraps
// one to delay or to count its messages, and runs a test binary under mpirun.
package commtest

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/collective"
)

// MaxRanks is the most ranks that [Suite] asks for.
const MaxRanks = 7

const huge = 2<<20 + 3 // bytes

// lengths lie on both sides of any likely threshold for buffering. Short ones
// follow long ones, to tempt a transport to reorder them.
var lengths = []int{0, 1, 70_001, 8, 0, 1003, 8192, 8193, 13}

// checks each run on every rank, and report through [abort.Fail].
var checks = []struct {
	name string
	body func(comm.Comm)
}{
	{"Ring", checkRing},
	{"Order", checkOrder},
	{"Senders", checkSenders},
	{"IndependentHalves", checkIndependentHalves},
	{"Storage", checkStorage},
	{"BroadcastRoots", checkBroadcastRoots},
	{"BroadcastsInFlight", checkBroadcastsInFlight},
	{"BroadcastBesideMessages", checkBroadcastBesideMessages},
	{"SplitOrder", checkSplitOrder},
	{"SplitIsolation", checkSplitIsolation},
	{"NestedSplits", checkNestedSplits},
	{"Broadcast", onGroup(checkBroadcast)},
	{"AllGather", onGroup(checkAllGather)},
	{"AllToAll", onGroup(checkAllToAll)},
	{"AllReduce", onGroup(checkAllReduce)},
	{"Grid", onGroup(checkGrid)},
	{"Huge", checkHuge},
}

// Suite tests the Comm contract and every collective on 1 to 7 ranks. run calls
// body on each of the given number of ranks, and returns an error if any does.
// The bodies share no memory, so they may run in different processes.
func Suite(t *testing.T, run func(ranks int, body func(comm.Comm) error) error) {
	t.Helper()
	for _, check := range checks {
		t.Run(check.name, func(t *testing.T) {
			for ranks := 1; ranks <= MaxRanks; ranks++ {
				err := run(ranks, func(c comm.Comm) error {
					if err := catch(c, ranks, check.body); err != nil {
						return fmt.Errorf("rank %d: %w", c.Rank(), err)
					}
					return nil
				})
				if err != nil {
					t.Errorf("%d ranks: %v", ranks, err)
				}
			}
		})
	}
}

func catch(c comm.Comm, ranks int, body func(comm.Comm)) (err error) {
	defer abort.Catch(&err)
	require(c.Size() == ranks && 0 <= c.Rank() && c.Rank() < ranks, "rank out of range, or wrong size")
	body(c)
	return nil
}

func onGroup(body func(*collective.Group)) func(comm.Comm) {
	return func(c comm.Comm) { body(collective.NewGroup(c)) }
}

// pattern returns n bytes that are a function of two numbers.
func pattern(n, a, b int) []byte {
	random := rand.NewPCG(uint64(a), uint64(b))
	data := make([]byte, 0, n+8)
	// A prime period keeps long patterns cheap, and still shows a shifted block.
	const period = 1021
	for len(data) < min(n, period) {
		data = binary.LittleEndian.AppendUint64(data, random.Uint64())
	}
	data = data[:min(n, period)]
	for len(data) < n {
		data = append(data, data[:min(len(data), n-len(data))]...)
	}
	return slices.Clip(data)
}

func require(ok bool, complaint string) {
	if !ok {
		abort.Fail(errors.New(complaint))
	}
}

func requireEqual[T collective.Word](what string, got, want []T) {
	if string(collective.Bytes(got)) != string(collective.Bytes(want)) {
		abort.Fail(fmt.Errorf("%s: got %d elements from %v, want %d from %v",
			what, len(got), got[:min(len(got), 8)], len(want), want[:min(len(want), 8)]))
	}
}

func succeed(err error) {
	if err != nil {
		abort.Fail(err)
	}
}

func must[T any](value T, err error) T {
	succeed(err)
	return value
}
