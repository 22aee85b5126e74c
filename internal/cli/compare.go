package cli

import (
	"fmt"

	"github.com/idem/idem/internal/data/record"
)

// compareRecords sets each saved record against the first.
func (s *session) compareRecords(paths []string) (outcome error) {
	runs := make([]*record.Record, len(paths))
	for k, path := range paths {
		var err error
		runs[k], err = record.Load(path)
		if err != nil {
			return err
		}
	}
	for k := 1; k < len(runs); k++ {
		c := record.Compare(runs[0], runs[k])
		s.out.line(fmt.Sprintf("%s and %s: %s", paths[0], paths[k], summarize(c)))
		var rows []string
		for _, group := range []struct {
			title       string
			differences []record.Difference
		}{{"input", c.Inputs}, {"setting", c.Settings}, {"result", c.Results}, {"harmless", c.Harmless}} {
			for _, d := range group.differences {
				rows = append(rows, fmt.Sprintf("  %s\t%s\t%s\t%s", group.title, d.Name, d.First, d.Second))
			}
		}
		s.out.table(rows)
		if !c.Agree() {
			outcome = errDiffers
		}
	}
	return outcome
}

func summarize(c record.Comparison) string {
	switch {
	case c.Agree():
		return "the same inputs gave the same result"
	case len(c.Inputs) > 0:
		return "the inputs differ"
	case len(c.Settings) > 0:
		return "the settings differ, and so does the result"
	}
	return "the result differs, with the same inputs and settings"
}
