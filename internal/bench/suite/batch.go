package suite

import (
	"context"
	"fmt"

	"github.com/idem/idem/internal/base/team"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/solvers/batch"
)

const batchSuite = "batch"

// batchShape is the entries in each operand of a batch, and how often one run goes over them.
type batchShape struct {
	name            string
	entries, passes int
}

// A cached batch fits an L2 cache of 512 KiB, and a streamed one takes 96 MiB.
var batchShapes = []batchShape{{"cached", 1 << 14, 256}, {"streamed", 1 << 22, 1}}

// batchProblems times C += A·B on strided batches.
func batchProblems() (problems []problem) {
	for _, shape := range batchShapes {
		for _, n := range []int{4, 8, 16, 32, 64} {
			problems = append(problems, problem{shape.operation(fmt.Sprintf("%s-%d", shape.name, n)), n, arithmetics})
		}
	}
	return problems
}

func (shape batchShape) members(n float64) int { return max(int(float64(shape.entries)/(n*n)), 1) }

func (shape batchShape) operation(name string) operation {
	const operandsOfAllSides = 3 * 4
	return operation{
		name: name, sizeFor: sameOrder,
		flops: func(n float64) float64 { return 2 * cubed(n) * float64(shape.members(n)*shape.passes) },
		words: func(n float64) float64 { return operandsOfAllSides * n * n * float64(shape.members(n)) },
		prepare: func(s side, _ layout, n int) trial {
			return shape.trial(n, func(a, b, c []float64) func() {
				groups := []batch.Group[float64]{{
					Count: shape.members(float64(n)), ColumnMajor: true, M: n, N: n, K: n, Alpha: 1, Beta: 1,
					A: batch.Strided(a, n, n*n), B: batch.Strided(b, n, n*n), C: batch.Strided(c, n, n*n),
				}}
				return s.routine(name, func(o *engine.Options) (err error) {
					options := []batch.Option{batch.Arithmetic(o.Arithmetic), batch.Threads(o.Threads)}
					for pass := 0; pass < shape.passes && err == nil; pass++ {
						err = batch.Run(context.Background(), batch.Gemm, groups, nil, options...)
					}
					return err
				}, nil)
			})
		},
		rivals: shape.rivals,
	}
}

// rivals returns each loop that has a kernel for the size. Threads take equal parts of the batch.
func (shape batchShape) rivals(s *session, n, threads int) (rivals []entrant) {
	s.blas.SetThreads(1)
	members, workers := shape.members(float64(n)), team.New(threads)
	for _, loop := range s.loops {
		if !loop.Run(n, 0, 0, nil, nil, nil) {
			continue
		}
		t := shape.trial(n, func(a, b, c []float64) func() {
			return func() {
				workers.ForRanges(members, (members+threads-1)/threads, func(_, from, to int) {
					at := from * n * n
					loop.Run(n, to-from, shape.passes, a[at:], b[at:], c[at:])
				})
			}
		})
		rivals = append(rivals, entrant{t, loop.Name, layout{grid: s.idemGrid}})
	}
	return rivals
}

// trial gives one side its operands. A long one repeats a run of normal entries.
func (shape batchShape) trial(n int, runOn func(a, b, c []float64) func()) trial {
	const period = 1 << 14
	length := shape.members(float64(n)) * n * n
	var operands, runs [3][]float64
	fill := func(i int) {
		for at := 0; at < length; at += period {
			copy(operands[i][at:], runs[i])
		}
	}
	for i := range operands {
		operands[i], runs[i] = view.Make[float64](length), normals[float64](period, uint64(i+1))
		fill(i)
	}
	a, b, c := operands[0], operands[1], operands[2]
	return trial{reset: func() { fill(2) }, run: runOn(a, b, c), numbers: func() []float64 { return c }}
}
