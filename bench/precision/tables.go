package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/idem/idem/internal/tune/ampt"
)

// A score sums up the seeds of one entrant at one tolerance, by the fresh runs of their winners.
type score struct {
	speedUps, runs []float64
	kept           int // the winners that kept to the tolerance
}

func (s *study) score(e entrant, tolerance float64) (sc score) {
	for _, of := range s.searches(e, tolerance) {
		fresh, speedUp := s.Fresh[s.winner(of)], 1.0
		if of.Feasible(fresh) {
			sc.kept, speedUp = sc.kept+1, 1/fresh.Time
		}
		sc.speedUps, sc.runs = append(sc.speedUps, speedUp), append(sc.runs, float64(len(s.Asked[idOf(of)])))
	}
	return sc
}

func (sc score) mean() float64 { return stat.GeometricMean(sc.speedUps, nil) }

func (sc score) String() string {
	return fmt.Sprintf("%.2f in %.0f", sc.mean(), stat.Mean(sc.runs, nil))
}

func printRow(out io.Writer, cells ...string) {
	_, _ = fmt.Fprintf(out, "| %s |\n", strings.Join(cells, " | "))
}

func printHeader(out io.Writer, cells ...string) {
	_, _ = fmt.Fprintln(out)
	printRow(out, cells...)
	_, _ = fmt.Fprintln(out, "|"+strings.Repeat("---|", len(cells)))
}

func printTables(out io.Writer, studies []*study) {
	printHeader(out, "Example", "Parameters", "Vectors measured", "Of which failed", "All single: speed-up", "All single: error")
	for _, s := range studies {
		var failed int
		for _, r := range s.Measured {
			if r.Failure != "" {
				failed++
			}
		}
		lowest := s.Fresh[ampt.Key(s.retyping.Lowest())]
		figures := []string{fmt.Sprintf("%.2f", 1/lowest.Time), fmt.Sprintf("%.1e", lowest.Error)}
		if lowest.Failure != "" {
			figures = []string{"", lowest.Failure}
		}
		printRow(out, append([]string{s.name, fmt.Sprint(len(s.retyping.Space)), fmt.Sprint(len(s.Measured)), fmt.Sprint(failed)}, figures...)...)
	}
	printContest(out, studies)
	if !slices.ContainsFunc(studies, func(s *study) bool { return s.config != "" }) {
		printComponents(out, studies)
	}
}

func printContest(out io.Writer, studies []*study) {
	printHeader(out, "Example", "Tolerance", "AMPT-GA", "Its seeds", "Delta debugging", "Naive GA", "Delta, longer", "÷ delta", "÷ naive", "Winners kept it", "Neighbours kept it")
	for _, s := range studies {
		for k, tolerance := range s.tolerances {
			genetic, delta, naive := s.score(contestants[0], tolerance), s.score(contestants[1], tolerance), s.score(contestants[2], tolerance)
			longer := s.score(contestants[3], tolerance)
			var kept, tried int
			for _, of := range s.searches(contestants[0], tolerance) {
				if counts, changed := s.NeighborsKept[s.winner(of)]; changed {
					kept, tried = kept+counts[k], tried+len(s.Neighbors)
				}
			}
			printRow(out, s.name, fmt.Sprintf("%.0e", tolerance), genetic.String(), fmt.Sprintf("%.2f–%.2f", slices.Min(genetic.speedUps), slices.Max(genetic.speedUps)),
				delta.String(), naive.String(), longer.String(), fmt.Sprintf("%.2f", genetic.mean()/delta.mean()), fmt.Sprintf("%.2f", genetic.mean()/naive.mean()),
				fmt.Sprintf("%d/%d", genetic.kept+delta.kept+naive.kept+longer.kept, len(contestants)*s.seeds), fmt.Sprintf("%d/%d", kept, tried))
		}
	}
}

func printComponents(out io.Writer, studies []*study) {
	header := []string{"Switched off"}
	for _, s := range studies {
		header = append(header, s.name)
	}
	printHeader(out, append(header, "Mean")...)
	for _, component := range append([]ampt.Component{""}, ampt.Components...) {
		row, means := []string{string(component)}, []float64(nil)
		if component == "" {
			row[0] = "nothing"
		}
		for _, s := range studies {
			sc := s.score(entrant{method: ampt.Genetic, without: component}, s.tolerances[1])
			row, means = append(row, sc.String()), append(means, sc.mean())
		}
		printRow(out, append(row, fmt.Sprintf("%.2f", stat.GeometricMean(means, nil)))...)
	}
}
