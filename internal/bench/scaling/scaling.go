// Package scaling turns run records into a table and a plot of strong and weak scaling.
package scaling

import (
	"fmt"
	"io"
)

// Write prints the table as CSV, and saves the plot unless its path is empty.
func Write(out io.Writer, records []string, plotPath string) error {
	study, err := loadStudy(records)
	if err != nil {
		return err
	}
	if plotPath != "" {
		if err := savePlot(plotPath, study); err != nil {
			return fmt.Errorf("--plot: %w", err)
		}
	}
	return writeCSV(out, study)
}
