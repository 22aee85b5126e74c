package host

import (
	"fmt"
	"maps"
	"runtime"
	"testing"
	"testing/fstest"
)

func ExampleCheck() {
	const n = 100
	fmt.Println(Check("a 100×100 solve", 2*8*n*n))
	// Output: <nil>
}

func TestLinuxTakesTheLeastBound(t *testing.T) {
	type tree = map[string]string
	const v1, v2 = "sys/fs/cgroup/memory/", "sys/fs/cgroup/"
	machine := tree{
		"proc/meminfo":     "MemTotal:       900 kB\nMemFree:         10 kB\nMemAvailable:    500 kB\n",
		"proc/self/limits": "Max stack size      8192       unlimited  bytes\nMax address space   unlimited  unlimited  bytes\n",
		"proc/self/status": "VmPeak:\t  90 kB\nVmSize:\t  40 kB\nVmData:\t  30 kB\nThreads:\t9999\n",
		"proc/self/cgroup": "5:cpu:/other\n4:blkio,memory:/job/step\n0::/job/step\n",
	}
	for _, c := range []struct {
		name  string
		files tree
		want  uint64
	}{
		{"no limits", tree{v2 + "job/step/memory.max": "max\n", v1 + "memory.limit_in_bytes": "9223372036854771712\n"}, 500 << 10},
		{"address space", tree{"proc/self/limits": "Max address space   67211264  unlimited  bytes\n"}, 60 << 10},
		{"data", tree{"proc/self/limits": "Max data size   67211264  unlimited  bytes\n"}, 70 << 10},
		{"v2 less its cache", tree{
			v2 + "job/step/memory.max":     "9000\n",
			v2 + "job/step/memory.current": "8000\n",
			v2 + "job/step/memory.stat":    "anon 5000\ninactive_file 2000\nactive_file 1000\n",
		}, 4000},
		{"v2 ancestor", tree{v2 + "job/step/memory.max": "9000\n", v2 + "job/memory.max": "7000\n", v2 + "job/memory.current": "1000\n"}, 6000},
		{"v2 over its limit", tree{v2 + "job/memory.max": "7000\n", v2 + "job/memory.current": "7001\n"}, 0},
		{"v1 seen from a container", tree{
			v1 + "memory.limit_in_bytes": "9000\n",
			v1 + "memory.usage_in_bytes": "8000\n",
			v1 + "memory.stat":           "inactive_file 1\ntotal_inactive_file 2000\n",
		}, 3000},
		{"another controller's group", tree{v1 + "other/memory.limit_in_bytes": "1\n"}, 500 << 10},
	} {
		files, root := maps.Clone(machine), fstest.MapFS{}
		maps.Copy(files, c.files)
		for name, text := range files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if got, known := (linux{root}).available(); got != c.want || !known {
			t.Errorf("%s: got %d, %v, want %d", c.name, got, known, c.want)
		}
	}
	if got, known := (linux{fstest.MapFS{}}).available(); known {
		t.Errorf("got %d with no /proc", got)
	}
}

func TestCheck(t *testing.T) {
	for _, c := range []struct {
		bytes     float64
		available uint64
		known     bool
		want      string
	}{
		{1000, 1000, true, "<nil>"},
		{1001, 1000, true, "it needs 1001 B of memory, and 1000 B is available"},
		{16e12, 23_700_000_000, true, "it needs 14.6 TiB of memory, and 22.1 GiB is available"},
		{1e9, 0, false, "<nil>"},
		{1e30, 0, false, "it needs 1e+30 B of memory, more than can be addressed"},
	} {
		if got := fmt.Sprint(check("it", c.bytes, c.available, c.known)); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestThisMachine(t *testing.T) {
	if bytes, known := Available(); known != (runtime.GOOS == "linux") || known && bytes == 0 {
		t.Errorf("Available() = %d, %v", bytes, known)
	}
	if Check("it", 1e18) == nil {
		t.Error("an exabyte was granted")
	}
}
