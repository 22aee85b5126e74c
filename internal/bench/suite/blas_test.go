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
	decode(t, executeAlone(t, "--suite=blas", "--json", "--threads=1", "--peer="+library(t, "IDEM_TEST_PEER")), cases...)
}
