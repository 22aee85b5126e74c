package ozaki

import (
	"context"
	"errors"
	"fmt"

	"github.com/idem/idem/internal/engine"
	scheme "github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/solvers/gpu"
	"github.com/idem/idem/solvers/internal/call"
)

// An Option changes how one call works.
type Option interface{ apply(*settings) }

// Variant is the Option that chooses how slices are multiplied. It cannot change a bit.
type Variant int

// Auto, the default, picks a variant from the operands. Dense runs a GEMM for each pair of
// slices, and Batched one for all. The others keep sparse slices in CRS or ELL format and
// multiply them by one vector at a time, with the threads sharing its rows (Inner) or the
// vectors (Outer); by all the vectors at once (Multi); or by a block of them (Blocked).
const (
	Auto       = Variant(scheme.Auto)
	Dense      = Variant(scheme.Dense)
	CRSInner   = Variant(scheme.CRSInner)
	CRSOuter   = Variant(scheme.CRSOuter)
	CRSMulti   = Variant(scheme.CRSMulti)
	CRSBlocked = Variant(scheme.CRSBlocked)
	ELLInner   = Variant(scheme.ELLInner)
	ELLOuter   = Variant(scheme.ELLOuter)
	ELLMulti   = Variant(scheme.ELLMulti)
	ELLBlocked = Variant(scheme.ELLBlocked)
	Batched    = Variant(scheme.Batched)
)

// These need the option [On], and Auto then picks among them too. They multiply a sparse slice
// by one vector at a time in CRS or ELL, or by all the vectors at once in CRS (SpMM).
const (
	GPUBatched = Variant(scheme.GPUBatched)
	GPUDense   = Variant(scheme.GPUDense)
	GPUCRS     = Variant(scheme.GPUCRS)
	GPUELL     = Variant(scheme.GPUELL)
	GPUSpMM    = Variant(scheme.GPUSpMM)
)

// On returns the Option that offers a GPU. Nil stands for none.
func On(device *gpu.Card) Option { return onGPU{device} }

type onGPU struct{ device *gpu.Card }

func (o onGPU) apply(s *settings) { s.device = o.device }

// Slices is the Option that keeps the product of slices s and t, counted from 0, only if
// s + t is below it. It is at most 12. The default, 0, keeps all.
type Slices int

// Tolerance is the Option that stands for the fewest [Slices] whose bound is within it.
// The two exclude each other. The default, 0, keeps all.
type Tolerance float64

// Threads is the Option that sets the number of threads, from 1 to 4096. The
// default is IDEM_NUM_THREADS, or else GOMAXPROCS.
type Threads int

func (v Variant) apply(s *settings) { s.variant = scheme.Variant(v) }

func (n Slices) apply(s *settings) { s.accuracy.Slices = int(n) }

func (t Tolerance) apply(s *settings) { s.accuracy.Tolerance = float64(t) }

func (n Threads) apply(s *settings) { s.threads = new(int(n)) }

type settings struct {
	variant  scheme.Variant
	accuracy scheme.Accuracy
	threads  *int
	device   *gpu.Card
}

func run(ctx context.Context, options []Option, work func(*engine.Float64) error) error {
	var s settings
	for _, option := range options {
		if option == nil {
			return errors.New("an option is nil")
		}
		option.apply(&s)
	}
	if s.variant < 0 || s.variant >= scheme.Variants {
		return fmt.Errorf("unknown variant %d", s.variant)
	}
	if s.variant.OnGPU() && s.device == nil {
		return fmt.Errorf("%v needs the option On, with a GPU", s.variant)
	}
	if err := s.accuracy.Check(); err != nil {
		return err
	}
	return call.Run(ctx, engine.Options{Method: engine.OzakiMethod(s.variant), Accuracy: s.accuracy, GPU: call.Inner(s.device)}, s.threads, work)
}
