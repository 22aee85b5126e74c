package fortran

import (
	"strings"
)

// maxColumns is the length of a line that compilers must accept.
const maxColumns = 132

// marginMark stands before the text that lay past the last column of a line in fixed form. No source holds it.
const marginMark = "\x00"

// foldLongLines continues the lines of an edited text that have grown too long.
func (f *file) foldLongLines(edited string) string {
	if f.columns > 0 {
		return f.foldFixed(edited)
	}
	original := map[string]bool{}
	for line := range strings.Lines(string(f.Text)) {
		if len(line) > maxColumns {
			original[line] = true
		}
	}
	var out strings.Builder
	var quote byte
	for line := range strings.Lines(edited) {
		text := strings.TrimLeft(line, " \t")
		sentinel := pragmaSentinel.FindString(text) + strings.TrimRight(conditionalSentinel.FindString(text), " \t&")
		if sentinel == "" && (strings.HasPrefix(text, "!") || strings.HasPrefix(text, "#")) {
			out.WriteString(line)
			continue
		}
		start := len(line) - len(text) + len(sentinel)
		continuation := line[:min(len(line)-len(text), maxColumns/3)] + sentinel + "  &"
		end := start + codeEnd(line[start:], &quote)
		code := strings.TrimRight(line[:end], " \t\r\n")
		if !strings.HasSuffix(code, "&") {
			quote = 0
		}
		rest := line[len(code):]
		for room := maxColumns; len(code) > room && !original[line]; room = maxColumns - len(continuation) {
			// With "&" on both sides a line can be cut anywhere, even in a string.
			cut := min(room-1, len(code)-3)
			if blank := strings.LastIndexByte(code[:cut], ' '); blank > cut/2 {
				cut = blank + 1
			}
			out.WriteString(code[:cut] + "&" + f.newline + continuation)
			code = code[cut:]
		}
		out.WriteString(code + rest)
	}
	return out.String()
}

func (f *file) foldFixed(edited string) string {
	original := map[string]bool{}
	for line := range strings.Lines(string(f.Text)) {
		original[line] = true
	}
	var out strings.Builder
	for line := range strings.Lines(edited) {
		if unmarked := strings.Replace(line, marginMark, "", 1); original[unmarked] {
			out.WriteString(unmarked)
			continue
		}
		text := strings.TrimRight(line, "\r\n")
		ending := line[len(text):]
		if before, _, hasMargin := strings.Cut(text, marginMark); hasMargin {
			text = strings.TrimRight(before, " ")
		}
		out.WriteString(f.foldFixedLine(text) + ending)
	}
	return out.String()
}

func (f *file) foldFixedLine(text string) string {
	l := readFixed(text)
	if !l.isStatement() {
		return text
	}
	continuation := text[:l.label.Start] + strings.Repeat(" ", labelColumns-l.label.Start) + "&"
	room := min(f.columns, maxColumns) - len(continuation)
	var quote byte
	end := l.field + codeEnd(text[l.field:], &quote)
	code := strings.TrimRight(text[l.field:end], " \t")
	folded, rest := text[:l.field], text[l.field+len(code):]
	for len(code) > room {
		cut := fixedCut(code, room)
		folded += code[:cut] + f.newline + continuation
		code = code[cut:]
	}
	return folded + code + rest
}

// fixedCut returns where to continue a line: after a blank or a comma if it can, and never inside
// a string, which the blanks that fill the line would become a part of.
func fixedCut(code string, room int) int {
	var quote byte
	between, anywhere := 0, 0
	for k := 0; k < len(code)-1 && (k < room || anywhere == 0); k++ {
		inString(code[k], &quote)
		if quote != 0 || strings.TrimSpace(code[:k+1]) == "" && k+1 < room {
			continue
		}
		anywhere = k + 1
		if code[k] == ' ' || code[k] == ',' {
			between = k + 1
		}
	}
	switch {
	case between > room/2:
		return between
	case anywhere > 0:
		return anywhere
	}
	return len(code)
}
