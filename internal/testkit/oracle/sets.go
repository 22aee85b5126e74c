package oracle

import (
	"os"
	"slices"
	"testing"

	"github.com/idem/idem/internal/kernel"
)

// Sets returns the kernel sets to test. It fails if IDEM_REQUIRE_ISA names one that cannot run here.
func Sets(t testing.TB) []*kernel.Set {
	t.Helper()
	sets, required := kernel.Available(), os.Getenv("IDEM_REQUIRE_ISA")
	if required != "" && !slices.ContainsFunc(sets, func(s *kernel.Set) bool { return s.Name == required }) {
		t.Fatalf("IDEM_REQUIRE_ISA is %q, but this CPU and build have no such kernels", required)
	}
	return sets
}

// EachSet runs a subtest for each of Sets.
func EachSet(t *testing.T, test func(t *testing.T, set *kernel.Set)) {
	t.Helper()
	for _, set := range Sets(t) {
		t.Run(set.Name, func(t *testing.T) { test(t, set) })
	}
}
