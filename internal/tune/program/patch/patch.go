// Package patch writes the difference of two texts as a unified diff.
package patch

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	context = 3
	// mostEdits bounds the search for the shortest script, whose memory grows with its square.
	// Past it, all the lines between the first and the last difference are replaced.
	mostEdits = 4096
)

// An edit is a line that is kept (' '), removed ('-') or added ('+').
type edit struct {
	mark byte
	line string
}

// Unified returns what turns one text into the other under patch -p1 or git apply. It is empty if they are equal.
func Unified(name string, before, after []byte) []byte {
	if bytes.Equal(before, after) {
		return nil
	}
	out := fmt.Appendf(nil, "--- %s\n+++ %s\n", header("a/"+name), header("b/"+name))
	edits := script(slices.Collect(strings.Lines(string(before))), slices.Collect(strings.Lines(string(after))))
	var done, oldLines, newLines int
	for k := 0; k < len(edits); k++ {
		if edits[k].mark == ' ' {
			continue
		}
		from, last := max(k-context, 0), k
		for ; k < len(edits) && k <= last+2*context; k++ {
			if edits[k].mark != ' ' {
				last = k
			}
		}
		oldLines, newLines = oldLines+from-done, newLines+from-done
		done = min(last+1+context, len(edits))
		hunk := edits[from:done]
		out = fmt.Appendf(out, "@@ -%s +%s @@\n", advance(&oldLines, hunk, '+'), advance(&newLines, hunk, '-'))
		for _, e := range hunk {
			if out = append(append(out, e.mark), e.line...); !strings.HasSuffix(e.line, "\n") {
				out = append(out, "\n\\ No newline at end of file\n"...)
			}
		}
		k = last
	}
	return out
}

// header quotes a name that would not be read back as it is.
func header(name string) string {
	if quoted := strconv.Quote(name); quoted != `"`+name+`"` || strings.Contains(name, " ") {
		return quoted
	}
	return name
}

// advance moves past a hunk in the text that lacks the lines with a mark, and returns the hunk's range there.
func advance(lines *int, hunk []edit, absent byte) string {
	before := *lines
	for _, e := range hunk {
		if e.mark != absent {
			*lines++
		}
	}
	return fmt.Sprintf("%d,%d", min(before+1, *lines), *lines-before)
}

func script(a, b []string) []edit {
	var head, tail int
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return slices.Concat(marked(' ', a[:head]), shortest(a[head:len(a)-tail], b[head:len(b)-tail]), marked(' ', a[len(a)-tail:]))
}

func marked(mark byte, lines []string) (edits []edit) {
	for _, line := range lines {
		edits = append(edits, edit{mark, line})
	}
	return edits
}

// A frontier has, for d edits of which r remove a line, the most lines of a that they can cover, at index r.
type frontier []int32

// step returns where the path with r removals stands after its last edit, and whether that was one.
func (previous frontier) step(r int) (x int, removes bool) {
	if r == len(previous) || (r > 0 && previous[r-1] >= previous[r]) {
		return int(previous[r-1]) + 1, true
	}
	return int(previous[r]), false
}

// shortest is Myers's greedy algorithm.
func shortest(a, b []string) []edit {
	frontiers := []frontier{{0}} // The first lines differ.
	for d := 1; d <= mostEdits; d++ {
		next := make(frontier, d+1)
		for r := range next {
			x, _ := frontiers[d-1].step(r)
			y := x + d - 2*r
			for x < len(a) && y < len(b) && a[x] == b[y] {
				x, y = x+1, y+1
			}
			if next[r] = int32(x); x == len(a) && y == len(b) {
				return retrace(a, b, frontiers, r)
			}
		}
		frontiers = append(frontiers, next)
	}
	return append(marked('-', a), marked('+', b)...)
}

func retrace(a, b []string, frontiers []frontier, r int) (edits []edit) {
	for d, x := len(frontiers), len(a); d > 0; d-- {
		start, removes := frontiers[d-1].step(r)
		for ; x > start; x-- {
			edits = append(edits, edit{' ', a[x-1]})
		}
		if removes {
			x, r = x-1, r-1
			edits = append(edits, edit{'-', a[x]})
		} else {
			edits = append(edits, edit{'+', b[x+d-2*r-1]})
		}
	}
	slices.Reverse(edits)
	return edits
}
