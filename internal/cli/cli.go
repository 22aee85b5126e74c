// Package cli is the idem command: its flags, its output and its exit codes.
package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/setup/launch"
)

const (
	exitDone      = 0
	exitDiffers   = 1
	exitCrashed   = 1 // as in package launch
	exitBadInput  = 2
	exitUntrusted = 3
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
	launch.Main(func(world *launch.World) int {
		s := newSession(world, os.Stdout, os.Stderr)
		s.exitOnSignals()
		s.exitCode.Store(new(s.execute(os.Args[1:])))
		return *s.exitCode.Load()
	})
}

func (s *session) execute(args []string) (exitCode int) {
	root := &cobra.Command{
		Use:   "idem",
		Short: "Dense linear algebra with the same bits on any number of ranks",
		Long: `Dense linear algebra with the same bits on any number of ranks.

A matrix is a .npy, .mtx or .mtx.gz file, or gen:KIND:SIZE[:SEED] to make one in place.
Exit codes: 0 done, 1 results differ, 2 bad usage or input, 3 singular or inaccurate.`,
		Example:           "  idem repro\n  idem solve A.mtx b.mtx -o x.npy --ranks 4",
		Version:           record.ThisProgram().Version,
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	root.AddCommand(s.solveCommand(), s.luCommand(), s.gemmCommand(), s.batchCommand(), s.genCommand(), s.diffCommand(), s.reproCommand(),
		s.infoCommand(), s.benchCommand(), s.tuneCommand(), s.predictCommand(), s.explainCommand(), s.oatCommand(), s.scalingCommand())
	root.SetArgs(args)
	root.SetOut(s.out)
	root.SetErr(s.errOut)
	return s.conclude(root.Execute())
}

// conclude reports how the command ended, once for all ranks.
func (s *session) conclude(err error) (exitCode int) {
	if !s.met {
		if disagreement := s.meet(nil, err); disagreement != nil {
			err = disagreement
		}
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
	return exitBadInput
}
