package batch

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"unsafe"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/abort"
	inner "github.com/idem/idem/internal/blas/batch"
	"github.com/idem/idem/internal/blas/typed"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/solvers/internal/call"
)

// ArgumentError reports the first bad argument of a group.
type ArgumentError struct {
	// Group is the index in the batch.
	Group int
	// Argument is the name in the reference BLAS or LAPACK, such as "lda". Position is its place
	// there, counting from 1, or one past the last for an argument that only a batch has.
	Argument string
	Position int
	text     string
}

func (e *ArgumentError) Error() string { return e.text }

func argumentError(e inner.Error) *ArgumentError {
	return &ArgumentError{Group: e.Group, Argument: e.Argument.Name, Position: e.Position, text: e.Error()}
}

// Run does a routine for every member, on threads that get equal shares of the flops.
//
// A group with a bad argument computes nothing, and the other groups run. The error is then the
// first such group's [*ArgumentError]. After the context's error, the outputs hold unspecified
// values. After any other, such as for a negative Count, nothing has run.
//
// info gets an entry for each member, group after group: 0 for success, minus the Position of a bad
// argument, or the column of the first pivot that is zero (in Cholesky, not positive), counting from 1. Such a pivot is no
// error, so Getrf, Gesv, Potrf and Posv need info; for other routines it may be nil. Its member's B stays as it was.
func Run[T Number](ctx context.Context, r Routine, groups []Group[T], info []int, options ...Option) error {
	return runWith(ctx, false, r, groups, info, options)
}

// Loop is the reference for [Run]: a plain loop of single calls, with the same checks and the same bits.
func Loop[T Number](ctx context.Context, r Routine, groups []Group[T], info []int, options ...Option) error {
	return runWith(ctx, true, r, groups, info, options)
}

// spareOptions keeps a small batch from allocating.
var spareOptions = sync.Pool{New: func() any { return new(engine.Options) }}

func release(o *engine.Options) {
	*o = engine.Options{}
	spareOptions.Put(o)
}

func runWith[T Number](ctx context.Context, plainLoop bool, r Routine, groups []Group[T], info []int, options []Option) (err error) {
	s, err := settingsOf(options)
	if err != nil {
		return err
	}
	if info == nil && len(groups) > 0 && (r == Getrf || r == Gesv || r == Potrf || r == Posv) {
		return fmt.Errorf("%v batch: info is needed to report pivots that fail", r)
	}
	var threads *int
	if s.hasThreads {
		threads = &s.threads
	}
	o := spareOptions.Get().(*engine.Options)
	defer release(o)
	*o, err = call.Complete(engine.Options{Arithmetic: arith.Arithmetic(s.arithmetic), GPU: call.Inner(s.device)}, threads)
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if ctx.Done() != nil {
		o.Progress = call.ProgressOf(ctx)
	}
	defer abort.Catch(&err)
	var handle func(inner.Error)
	if onError := s.handle; onError != nil {
		handle = func(e inner.Error) {
			onError(argumentError(e))
			call.ProgressOf(ctx)(0)
		}
	}
	all := unsafe.Slice((*inner.Group[T])(unsafe.SliceData(groups)), len(groups))
	if plainLoop {
		err = typed.For[T]().BatchLoop(o, inner.Routine(r), all, info, handle)
	} else {
		err = typed.For[T]().Batch(o, inner.Routine(r), all, info, handle)
	}
	if bad, ok := errors.AsType[inner.Error](err); ok {
		return argumentError(bad)
	}
	return err
}
