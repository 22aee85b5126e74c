package launch

import (
	"hash/crc32"
	"math/bits"
	"os"
	"runtime"

	"github.com/idem/idem/internal/collective"
)

// cpuMask has one bit for each CPU of a node that a process may use.
type cpuMask []uint64

func (m cpuMask) with(cpu int) cpuMask {
	for len(m) <= cpu/64 {
		m = append(m, 0)
	}
	m[cpu/64] |= 1 << (cpu % 64)
	return m
}

func (m cpuMask) count() int {
	n := 0
	for _, word := range m {
		n += bits.OnesCount64(word)
	}
	return n
}

func (m cpuMask) overlaps(other cpuMask) bool {
	for i := range min(len(m), len(other)) {
		if m[i]&other[i] != 0 {
			return true
		}
	}
	return false
}

// unboundMask stands in where the system does not tell the affinity.
func unboundMask() cpuMask {
	var mask cpuMask
	for cpu := range runtime.NumCPU() {
		mask = mask.with(cpu)
	}
	return mask
}

// allotment divides a rank's CPUs among the ranks of its node that may use any
// of them. node includes mine.
func allotment(mine cpuMask, node []cpuMask) int {
	sharers := 0
	for _, mask := range node {
		if mine.overlaps(mask) {
			sharers++
		}
	}
	return withinGrant(mine.count() / sharers)
}

// withinGrant keeps to Slurm's grant, and by GOMAXPROCS to a container's CPU quota.
func withinGrant(threads int) int {
	granted := currentEnvironment().number("SLURM_CPUS_PER_TASK")
	if granted > 0 {
		threads = min(threads, granted)
	}
	return max(min(threads, runtime.GOMAXPROCS(0)), 1)
}

// Threads estimates [World.Threads] without MPI. It takes the node's tasks to be spread evenly over the CPUs of their parent.
func (t Task) Threads() int {
	return withinGrant(min(affinity().count(), affinityOf(os.Getppid()).count()/t.NodeCount))
}

func affinity() cpuMask { return affinityOf(0) }

// threadsOn returns the allotment of a rank with the given mask, among the ranks of its node.
func threadsOn(node *collective.Group, mask cpuMask) int {
	var masks []cpuMask
	for _, words := range collective.AllGather(node, mask) {
		masks = append(masks, words)
	}
	return allotment(mask, masks)
}

// Threads returns how many threads the caller may keep busy, in a group that another
// program has launched. It is collective, and tells nodes apart by their names.
func Threads(g *collective.Group) int {
	host, _ := os.Hostname() // Nameless nodes count as one, which only lowers the result.
	node := g.Split(int(crc32.ChecksumIEEE([]byte(host))>>1), 0)
	defer node.Free()
	return threadsOn(node, affinity())
}
