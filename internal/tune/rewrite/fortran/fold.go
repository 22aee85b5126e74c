package fortran

import (
	"strings"
)

// maxColumns is the length of a line that compilers must accept.
const maxColumns = 132

// foldLongLines continues the lines of an edited text that have grown too long.
func (f *file) foldLongLines(edited string) string {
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
