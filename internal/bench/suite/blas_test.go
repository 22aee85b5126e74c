package suite

import "testing"

// The command itself fails if the two sides disagree.
func TestBLASSuite(t *testing.T) {
	cases := []string{}
	for _, p := range blasSuite() {
		for _, v := range p.variants {
			cases = append(cases, p.caseName(v))
		}
	}
	decode(t, executeAlone(t, Options{Suite: "blas", JSON: true, Threads: []int{1}, Peer: library(t, "IDEM_TEST_PEER")}), cases...)
}
