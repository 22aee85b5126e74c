package commtest

import (
	"slices"
	"unsafe"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/internal/collective"
)

// values returns n words whose bits are a function of two numbers.
func values[T collective.Word](n, a, b int) []T {
	x := make([]T, n)
	storage := collective.Bytes(x)
	copy(storage, pattern(len(storage), a, b))
	return x
}

// raggedLength returns one of 0, scale, 2·scale and 3·scale.
func raggedLength(scale, from, to int) int { return scale * ((from + 3*to + scale) % 4) }

// scales make the scratch grow, be reused and grow again.
var scales = []int{1, 0, 3, 401, 402, 2, 1501}

func requireAligned[T collective.Word](x []T) {
	require(len(x) == 0 || uintptr(unsafe.Pointer(&x[0]))%unsafe.Alignof(x[0]) == 0, "result is not aligned")
}

func checkBroadcast(g *collective.Group) {
	for root := range g.Size() {
		first, second := values[complex128](3, g.Rank(), 0), values[float32](5001, g.Rank(), 1)
		pending := collective.StartBroadcast(g, first, root)
		collective.Broadcast(g, second, root)
		pending.Wait()
		pending.Wait()
		requireEqual("StartBroadcast", first, values[complex128](3, root, 0))
		requireEqual("Broadcast", second, values[float32](5001, root, 1))
	}
}

func checkAllGather(g *collective.Group) {
	for _, scale := range scales {
		allGather[byte](g, scale)
		allGather[float32](g, scale)
		allGather[complex128](g, scale)
	}
	next := (g.Rank() + 1) % g.Size()
	first := collective.AllGather(g, values[int](5+g.Rank(), g.Rank(), 0))
	for rank, got := range collective.AllGather(g, first[next]) {
		origin := (rank + 1) % g.Size()
		requireEqual("AllGather of its own result", got, values[int](5+origin, origin, 0))
	}
}

func allGather[T collective.Word](g *collective.Group, scale int) {
	part := func(rank int) []T { return values[T](raggedLength(scale, rank, 0), rank, scale) }
	all := collective.AllGather(g, part(g.Rank()))
	require(len(all) == g.Size(), "AllGather returned the wrong number of parts")
	for rank, got := range all {
		requireEqual("AllGather", got, part(rank))
		requireAligned(got)
		require(cap(got) == len(got), "appending to one part would overwrite the next")
	}
}

func checkAllToAll(g *collective.Group) {
	for _, scale := range scales {
		allToAll[byte](g, scale)
		allToAll[float64](g, scale)
	}
	// Sending a result back, as it is or in another list, restores the parts.
	for _, relist := range []bool{false, true, false} {
		sent := raggedParts[int](g, 5)
		received := collective.AllToAll(g, sent)
		if relist {
			received = slices.Clone(received)
		}
		for rank, got := range collective.AllToAll(g, received) {
			requireEqual("AllToAll of its own result", got, sent[rank])
		}
	}
}

func raggedPart[T collective.Word](scale, from, to int) []T {
	return values[T](raggedLength(scale, from, to), from+scale, to)
}

func raggedParts[T collective.Word](g *collective.Group, scale int) [][]T {
	parts := make([][]T, g.Size())
	for to := range parts {
		parts[to] = raggedPart[T](scale, g.Rank(), to)
	}
	return parts
}

func allToAll[T collective.Word](g *collective.Group, scale int) {
	parts := raggedParts[T](g, scale)
	all := collective.AllToAll(g, parts)
	require(len(all) == g.Size(), "AllToAll returned the wrong number of parts")
	require(unsafe.SliceData(all[g.Rank()]) == unsafe.SliceData(parts[g.Rank()]), "AllToAll copied the rank's own part")
	for from, got := range all {
		requireEqual("AllToAll", got, raggedPart[T](scale, from, g.Rank()))
		requireAligned(got)
	}
}

func checkAllReduce(g *collective.Group) {
	for _, n := range scales {
		allReduce[byte](g, n)
		allReduce[uint64](g, n)
	}
}

// allReduce sums with wraparound, which shows a term left out or taken twice.
func allReduce[T byte | uint64](g *collective.Group, n int) {
	want := make([]T, n)
	for rank := range g.Size() {
		add(want, values[T](n, rank, n))
	}
	got := values[T](n, g.Rank(), n)
	collective.AllReduce(g, got, add)
	requireEqual("AllReduce", got, want)
}

func add[T collective.Word](into, other []T) {
	for i, x := range other {
		into[i] += x
	}
}

// checkGrid works as an LU does: collectives down the columns of a grid while a
// broadcast along its rows is in flight. Each function's result outlives calls
// of the others.
func checkGrid(g *collective.Group) {
	const width = 3
	row, column := g.Split(g.Rank()/width, g.Rank()), g.Split(g.Rank()%width, g.Rank())
	defer row.Free()
	defer column.Free()
	require(row.Rank() == g.Rank()%width && column.Rank() == g.Rank()/width, "wrong place in the grid")

	for step, scale := range scales {
		root := step % row.Size()
		panel := values[float64](3*scale, g.Rank(), step)
		pending := collective.StartBroadcast(row, panel, root)
		gathered := collective.AllGather(column, []int{column.Rank()})
		allToAll[float64](column, scale)
		allReduce[uint64](column, scale)
		allReduce[byte](g, scale)
		for rank, got := range gathered {
			requireEqual("AllGather after other collectives", got, []int{rank})
		}
		pending.Wait()
		requireEqual("panel", panel, values[float64](3*scale, column.Rank()*width+root, step))
	}
}

// checkHuge moves megabytes through every operation, on the two smallest sizes
// that differ in their algorithms.
func checkHuge(c comm.Comm) {
	if c.Size() != 2 && c.Size() != 3 {
		return
	}
	shift(c, huge, 1)
	startBroadcast(c, huge, 1, 0)()
	g := collective.NewGroup(c)
	allGather[byte](g, huge/2)
	allToAll[byte](g, huge/2)
	allReduce[uint64](g, huge/8)
}
