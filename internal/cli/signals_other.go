//go:build !unix

package cli

import "os"

var warningSignals []os.Signal
