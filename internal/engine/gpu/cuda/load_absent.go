//go:build !cuda || !linux

package cuda

import "errors"

// Load fails in this build.
func Load() (*API, error) {
	return nil, errors.New("CUDA is not built in; on Linux, use make CUDA=1 or the build tag cuda")
}
