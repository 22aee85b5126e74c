package collective_test

import (
	"context"
	"errors"
	"math/bits"
	"strings"
	"testing"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/local"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/testkit/commtest"
)

// The values that the collectives deliver are checked by commtest.Suite.

var errCause = errors.New("the cause")

func catch(body func()) (err error) {
	defer abort.Catch(&err)
	body()
	return nil
}

func run(t *testing.T, ranks int, body func(comm.Comm)) error {
	t.Helper()
	return local.Run(t.Context(), ranks, func(_ context.Context, c comm.Comm) error {
		return catch(func() { body(c) })
	})
}

func ignore(_, _ []int) {}

func TestCatch(t *testing.T) {
	if err := catch(func() { abort.Fail(errCause) }); !errors.Is(err, errCause) {
		t.Errorf("got %v, want %v", err, errCause)
	}
	returned := func() (err error) {
		defer abort.Catch(&err)
		return errCause
	}()
	if !errors.Is(returned, errCause) {
		t.Errorf("a returned error became %v", returned)
	}
}

func TestOtherPanicsPassThrough(t *testing.T) {
	defer func() {
		if err, ok := recover().(error); !ok || !errors.Is(err, errCause) {
			t.Errorf("recovered %v, want %v", err, errCause)
		}
	}()
	t.Errorf("Catch returned %v", catch(func() { panic(errCause) }))
}

func TestBytesSharesStorage(t *testing.T) {
	type pivot int64
	x := []pivot{0, 0, 0}
	b := collective.Bytes(x[1:2])
	for i := range b {
		b[i] = 0xff
	}
	if x[0] != 0 || x[1] != -1 || x[2] != 0 || cap(b) != 8 {
		t.Errorf("got %v through a view of capacity %d", x, cap(b))
	}
	if b := collective.Bytes[complex128](nil); len(b) != 0 {
		t.Errorf("nil has %d bytes", len(b))
	}
}

// broken is a communicator on which everything fails.
type broken struct{ size int }

func (broken) Rank() int                                         { return 0 }
func (b broken) Size() int                                       { return b.size }
func (broken) SendRecv([]byte, int, []byte, int) ([]byte, error) { return nil, errCause }
func (broken) Split(int, int) (comm.Comm, error)                 { return nil, errCause }
func (broken) Free() error                                       { return errCause }
func (broken) Wait() error                                       { return errCause }

func (b broken) StartBroadcast(_ []byte, root int) (comm.Request, error) {
	if root == 0 {
		return b, nil
	}
	return nil, errCause
}

func TestTransportErrorsUnwind(t *testing.T) {
	for name, call := range map[string]func(*collective.Group){
		"Split":          func(g *collective.Group) { g.Split(0, 0) },
		"StartBroadcast": func(g *collective.Group) { collective.StartBroadcast(g, []int{1}, 1) },
		"Wait":           func(g *collective.Group) { collective.Broadcast(g, []int{1}, 0) },
		"AllGather":      func(g *collective.Group) { collective.AllGather(g, []int{1}) },
		"AllToAll":       func(g *collective.Group) { collective.AllToAll(g, [][]int{{1}, {2}}) },
		"AllReduce":      func(g *collective.Group) { collective.AllReduce(g, []int{1}, ignore) },
	} {
		if err := catch(func() { call(collective.NewGroup(broken{2})) }); !errors.Is(err, errCause) {
			t.Errorf("%s: got %v, want %v", name, err, errCause)
		}
	}
}

func TestOneRankSendsAndCopiesNothing(t *testing.T) {
	for _, g := range []*collective.Group{collective.Self(), collective.NewGroup(broken{1})} {
		x := []int{1, 2}
		parts := [][]int{x}
		allocations := testing.AllocsPerRun(10, func() {
			collective.Pending{}.Wait()
			collective.Broadcast(g, x, 0)
			collective.AllReduce(g, x, func(_, _ []int) { t.Error("AllReduce combined") })
			if &collective.AllGather(g, x)[0][0] != &x[0] || &collective.AllToAll(g, parts)[0][0] != &x[0] {
				t.Error("a result is a copy")
			}
		})
		if allocations != 0 {
			t.Errorf("%v allocations", allocations)
		}
		part := g.Split(3, 4)
		if part.Rank() != 0 || part.Size() != 1 {
			t.Errorf("Split gave rank %d of %d", part.Rank(), part.Size())
		}
		part.Free()
	}
}

// freeCounter counts calls of Free on itself and its splits, and fails them.
type freeCounter struct {
	broken
	frees *int
}

func (f freeCounter) Split(int, int) (comm.Comm, error) { return f, nil }

func (f freeCounter) Free() error {
	*f.frees++
	return errCause
}

func TestFreeReleasesOnlyWhatSplitMade(t *testing.T) {
	frees := 0
	g := collective.NewGroup(freeCounter{broken{2}, &frees})
	part := g.Split(0, 0)
	g.Free()
	if frees != 0 {
		t.Error("the caller's communicator was freed")
	}
	part.Free()
	part.Free()
	if frees != 1 {
		t.Errorf("a split communicator was freed %d times", frees)
	}
}

func TestMismatchedCallsFail(t *testing.T) {
	for complaint, call := range map[string]func(*collective.Group){
		"no root 2":           func(g *collective.Group) { collective.Broadcast(g, []int{1}, 2) },
		"AllToAll of 1 parts": func(g *collective.Group) { collective.AllToAll(g, [][]int{nil}) },
		"AllReduce of":        func(g *collective.Group) { collective.AllReduce(g, make([]int, 1+g.Rank()), ignore) },
		"3 bytes for elements of 8": func(g *collective.Group) {
			if g.Rank() == 0 {
				collective.AllGather(g, []byte{1, 2, 3})
			} else {
				collective.AllGather(g, []float64{1})
			}
		},
		"another operation": func(g *collective.Group) {
			if g.Rank() == 0 {
				collective.AllGather(g, []int{1})
			} else {
				collective.AllToAll(g, [][]int{{-1}, nil})
			}
		},
	} {
		err := run(t, 2, func(c comm.Comm) { call(collective.NewGroup(c)) })
		if err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("got %v, want an error that mentions %q", err, complaint)
		}
	}
}

func TestStepsAreLogarithmic(t *testing.T) {
	for _, ranks := range []int{2, 13, 32, 33, 63} {
		limit := int64(bits.Len(uint(ranks - 1)))
		err := run(t, ranks, func(c comm.Comm) {
			var gathering, reducing commtest.Traffic
			all := collective.AllGather(collective.NewGroup(commtest.WithCounter(c, &gathering)), []int{c.Rank()})
			count := []int{1}
			collective.AllReduce(collective.NewGroup(commtest.WithCounter(c, &reducing)), count,
				func(into, other []int) { into[0] += other[0] })
			if all[ranks-1][0] != ranks-1 || count[0] != ranks {
				t.Errorf("%d ranks: gathered %v and counted %d", ranks, all, count[0])
			}
			if gathering.Messages > limit || reducing.Messages > limit || gathering.Bytes > int64(16*(ranks-1)) {
				t.Errorf("%d ranks: AllGather sent %+v and AllReduce %+v", ranks, gathering, reducing)
			}
		})
		if err != nil {
			t.Error(err)
		}
	}
}

// Each rank in turn is the only one with data, as the owner of a panel is.
func TestScratchFollowsOneCall(t *testing.T) {
	const ranks, n = 12, 10_000
	err := run(t, ranks, func(c comm.Comm) {
		gathering, exchanging := collective.NewGroup(c), collective.NewGroup(c)
		for owner := range ranks {
			var mine []byte
			if c.Rank() == owner {
				mine = make([]byte, n)
			}
			parts := make([][]byte, ranks)
			for to := range parts {
				parts[to] = mine
			}
			collective.AllGather(gathering, mine)
			collective.AllToAll(exchanging, parts)
		}
		if most := max(gathering.ScratchBytes(), exchanging.ScratchBytes()); most > 2*n {
			t.Errorf("%d bytes of scratch for calls of %d", most, n)
		}
	})
	if err != nil {
		t.Error(err)
	}
}
