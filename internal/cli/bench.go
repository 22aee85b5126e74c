package cli

import (
	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/bench/suite"
)

const benchDescription = `Times idem, alone or in turn with a peer library.

Suites:
  node     GEMM, a refined solve and a dot product, beside dgemm, dgesv and ddot
  calls    the shapes that LAPACK and applications send, in all four types
  cliffs   data that decay to underflow, have NaNs or infinities, or are huge or tiny
  solve    the default solve of normal, ill-conditioned and complex systems, and
           --prove, beside dgesv and zgesv
  definite Cholesky's factorization and solve --spd, beside dpotrf and dposv
  blas     routines of the BLAS in all four types, each beside its namesake
  vectors  the same for levels 1 and 2
  batch    batches of GEMM at sizes 4 to 64, in the cache and from memory, beside
           the fastest of a dgemm loop and libxsmm without and with prefetching
  paper    GEMM, unblocked LU and a triangular solve by each method, beside
           dgemm, dgetf2 and dtrsv
  ozaki    ozaki-dense, and every Ozaki variant on family2 with 98% zeros,
           beside dgemm
  hard     exact GEMM and LU of sparse, graded, integer and cancelling inputs,
           beside dgemm and dgetrf
  cluster  GEMM, the solve, gesv and Cholesky on the ranks of an MPI job, beside
           ScaLAPACK at the best grid and block size that a short search finds

Times are medians. Each ratio is idem's time over the peer's in one pair of runs.
The command fails if idem's result and the peer's disagree.`

const benchExamples = `  idem bench --peer libopenblas.so --threads 1,2
  idem bench --suite paper --only '^gemm/'
  mpirun -n 4 idem bench --suite cluster --peer libopenblas.so --scalapack libscalapack.so`

func (s *session) benchCommand() *cobra.Command {
	var o suite.Options
	cmd := &cobra.Command{
		Use:     "bench",
		Short:   "Time idem beside a peer BLAS, LAPACK or ScaLAPACK",
		Long:    benchDescription,
		Example: benchExamples,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := s.meet(facts(cmd), nil); err != nil {
				return err
			}
			err := suite.Run(o, s.world, s.out)
			if err != nil && s.tasks() > 1 { // The ranks do not agree on their errors.
				s.world.Abort(exitBadInput, "idem: "+err.Error())
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Suite, "suite", "node", "`NAME` of the suite: node, calls, cliffs, solve, definite, blas, vectors, batch, paper, ozaki, hard or cluster")
	flags.StringVar(&o.Only, "only", "", "time only the cases, such as gemm/exact, that match `REGEX`")
	flags.StringVar(&o.Peer, "peer", "", "shared library `LIB` with BLAS and LAPACK")
	flags.StringVar(&o.ScaLAPACK, "scalapack", "", "shared library `LIB` with ScaLAPACK, which runs on --peer (cluster suite)")
	flags.StringVar(&o.Loops, "loops", "", "shared library `LIB` built from bench/batchloops.c, which runs on --peer (batch suite)")
	flags.StringArrayVar(&o.Matrices, "matrix", nil, "also time the LU of the matrix in `FILE` (hard suite; may be repeated)")
	flags.IntSliceVar(&o.Threads, "threads", nil, "thread counts `T,...` (default 1 and all CPUs; under a launcher, the rank's share)")
	flags.IntVar(&o.Size, "size", 0, "order `N` of every matrix, with N² terms in a dot product (default: the suite's)")
	flags.IntVar(&o.Repeat, "repeat", 5, "number `R` of timed runs, after one to warm up")
	flags.StringVar(&o.Grid, "grid", "", "idem's grid of ranks, `PxQ` (cluster suite)")
	flags.IntVar(&o.Block, "block", 0, "idem's block size `NB`")
	flags.BoolVar(&o.JSON, "json", false, "print one JSON object")
	return cmd
}
