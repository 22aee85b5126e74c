package p2p_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/p2p"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/testkit/commtest"
)

func run(ranks int, body func(comm.Comm) error) error {
	return runNodes(ranks, func(n *node) error { return body(mustNew(n)) })
}

func mustNew(t p2p.Transport) comm.Comm {
	c, err := p2p.New(t)
	if err != nil {
		panic(err)
	}
	return c
}

func TestSuite(t *testing.T) { commtest.Suite(t, run) }

func TestSuiteDelayed(t *testing.T) {
	commtest.Suite(t, func(ranks int, body func(comm.Comm) error) error {
		return run(ranks, func(c comm.Comm) error { return body(commtest.WithDelays(c, 7)) })
	})
}

func TestMisuse(t *testing.T) {
	if err := run(3, commtest.Misuse); err != nil {
		t.Error(err)
	}
}

// A Receive left posted would meet the owner's tag and panic, or else outlive
// the bubble.
func TestOwnerUsesTransportBetweenCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		err := runNodes(2, func(n *node) error {
			g := collective.NewGroup(commtest.WithDelays(mustNew(n), 1))
			for round := range 100 {
				collective.AllGather(g, []int{round})
				collective.Broadcast(g, []int{round}, round%2)
				if err := passRound(n, round); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	})
}

func passRound(n *node, round int) error {
	if n.Rank() == round/2%2 {
		return n.Send(round, 1-n.Rank(), 0)
	}
	var got int
	if err := n.Receive(&got, 1-n.Rank(), 0); err != nil || got == round {
		return err
	}
	return fmt.Errorf("the owner received %d, want %d", got, round)
}

var errBroken = errors.New("broken")

// In these transports one direction fails, and the other blocks.
type (
	failsToSend    struct{ *node }
	failsToReceive struct{ *node }
)

func (failsToSend) Send(interface{}, int, int) error { return errBroken }

func (failsToReceive) Receive(interface{}, int, int) error { return errBroken }

func TestTransportErrorsAreReturned(t *testing.T) {
	for root, transport := range []p2p.Transport{failsToSend{newNodes(2)[0]}, failsToReceive{newNodes(2)[0]}} {
		c := mustNew(transport)
		_, exchangeErr := c.SendRecv(nil, 1, nil, 1)
		_, splitErr := c.Split(0, 0)
		request, broadcastErr := c.StartBroadcast(nil, root)
		if broadcastErr == nil {
			broadcastErr = request.Wait()
		}
		for call, err := range map[string]error{"SendRecv": exchangeErr, "Split": splitErr, "Wait": broadcastErr} {
			if !errors.Is(err, errBroken) {
				t.Errorf("%T: %s returned %v", transport, call, err)
			}
		}
	}
}

func TestNewRefusesUninitialisedTransport(t *testing.T) {
	if _, err := p2p.New(&node{rank: -1}); err == nil || !strings.Contains(err.Error(), "not initialised") {
		t.Errorf("got error %v", err)
	}
}
