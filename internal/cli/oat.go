package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

func (s *session) oatCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "oat",
		Short: "Tune the precision and the loops of your own Fortran, C, C++, CUDA or Go code",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return fmt.Errorf("name what to do; see %s --help", cmd.CommandPath())
		},
	}
	cmd.AddCommand(s.oatGenerateCommand(), s.oatTuneCommand())
	return cmd
}
