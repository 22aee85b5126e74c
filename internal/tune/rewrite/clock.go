package rewrite

import "regexp"

// HoldsTime is why a variable that a clock's reading reaches is fixed. After ten days, single precision counts in sixteenths of a second.
const HoldsTime = "it holds a time from a clock"

var clockName = regexp.MustCompile(`^(?i)_*((mpi|omp|get|my|wall|cpu|system|clock|real|user|read|[demw])_*)*(time|times|timer|timer_read|timeofday|clock|clock64|seconds?|secnds|ticks?|rusage|now|rdtscp?|timespec_get|cudaEventElapsedTime)_?$`)

// IsClock reports whether a routine whose body is not at hand reads a clock, by its name.
func IsClock(name string) bool { return clockName.MatchString(name) }

// Flows records where values go, from each variable or function to those that are set from it. The zero K is a clock.
type Flows[K comparable] map[K][]K

// Add notes that to is set from some others.
func (f Flows[K]) Add(to K, from ...K) {
	for _, source := range from {
		f[source] = append(f[source], to)
	}
}

// Timed returns all that a clock's reading reaches.
func (f Flows[K]) Timed() map[K]bool {
	reached := map[K]bool{}
	for queue := make([]K, 1); len(queue) > 0; queue = queue[1:] {
		for _, to := range f[queue[0]] {
			if !reached[to] {
				reached[to], queue = true, append(queue, to)
			}
		}
	}
	return reached
}
