package suite

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/base/host"
	"github.com/idem/idem/internal/bench/peer"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/setup/launch"
	"github.com/idem/idem/internal/setup/profile"
)

// session is one rank's part in a run. Its methods are collective.
type session struct {
	Options
	ranks     *collective.Group
	problems  []problem
	kernels   *kernel.Set
	selector  ozaki.Selector
	idemGrid  dist.Grid
	grids     []dist.Grid     // all that were made, to be freed in order
	blas      *peer.BLAS      // nil without --peer
	scalapack *peer.ScaLAPACK // nil without --scalapack
	loops     []peer.Loop     // nil without --loops
}

func newSession(o Options, world *launch.World) (s *session, err error) {
	s = &session{Options: o, ranks: collective.Self()}
	threads, nodeRanks := slices.Compact([]int{1, runtime.GOMAXPROCS(0)}), 1
	if world != nil {
		s.ranks = collective.NewGroup(world.Comm)
		threads, nodeRanks = []int{world.Threads}, world.NodeRanks
	}
	if len(s.Threads) == 0 {
		s.Threads = threads
	}
	s.problems, err = o.problems()
	if err != nil {
		return nil, err
	}
	if err := o.check(s.ranks.Size()); err != nil {
		return nil, err
	}
	cols, err := o.gridColumns(s.ranks.Size())
	if err != nil {
		return nil, err
	}
	agree.On(s.ranks, s.equip(nodeRanks))
	s.idemGrid = s.gridOf(cols)
	return s, nil
}

// equip does the steps that may fail on some ranks only.
func (s *session) equip(nodeRanks int) (err error) {
	const wordBytes = 8
	nodeShare := float64(nodeRanks) / float64(s.ranks.Size())
	for _, p := range s.problems {
		job := fmt.Sprintf("timing %s at size %d", p.name, p.size)
		if err := host.Check(job, wordBytes*p.words(float64(p.size))*nodeShare); err != nil {
			return err
		}
	}
	tuned, err := profile.Default()
	s.kernels, s.selector = tuned.Kernels, tuned.Selector
	if err != nil || s.Peer == "" {
		return err
	}
	switch s.blas, err = peer.Open(s.Peer); {
	case err != nil:
	case s.ScaLAPACK != "":
		s.scalapack, err = peer.OpenScaLAPACK(s.ScaLAPACK, s.blas)
	case s.Loops != "":
		s.loops, err = peer.OpenLoops(s.Loops, s.blas)
	}
	return err
}

func (s *session) gridOf(cols int) dist.Grid {
	for _, g := range s.grids {
		if g.Across.Size() == cols {
			return g
		}
	}
	g := dist.NewGrid(s.ranks, cols)
	s.grids = append(s.grids, g)
	return g
}

func (s *session) close() {
	if s.scalapack != nil {
		s.scalapack.Close()
	}
	for _, g := range s.grids {
		g.Free()
	}
}

func failOn(err error) {
	if err != nil {
		abort.Fail(err)
	}
}
