package launch

import "golang.org/x/sys/unix"

// affinityOf takes 0 for the calling thread.
func affinityOf(process int) cpuMask {
	var set unix.CPUSet
	if unix.SchedGetaffinity(process, &set) != nil {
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
