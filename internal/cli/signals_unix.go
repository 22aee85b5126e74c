//go:build unix

package cli

import (
	"os"
	"syscall"
)

// warningSignals tell that a time limit is near.
var warningSignals = []os.Signal{syscall.SIGUSR1}
