package fortran

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

type tokenKind int

const (
	sign tokenKind = iota // an operator or punctuation
	name
	number
	quoted
)

type token struct {
	kind tokenKind
	text string // in lower case
	origin
}

// An origin is where a byte or a token stands in its file. What a macro gives stands at the macro's name.
type origin struct {
	rewrite.Span
	expanded bool
}

// A text is the bytes of a logical line, with their origins.
type text struct {
	bytes   []byte
	origins []origin
}

func (t *text) add(c byte, at origin) { t.bytes, t.origins = append(t.bytes, c), append(t.origins, at) }

// addSource adds the bytes that lie at an offset of the file.
func (t *text) addSource(source string, start int) {
	for k := range len(source) {
		t.add(source[k], origin{Span: rewrite.Span{Start: start + k, End: start + k + 1}})
	}
}

func (t text) slice(from, to int) text { return text{t.bytes[from:to], t.origins[from:to]} }

var (
	dottedOperator = regexp.MustCompile(`^\.[a-zA-Z]+\.`)
	exponent       = regexp.MustCompile(`^[eEdDqQ][-+]?[0-9]+`)
	pairs          = []string{"**", "//", "==", "/=", "<=", ">=", "=>", "::"}
)

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNamePart(c byte) bool {
	return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c == '$'
}

func skip(text []byte, k int, in func(byte) bool) int {
	for k < len(text) && in(text[k]) {
		k++
	}
	return k
}

func (t text) tokens() []token {
	var tokens []token
	for k := 0; k < len(t.bytes); {
		if t.bytes[k] <= ' ' {
			k++
			continue
		}
		kind, size := firstToken(t.bytes[k:])
		at := t.origins[k]
		at.End = t.origins[k+size-1].End
		tokens = append(tokens, token{kind, strings.ToLower(string(t.bytes[k : k+size])), at})
		k += size
	}
	return tokens
}

func firstToken(text []byte) (tokenKind, int) {
	switch c := text[0]; {
	case isDigit(c) || c == '.' && len(text) > 1 && isDigit(text[1]):
		k := skip(text, 0, isDigit)
		if k < len(text) && text[k] == '.' && !dottedOperator.Match(text[k:]) {
			k = skip(text, k+1, isDigit)
		}
		k += len(exponent.Find(text[k:]))
		if k < len(text) && text[k] == '_' {
			k = skip(text, k, isNamePart)
		}
		return number, k
	case isNamePart(c):
		return name, skip(text, 0, isNamePart)
	case c == '"' || c == '\'':
		k := 0
		for k < len(text) && text[k] == c { // a doubled quote goes on
			k = skip(text, k+1, func(b byte) bool { return b != c }) + 1
		}
		return quoted, min(k, len(text))
	case c == '.':
		return sign, max(1, len(dottedOperator.Find(text)))
	}
	for _, pair := range pairs {
		if bytes.HasPrefix(text, []byte(pair)) {
			return sign, 2
		}
	}
	return sign, 1
}

func spanOf(tokens []token) rewrite.Span {
	return rewrite.Span{Start: tokens[0].Start, End: tokens[len(tokens)-1].End}
}

// textAt returns the text of token k, or nothing if there is none.
func textAt(tokens []token, k int) string {
	if k < 0 || k >= len(tokens) {
		return ""
	}
	return tokens[k].text
}

func startsWithName(tokens []token) bool { return len(tokens) > 0 && tokens[0].kind == name }

func nesting(t token) int {
	switch t.text {
	case "(", "[":
		return 1
	case ")", "]":
		return -1
	}
	return 0
}

// split cuts tokens at the separators that are outside parentheses.
func split(tokens []token, separator string) [][]token {
	var parts [][]token
	depth, start := 0, 0
	for k, t := range tokens {
		depth += nesting(t)
		if depth == 0 && t.text == separator {
			parts, start = append(parts, tokens[start:k]), k+1
		}
	}
	return append(parts, tokens[start:])
}

// parenthesized returns what the parentheses that begin tokens hold, and what follows them.
func parenthesized(tokens []token) (inside, rest []token, found bool) {
	if textAt(tokens, 0) != "(" {
		return nil, tokens, false
	}
	depth := 0
	for k, t := range tokens {
		depth += nesting(t)
		if depth == 0 {
			return tokens[1:k], tokens[k+1:], true
		}
	}
	return nil, tokens, false
}

// cutKeyword returns what follows a keyword, whose words may be run together as in "enddo".
func cutKeyword(tokens []token, keyword string) (rest []token, found bool) {
	for k, t := range tokens {
		for _, c := range []byte(t.text) {
			keyword = strings.TrimPrefix(keyword, " ")
			if keyword == "" || keyword[0] != c {
				return tokens, false
			}
			keyword = keyword[1:]
		}
		if keyword == "" {
			return tokens[k+1:], true
		}
	}
	return tokens, false
}

// cutAny returns the first of some keywords that begins tokens, and what follows it.
func cutAny(tokens []token, keywords ...string) (string, []token) {
	for _, keyword := range keywords {
		if rest, found := cutKeyword(tokens, keyword); found {
			return keyword, rest
		}
	}
	return "", tokens
}

// afterColons returns what follows "::", or all if there is none.
func afterColons(tokens []token) []token {
	halves := split(tokens, "::")
	return halves[len(halves)-1]
}

// spelled returns tokens as one word.
func spelled(tokens []token) string {
	var all strings.Builder
	for _, t := range tokens {
		all.WriteString(t.text)
	}
	return all.String()
}

// setOf returns the set of some words.
func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
