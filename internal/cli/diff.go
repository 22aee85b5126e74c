package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/job"
)

func (s *session) diffCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "diff X Y",
		Short: "Compare two matrices, or two stacks, bit for bit",
		Args:  arguments(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			settled, err := s.settle(cmd)
			if err != nil {
				return err
			}
			var d job.Difference
			if err := s.run(cmd, settled.Settings, func(r *job.Rank, _ bool) { d = job.Diff(r, args[0], args[1]) }); err != nil {
				return err
			}
			return s.presentDifference(d)
		},
	}
}

func (s *session) presentDifference(d job.Difference) error {
	if !d.SameSize() {
		s.out.line(fmt.Sprintf("the shapes differ: %v and %v", d.Shapes[0], d.Shapes[1]))
		return errDiffers
	}
	shape := d.Shapes[0]
	if !d.Comparable() {
		s.out.line(fmt.Sprintf("the types differ: %v and %v", shape.Type, d.Shapes[1].Type))
		return errDiffers
	}
	entries := count(shape.Entries(), "entry", "entries")
	if shape.Type.IsComplex() {
		entries = fmt.Sprintf("%d real and imaginary parts", 2*shape.Entries())
	}
	if d.Entries == 0 {
		s.out.line("equal bits in " + entries)
		return nil
	}
	rows := []string{fmt.Sprintf("different\t%d of %s", d.Entries, entries), "first\t" + describeMismatch(shape, d.First)}
	if ulps := d.Farthest.Ulps(); ulps > 0 {
		rows = append(rows, fmt.Sprintf("farthest\t%s, %s apart", describeMismatch(shape, d.Farthest), count(ulps, "ulp", "ulps")))
	}
	if d.NaNs > 0 {
		rows = append(rows, fmt.Sprintf("with a NaN\t%d", d.NaNs))
	}
	if d.Zeros > 0 {
		rows = append(rows, fmt.Sprintf("sign of zero\t%d", d.Zeros))
	}
	s.out.table(rows)
	return errDiffers
}

func describeMismatch(shape matfile.Shape, m job.Mismatch) string {
	place := fmt.Sprintf("row %d, column %d", m.Row%shape.Rows+1, m.Col+1)
	if shape.Type.IsComplex() {
		place = fmt.Sprintf("row %d, column %d, %s part", m.Row%shape.Rows+1, m.Col/2+1, []string{"real", "imaginary"}[m.Col%2])
	}
	if shape.Stack {
		place = fmt.Sprintf("member %d, %s", m.Row/shape.Rows+1, place)
	}
	if m.Single {
		return fmt.Sprintf("%s: %v and %v", place, float32(m.X), float32(m.Y))
	}
	return fmt.Sprintf("%s: %v and %v", place, m.X, m.Y)
}
