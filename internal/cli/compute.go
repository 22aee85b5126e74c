package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/job"
	"github.com/idem/idem/internal/setup/launch"
)

var computeOptions = []string{"arith", "method", "ranks", "grid", "block", "threads"}

// A computation is a job that ends in a record.
type computation interface {
	Run(*job.Rank) *record.Record
}

func (s *session) solveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "solve A [B] -o X",
		Short:   "Solve A·X = B for the true solution, rounded once; B defaults to ones",
		Example: "  idem solve A.mtx b.mtx -o x.npy --ranks 4\n  idem solve gen:normal:2000 gen:normal:2000x3:2 --no-output --json",
		Args:    arguments(1, 2),
	}
	s.makeComputation(cmd, func(settled *settings, args []string, output string) (computation, error) {
		solve := settled.solve
		solve.A, solve.B, solve.Output = args[0], optional(args, 1), output
		return solve, nil
	}, proveOption, spdOption, "refine", "precision", "max-backward-error", "max-forward-error", planOption, deviceOption)
	addCheckpointFlags(cmd)
	return cmd
}

func (s *session) luCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lu A -o LU",
		Short: "Factor P·A = L·U, with partial pivoting",
		Args:  arguments(1, 1),
	}
	var pivots fileName
	cmd.Flags().Var(&pivots, "pivots", "write the pivots: row k was swapped with row P[k], counting from 0")
	s.makeComputation(cmd, func(_ *settings, args []string, output string) (computation, error) {
		return job.LU{A: args[0], Output: output, Pivots: string(pivots)}, nil
	}, deviceOption)
	addCheckpointFlags(cmd)
	return cmd
}

func (s *session) choleskyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cholesky A -o L",
		Short: "Factor a symmetric or Hermitian positive definite A = L·Lᴴ, and give its log-determinant",
		Args:  arguments(1, 1),
	}
	s.makeComputation(cmd, func(_ *settings, args []string, output string) (computation, error) {
		return job.Cholesky{A: args[0], Output: output}, nil
	}, deviceOption)
	addCheckpointFlags(cmd)
	return cmd
}

func (s *session) gemmCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gemm A B -o OUT",
		Short: "Multiply: OUT = alpha·A·B + beta·C",
		Args:  arguments(2, 2),
	}
	product := addProductFlags(cmd)
	s.makeComputation(cmd, func(_ *settings, args []string, output string) (computation, error) {
		return product(args, output)
	}, slicesOption, productErrorOption, planOption, deviceOption)
	return cmd
}

// addProductFlags gives cmd the flags of a product, and returns the function that reads them.
func addProductFlags(cmd *cobra.Command) func(args []string, output string) (job.GEMM, error) {
	var added fileName
	alpha, beta := scalar(1), scalar(0)
	cmd.Flags().Var(&added, "add", "the matrix C")
	cmd.Flags().Var(&alpha, "alpha", "the factor of A·B")
	cmd.Flags().Var(&beta, "beta", "the factor of C (default 1 with --add)")
	transA, transB := addTransposition(cmd, "A"), addTransposition(cmd, "B")
	return func(args []string, output string) (job.GEMM, error) {
		if added == "" && beta != 0 {
			return job.GEMM{}, errors.New("--beta is not 0, so --add must name the matrix C")
		}
		if added != "" && !cmd.Flags().Changed("beta") {
			beta = 1
		}
		return job.GEMM{
			A: args[0], B: args[1], C: string(added), Output: output,
			Alpha: complex128(alpha), Beta: complex128(beta), TransA: transA(), TransB: transB(),
		}, nil
	}
}

func addTransposition(cmd *cobra.Command, operand string) func() job.Transposition {
	flag := addChoice(cmd, "trans-"+strings.ToLower(operand), "how to transpose "+operand, none, string(job.Transposed), string(job.ConjugateTransposed))
	return func() job.Transposition { return job.Transposition(strings.TrimPrefix(flag.word, none)) }
}

// makeComputation gives cmd the flags that computations share, and has it run the one that plan returns.
func (s *session) makeComputation(cmd *cobra.Command, plan func(settled *settings, args []string, output string) (computation, error), extraOptions ...string) {
	var output fileName
	cmd.Flags().VarP(&output, "output", "o", "write the result to a .npy, .mtx or .mtx.gz file")
	noOutput := cmd.Flags().Bool("no-output", false, "report on the result without writing it")
	asJSON := cmd.Flags().Bool("json", false, "print the run's record")
	addOptions(cmd, slices.Concat(computeOptions, extraOptions)...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if (output == "") != *noOutput && !isPrediction(cmd) {
			return errors.New("give either -o with the output file, or --no-output")
		}
		settled, err := s.settle(cmd)
		if err == nil {
			err = s.followPlan(cmd, settled)
		}
		if err == nil {
			err = settled.settleDevice(cmd)
		}
		if err == nil {
			settled.Checkpoints, err = s.settleCheckpoints(cmd)
		}
		if err != nil {
			return err
		}
		work, err := plan(settled, args, string(output))
		if err != nil {
			return err
		}
		if isPrediction(cmd) {
			return s.predict(settled, work.(predictable), *asJSON)
		}
		settled.DigestInputs = *asJSON
		settled.Publish = func(run *record.Record) error { return s.present(run, *asJSON) }
		var run *record.Record
		if err := s.run(cmd, settled.Settings, func(r *job.Rank, first bool) {
			if mine := work.Run(r); first {
				run = mine
			}
		}); err != nil {
			return err
		}
		return s.verdictOn(run)
	}
}

// present prints a record.
func (s *session) present(run *record.Record, asJSON bool) error {
	run.Settings.Transport = record.InProcess
	if s.tasks() > 1 {
		run.Settings.Transport, run.Program.MPI = record.OverMPI, launch.MPIVersion()
	}
	if asJSON {
		return run.Write(s.out)
	}
	if run.Digest != "" {
		s.out.table(reportRows(run))
	}
	return s.out.err
}

func (s *session) verdictOn(run *record.Record) error {
	switch {
	case run.Status == record.OK:
	case run.Command == "lu":
		s.tell("warning: " + run.Message)
	default:
		return verdict{exitUntrusted, run.Message}
	}
	return nil
}
