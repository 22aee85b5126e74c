package suite

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/idem/idem/internal/bench/peer"
)

// report is the object that --json prints.
type report struct {
	Suite     string     `json:"suite"`
	Kernels   string     `json:"kernels"`
	Ranks     int        `json:"ranks"`
	Repeat    int        `json:"repeat"`
	Peer      *peer.BLAS `json:"peer,omitempty"`
	ScaLAPACK string     `json:"scalapack,omitempty"`
	Warning   string     `json:"warning,omitempty"`
	Results   []result   `json:"results"`
}

type result struct {
	Case    string  `json:"case"`
	Size    int     `json:"size"`
	Threads int     `json:"threads"`
	Idem    timing  `json:"idem"`
	Peer    *timing `json:"peer,omitempty"`
	Ratio   *spread `json:"ratio,omitempty"` // of idem's time to the peer's
}

type timing struct {
	Routine string    `json:"routine,omitempty"`
	Grid    string    `json:"grid,omitempty"` // with Block, on several ranks only
	Block   int       `json:"block,omitempty"`
	Seconds float64   `json:"seconds"` // the median of Samples
	GFLOPS  float64   `json:"gflops"`
	Samples []float64 `json:"samples"`
}

type spread struct {
	Median float64 `json:"median"`
	Min    float64 `json:"min"`
	Max    float64 `json:"max"`
}

func (s *session) newReport() report {
	r := report{
		Suite: s.Suite, Kernels: s.kernels.Name, Ranks: s.ranks.Size(), Repeat: s.Repeat,
		Peer: s.blas, ScaLAPACK: s.ScaLAPACK,
	}
	if s.blas != nil && !s.blas.CanSetThreads() {
		r.Warning = "the peer chooses its own number of threads"
	}
	return r
}

func (r report) writeJSON(out io.Writer) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

func newTiming(e entrant, samples []float64, flops float64) timing {
	seconds := spreadOf(samples).Median
	t := timing{Routine: e.routine, Seconds: seconds, GFLOPS: flops / seconds / 1e9, Samples: samples}
	if g := e.layout.grid; g.All.Size() > 1 {
		t.Grid, t.Block = fmt.Sprintf("%dx%d", g.Down.Size(), g.Across.Size()), e.layout.block
	}
	return t
}

func pairedRatios(numerators, denominators []float64) spread {
	ratios := make([]float64, len(numerators))
	for i := range ratios {
		ratios[i] = numerators[i] / denominators[i]
	}
	return spreadOf(ratios)
}

func spreadOf(samples []float64) spread {
	sorted, n := slices.Sorted(slices.Values(samples)), len(samples)
	return spread{Median: (sorted[(n-1)/2] + sorted[n/2]) / 2, Min: sorted[0], Max: sorted[n-1]}
}
