package cli

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/tune/program"
	sources "github.com/idem/idem/internal/tune/rewrite/source"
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
	config, err := program.LoadConfig(configPath)
	if err != nil {
		return err
	}
	prog, err := sources.Load(config.Paths(config.Sources...), config.Paths(config.Include...))
	if err != nil {
		return err
	}
	var report *program.Report
	s.windingDown(ctx, func(ctx context.Context) { report, err = program.Tune(ctx, config, prog, output, s.out.line) })
	if err != nil {
		return err
	}
	for _, pass := range report.Passes {
		s.out.line("\n" + pass.Title())
		for _, sentence := range report.Summary(pass) {
			s.out.line("  " + sentence)
		}
		if pass.Status == program.Improved {
			s.out.line("  Patch: " + filepath.Join(output, pass.Name+".patch"))
		}
	}
	s.out.line("\nReport: " + filepath.Join(output, "report.html"))
	if !report.Feasible() {
		return verdict{exitUntrusted, "no candidate keeps to the tolerances"}
	}
	return nil
}

// windingDown runs work that a signal cancels and waits for, before it ends the process.
func (s *session) windingDown(ctx context.Context, work func(context.Context)) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	done := make(chan struct{})
	s.windDown.Store(new(func() { cancel(); <-done }))
	work(ctx)
	if close(done); s.windDown.Swap(nil) == nil {
		select {} // The signal sets the exit code.
	}
}
