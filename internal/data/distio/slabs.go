package distio

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/base/team"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/data/matgen"
	"github.com/idem/idem/internal/dist"
)

// Share returns the caller's equal share of some slabs. Shares follow each other in the order of the ranks.
func (io IO) Share(slabs int) dist.Span {
	rank, each, spare := io.Comm.Rank(), slabs/io.Comm.Size(), slabs%io.Comm.Size()
	return dist.Span{From: rank*each + min(rank, spare), To: (rank+1)*each + min(rank+1, spare)}
}

// HasSlabs reports whether ReadSlabs may be used, as it may on all but text and pipes.
func (in *Input) HasSlabs() bool { return in.seekable || in.generated != nil }

// ReadSlabs fills dst with whole slabs, from the given one on. T is the input's type. It is not collective.
func ReadSlabs[T view.Number](in *Input, dst []T, first int, threads *team.Team) error {
	if in.generated == nil {
		err := matfile.ReadSlabs(in.reader, dst, first)
		return cmp.Or(in.checkUnchanged(), err)
	}
	_, size := in.Shape.Slabs()
	threads.ForRanges(len(dst)/size, 1+windowEntries/size, func(_, from, to int) {
		matgen.Slabs(*in.generated, dst[from*size:to*size], first+from)
	})
	return nil
}

// DigestShares returns on rank 0 the digest of all the ranks' entries, in the order of the ranks.
func DigestShares[T view.Number](io IO, mine []T) string {
	raw := matfile.LittleEndian(mine)
	exchange := func(send []byte, to int, recv []byte, from int) []byte {
		recv, err := io.Comm.SendRecv(send, to, recv, from)
		if err != nil {
			abort.Fail(err)
		}
		return recv
	}
	if !io.isRoot() {
		exchange(nil, comm.NoRank, nil, root) // so that messages do not pile up at rank 0
		for piece := range slices.Chunk(raw, 8*windowEntries) {
			exchange(piece, root, nil, comm.NoRank)
		}
		exchange(nil, root, nil, comm.NoRank)
		return ""
	}
	hash := sha256.New()
	hash.Write(raw)
	var piece []byte
	for rank := 1; rank < io.Comm.Size(); rank++ {
		exchange(nil, rank, nil, comm.NoRank)
		for more := true; more; more = len(piece) > 0 {
			piece = exchange(nil, comm.NoRank, piece, rank)
			hash.Write(piece)
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// Divisible reports whether the output is a .npy file, as WriteShares needs.
func (o *Output) Divisible() bool {
	var format string
	if o.io.isRoot() && o.file.Divisible() {
		format = "npy"
	}
	return agree.Text(o.io.Grid.All, format, root) != ""
}

// WriteShares writes a Divisible output, of which each rank's share writes some entries, and all of them every one.
func (o *Output) WriteShares(shape matfile.Shape, share func(*matfile.Part) error) {
	o.divide(shape)
	agree.On(o.io.Grid.All, o.sync(share(o.part)))
}
