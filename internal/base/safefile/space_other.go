//go:build !linux

package safefile

import "os"

// FreeSpace is known only on Linux.
func FreeSpace(*os.File) (bytes uint64, known bool) { return 0, false }
