//go:build unix

package harness

import (
	"os/exec"
	"syscall"
)

// isolate gives a command a process group, and returns the function that kills it.
func isolate(cmd *exec.Cmd) func() error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
