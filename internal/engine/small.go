package engine

import (
	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/engine/small"
)

// AllowsSmall reports whether package small may take calls. A method named by the user runs at every size.
func (o *Options) AllowsSmall() bool { return o.Method == Auto }

// Small returns the options for package small.
func (o *Options) Small() small.Options {
	return small.Options{Exact: o.Arithmetic == arith.Exact, Kernels: o.Kernels}
}
