// Package cli is the idem command: its flags, its output and its exit codes.
package cli

import (
	"errors"
	"io"
	"os"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/base/host"
	"github.com/idem/idem/internal/data/checkpoint"
	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/setup/launch"
)

const (
	exitDone      = 0
	exitDiffers   = 1
	exitCrashed   = 1 // as in package launch
	exitBadInput  = 2
	exitUntrusted = 3
	exitBySignal  = 128 // plus its number
)

// A verdict ends a command that did its work with another code than 0. Every
// rank reaches the same one.
type verdict struct {
	code    int
	message string // may be empty
}

func (v verdict) Error() string { return v.message }

var errDiffers = verdict{code: exitDiffers}

// Main runs the command that the process was started with, and exits.
func Main() {
	if err := host.CheckLimits(); err != nil {
		os.Exit(newSession(nil, os.Stdout, os.Stderr).conclude(err))
	}
	if len(os.Args) > 1 && os.Args[1] == runName {
		os.Exit(runProgram(os.Args[1:]))
	}
	if !joinsJob(os.Args[1:]) {
		var out, errOut io.Writer = os.Stdout, os.Stderr
		if task, _ := launch.ThisTask(); task.Rank > 0 {
			out, errOut = io.Discard, io.Discard
		}
		os.Exit(newSession(nil, out, errOut).main())
	}
	launch.Main(func(world *launch.World) int { return newSession(world, os.Stdout, os.Stderr).main() })
}

func (s *session) main() (exitCode int) {
	s.exitOnSignals()
	s.exitCode.Store(new(s.execute(os.Args[1:])))
	return *s.exitCode.Load()
}

// withoutMPI is the annotation of a command that each of a launcher's tasks runs alone.
const withoutMPI = "without-mpi"

// joinsJob reports whether a launcher's tasks must form one job to run a command line. They do
// for a bad one too, or the launcher might end task 0 before it has said why.
func joinsJob(args []string) bool {
	root := newSession(nil, io.Discard, io.Discard).rootCommand()
	root.InitDefaultHelpCmd()
	root.InitDefaultVersionFlag()
	cmd, rest, err := root.Find(args)
	if err != nil {
		return true
	}
	cmd.InitDefaultHelpFlag()
	_, runsAlone := cmd.Annotations[withoutMPI]
	if runsAlone {
		return false
	}
	if cmd.ParseFlags(rest) != nil {
		return true
	}
	return cmd != root && cmd.Name() != "help" && !cmd.Flags().Changed("help")
}

func (s *session) execute(args []string) (exitCode int) {
	root := s.rootCommand()
	root.SetArgs(args)
	return s.conclude(root.Execute())
}

func (s *session) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "idem",
		Short: "Dense linear algebra with the same bits on any number of ranks",
		Long: `Dense linear algebra with the same bits on any number of ranks.

An input is a .npy, .mtx or .mtx.gz file, FILE.npz[:NAME], a text table such as CSV,
- for standard input, or gen:KIND:SIZE[:SEED] to make one in place.
Exit codes: 0 done, 1 results differ, 2 bad usage or input, 3 singular or inaccurate.`,
		Example:           "  idem repro\n  idem solve A.mtx b.mtx -o x.npy --ranks 4",
		Version:           record.ThisProgram().Version,
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: protectInputs,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	root.AddCommand(s.solveCommand(), s.luCommand(), s.choleskyCommand(), s.gemmCommand(), s.batchCommand(), s.genCommand(), s.diffCommand(), s.reproCommand(),
		runCommand(), s.infoCommand(), s.benchCommand(), s.tuneCommand(), s.predictCommand(), s.explainCommand(), s.oatCommand(), s.scalingCommand())
	root.SetOut(s.out)
	root.SetErr(s.errOut)
	return root
}

// conclude reports how the command ended, once for all ranks.
func (s *session) conclude(err error) (exitCode int) {
	if !s.met {
		if disagreement := s.meet(nil, err); disagreement != nil {
			err = disagreement
		}
	}
	if s.pipeClosed.Load() {
		return exitBySignal + int(syscall.SIGPIPE)
	}
	if err == nil {
		err = s.out.err
	}
	if err == nil {
		return exitDone
	}
	if err.Error() != "" {
		s.tell(err.Error())
	}
	if v, ok := errors.AsType[verdict](err); ok {
		return v.code
	}
	if stopped, ok := errors.AsType[*checkpoint.Stopped](err); ok {
		return exitBySignal + stopped.Signal
	}
	return exitBadInput
}
