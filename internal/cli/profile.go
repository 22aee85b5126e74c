package cli

import (
	"fmt"
	"time"

	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/setup/profile"
)

// inForce returns this task's kernels and profile. Under a launcher, a warning waits for meet.
func (s *session) inForce() (profile.InForce, error) {
	set, err := s.chooseKernels()
	if err != nil {
		return profile.InForce{}, err
	}
	f := profile.Resolve(set)
	s.warning = f.Warning
	if s.tasks() == 1 {
		s.shareWarning(collective.Self())
	}
	return f, nil
}

// shareWarning prints the warning of the lowest rank that has one, since only rank 0 is heard.
func (s *session) shareWarning(all *collective.Group) {
	if warning, found := agree.First(all, s.warning); found {
		s.tell("warning: " + warning)
	}
	s.warning = ""
}

// profileRows describes what is in force.
func profileRows(f profile.InForce) []string {
	h := profile.ThisHardware(f.Options.Kernels)
	rows := []string{fmt.Sprintf("hardware\t%s: %v", h.Signature(), h)}
	p := f.Profile
	if p == nil {
		return append(rows, "profile\tnone: the default tuning")
	}
	rows = append(rows, "profile\t"+f.Path,
		fmt.Sprintf("tuned\ton %q, %s, for %q", p.Origin.Node, p.Origin.Date.Format(time.DateOnly), p.Origin.Objective))
	for _, setting := range p.Tuning.Settings() {
		rows = append(rows, "  "+setting.Name+"\t"+setting.Value)
	}
	if p.Plan != nil {
		rows = append(rows, fmt.Sprintf("  plan\t%v (only with --plan tuned)", p.Plan))
	}
	if p.Selector != nil {
		rows = append(rows, "  selector\t"+p.Selector.String())
	}
	if p.GPUSelector != nil {
		rows = append(rows, "  gpu-selector\t"+p.GPUSelector.String())
	}
	return rows
}
