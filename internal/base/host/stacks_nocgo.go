//go:build !cgo

package host

const usesCThreads = false
