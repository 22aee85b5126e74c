package suite

import "testing"

// The command itself fails if the two sides disagree.
func TestVectorSuite(t *testing.T) {
	var cases []string
	for _, p := range vectorSuite() {
		cases = append(cases, p.caseName(exact))
	}
	decode(t, executeAlone(t, Options{Suite: "vectors", JSON: true, Threads: []int{1}, Peer: library(t, "IDEM_TEST_PEER")}), cases...)
}
