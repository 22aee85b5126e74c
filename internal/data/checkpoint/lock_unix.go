//go:build unix

package checkpoint

import (
	"errors"
	"os"
	"syscall"
)

// isTaken tries to lock a file until it is closed, and reports whether another has. A file system with no locks lets all in.
func isTaken(file *os.File) bool {
	return errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}
