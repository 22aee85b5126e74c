package collective

import (
	"fmt"
	"slices"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/internal/base/abort"
)

// Pending is a broadcast that may still be in flight. The zero Pending is done.
type Pending struct {
	group  *Group
	serial uint64
}

// flight holds a request until its one Wait, which lets a Pending be copied and
// waited for again.
type flight struct {
	serial  uint64
	request comm.Request
}

// Broadcast copies root's buf into buf, of the same length, on every rank.
func Broadcast[T Word](g *Group, buf []T, root int) {
	StartBroadcast(g, buf, root).Wait()
}

// StartBroadcast starts a [Broadcast] without blocking. Until the result's Wait
// returns, root may only read buf, and the other ranks must not touch it.
func StartBroadcast[T Word](g *Group, buf []T, root int) Pending {
	if root < 0 || root >= g.size {
		abort.Fail(fmt.Errorf("collective: no root %d in a group of %d", root, g.size))
	}
	if g.size == 1 {
		return Pending{}
	}
	request, err := g.comm.StartBroadcast(Bytes(buf), root)
	check(err)
	g.started++
	g.inFlight = append(g.inFlight, flight{g.started, request})
	return Pending{g, g.started}
}

// Wait blocks until the broadcast is done on this rank, which may need all the
// others to have started it. Further calls return at once.
func (p Pending) Wait() {
	g := p.group
	if g == nil {
		return
	}
	i := slices.IndexFunc(g.inFlight, func(f flight) bool { return f.serial == p.serial })
	if i < 0 {
		return
	}
	request := g.inFlight[i].request
	g.inFlight = slices.Delete(g.inFlight, i, i+1)
	check(request.Wait())
}
