package safefile

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// Room returns the most bytes that file can hold, and what sets that limit.
func Room(file *os.File) (bytes uint64, limit string) {
	bytes = unlimited
	var disk unix.Statfs_t
	if unix.Statfs(file.Name(), &disk) == nil && disk.Blocks > 0 {
		bytes = disk.Bavail * uint64(disk.Bsize)
		if os.Geteuid() == 0 {
			bytes = disk.Bfree * uint64(disk.Bsize)
		}
		limit = fmt.Sprintf("the disk has %d free", bytes)
	}
	var size unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_FSIZE, &size) == nil && size.Cur < bytes {
		return size.Cur, fmt.Sprintf("ulimit -f allows %d", size.Cur)
	}
	return bytes, limit
}
