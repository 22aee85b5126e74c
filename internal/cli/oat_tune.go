package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/idem/idem/tune"
)

func (s *session) oatTuneCommand() *cobra.Command {
	configPath, output := fileName(""), fileName("oat-results")
	cmd := &cobra.Command{
		Use:   "tune --config FILE",
		Short: "Find the fastest version of a program that keeps to a tolerance",
		Long: `Find the fastest version of a program that keeps to a tolerance.

Candidates are built and run by the config's commands, in scratch copies of the program's tree. The winner,
a patch and a report go into a folder, from which a search that was stopped goes on.
The exit code is 3 if no candidate keeps to the tolerances.`,
		Example: "  idem oat tune --config examples/precision/cloud/variables.yaml",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case configPath == "":
				return errors.New("give --config with the file that names the sources, the commands and the tolerance")
			case s.tasks() > 1:
				return errors.New("oat tune runs as one task; a program that needs many has its launcher in the config's run")
			}
			return s.tuneProgram(cmd.Context(), string(configPath), string(output))
		},
	}
	cmd.Flags().Var(&configPath, "config", "the YAML `file` with the sources, the commands and the tolerances")
	cmd.Flags().VarP(&output, "output", "o", "the `folder` for the winner, the patch, the report and the log")
	return cmd
}

func (s *session) tuneProgram(ctx context.Context, configPath, output string) error {
	var result *tune.ProgramResult
	var err error
	s.windingDown(ctx, func(ctx context.Context) {
		result, err = tune.Program(ctx, tune.ProgramOptions{Config: configPath, Output: output, Progress: s.out.line})
	})
	if result == nil {
		return err
	}
	for _, search := range result.Searches {
		s.out.line("\n" + search.Title)
		for _, sentence := range search.Summary {
			s.out.line("  " + sentence)
		}
		if search.Winner != nil {
			s.out.line("  Patch: " + search.Winner.Patch)
		}
	}
	s.out.line("\nReport: " + result.Report)
	return tuningVerdict(err)
}

// windingDown runs work that a signal cancels and waits for, before it ends the process.
func (s *session) windingDown(ctx context.Context, work func(context.Context)) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	done := make(chan struct{})
	s.windDown.Store(new(func() { cancel(); <-done }))
	work(ctx)
	close(done)
	if s.windDown.Swap(nil) == nil {
		select {} // The signal sets the exit code.
	}
}
