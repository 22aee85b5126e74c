// Package job holds the work of each command as a function of one [Rank], which
// runs alike on goroutines and under MPI. A failure unwinds up to [Run].
package job

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/base/host"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/data/checkpoint"
	"github.com/idem/idem/internal/data/distio"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/engine/gpu"
	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/linalg/lu"
	"github.com/idem/idem/internal/setup/plan"
	"github.com/idem/idem/internal/setup/selftest"
)

// A Grid is the shape of a grid of ranks.
type Grid struct{ Rows, Cols int }

func (g Grid) String() string { return fmt.Sprintf("%dx%d", g.Rows, g.Cols) }

// Ranks returns the number of ranks.
func (g Grid) Ranks() int { return g.Rows * g.Cols }

// Settings are a rank's share of the user's choices.
type Settings struct {
	Arithmetic arith.Arithmetic
	Method     engine.Method
	Accuracy   ozaki.Accuracy
	// Plan, if any, is recorded. It adds a solve's tolerance and the arithmetic of its triangular solves; the caller sets the rest.
	Plan      *plan.Plan
	Kernels   *kernel.Set
	Selector  ozaki.Selector
	Profile   string // the file that tuned those two, if any
	Grid      Grid
	Block     int // 0 lets the matrices decide
	Threads   int
	NodeRanks int // the ranks that share this one's memory
	NodeRank  int // this one's place among them, which picks its GPU

	// GPU asks for a GPU. GPUSelector then takes the place of Selector.
	GPU         bool
	GPUSelector ozaki.Selector

	// Checkpoints serve the jobs that factor.
	Checkpoints checkpoint.Options

	// DigestInputs asks for the digests of the inputs, which take a pass over each.
	DigestInputs bool
	// Progress, if set, follows the work of rank 0.
	Progress Progress
	// Warn, if set, gets rank 0's warnings.
	Warn func(message string)
	// Publish, if set, gets rank 0's finished record. Its error leaves every output as it was.
	Publish func(*record.Record) error
}

// Progress shows how far a long step has come.
type Progress interface {
	Start(step string, work float64)
	// Add may be called from any thread.
	Add(work int)
	Stop()
}

type unseen struct{}

func (unseen) Start(string, float64) {}
func (unseen) Add(int)               {}
func (unseen) Stop()                 {}

// A Rank is one of the workers on a job.
type Rank struct {
	Settings
	io     distio.IO
	engine *engine.Float64
}

type matrix = dist.Matrix[float64]

// Run calls body as one rank of c, whose size is that of the grid in s. Where the
// error is an [agree.Error], all ranks return it; any other leaves them out of step.
func Run(ctx context.Context, c comm.Comm, s Settings, body func(*Rank)) (err error) {
	defer abort.Catch(&err)
	if s.Progress == nil || c.Rank() > 0 {
		s.Progress = unseen{}
	}
	defer s.Progress.Stop()
	grid := dist.NewGrid(collective.NewGroup(c), s.Grid.Cols)
	defer grid.Free()
	var device *gpu.Device
	if s.GPU {
		var failure error
		device, failure = selftest.OpenFor(s.NodeRank, s.NodeRanks)
		if failure == nil {
			defer func() { err = cmp.Or(err, device.Close()) }()
		}
		agree.On(grid.All, failure)
	}
	engine := engine.NewFloat64(engine.Options{
		GPU: device, GPUSelector: s.GPUSelector,
		Arithmetic: s.Arithmetic, Method: s.Method, Accuracy: s.Accuracy, Threads: s.Threads, Kernels: s.Kernels, Selector: s.Selector,
		Progress: func(work int) {
			if ctx.Err() != nil {
				abort.Fail(context.Cause(ctx))
			}
			s.Progress.Add(work)
		},
	})
	defer engine.Close()
	body(&Rank{s, distio.IO{Comm: c, Grid: grid, Warn: s.Warn}, engine})
	return nil
}

func (r *Rank) all() *collective.Group { return r.io.Grid.All }

// refuse fails the job for a cause that every rank sees.
func refuse(err error) { abort.Fail(agree.Error(err.Error())) }

// requireGPUTakes refuses a job that would leave its GPU idle.
func (r *Rank) requireGPUTakes(t matfile.Type) {
	if r.GPU && t != matfile.Float64 {
		refuse(fmt.Errorf("the GPU takes only float64, and the matrices are %v", t))
	}
}

// probe checks, before long work, that an output can be written and has room. The file is made
// again when its contents are ready, so a job that is killed meanwhile leaves none.
func (r *Rank) probe(path string, shape matfile.Shape) {
	if path == "" {
		return
	}
	out := r.io.Create(path)
	defer out.Discard()
	out.RequireRoom(shape)
}

// tuneBlock lets the profiles settle the block size of a job that factors in float64.
func (r *Rank) tuneBlock(a matfile.Shape) { r.tuneBlockFor(r.Arithmetic, a) }

func (r *Rank) tuneBlockFor(arithmetic arith.Arithmetic, a matfile.Shape) {
	switch n := max(a.Rows, a.Cols); {
	case r.Block > 0:
	case r.standsIn():
		r.Block = lu.PreferredBlock(r.engine.In(arithmetic), max(r.Grid.Rows, r.Grid.Cols), n)
	default:
		r.Block = lu.Block(r.engine.In(arithmetic), r.io.Grid, n)
	}
}

// reserve settles the block size for a job that holds the given matrices at once, and fails unless every node has the memory.
func (r *Rank) reserve(what string, shapes ...matfile.Shape) {
	r.reserveBytes(what, r.holding(0, shapes...).RankBytes)
}

// reserveBytes fails unless every node has the memory for what each of its ranks asks.
func (r *Rank) reserveBytes(what string, mine float64) {
	total := []float64{mine}
	collective.AllReduce(r.all(), total, dist.Add)
	bytes := min(mine*float64(r.NodeRanks), total[0])
	if r.NodeRanks < r.all().Size() {
		what += ", on one node,"
	}
	agree.On(r.all(), host.Check(what, bytes))
	if available, known := host.Available(); bytes > largeHeap || known && 4*bytes > float64(available) {
		debug.SetGCPercent(garbagePercent)
	}
}

// By default Go lets garbage grow as large as the matrices. They hold no
// pointers, so collecting often is cheap.
const (
	largeHeap      = 256 << 20
	garbagePercent = 5
)
