package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/host"
	"github.com/idem/idem/internal/bench/accuracy"
	"github.com/idem/idem/internal/blas/signatures"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/report"
)

// At order 1 the bounds allow a single ε, and one complex product or quotient can lose more.
const minVerifiedSize, maxVerifiedSize, maxVerifiedMembers = 2, 1024, 100_000

func (s *session) verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Test the accuracy of the batched routines, and of a peer BLAS, against their error bounds",
		Long: `Test the accuracy of the batched routines, and of a peer BLAS, against their error bounds.

It prints each routine's worst ratio of error to bound, over all its flags. The errors are
computed exactly, so there is no tolerance: a ratio above 1 fails, with exit code 3.`,
		Example: "  idem batch verify --plot ratios.png\n  idem batch verify --peer libopenblas.so --routines dgemm,trsm --sizes 16,100",
		Args:    arguments(0, 0),
	}
	var plan accuracy.Plan
	var peerPath, plotPath fileName
	names := cmd.Flags().StringSlice("routines", nil, "test only these `routines`, such as dgemm, or gemm for all its types")
	cmd.Flags().IntSliceVar(&plan.Sizes, "sizes", []int{4, 8, 16, 32}, "the `orders` of the matrices")
	cmd.Flags().IntVar(&plan.Members, "members", 4, "`N` problems for each size and each choice of flags")
	cmd.Flags().Uint64Var(&plan.Seed, "seed", 1, "a whole number `S` that selects the problems")
	cmd.Flags().Var(&peerPath, "peer", "test this shared library's Fortran BLAS too")
	cmd.Flags().Var(&plotPath, "plot", "draw the ratios in a .svg, .png or .pdf file")
	addOptions(cmd, "method", "threads")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		settled, err := s.settle(cmd)
		if err != nil {
			return err
		}
		if s.tasks() > 1 {
			return errors.New("batch verify runs on one task; start it with no launcher")
		}
		plan.Threads = cmp.Or(settled.Threads, s.cpus())
		if err := settlePlan(&plan, *names, string(plotPath)); err != nil {
			return err
		}
		var subjects []accuracy.Subject
		for _, arithmetic := range []arith.Arithmetic{arith.Exact, arith.Ordered} {
			subjects = append(subjects, accuracy.Idem(engine.Options{Arithmetic: arithmetic, Method: settled.Method, Threads: plan.Threads, Kernels: settled.Kernels}))
		}
		if peerPath != "" {
			peer, err := accuracy.Peer(string(peerPath), plan.Routines)
			if err != nil {
				return err
			}
			subjects = append(subjects, peer)
		}
		return s.runVerification(plan, subjects, string(plotPath))
	}
	return cmd
}

// settlePlan chooses the routines, and refuses what cannot be done before any work is.
func settlePlan(plan *accuracy.Plan, names []string, plotPath string) error {
	matches := func(r signatures.Routine, name string) bool {
		name = strings.ToLower(strings.TrimSpace(name))
		return name == r.Name || name == r.Name[1:]
	}
	for _, name := range names {
		if !slices.ContainsFunc(accuracy.Routines(), func(r signatures.Routine) bool { return matches(r, name) }) {
			return fmt.Errorf("--routines: %.40q is none of gemm, symm, hemm, syrk, herk, syr2k, her2k, trmm and trsm, with or without a type's letter", name)
		}
	}
	plan.Routines = slices.DeleteFunc(accuracy.Routines(), func(r signatures.Routine) bool {
		return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return matches(r, name) })
	})
	plan.Sizes = slices.Compact(slices.Sorted(slices.Values(plan.Sizes)))
	if len(plan.Sizes) == 0 || plan.Sizes[0] < minVerifiedSize || slices.Max(plan.Sizes) > maxVerifiedSize {
		return fmt.Errorf("--sizes: want orders from %d to %d", minVerifiedSize, maxVerifiedSize)
	}
	if plan.Members < 1 || plan.Members > maxVerifiedMembers {
		return fmt.Errorf("--members: want a whole number from 1 to %d", maxVerifiedMembers)
	}
	if _, err := report.PlotFormat(plotPath); err != nil && plotPath != "" {
		return fmt.Errorf("--plot: %w", err)
	}
	const bytesOfAnEntry = 20 * 16 // in the problems, their copies, the results and the garbage of all those
	size := float64(slices.Max(plan.Sizes))
	return host.Check("the test", bytesOfAnEntry*size*size*float64(plan.Members))
}

func (s *session) runVerification(plan accuracy.Plan, subjects []accuracy.Subject, plotPath string) error {
	if s.progress != nil {
		s.progress.Start("verify", plan.Work())
		plan.Done = s.progress.Add
	}
	report, err := plan.Run(subjects)
	if s.progress != nil {
		s.progress.Stop()
	}
	if err != nil {
		return err
	}
	failure := s.presentRatios(report)
	if plotPath != "" {
		if err := report.SavePlot(plotPath); err != nil {
			return fmt.Errorf("--plot: %w", err)
		}
	}
	return failure
}

func (s *session) presentRatios(report *accuracy.Report) error {
	rows := []string{"routine\terror\t" + strings.Join(report.Subjects, "\t")}
	var failures []string
	for k, routine := range report.Routines {
		row := routine.Name + "\t" + accuracy.TestOf(routine.Function)
		for subject, series := range report.Series[k] {
			worst := series.Worst()
			row += fmt.Sprintf("\t%.3g", worst.Ratio)
			if !worst.Passes() {
				row += " FAILS"
				failures = append(failures, fmt.Sprintf("%s %s at size %d with %s", report.Subjects[subject], routine.Name, worst.Size, worst.Flags))
			}
		}
		rows = append(rows, row)
	}
	s.out.table(rows)
	if len(failures) > 0 {
		return verdict{exitUntrusted, "beyond the error bound: " + strings.Join(failures, "; ")}
	}
	s.out.line("every ratio of error to bound is at most 1")
	return nil
}
