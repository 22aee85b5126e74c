package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/base/host"
	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/setup/launch"
)

func (s *session) infoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "info",
		Short: "Show the version, the kernels, MPI, the resources in reach and the profile",
		Args:  arguments(0, 0),

		Annotations: map[string]string{withoutMPI: ""},
		RunE: func(*cobra.Command, []string) error {
			tuned, err := s.inForce()
			if err != nil {
				return err
			}
			chosen := tuned.Options.Kernels
			var available []string
			for _, set := range kernel.Available() {
				available = append(available, set.Name)
			}
			ranks, cpus, nodeRanks := "1", s.cpus(), 1
			if task, launched := launch.ThisTask(); launched {
				ranks, cpus, nodeRanks = strconv.Itoa(task.Count), task.Threads(), task.NodeCount
			}
			if ranks == "0" {
				ranks = "known only once MPI starts"
			}
			p := record.ThisProgram()
			rows := []string{
				"version\t" + p.Version,
				fmt.Sprintf("built with\t%s for %s", p.Go, p.Platform),
				fmt.Sprintf("kernels\t%s (available: %s)", chosen.Name, strings.Join(available, ", ")),
				"MPI\t" + cmp.Or(launch.MPIVersion(), "not built in"),
				gpusRow(),
				"ranks\t" + ranks,
				fmt.Sprintf("threads\t%d", chosen.Tuning.ThreadsFor(cpus, nodeRanks)),
			}
			if bytes, known := host.Available(); known {
				rows = append(rows, fmt.Sprintf("memory\t%s available", host.Format(float64(bytes))))
			}
			s.out.table(append(rows, profileRows(tuned)...))
			return nil
		},
	}
}
