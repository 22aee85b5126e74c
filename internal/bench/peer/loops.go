package peer

// Loop does C += A·B, passes times over, for count column-major n×n members that lie back to back.
// It reports whether it has a kernel for that size.
type Loop struct {
	Name string
	Run  func(n, count, passes int, a, b, c []float64) bool
}

// loopLibrary is bench/batchloops.c, built as a shared library.
type loopLibrary struct {
	dgemm func(dgemm uintptr, n, count, passes int, a, b, c []float64)
	xsmm  func(prefetches, n, count, passes int, a, b, c []float64) int
}

// loops returns one loop around the dgemm at an address, and libxsmm's without and with prefetching.
func (l *loopLibrary) loops(dgemm uintptr) []Loop {
	xsmm := func(name string, prefetches int) Loop {
		return Loop{name, func(n, count, passes int, a, b, c []float64) bool {
			return l.xsmm(prefetches, n, count, passes, a, b, c) != 0
		}}
	}
	return []Loop{
		{"dgemm", func(n, count, passes int, a, b, c []float64) bool {
			l.dgemm(dgemm, n, count, passes, a, b, c)
			return true
		}},
		xsmm("xsmm", 0), xsmm("xsmm+p", 1),
	}
}
