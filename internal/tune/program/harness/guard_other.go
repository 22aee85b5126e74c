//go:build !unix

package harness

import "os/exec"

// A guard does nothing here, so only a command's own process is killed.
type guard struct{}

func newGuard(*exec.Cmd) (*guard, error) { return new(guard), nil }
func (*guard) watch(*exec.Cmd)           {}
func (*guard) end(bool)                  {}
