package launch

import "golang.org/x/sys/unix"

func affinity() cpuMask {
	var set unix.CPUSet
	if unix.SchedGetaffinity(0, &set) != nil {
		return unboundMask()
	}
	var mask cpuMask
	for cpu := 0; mask.count() < set.Count(); cpu++ {
		if set.IsSet(cpu) {
			mask = mask.with(cpu)
		}
	}
	return mask
}
