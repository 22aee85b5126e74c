package launch

import (
	"runtime"
	"testing"
)

func cpus(first, count int) cpuMask {
	var mask cpuMask
	for cpu := range count {
		mask = mask.with(first + cpu)
	}
	return mask
}

func TestAllotment(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(48))
	for name, test := range map[string]struct {
		node    []cpuMask // the first is the rank's own
		granted string
		want    int
	}{
		"Unbound":        {[]cpuMask{cpus(0, 8), cpus(0, 8), cpus(0, 8)}, "", 2},
		"BoundToCores":   {[]cpuMask{cpus(0, 4), cpus(4, 4)}, "", 4},
		"BoundToSockets": {[]cpuMask{cpus(60, 60), cpus(0, 60), cpus(60, 60), cpus(0, 60)}, "", 30},
		"Oversubscribed": {[]cpuMask{cpus(0, 1), cpus(0, 1)}, "", 1},
		"GrantBelowMask": {[]cpuMask{cpus(0, 16), cpus(0, 16)}, "3", 3},
		"GrantAboveMask": {[]cpuMask{cpus(0, 2), cpus(2, 2)}, "8", 2},
		"BadGrant":       {[]cpuMask{cpus(0, 4)}, "many", 4},
		"GOMAXPROCS":     {[]cpuMask{cpus(0, 128)}, "", 48},
	} {
		t.Setenv("SLURM_CPUS_PER_TASK", test.granted)
		if got := allotment(test.node[0], test.node); got != test.want {
			t.Errorf("%s: got %d threads, want %d", name, got, test.want)
		}
	}
}

func TestAffinityAgreesWithRuntime(t *testing.T) {
	if got := affinity().count(); got != runtime.NumCPU() {
		t.Errorf("got %d CPUs, want %d", got, runtime.NumCPU())
	}
}
