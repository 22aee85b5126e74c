package safefile

import (
	"os"

	"golang.org/x/sys/unix"
)

// Evict starts writing a file's pages to the disk, and frees those that are there. It does not wait.
func Evict(file *os.File) {
	_ = unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED) // It is only advice.
}
