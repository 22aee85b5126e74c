//go:build !linux

package safefile

import "os"

// Evict leaves the file's pages to the system.
func Evict(*os.File) {}
