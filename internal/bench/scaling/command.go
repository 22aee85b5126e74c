// Package scaling is the command "idem scaling", which turns run records into a table and a plot.
package scaling

import (
	"fmt"

	"github.com/spf13/cobra"
)

const description = `Prints as CSV how a solve scales, from records saved with idem solve --json.

The run on the fewest ranks is the baseline. Runs of its order form the strong
series, and the others the weak one. Speedup is a run's rate of operations over
the baseline's, and efficiency is the same for one rank's rate.`

// Command returns the command.
func Command() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "scaling RECORD RECORD...",
		Short:   "Tabulate and plot strong and weak scaling from run records",
		Long:    description,
		Example: "  idem scaling run-*.json --plot scaling.svg > scaling.csv",
		Args:    cobra.MinimumNArgs(2),
	}
	plotPath := cmd.Flags().String("plot", "", "draw the efficiencies in a .svg, .png or .pdf `file`")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		study, err := loadStudy(paths)
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("plot") {
			if err := savePlot(*plotPath, study); err != nil {
				return fmt.Errorf("--plot: %w", err)
			}
		}
		return writeCSV(cmd.OutOrStdout(), study)
	}
	return cmd
}
