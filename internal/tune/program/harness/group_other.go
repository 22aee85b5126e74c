//go:build !unix

package harness

import "os/exec"

func isolate(cmd *exec.Cmd) func() error { return func() error { return cmd.Process.Kill() } }
