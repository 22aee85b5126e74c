package cli

import (
	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/bench/scaling"
)

func (s *session) scalingCommand() *cobra.Command {
	var plotPath fileName
	cmd := &cobra.Command{
		Use:   "scaling RECORD RECORD...",
		Short: "Tabulate and plot strong and weak scaling from run records",
		Long: `Prints as CSV how a solve scales, from records saved with idem solve --json.

The run on the fewest ranks is the baseline. Runs of its order form the strong
series, and the others the weak one. Speedup is a run's rate of operations over
the baseline's, and efficiency is the same for one rank's rate.`,
		Example: "  idem scaling run-*.json --plot scaling.svg > scaling.csv",
		Args:    cobra.MinimumNArgs(2),
		RunE: func(_ *cobra.Command, records []string) error {
			return scaling.Write(s.out, records, string(plotPath))
		},
	}
	cmd.Flags().Var(&plotPath, "plot", "draw the efficiencies in a .svg, .png or .pdf `file`")
	return cmd
}
