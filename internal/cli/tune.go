package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/tune/node"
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
			job := node.Job{CPUs: s.cpus(), Tell: s.out.line, Warn: func(message string) { s.tell("warning: " + message) }}
			if job.Config, err = node.LoadConfig(string(configPath)); err != nil {
				return err
			}
			if cmd.Flags().Changed("budget") {
				if err := job.SetBudget(budget); err != nil {
					return fmt.Errorf("--budget: %w", err)
				}
			}
			if job.Kernels, err = s.chooseKernels(); err != nil {
				return err
			}
			if err = job.Run(cmd.Context(), string(place)); errors.Is(err, node.ErrToleranceMissed) {
				return verdict{exitUntrusted, err.Error()}
			}
			return err
		},
	}
	cmd.Flags().Var(&configPath, "config", "read the objective, the sizes and more from a YAML `file`")
	cmd.Flags().StringVar(&budget, "budget", node.DefaultBudget.String(), "take about this `time`")
	cmd.Flags().Var(&place, "profile", "write the profile to this .yaml `file`, or into this directory (default: where runs look for it)")
	return cmd
}
