package calibration

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
)

func TestMeasure(t *testing.T) {
	set, _ := kernel.Default()
	o := engine.Options{Kernels: set, Threads: 2}
	c, err := Measure(t.Context(), o, 0)
	if err != nil || c.Check() != nil || c.Threads != 2 {
		t.Errorf("got %+v and %v", c, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Measure(ctx, o, time.Hour); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
