package local_test

import (
	"context"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/local"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/testkit/commtest"
)

// patient returns a context that turns a deadlock into a failure.
func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func TestSuite(t *testing.T) {
	for _, variant := range []struct {
		name       string
		run        func(context.Context, int, func(context.Context, comm.Comm) error) error
		delays     bool
		processors int // 0 leaves GOMAXPROCS alone
	}{
		{name: "Plain", run: local.Run},
		{name: "Delayed", run: local.Run, delays: true},
		{name: "Unbuffered", run: local.RunUnbuffered},
		{name: "UnbufferedDelayed", run: local.RunUnbuffered, delays: true},
		{name: "OneProcessor", run: local.Run, processors: 1},
	} {
		t.Run(variant.name, func(t *testing.T) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(variant.processors))
			ctx := patient(t)
			commtest.Suite(t, func(ranks int, body func(comm.Comm) error) error {
				return variant.run(ctx, ranks, func(_ context.Context, c comm.Comm) error {
					if variant.delays {
						c = commtest.WithDelays(c, 7)
					}
					return body(c)
				})
			})
		})
	}
}

func TestThousandRanks(t *testing.T) {
	const side = 32
	err := local.Run(patient(t), side*side, func(_ context.Context, c comm.Comm) (err error) {
		defer abort.Catch(&err)
		world := collective.NewGroup(c)
		row := world.Split(c.Rank()/side, c.Rank())
		defer row.Free()

		last := []int{c.Rank()}
		collective.Broadcast(row, last, side-1)
		collective.AllReduce(world, last, func(into, other []int) { into[0] += other[0] })
		if want := side * side * (side*(side+1)/2 - 1); last[0] != want {
			return fmt.Errorf("rank %d: got %d, want %d", c.Rank(), last[0], want)
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}
