//go:build cgo

package host

// usesCThreads holds where the C library makes the runtime's threads, each with a stack of the size of ulimit -s.
const usesCThreads = true
