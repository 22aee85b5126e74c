//go:build !linux

package launch

func affinity() cpuMask { return unboundMask() }
