package call

import (
	"github.com/idem/idem/internal/engine/gpu"
	"github.com/idem/idem/internal/setup/selftest"
)

// Card is the public face of a GPU.
type Card struct{ inner *gpu.Device }

// OpenGPU opens and tests a GPU, for the process to use alone.
func OpenGPU(index int) (*Card, error) {
	inner, err := selftest.Open(index, 1)
	if err != nil {
		return nil, err
	}
	return &Card{inner}, nil
}

// Name returns the GPU's model.
func (c *Card) Name() string { return c.inner.Name() }

// Close waits for a call that is using the GPU, and releases it. Later calls that need it fail.
func (c *Card) Close() error { return c.inner.Close() }

// Inner returns what an engine takes, which is nil for no GPU.
func Inner(c *Card) *gpu.Device {
	if c == nil {
		return nil
	}
	return c.inner
}
