// Package distio moves matrices between files and a grid of ranks, none of which
// holds more than its own part and a few small buffers.
//
// All ranks share the reading and writing of a .npy file. Text, pipes and digests
// have an order, so they pass through rank 0. Every call is collective, and a bad
// file unwinds all ranks with the same [agree.Error].
package distio

import (
	"iter"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/dist"
)

const (
	root = 0

	// windowEntries bounds each buffer. It is at least the longest run of package files.
	windowEntries = 1 << 16

	// Workspace bounds the entries that one rank's buffers hold.
	Workspace = 8 * windowEntries
)

// IO is one rank's access to files. Grid.All is the group of Comm.
type IO struct {
	Comm comm.Comm
	Grid dist.Grid
	Warn func(message string) // called on rank 0; may be nil
}

func (io IO) isRoot() bool { return io.Comm.Rank() == root }

// Digest returns [matfile.Digest] of m on rank 0, and "" on the others.
func Digest[T view.Number](io IO, m dist.Matrix[T]) (digest string) {
	shape := matfile.Shape{Rows: m.Rows.Len, Cols: m.Cols.Len, Type: matfile.TypeOf[T]()}
	throughRoot(io, m, shape.Type, func(whole wholeMatrix) { digest = matfile.Digest(shape, whole) })
	return digest
}

// span returns at most count indices from the given one on, all below limit.
func span(from, count, limit int) dist.Span {
	return dist.Span{From: min(from, limit), To: min(from+count, limit)}
}

// held returns the places at which the caller holds its indices in s.
func held(x dist.Axis, s dist.Span) dist.Span {
	return dist.Span{From: x.Local(s.From), To: x.Local(s.To)}
}

// stretches cuts indices, or the places of one rank, where their owner or their
// continuity may change.
func stretches(x dist.Axis, s dist.Span) iter.Seq[dist.Span] {
	if x.Group.Size() == 1 {
		x.Block = max(x.Len, 1)
	}
	return x.Spans(s)
}
