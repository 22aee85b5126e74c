package view

import "golang.org/x/sys/unix"

func adviseHugePages(region []byte) {
	_ = unix.Madvise(region, unix.MADV_HUGEPAGE) // Only advice: small pages work too.
}
