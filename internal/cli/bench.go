package cli

import (
	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/bench/suite"
)

// benchCommand wraps a command whose ranks do not agree on their errors.
func (s *session) benchCommand() *cobra.Command {
	cmd := suite.New(s.world)
	measure := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := s.meet(facts(cmd), nil); err != nil {
			return err
		}
		err := measure(cmd, args)
		if err != nil && s.tasks() > 1 {
			s.world.Abort(exitBadInput, "idem: "+err.Error())
		}
		return err
	}
	return cmd
}
