package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/data/checkpoint"
)

const checkpointFlag, intervalFlag = "checkpoint", "checkpoint-interval"

func addCheckpointFlags(cmd *cobra.Command) {
	cmd.Flags().Var(new(fileName), checkpointFlag, "save the factorization in this `folder` as it goes, and go on from what is there")
	cmd.Flags().Duration(intervalFlag, 0, "the `time` between saves, such as 90s or 2h (default 10m, or more if saves are slow)")
}

// settleCheckpoints reads those flags, if cmd has them, and lets signals reach the factorization.
func (s *session) settleCheckpoints(cmd *cobra.Command) (o checkpoint.Options, err error) {
	if cmd.Flags().Lookup(checkpointFlag) == nil {
		return o, nil
	}
	o.Dir = cmd.Flag(checkpointFlag).Value.String()
	o.Interval, _ = cmd.Flags().GetDuration(intervalFlag) // It has that type.
	switch {
	case !cmd.Flags().Changed(intervalFlag):
	case o.Dir == "":
		return o, errors.New("--checkpoint-interval needs --checkpoint")
	case o.Interval < time.Nanosecond:
		return o, fmt.Errorf("--checkpoint-interval must be positive, not %v", o.Interval)
	}
	o.Interrupt = &s.interrupt
	return o, nil
}
