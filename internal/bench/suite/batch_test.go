package suite

import (
	"slices"
	"testing"
)

var batchFlags = []string{"--suite=batch", "--json", "--only=^cached-8/", "--size=9"}

func TestBatchSuiteAlone(t *testing.T) {
	for _, row := range decode(t, executeAlone(t, append(batchFlags, "--threads=1")...), "cached-8/exact", "cached-8/ordered").Results {
		if row.Peer != nil || !(row.Idem.GFLOPS > 0) {
			t.Errorf("got %+v", row)
		}
	}
}

// The command itself fails if any loop disagrees with idem.
func TestBatchSuiteBesideLoops(t *testing.T) {
	peers := []string{"--threads=2", "--peer=" + library(t, "IDEM_TEST_PEER"), "--loops=" + library(t, "IDEM_TEST_LOOPS")}
	for _, row := range decode(t, executeAlone(t, slices.Concat(batchFlags, peers)...), "cached-8/exact", "cached-8/ordered").Results {
		if row.Peer == nil || !slices.Contains([]string{"dgemm", "xsmm", "xsmm+p"}, row.Peer.Routine) {
			t.Errorf("got %+v", row)
		}
	}
}
