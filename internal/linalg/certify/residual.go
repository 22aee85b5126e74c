package certify

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/idem/idem/accum"
	"github.com/idem/idem/internal/arith/sums"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
)

// A word is one term of an unrounded solution: values·2^unit, in A's variables.
type word struct {
	values []float64
	unit   int
}

// A residual is b − A·x̃, exactly, for an x̃ that grows by words.
type residual struct {
	b []float64
	// scaledB holds if b is a right-hand side for Â.
	scaledB bool
	// onGrid makes it inexact, by the [Matrix.gridLoss] of each word.
	onGrid bool
	// frames holds the residual over 2^unit, for each band of the caller's share of the rows. Before the first word it is nil.
	frames [][]byte
	unit   int
	// rounded·2^exponent is the residual in Â's rows. A part of it is 0 only if the true one is.
	rounded  []float64
	exponent int
}

// bandRows rows of A stay in the cache while all the words pass.
const bandRows = 8

// A subtraction takes A times one word from each of some residuals, in one pass over A. The ranks in a
// row of the grid send each other their terms, so that each holds the sums of a share of the rows.
type subtraction struct {
	*Checker
	residuals []*residual
	words     []word
	forms     [][][]float64 // the caller's parts of each word's negatedForms
	ceilings  []int         // of the words for residuals that are onGrid
	workers   []subtractor
}

type subtractor struct {
	sum, other accum.Accumulator
	frames     []byte
}

// subtract updates each residual by its word, and rounds it at its exponent.
func (c *Checker) subtract(residuals []*residual, words []word) {
	s := subtraction{c, residuals, words, make([][][]float64, len(words)), make([]int, len(words)), make([]subtractor, c.e.Team().Size())}
	across := c.a.Grid.Across
	share := s.share(across.Rank())
	for k, r := range residuals {
		for _, form := range c.negatedForms(words[k].values) {
			s.forms[k] = append(s.forms[k], dist.Mine(c.a.Cols, form))
		}
		if r.onGrid {
			s.ceilings[k] = c.ceilingOf(words[k].values)
		}
		if r.frames == nil {
			r.frames, r.unit = make([][]byte, bandsIn(share)), words[k].unit
		}
	}
	theirs := s.exchangeTerms()

	width := len(residuals) * c.parts
	rounded := make([]float64, share.Len()*width)
	s.eachBand(share, func(w *subtractor, band int, rows dist.Span) {
		s.finishBand(w, band, rows, theirs[band], rounded[(rows.From-share.From)*width:])
	})
	whole := dist.CollectRows(c.a.Rows, width, slices.Concat(collective.AllGather(across, rounded)...))
	for k, vector := range c.vectorsOf(whole, len(residuals)) {
		residuals[k].unit, residuals[k].rounded = words[k].unit, vector
	}
}

// share returns the local rows whose sums a rank of the caller's grid row holds.
func (s *subtraction) share(rank int) dist.Span {
	rows, ranks := s.a.Local.Rows, s.a.Grid.Across.Size()
	return dist.Span{From: rank * rows / ranks, To: (rank + 1) * rows / ranks}
}

func bandsIn(share dist.Span) int { return (share.Len() + bandRows - 1) / bandRows }

func (s *subtraction) eachBand(share dist.Span, f func(w *subtractor, band int, rows dist.Span)) {
	const termsPerTask, termsLikeARow = 1 << 17, 512
	perRow := len(s.words) * s.parts * s.a.Local.Cols
	s.e.Team().ForRanges(bandsIn(share), 1+termsPerTask/(bandRows*(perRow+termsLikeARow)), func(worker, from, to int) {
		for band := from; band < to; band++ {
			first := share.From + band*bandRows
			f(&s.workers[worker], band, dist.Span{From: first, To: min(first+bandRows, share.To)})
		}
		s.e.Progress((to - from) * bandRows * perRow)
	})
}

// exchangeTerms returns, for each band of the caller's share, each other rank's sums of its own terms.
func (s *subtraction) exchangeTerms() [][][]byte {
	across := s.a.Grid.Across
	theirs := make([][][]byte, bandsIn(s.share(across.Rank())))
	if across.Size() == 1 {
		return theirs
	}
	out := make([][]byte, across.Size())
	for rank := range out {
		if rank != across.Rank() {
			out[rank] = s.termsFor(s.share(rank))
		}
	}
	for _, message := range collective.AllToAll(across, out) {
		for band := 0; len(message) > 0; band++ {
			end := binary.LittleEndian.Uint32(message)
			theirs[band], message = append(theirs[band], message[4:end]), message[end:]
		}
	}
	return theirs
}

// termsFor returns the caller's sums for a share: each band's length, and then its frames.
func (s *subtraction) termsFor(share dist.Span) []byte {
	bands := make([][]byte, bandsIn(share))
	s.eachBand(share, func(w *subtractor, band int, rows dist.Span) {
		w.frames = append(w.frames[:0], 0, 0, 0, 0)
		for k, forms := range s.forms {
			for i := rows.From; i < rows.To; i++ {
				for _, form := range forms {
					w.sum.Reset()
					s.addTerms(&w.sum, k, i, form)
					w.frames = sums.AppendFrame(w.frames, &w.sum)
				}
			}
		}
		binary.LittleEndian.PutUint32(w.frames, uint32(len(w.frames)))
		bands[band] = slices.Clone(w.frames)
	})
	return slices.Concat(bands...)
}

// finishBand updates the sums of some rows, and rounds them into a row of parts for each.
func (s *subtraction) finishBand(w *subtractor, band int, rows dist.Span, theirs [][]byte, rounded []float64) {
	width := len(s.words) * s.parts
	for k, r := range s.residuals {
		unit, before := s.words[k].unit, r.frames[band]
		w.frames = w.frames[:0]
		for i := rows.From; i < rows.To; i++ {
			first := s.parts * s.a.Rows.Global(i)
			for part, form := range s.forms[k] {
				if r.frames[band] == nil {
					s.start(&w.sum, r, first+part)
				} else {
					before = sums.ReadFrame(&w.sum, before)
					rescale(&w.sum, r.unit-unit)
				}
				s.addTerms(&w.sum, k, i, form)
				for rank := range theirs {
					theirs[rank] = sums.ReadFrame(&w.other, theirs[rank])
					w.sum.Merge(&w.other)
				}
				rounded[(i-rows.From)*width+k*s.parts+part] = w.keepAndRound(unit - r.exponent - s.rows[first])
			}
		}
		r.frames[band] = append(r.frames[band][:0], w.frames...)
	}
}

// addTerms adds the caller's terms of a local row, for one form of word k.
func (s *subtraction) addTerms(sum *accum.Accumulator, k, place int, form []float64) {
	if s.residuals[k].onGrid {
		addOnGrid(s.e.Kernels(), sum, s.a.Local.Row(place), form, s.ceilings[k]+s.rowExponent(place))
	} else {
		sum.AddDot(s.a.Local.Row(place), form)
	}
}

// start sets a sum to part i of b, in the residual's unit.
func (s *subtraction) start(sum *accum.Accumulator, r *residual, i int) {
	sum.Reset()
	sum.Add(r.b[i])
	if r.scaledB {
		rescale(sum, s.rows[i]-r.unit)
	} else {
		rescale(sum, -r.unit)
	}
}

// keepAndRound appends the sum to the frames, and returns it times 2^k. Only a true zero gives 0.
func (w *subtractor) keepAndRound(k int) float64 {
	start := len(w.frames)
	w.frames = sums.AppendFrame(w.frames, &w.sum)
	if sums.IsZeroFrame(w.frames[start:]) {
		return 0
	}
	x := roundScaled(&w.sum, k)
	if x == 0 {
		return math.SmallestNonzeroFloat64
	}
	return x
}
