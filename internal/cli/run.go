package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/setup/env"
	"github.com/idem/idem/internal/setup/preload"
)

// A shell's codes for a program that does not start.
const (
	exitCannotRun = 126
	exitNotFound  = 127
)

const runName = "run"

// runProgram is the whole of "idem run". The launcher's place in the job, and the signals, are the program's.
func runProgram(args []string) (exitCode int) {
	root := &cobra.Command{Use: "idem", SilenceErrors: true, SilenceUsage: true}
	root.AddCommand(runCommand())
	root.SetArgs(args)
	err := root.Execute()
	if err == nil {
		return exitDone
	}
	if err.Error() != "" {
		fmt.Fprintln(os.Stderr, "idem:", err)
	}
	if v, ok := errors.AsType[verdict](err); ok {
		return v.code
	}
	return exitBadInput
}

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   runName + " [--arith exact|ordered] -- PROGRAM [ARG...]",
		Short: "Run an unchanged program on idem's BLAS, LAPACK and ScaLAPACK",
		Long: `Run an unchanged program on idem's BLAS, LAPACK and ScaLAPACK, and then say on stderr what idem served.
The program's output and exit code pass through. Under a launcher, put this command after mpirun or srun.`,
		Example:               "  idem run -- python3 model.py\n  mpirun -n 4 idem run --arith ordered -- ./simulation",
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name a program: idem run -- PROGRAM [ARG...]")
			}
			arithmetic, err := runArithmetic(cmd)
			if err != nil {
				return err
			}
			return runPreloaded(preload.Program{Arguments: args, Arithmetic: arithmetic, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr})
		},
	}
	cmd.Flags().String("arith", arith.Exact.String(), "the `arithmetic`: exact or ordered")
	cmd.Flags().SetInterspersed(false)
	return cmd
}

// runArithmetic also refuses what would end the program at its first call.
func runArithmetic(cmd *cobra.Command) (arith.Arithmetic, error) {
	_, errThreads := env.Threads()
	_, _, errKernels := env.Kernels()
	if err := errors.Join(errThreads, errKernels); err != nil {
		return 0, err
	}
	flag := cmd.Flag("arith")
	if !flag.Changed {
		return env.Arithmetic()
	}
	arithmetic, err := arith.ParseArithmetic(flag.Value.String())
	if err != nil {
		return 0, fmt.Errorf("--arith: %w", err)
	}
	return arithmetic, nil
}

func runPreloaded(p preload.Program) error {
	exitCode, report, err := p.Run()
	if _, ok := errors.AsType[preload.StartError](err); ok {
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
			return verdict{code: exitNotFound, message: err.Error()}
		}
		return verdict{code: exitCannotRun, message: err.Error()}
	}
	if err != nil {
		return err
	}
	text := "idem: warning: no call of the BLAS or LAPACK reached idem\n"
	if served := report.Served(); served != "" {
		text = fmt.Sprintf("idem: in %v arithmetic, served %s\n", p.Arithmetic, served)
	}
	for _, warning := range report.Warnings() {
		text += "idem: warning: " + warning + "\n"
	}
	fmt.Fprint(p.Stderr, text) // in one write, since other ranks may be printing too
	return verdict{code: exitCode}
}
