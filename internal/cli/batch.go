package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/job"
	"github.com/idem/idem/internal/linalg/solve"
)

func (s *session) batchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "batch",
		Short: "Multiply or solve stacks of matrices, and test the accuracy of batches",
		Long: `Multiply or solve stacks of matrices, and test the accuracy of batches.

A stack is a 3-D .npy array of members, rows and columns, in float32, float64, complex64 or
complex128, or gen:KIND:MEMBERSxROWSxCOLS[:SEED][:TYPE]. A 2-D array serves every member.`,
		Example: "  idem batch gemm A.npy B.npy -o C.npy --ranks 4\n  idem batch solve gen:normal:100000x8x8:complex64 --no-output",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(s.batchGemmCommand(), s.batchTrsmCommand(), s.batchSolveCommand(), s.verifyCommand())
	return cmd
}

func (s *session) batchGemmCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gemm A B -o OUT",
		Short: "Multiply each member: OUT = alpha·A·B + beta·C",
		Args:  arguments(2, 2),
	}
	product := addProductFlags(cmd)
	s.makeComputation(cmd, func(_ *settings, args []string, output string) (computation, error) {
		g, err := product(args, output)
		return job.BatchGEMM(g), err
	}, deviceOption)
	return writesStack(cmd)
}

func (s *session) batchTrsmCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trsm A B -o X",
		Short: "Solve A·X = alpha·B for each triangle in A",
		Args:  arguments(2, 2),
	}
	alpha := scalar(1)
	cmd.Flags().Var(&alpha, "alpha", "the factor of B")
	side := addChoice(cmd, "side", "where A stands beside X", "left", "right")
	uplo := addChoice(cmd, "uplo", "the triangle of A to read", "lower", "upper")
	trans := addChoice(cmd, "trans", "how to transpose A", "none", "transpose", "conjugate-transpose")
	diag := addChoice(cmd, "diag", "whether to take A's diagonal as ones", "non-unit", "unit")
	s.makeComputation(cmd, func(_ *settings, args []string, output string) (computation, error) {
		return job.BatchTRSM{
			A: args[0], B: args[1], Output: output, Alpha: complex128(alpha),
			Side: side.word, Uplo: uplo.word, Trans: trans.word, Diag: diag.word,
		}, nil
	})
	return writesStack(cmd)
}

func (s *session) batchSolveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "solve A [B] -o X",
		Short: "Solve A·X = B for each member, and check it; B defaults to ones",
		Args:  arguments(1, 2),
	}
	var steps int
	s.makeComputation(cmd, func(_ *settings, args []string, output string) (computation, error) {
		if steps != 0 && steps < solve.DefaultSteps {
			return nil, fmt.Errorf("--refine: a batch takes 0, or %d to certify each member, not %d", solve.DefaultSteps, steps)
		}
		return job.BatchSolve{A: args[0], B: optional(args, 1), Output: output, Certify: steps > 0}, nil
	})
	cmd.Flags().IntVar(&steps, "refine", 0, "`N` = 30 gives each member's true solution, rounded once; 0 gives that of gesv")
	cmd.Flag("refine").Annotations = map[string][]string{noOption: {}}
	return writesStack(cmd)
}

// writesStack fits the help of a computation's flags to stacks.
func writesStack(cmd *cobra.Command) *cobra.Command {
	cmd.Flag("output").Usage = "write the result to a .npy file"
	cmd.Flag("method").Usage, _, _ = strings.Cut(cmd.Flag("method").Usage, " or, for gemm")
	cmd.Flag("grid").Hidden, cmd.Flag("block").Hidden = true, true // taken, since one config serves all commands
	return cmd
}
