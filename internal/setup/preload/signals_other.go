//go:build !linux

package preload

import (
	"os"
	"os/exec"
)

var passedOn []os.Signal

func endWithParent(*exec.Cmd) {}

func cameFromTerminal(os.Signal) bool { return false }
