//go:build linux && cgo

package main

// #include "bridge.h"
import "C"

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
)

// handles gives C numbers for Go's objects. No number is used twice, so a stale one is refused.
type handles[T any] struct{ objects sync.Map }

var lastHandle atomic.Uintptr

// A child of fork() starts with no objects, and counts from 0 again. So the bits of a handle
// above its count have the process, and a mark that no address has.
const (
	countBits  = 40
	handleMark = 1 << 63
)

var ownHandles = handleMark | uintptr(os.Getpid())<<countBits

func (h *handles[T]) add(object *T) uintptr {
	const alignment = 16 // C sees a pointer.
	handle := ownHandles + lastHandle.Add(alignment)
	h.objects.Store(handle, object)
	return handle
}

func (h *handles[T]) get(name string, handle uintptr) (*T, error) {
	if object, ok := h.objects.Load(handle); ok {
		return object.(*T), nil
	}
	return nil, noObject(name, handle)
}

func (h *handles[T]) remove(name string, handle uintptr) (*T, error) {
	if object, ok := h.objects.LoadAndDelete(handle); ok {
		return object.(*T), nil
	}
	return nil, noObject(name, handle)
}

func noObject(name string, handle uintptr) error {
	if handle&handleMark != 0 && handle>>countBits != ownHandles>>countBits {
		return statusError{C.IDEM_FORKED, fmt.Errorf("%s was made before a fork(), and is the parent's: make it again in the child", name)}
	}
	return fmt.Errorf("%s is null, freed or never created", name)
}
