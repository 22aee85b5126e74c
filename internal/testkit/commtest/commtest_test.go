package commtest

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/local"
)

func TestCounterCoversSplits(t *testing.T) {
	sent := make([]Traffic, 3)
	err := local.Run(t.Context(), len(sent), func(_ context.Context, c comm.Comm) error {
		return catch(WithCounter(c, &sent[c.Rank()]), len(sent), func(c comm.Comm) {
			shift(c, 1, 1)
			part := must(must(c.Split(0, 0)).Split(0, 0))
			startBroadcast(part, 10, 1, 0)()
			switch c.Rank() {
			case 0:
				receive(part, 2)
			case 2:
				send(part, make([]byte, 100), 0)
			}
		})
	})
	if err != nil {
		t.Fatal(err)
	}
	for rank, want := range []Traffic{{1, 1}, {21, 3}, {101, 2}} {
		if sent[rank] != want {
			t.Errorf("rank %d sent %+v, want %+v", rank, sent[rank], want)
		}
	}
}

func TestDelaysFollowTheSeed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slept := func(seed uint64) time.Duration {
			start := time.Now()
			err := local.Run(t.Context(), 1, func(_ context.Context, c comm.Comm) error {
				return catch(WithDelays(c, seed), 1, func(c comm.Comm) {
					part := must(c.Split(0, 0))
					for range 100 {
						startBroadcast(part, 1, 0, 0)()
					}
				})
			})
			if err != nil {
				t.Error(err)
			}
			return time.Since(start)
		}
		if first, again, other := slept(1), slept(1), slept(2); first != again || first == other {
			t.Errorf("slept %v and %v with one seed, and %v with another", first, again, other)
		}
	})
}

// Transports that each break one promise.
type (
	sendsFirst       struct{ comm.Comm }
	ignoresStorage   struct{ comm.Comm }
	dropsEmpty       struct{ comm.Comm }
	ignoresKeys      struct{ comm.Comm }
	blocksBroadcasts struct{ comm.Comm }
	finished         struct{}
)

func (c sendsFirst) SendRecv(data []byte, to int, recv []byte, from int) ([]byte, error) {
	send(c.Comm, data, to)
	return c.Comm.SendRecv(nil, comm.NoRank, recv, from)
}

func (c ignoresStorage) SendRecv(data []byte, to int, recv []byte, from int) ([]byte, error) {
	if from != comm.NoRank {
		recv = nil
	}
	return c.Comm.SendRecv(data, to, recv, from)
}

func (c dropsEmpty) SendRecv(data []byte, to int, recv []byte, from int) ([]byte, error) {
	if len(data) == 0 {
		to = comm.NoRank
	}
	return c.Comm.SendRecv(data, to, recv, from)
}

func (c ignoresKeys) Split(color, _ int) (comm.Comm, error) { return c.Comm.Split(color, 0) }

func (c blocksBroadcasts) StartBroadcast(buf []byte, root int) (comm.Request, error) {
	return finished{}, must(c.Comm.StartBroadcast(buf, root)).Wait()
}

func (finished) Wait() error { return nil }

func TestChecksCatchBrokenTransports(t *testing.T) {
	faults := map[string]func(comm.Comm) comm.Comm{
		"IndependentHalves":       func(c comm.Comm) comm.Comm { return sendsFirst{c} },
		"Storage":                 func(c comm.Comm) comm.Comm { return ignoresStorage{c} },
		"Order":                   func(c comm.Comm) comm.Comm { return dropsEmpty{c} },
		"SplitOrder":              func(c comm.Comm) comm.Comm { return ignoresKeys{c} },
		"BroadcastBesideMessages": func(c comm.Comm) comm.Comm { return blocksBroadcasts{c} },
	}
	for _, check := range checks {
		fault, ok := faults[check.name]
		if !ok {
			continue
		}
		delete(faults, check.name)
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeoutCause(t.Context(), time.Hour, errors.New("deadlock"))
			defer cancel()
			err := local.Run(ctx, 2, func(_ context.Context, c comm.Comm) error { return catch(fault(c), 2, check.body) })
			if err == nil {
				t.Errorf("%s passed a broken transport", check.name)
			}
		})
	}
	for name := range faults {
		t.Errorf("there is no check %s", name)
	}
}
