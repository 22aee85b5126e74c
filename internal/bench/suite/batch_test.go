package suite

import (
	"slices"
	"testing"
)

var batchOptions = Options{Suite: batchSuite, JSON: true, Only: "^cached-8/", Size: 9, Threads: []int{1}}

func TestBatchSuiteAlone(t *testing.T) {
	for _, row := range decode(t, executeAlone(t, batchOptions), "cached-8/exact", "cached-8/ordered").Results {
		if row.Peer != nil || !(row.Idem.GFLOPS > 0) {
			t.Errorf("got %+v", row)
		}
	}
}

// The command itself fails if any loop disagrees with idem.
func TestBatchSuiteBesideLoops(t *testing.T) {
	o := batchOptions
	o.Threads, o.Peer, o.Loops = []int{2}, library(t, "IDEM_TEST_PEER"), library(t, "IDEM_TEST_LOOPS")
	for _, row := range decode(t, executeAlone(t, o), "cached-8/exact", "cached-8/ordered").Results {
		if row.Peer == nil || !slices.Contains([]string{"dgemm", "xsmm", "xsmm+p"}, row.Peer.Routine) {
			t.Errorf("got %+v", row)
		}
	}
}
