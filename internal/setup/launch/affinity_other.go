//go:build !linux

package launch

func affinityOf(int) cpuMask { return unboundMask() }
