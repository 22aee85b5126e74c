package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/ozaki"
)

const (
	slicesOption       = "slices"
	productErrorOption = "max-product-error"
	allSlices          = "all"
)

func parseSlices(s *settings, text string) error {
	s.Accuracy.Slices = 0
	if text == allSlices {
		return nil
	}
	return parseWhole(&s.Accuracy.Slices, text, 1, ozaki.MaxSlices)
}

func parseProductError(s *settings, text string) error {
	var tolerance *record.Number
	err := parseTolerance(&tolerance, text)
	s.Accuracy.Tolerance = float64(*cmp.Or(tolerance, new(record.Number)))
	return err
}

// settleOzaki reconciles the method with the command and with the two options that drop
// products of slices. Of those, the one from the stronger source wins.
func (s *settings) settleOzaki(cmd *cobra.Command) error {
	if s.Method.IsOzaki() && cmd.Flags().Lookup(slicesOption) == nil {
		return fmt.Errorf("%s: %v only multiplies, so it serves gemm and not %s; use auto", s.sources["method"].place, s.Method, nameOf(cmd))
	}
	from, toleranceFrom := s.sources[slicesOption], s.sources[productErrorOption]
	if from.precedence > toleranceFrom.precedence {
		s.Accuracy.Tolerance = 0
	} else if from.precedence < toleranceFrom.precedence {
		s.Accuracy.Slices = 0
	}
	if s.Accuracy.Slices == 0 {
		from = toleranceFrom
	}
	switch err := s.Accuracy.Check(); {
	case err != nil:
		return fmt.Errorf("%s and %s: %w", from.place, toleranceFrom.place, err)
	case s.Accuracy == ozaki.Accuracy{}:
	case s.Arithmetic != arith.Exact:
		return fmt.Errorf("%s: %v arithmetic has no slices to drop; use exact", from.place, s.Arithmetic)
	case s.Method == engine.Auto:
		s.Method = engine.Ozaki
	case !s.Method.IsOzaki():
		return fmt.Errorf("%s: the method %v has no slices to drop; use auto or an ozaki method", from.place, s.Method)
	}
	return nil
}

// ozakiRows returns the part of a report that the Ozaki methods add.
func ozakiRows(run *record.Record) []string {
	if run.Ozaki == nil {
		return nil
	}
	f := run.Ozaki.Features
	rows := []string{fmt.Sprintf("slices\t%d dense and %d sparse in A, %d in B", f.DenseSlices, f.SparseSlices, f.SlicesOfB)}
	if kept := run.Settings.Slices; kept > 0 {
		rows = append(rows, fmt.Sprintf("error bound\t%v × |alpha| × max|row of A| × max|column of B| before rounding, with %s",
			float64(run.Ozaki.ErrorBound), count(kept, "slice", "slices")))
	}
	return rows
}
