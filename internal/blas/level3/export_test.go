package level3

import "testing"

// CopyFewRows makes small operands need several copied blocks, until the test ends.
func CopyFewRows(t *testing.T) {
	entries, rows := copiedEntries, fewestRows
	t.Cleanup(func() { copiedEntries, fewestRows = entries, rows })
	copiedEntries, fewestRows = 64, 7
}
