package host

import (
	"io/fs"
	"math"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// linux reads the kernel's accounts from /proc and /sys under root.
// A file that is missing or unreadable sets no limit.
type linux struct{ root fs.FS }

// A cgroupLayout names the files of one version of the memory controller.
type cgroupLayout struct {
	controller   string // as /proc/self/cgroup lists it
	mount        string
	limit, usage string
	statPrefix   string // of the lines in memory.stat that count descendants too
}

var cgroupLayouts = []cgroupLayout{
	{"", "sys/fs/cgroup", "memory.max", "memory.current", ""},
	{"memory", "sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"},
}

func (l linux) available() (bytes uint64, known bool) {
	var bounds []uint64
	if kib, ok := l.number("proc/meminfo", "MemAvailable:"); ok {
		bounds = append(bounds, kib<<10)
	}
	if room, limited := l.roomToMap(); limited {
		bounds = append(bounds, excess(room, l.stacksToCome()+heapArena))
	}
	for line := range strings.Lines(l.text("proc/self/cgroup")) {
		_, membership, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(membership, ":")
		for _, layout := range cgroupLayouts {
			if slices.Contains(strings.Split(controllers, ","), layout.controller) {
				bounds = append(bounds, l.cgroupHeadrooms(layout, group)...)
			}
		}
	}
	if len(bounds) == 0 {
		return 0, false
	}
	return slices.Min(bounds), true
}

// heapArena is the step in which Go's heap grows.
const heapArena = 64 << 20

// roomToMap returns the room under ulimit -v and -d, which also count memory that is never touched.
func (l linux) roomToMap() (bytes uint64, limited bool) {
	bytes = math.MaxUint64
	for limitLabel, useLabel := range map[string]string{"Max address space": "VmSize:", "Max data size": "VmData:"} {
		if limit, ok := l.number("proc/self/limits", limitLabel); ok {
			mappedKiB, _ := l.number("proc/self/status", useLabel)
			bytes, limited = min(bytes, excess(limit, mappedKiB<<10)), true
		}
	}
	return bytes, limited
}

// stacksToCome returns the bytes of the threads that the runtime may yet start.
func (l linux) stacksToCome() uint64 {
	if !usesCThreads {
		return 0
	}
	const stackWithNoLimit, waitingThreads = 2 << 20, 8
	stack, limited := l.number("proc/self/limits", "Max stack size")
	if !limited {
		stack = stackWithNoLimit
	}
	started, _ := l.number("proc/self/status", "Threads:")
	return stack * excess(uint64(runtime.GOMAXPROCS(0))+waitingThreads, started)
}

// cgroupHeadrooms returns the room under the limits of group and of its
// ancestors. The page cache counts as room, since the kernel reclaims it.
func (l linux) cgroupHeadrooms(layout cgroupLayout, group string) []uint64 {
	var headrooms []uint64
	for group = path.Join("/", group); ; group = path.Dir(group) {
		dir := path.Join(layout.mount, group) + "/"
		if limit, ok := l.number(dir+layout.limit, ""); ok {
			usage, _ := l.number(dir+layout.usage, "")
			active, _ := l.number(dir+"memory.stat", layout.statPrefix+"active_file ")
			inactive, _ := l.number(dir+"memory.stat", layout.statPrefix+"inactive_file ")
			headrooms = append(headrooms, excess(limit, excess(usage, active+inactive)))
		}
		if group == "/" {
			return headrooms
		}
	}
}

// number returns the number after label on the first line of the file that
// starts with it. Words such as "max" and "unlimited" give false.
func (l linux) number(file, label string) (uint64, bool) {
	for line := range strings.Lines(l.text(file)) {
		if rest, ok := strings.CutPrefix(line, label); ok {
			word, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
			value, err := strconv.ParseUint(word, 10, 64)
			return value, err == nil
		}
	}
	return 0, false
}

func (l linux) text(file string) string {
	text, _ := fs.ReadFile(l.root, file)
	return string(text)
}

// excess returns a − b, or 0 if b is larger.
func excess(a, b uint64) uint64 { return a - min(a, b) }
