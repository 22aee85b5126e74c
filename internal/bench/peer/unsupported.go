//go:build !((linux || darwin) && (amd64 || arm64)) || nopeer

package peer

import "errors"

var errUnsupported = errors.New("loading a peer needs a build for Linux or macOS, on amd64 or arm64, without the tag nopeer")

// Open fails in this build.
func Open(string) (*BLAS, error) { return nil, errUnsupported }

// OpenScaLAPACK fails in this build.
func OpenScaLAPACK(string, *BLAS) (*ScaLAPACK, error) { return nil, errUnsupported }

// OpenLoops fails in this build.
func OpenLoops(string, *BLAS) ([]Loop, error) { return nil, errUnsupported }

// AwaitIdle has no peer to wait for in this build.
func AwaitIdle() {}

// OpenRoutines fails in this build.
func OpenRoutines(string, ...string) (*BLAS, error) { return nil, errUnsupported }
