package job

import (
	"fmt"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/data/distio"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/data/matgen"
)

// Generate writes m to path without holding it in memory.
func Generate(r *Rank, m matgen.Matrix, path string) {
	out := r.io.Create(path)
	defer out.Discard()
	r.Progress.Start("gen", float64(m.Type.Parts()*m.Entries()))
	if m.Type == matfile.Float64 && !m.Stack || !out.Divisible() {
		if m.Stack {
			refuse(fmt.Errorf("%s: a stack needs a .npy file", path))
		}
		out.WriteSource(m.Shape, watchedSource{m, r})
	} else {
		byType(m.Type, generateSlabs[float64], generateSlabs[float32], generateSlabs[complex128], generateSlabs[complex64])(r, m, out)
	}
	out.Commit()
}

func generateSlabs[T view.Number](r *Rank, m matgen.Matrix, out *distio.Output) {
	r.reserveWindows(fmt.Sprintf("writing a %v array", m.Shape), m.Shape, 1)
	out.WriteShares(m.Shape, func(part *matfile.Part) error {
		var values []T
		_, size := m.Slabs()
		for window := range r.windows(m.Shape) {
			values = resized(values, window.Len()*size)
			matgen.Slabs(m, values, window.From)
			if err := matfile.WriteAt(part, values, window.From*size); err != nil {
				return err
			}
			r.engine.Progress(m.Type.Parts() * len(values) * r.Grid.Ranks())
		}
		return nil
	})
}

// watchedSource reports each entry that it makes as work.
type watchedSource struct {
	source matfile.Source
	rank   *Rank
}

func (s watchedSource) Row(i, j int, dst []float64) {
	s.source.Row(i, j, dst)
	// Rows are for a .npy file, which the ranks share equally.
	s.rank.engine.Progress(len(dst) * s.rank.Grid.Ranks())
}

func (s watchedSource) Column(i, j int, dst []float64) {
	s.source.Column(i, j, dst)
	s.rank.engine.Progress(len(dst))
}
