// Package solvers solves dense linear systems and multiplies matrices, with results
// whose bits depend only on the inputs and the [Arithmetic]: not on the CPU, the
// threads, the ranks or the release. docs/arithmetic.md defines them.
//
// A solution is the true one, rounded once, and comes with a [Certificate]. docs/go.md is a tutorial.
//
// [Solve], [SolveComplex], [Factor], [Multiply] and [Dot] work on gonum's types in one process. Any
// number of goroutines may call them at once. A [Grid] does the same for matrices
// that are spread over ranks, and [GlobalSum], [GlobalDot] and [GlobalNorm] reduce
// vectors that are.
//
// When its context ends, a call soon returns the context's error.
//
// The environment variables IDEM_NUM_THREADS and IDEM_ISA set the default number of
// threads and the instruction set. Nothing in the environment changes a result.
package solvers
