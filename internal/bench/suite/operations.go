package suite

import (
	"github.com/idem/idem/internal/bench/peer"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// trial is one side's operation on its own operands.
type trial struct {
	reset   func() // restores the inputs and erases the result, untimed
	run     func()
	result  matrix
	numbers func() []float64 // in place of a result, for other types and shapes
}

// side carries out the operations: idem in one variant, or a peer.
type side interface {
	multiply(a, b, c matrix)
	solve(a, b, x matrix) // x starts as a copy of b, and a may be overwritten
	solveUnrefined(a, x matrix)
	factor(a matrix)
	factorUnblocked(a matrix)
	factorDefinite(a matrix)
	solveDefinite(a, x matrix) // x starts as b
	solveUpper(u, x matrix)
	dot(x, y []float64) float64
	reduce(r reduction, x, y []float64) float64
	// routine returns the side's own form of a call.
	routine(name string, idem func(*engine.Options) error, arguments []peer.Argument) func()
}

// operation is something to time, at any size n.
type operation struct {
	name, peerRoutine string
	flops             func(n float64) float64
	words             func(n float64) float64 // both sides' memory together
	sizeFor           func(order int) int
	prepare           func(s side, l layout, n int) trial
	summary           func(result matrix) []float64 // what the sides must agree on, if not the sketch
	single            bool                          // whether they agree only as far as float32s can
	// rivals, if set, stand in for the peer's side. The fastest counts.
	rivals func(s *session, n, threads int) []entrant
}

var gemm = gemmOn("gemm", "normal")

// gemmOn returns the product of two matrices of a kind.
func gemmOn(name, kind string) operation {
	return gemmOf(name, independent(func(seed uint64) entries { return generated(kind, seed) }))
}

// independent returns two operands that differ in their seed.
func independent(seeded func(seed uint64) entries) func(int) (a, b entries) {
	return func(int) (a, b entries) { return seeded(1), seeded(2) }
}

func gemmOf(name string, operands func(n int) (a, b entries)) operation {
	return operation{
		name: name, peerRoutine: "dgemm", sizeFor: sameOrder,
		flops: func(n float64) float64 { return 2 * n * n * n },
		words: squares(7),
		prepare: func(s side, l layout, n int) trial {
			left, right := operands(n)
			a, b, c := l.filled(n, n, left), l.filled(n, n, right), l.zeros(n, n)
			return trial{reset: func() { clear(c.Local.Data) }, run: func() { s.multiply(a, b, c) }, result: c}
		},
	}
}

var (
	linearSolve         = solveOn("solve", func(int) entries { return normal(1) }, nil)
	illConditionedSolve = solveOn("solve-ill-conditioned", illConditioned, direction)
)

func solveOn(name string, matrixOf func(n int) entries, summary func(x matrix) []float64) operation {
	return operation{
		name: name, peerRoutine: "dgesv", sizeFor: sameOrder, summary: summary,
		flops: func(n float64) float64 { return 2*n*n*n/3 + 2*n*n },
		words: squares(6),
		prepare: func(s side, l layout, n int) trial {
			a, restoreA := l.overwritable(n, n, matrixOf(n))
			x, restoreX := l.overwritable(n, 1, normal(2))
			b := l.filled(n, 1, normal(2))
			return trial{reset: func() { restoreA(); restoreX() }, run: func() { s.solve(a, b, x) }, result: x}
		},
	}
}

// unrefinedSolve is what idem_pdgesv does, on column-major operands.
var unrefinedSolve = operation{
	name: "gesv", peerRoutine: "dgesv", sizeFor: sameOrder, flops: linearSolve.flops, words: squares(4),
	prepare: func(s side, l layout, n int) trial {
		l.columnMajor = true
		a, restoreA := l.overwritable(n, n, normal(1))
		x, restoreX := l.overwritable(n, 1, normal(2))
		return trial{reset: func() { restoreA(); restoreX() }, run: func() { s.solveUnrefined(a, x) }, result: x}
	},
}

// direction returns x over its first entry. With one tiny singular value, that is all that the peer gets right.
func direction(x matrix) []float64 {
	column := dist.Column(x, 0)
	for i := len(column) - 1; i >= 0; i-- {
		column[i] /= column[0]
	}
	return column
}

var unblockedLU = operation{
	name: "lu", peerRoutine: "dgetf2", sizeFor: sameOrder,
	flops: func(n float64) float64 { return 2 * n * n * n / 3 },
	words: squares(4),
	prepare: func(s side, l layout, n int) trial {
		l.block = 1
		a, restore := l.overwritable(n, n, normal(1))
		return trial{reset: restore, run: func() { s.factorUnblocked(a) }, result: a}
	},
}

var trsv = operation{
	name: "trsv", peerRoutine: "dtrsv", sizeFor: sameOrder,
	flops: func(n float64) float64 { return n * n },
	words: squares(2),
	prepare: func(s side, l layout, n int) trial {
		diagonal, offDiagonal := heavyDiagonal(n), normal(1)
		u := l.filled(n, n, func(i, j int) float64 {
			if i == j {
				return diagonal
			}
			return offDiagonal(i, j)
		})
		x, restore := l.overwritable(n, 1, normal(2))
		return trial{reset: restore, run: func() { s.solveUpper(u, x) }, result: x}
	},
}

var dot = operation{
	name: "dot", peerRoutine: "ddot",
	sizeFor: func(order int) int { return int(min(float64(order)*float64(order), maxSize)) },
	flops:   func(n float64) float64 { return 2 * n },
	words:   func(n float64) float64 { return 4 * n },
	prepare: func(s side, l layout, n int) trial {
		l.columnMajor = false
		x, y := l.filled(1, n, normal(1)).Local.Row(0), l.filled(1, n, normal(2)).Local.Row(0)
		sum := l.zeros(1, 1)
		return trial{reset: sum.Local.Clear, run: func() { sum.Local.Set(0, 0, s.dot(x, y)) }, result: sum}
	},
}

func sameOrder(order int) int { return order }

func squares(count float64) func(n float64) float64 {
	return func(n float64) float64 { return count * n * n }
}
