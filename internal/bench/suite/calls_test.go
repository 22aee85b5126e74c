package suite

import (
	"strings"
	"testing"
)

// The command itself fails if the two sides disagree.
func TestCallsSuite(t *testing.T) {
	out := executeAlone(t, Options{Suite: callsSuite, Size: 12, Threads: []int{1}, Only: "/exact|^dgemmNT", Peer: library(t, "IDEM_TEST_PEER")})
	if got, want := strings.Count(out, "/exact"), 4*len(everydayShapes); got != want {
		t.Errorf("%d cases in exact, want %d", got, want)
	}
	for _, summary := range []string{"\nexact, threads: 1: mean ", "\nordered, threads: 1: mean "} {
		if !strings.Contains(out, summary) {
			t.Errorf("no %q in\n%s", summary, out)
		}
	}
}
