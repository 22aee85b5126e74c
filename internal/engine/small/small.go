// Package small computes on matrices so small that an engine's threads, packing and
// workspace would cost more than the arithmetic. It runs on the calling goroutine,
// and allocates nothing once its pool is warm. docs/batch.md describes its methods.
package small

import (
	"sync"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine/direct"
	"github.com/idem/idem/internal/kernel"
)

// Options choose the arithmetic and the kernels.
type Options = direct.Options

// workspace holds the copies that a few members need. All number types share it.
type workspace struct {
	ledger kernel.Ledger
	// scaled, transposed and saved serve the kernels on reals, and the rest the types and routines that ride on them.
	scaled, transposed, saved storage
	a, b, c                   storage
}

type storage = view.Buffer[float64]

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func borrow() *workspace { return workspaces.Get().(*workspace) }

func (w *workspace) release() { workspaces.Put(w) }
