package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/base/parse"
	"github.com/idem/idem/internal/tune/node"
	"github.com/idem/idem/tune"
)

func (s *session) tuneCommand() *cobra.Command {
	var configPath, place fileName
	var budget string
	cmd := &cobra.Command{
		Use:   "tune",
		Short: "Find the fastest settings for this node, and save them as its profile",
		Long: `Find the fastest settings for this node, and save them as its profile. No profile changes a result.

A log (.jsonl) and a report (.html) go beside the profile. A tuning that was
stopped goes on from its log. Keep the node free of other work meanwhile.`,
		Example: "  idem tune\n  idem tune --config configs/tune.yaml --budget 60s --profile node.yaml",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if s.tasks() > 1 {
				return errors.New("tune runs as one task with the whole node; jobs/tune.sh tunes many nodes")
			}
			o := tune.NodeOptions{Config: string(configPath), Profile: string(place)}
			if cmd.Flags().Changed("budget") {
				o.Budget, err = parse.Duration(budget)
				if err != nil {
					return fmt.Errorf("--budget: %w", err)
				}
			}
			return s.tuneNode(cmd.Context(), o)
		},
	}
	cmd.Flags().Var(&configPath, "config", "read the objective, the sizes and more from a YAML `file`")
	cmd.Flags().StringVar(&budget, "budget", node.DefaultBudget.String(), "take about this `time`")
	cmd.Flags().Var(&place, "profile", "write the profile to this .yaml `file`, or into this directory (default: where runs look for it)")
	return cmd
}

func (s *session) tuneNode(ctx context.Context, o tune.NodeOptions) error {
	if _, err := s.chooseKernels(); err != nil { // It warns of an instruction set that cannot run here.
		return err
	}
	o.CPUs, o.Progress = s.cpus(), s.out.line
	o.Warn = func(message string) { s.tell("warning: " + message) }
	result, err := tune.Node(ctx, o)
	if result != nil {
		s.out.line("profile: " + result.Profile)
		s.out.line("report: " + result.Report)
	}
	return tuningVerdict(err)
}

// tuningVerdict gives a missed tolerance its exit code.
func tuningVerdict(err error) error {
	if errors.Is(err, tune.ErrToleranceMissed) {
		return verdict{exitUntrusted, err.Error()}
	}
	return err
}
