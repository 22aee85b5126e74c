// Package pooltest serves the tests that count allocations.
package pooltest

import (
	"runtime/debug"
	"slices"
	"testing"
)

// NeedPools skips a test in a build where a sync.Pool drops what it is given.
func NeedPools(t *testing.T) {
	t.Helper()
	info, _ := debug.ReadBuildInfo()
	if slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector makes pools forget")
	}
}
