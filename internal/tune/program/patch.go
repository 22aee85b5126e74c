package program

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// unifiedDiff returns what turns one text into the other under patch -p1 or git apply. It is empty if they are equal.
func unifiedDiff(name string, before, after []byte) []byte {
	text := diff.Diff(patchName("a/"+name), before, patchName("b/"+name), after)
	_, patch, _ := bytes.Cut(text, []byte("\n")) // The first line is a command line.
	return patch
}

// patchName quotes a name that would not be read back as it is.
func patchName(name string) string {
	quoted := strconv.Quote(name)
	if quoted != `"`+name+`"` || strings.Contains(name, " ") {
		return quoted
	}
	return name
}
