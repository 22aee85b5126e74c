package agree

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/local"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/collective"
)

func TestAllRanksEndAlike(t *testing.T) {
	failingFrom := func(rank int) func(*collective.Group) {
		return func(g *collective.Group) {
			var err error
			if g.Rank() >= rank {
				err = fmt.Errorf("fault %d", g.Rank())
			}
			On(g, err)
		}
	}
	lastStating := func(facts ...string) func(*collective.Group) {
		return func(g *collective.Group) {
			if g.Rank() == g.Size()-1 {
				Same(g, facts)
			} else {
				Same(g, []string{"idem 1", "lu"})
			}
		}
	}
	for _, c := range []struct {
		step func(*collective.Group)
		want error
	}{
		{failingFrom(5), nil},
		{failingFrom(0), Error("fault 0")},
		{failingFrom(3), Error("rank 3: fault 3")},
		{lastStating("idem 1", "lu"), nil},
		{lastStating("idem 2", "gemm"), Error("rank 4: started with idem 2, but rank 0 with idem 1")},
		{lastStating("idem 1"), Error("rank 4: started with nothing more, but rank 0 with lu")},
	} {
		err := local.Run(t.Context(), 5, func(_ context.Context, ranks comm.Comm) error {
			got := func() (err error) {
				defer abort.Catch(&err)
				c.step(collective.NewGroup(ranks))
				return nil
			}()
			if !errors.Is(got, c.want) {
				t.Errorf("rank %d got %v, want %v", ranks.Rank(), got, c.want)
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	}
}
