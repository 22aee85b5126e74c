// Package cost holds the analytical models of GEMM and LU, and the estimates of whole
// jobs that rest on them. docs/models.md describes both.
package cost

import (
	"github.com/idem/idem/internal/base/host"
)

// Node is what the models know of a machine.
type Node struct {
	// CacheBytes are the sizes of the L1, L2 and L3 data caches.
	CacheBytes [3]float64
	// ByteSeconds is one core's time to stream a byte from each of those, and from memory.
	ByteSeconds [4]float64
	// MultiplyAdd is one core's time for a multiply-add of ordered arithmetic, at its peak.
	MultiplyAdd float64
	// Latency and NetworkByteSeconds are the time of a message and of each byte in it.
	Latency, NetworkByteSeconds float64
}

// Nominal is a server core of about 3 GHz with 256-bit vectors, on a 100 Gbit/s network.
var Nominal = Node{
	CacheBytes:  [3]float64{32 << 10, 1 << 20, 32 << 20},
	ByteSeconds: [4]float64{1 / 200e9, 1 / 80e9, 1 / 40e9, 1 / 10e9},
	MultiplyAdd: 1 / 25e9,
	Latency:     2e-6, NetworkByteSeconds: 1 / 10e9,
}

// ThisNode is [Nominal] with this machine's cache sizes, where Linux tells them. It times nothing.
func ThisNode() Node { return withCaches(host.ThisCPU().Caches) }

func withCaches(caches []host.Cache) Node {
	node := Nominal
	for _, c := range caches {
		if !c.Instructions && c.Level >= 1 && c.Level <= len(node.CacheBytes) && c.KiB > 0 {
			node.CacheBytes[c.Level-1] = float64(c.KiB) * 1024
		}
	}
	return node
}

// The levels of the memory hierarchy.
const (
	l1 = iota
	l2
	l3
	mainMemory
)

// Missed returns the share of a working set that a cache, counted from 0, fails to serve: none of
// a set that fills half of it, and all of one twice its size.
func (n Node) Missed(level int, bytes float64) float64 {
	return min(max((bytes/n.CacheBytes[level]-0.5)/1.5, 0), 1)
}

// wordSeconds is the time to stream a float64 from a working set of so many, which lies no nearer than a given level.
func (n Node) wordSeconds(words float64, nearest int) float64 {
	seconds := n.ByteSeconds[nearest]
	for level := nearest; level < mainMemory; level++ {
		seconds += n.Missed(level, 8*words) * (n.ByteSeconds[level+1] - n.ByteSeconds[level])
	}
	return 8 * seconds
}
