package c

import (
	"regexp"
	"sort"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A file is one of the user's. Clang's tree does not say where a type's words stand, so it has its tokens too.
type file struct {
	rewrite.File
	tuned bool
	// tokens are those of the code, and directives the preprocessor's whole lines.
	tokens, directives []token
	lineStarts         []int
}

type token struct {
	rewrite.Span
	text string
}

const (
	commentPattern = `//(?:\\\r?\n|[^\n])*|/\*(?s:.*?)\*/`
	stringPattern  = `R"\((?s:.*?)\)"|"(?:\\(?s:.)|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'`
)

var (
	tokenPattern = regexp.MustCompile(commentPattern + `|` + stringPattern +
		`|#(?:` + commentPattern + `|"[^"\n]*"|\\\r?\n|[^\n])*` +
		`|\.?\d(?:[eEpP][+-]|'\w|[\w.])*|[\pL_$][\pL\w$]*|::|->|[-+*/<>=!]=|[^\s\x{FEFF}\\]`)
	comments = regexp.MustCompile(commentPattern)
)

func scan(text string) (tokens []token) {
	for _, at := range tokenPattern.FindAllStringIndex(text, -1) {
		if t := text[at[0]:at[1]]; !strings.HasPrefix(t, "//") && !strings.HasPrefix(t, "/*") {
			tokens = append(tokens, token{rewrite.Span{Start: at[0], End: at[1]}, t})
		}
	}
	return tokens
}

func newFile(source rewrite.File, tuned bool) *file {
	f := &file{File: source, tuned: tuned}
	for _, t := range scan(string(source.Text)) {
		if t.text[0] == '#' {
			f.directives = append(f.directives, t)
		} else {
			f.tokens = append(f.tokens, t)
		}
	}
	for start := 0; start < len(f.Text); start = rewrite.LineEnd(f.Text, start) {
		f.lineStarts = append(f.lineStarts, start)
	}
	return f
}

func (t token) isWord() bool {
	return t.text != "" && (t.text[0] == '_' || t.text[0] >= 0x80 || 'a' <= t.text[0]|0x20 && t.text[0]|0x20 <= 'z')
}

// index returns the place of the first token at or after an offset.
func (f *file) index(offset int) int {
	return sort.Search(len(f.tokens), func(k int) bool { return f.tokens[k].Start >= offset })
}

// token returns the zero token beyond the ends.
func (f *file) token(k int) token {
	if k < 0 || k >= len(f.tokens) {
		return token{}
	}
	return f.tokens[k]
}

// closing returns the place of the bracket that closes the one at k.
func closing(tokens []token, k int) int {
	for depth := 0; k < len(tokens); k++ {
		switch tokens[k].text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth <= 0 {
			break
		}
	}
	return min(k, len(tokens)-1)
}

func (f *file) text(s rewrite.Span) string { return string(f.Text[s.Start:s.End]) }

func (f *file) at(offset int) rewrite.Position {
	return rewrite.Position{File: f.Name, Line: sort.SearchInts(f.lineStarts, offset+1)}
}

// directivesIn returns the preprocessor's lines between two offsets.
func (f *file) directivesIn(start, end int) []token {
	first := sort.Search(len(f.directives), func(k int) bool { return f.directives[k].Start >= start })
	last := sort.Search(len(f.directives), func(k int) bool { return f.directives[k].Start >= end })
	return f.directives[first:max(first, last)]
}
