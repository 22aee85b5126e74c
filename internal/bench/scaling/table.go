package scaling

import (
	"fmt"
	"io"
	"strings"
)

// writeCSV prints only numbers, hex digests and its own words, so no cell needs quotes or is a formula.
func writeCSV(out io.Writer, study []series) error {
	var table strings.Builder
	table.WriteString("series,ranks,grid,block,threads,order,seconds,gflops,speedup,efficiency,digest\n")
	for _, s := range study {
		for _, r := range s.runs {
			fmt.Fprintf(&table, "%s,%d,%dx%d,%d,%d,%d,%.6g,%.6g,%.3f,%.3f,%s\n", s.name, r.ranks, r.gridRows, r.gridCols,
				r.block, r.threads, r.order, r.seconds, r.gflops(), s.speedup(r), s.efficiency(r), r.digest)
		}
	}
	_, err := io.WriteString(out, table.String())
	return err
}
