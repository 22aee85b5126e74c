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
	rewrite.Span
}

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

// tokenize splits a logical line, whose byte k lies at offset(k) in its file.
func tokenize(text []byte, offset func(int) int) []token {
	var tokens []token
	for k := 0; k < len(text); {
		if text[k] <= ' ' {
			k++
			continue
		}
		kind, size := firstToken(text[k:])
		span := rewrite.Span{Start: offset(k), End: offset(k+size-1) + 1}
		tokens = append(tokens, token{kind, strings.ToLower(string(text[k : k+size])), span})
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
		if k += len(exponent.Find(text[k:])); k < len(text) && text[k] == '_' {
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
		if depth += nesting(t); depth == 0 && t.text == separator {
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
		if depth += nesting(t); depth == 0 {
			return tokens[1:k], tokens[k+1:], true
		}
	}
	return nil, tokens, false
}

// cutKeyword returns what follows a keyword, whose words may be run together as in "enddo".
func cutKeyword(tokens []token, keyword string) (rest []token, found bool) {
	for k, t := range tokens {
		if keyword, found = strings.CutPrefix(keyword, t.text); !found {
			break
		}
		if keyword = strings.TrimPrefix(keyword, " "); keyword == "" {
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
