// Package suite is the command "idem bench", which times idem beside a peer library.
package suite

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/setup/launch"
)

const description = `Times idem, alone or in turn with a peer library.

Suites:
  node     GEMM, a refined solve and a dot product, beside dgemm, dgesv and ddot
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
  cluster  GEMM and a refined solve on the ranks of an MPI job, beside pdgemm
           and pdgesv at the best grid and block size that a short search finds

Times are medians. Each ratio is idem's time over the peer's in one pair of runs.
The command fails if idem's result and the peer's disagree.`

const examples = `  idem bench --peer libopenblas.so --threads 1,2
  idem bench --suite paper --only '^gemm/'
  mpirun -n 4 idem bench --suite cluster --peer libopenblas.so --scalapack libscalapack.so`

// New returns the command. world is nil unless a launcher started the process.
func New(world *launch.World) *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:     "bench",
		Short:   "Time idem beside a peer BLAS, LAPACK or ScaLAPACK",
		Long:    description,
		Example: examples,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return run(o, world, cmd.OutOrStdout()) },
	}
	flags := cmd.Flags()
	flags.StringVar(&o.suite, "suite", "node", "`NAME` of the suite: node, blas, vectors, batch, paper, ozaki, hard or cluster")
	flags.StringVar(&o.only, "only", "", "time only the cases, such as gemm/exact, that match `REGEX`")
	flags.StringVar(&o.peerPath, "peer", "", "shared library `LIB` with BLAS and LAPACK")
	flags.StringVar(&o.scalapackPath, "scalapack", "", "shared library `LIB` with ScaLAPACK, which runs on --peer (cluster suite)")
	flags.StringVar(&o.loopsPath, "loops", "", "shared library `LIB` built from bench/batchloops.c, which runs on --peer (batch suite)")
	flags.StringArrayVar(&o.matrices, "matrix", nil, "also time the LU of the matrix in `FILE` (hard suite; may be repeated)")
	flags.IntSliceVar(&o.threads, "threads", nil, "thread counts `T,...` (default 1 and all CPUs; under a launcher, the rank's share)")
	flags.IntVar(&o.size, "size", 0, "order `N` of every matrix, with N² terms in a dot product (default: the suite's)")
	flags.IntVar(&o.repeat, "repeat", 5, "number `R` of timed runs, after one to warm up")
	flags.StringVar(&o.grid, "grid", "", "idem's grid of ranks, `PxQ` (cluster suite)")
	flags.IntVar(&o.block, "block", 0, "idem's block size `NB`")
	flags.BoolVar(&o.json, "json", false, "print one JSON object")
	return cmd
}

func run(o options, world *launch.World, out io.Writer) (err error) {
	defer abort.Catch(&err)
	s, err := newSession(o, world)
	if err != nil {
		return err
	}
	defer s.close()
	if s.ranks.Rank() != 0 {
		out = io.Discard
	}
	r := s.newReport()
	if o.json {
		s.measure(func(row result) { r.Results = append(r.Results, row) })
		return r.writeJSON(out)
	}
	t := startTable(out, r)
	s.measure(t.add)
	return t.err
}
