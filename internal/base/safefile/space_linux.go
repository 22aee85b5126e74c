package safefile

import (
	"os"

	"golang.org/x/sys/unix"
)

// FreeSpace returns the unused bytes of the file system that holds file.
func FreeSpace(file *os.File) (bytes uint64, known bool) {
	var stat unix.Statfs_t
	err := unix.Statfs(file.Name(), &stat)
	return stat.Bfree * uint64(stat.Bsize), err == nil && stat.Blocks > 0
}
