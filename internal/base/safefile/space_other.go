//go:build !linux

package safefile

import "os"

// Room is known only on Linux.
func Room(*os.File) (bytes uint64, limit string) { return unlimited, "" }
