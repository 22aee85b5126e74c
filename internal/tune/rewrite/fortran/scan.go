package fortran

import (
	"bytes"
	"regexp"
	"sort"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A file is a source file and what scanning it found.
type file struct {
	rewrite.File
	tuned      bool
	newline    string
	lineStarts []int
	directives []rewrite.Directive
	// bare holds the lines that continue a directive without "!oat$", as in
	// ppOpen-AT's paper. A compiler needs them made comments.
	bare []rewrite.Span
}

func (f *file) at(offset int) rewrite.Position {
	return rewrite.Position{File: f.Name, Line: sort.SearchInts(f.lineStarts, offset+1)}
}

func (f *file) text(s rewrite.Span) string { return string(f.Text[s.Start:s.End]) }

// A lineKind tells what a logical line is.
type lineKind int

const (
	code lineKind = iota
	preprocessor
	openMP
	openACC
	directive
)

// A line is a statement, or a directive of some kind, with its continuations joined.
type line struct {
	kind lineKind
	rewrite.Span
	tokens      []token
	interrupted bool // by the preprocessor, so its tokens may not be one statement
	conditional bool // behind OpenMP's sentinel "!$"
}

var (
	oatSentinel         = regexp.MustCompile(`^(?i)!oat\$`)
	pragmaSentinel      = regexp.MustCompile(`^(?i)!\$(omp|acc)\b`)
	conditionalSentinel = regexp.MustCompile(`^!\$[ \t&]`)
)

type scanner struct {
	*file
	next  int
	lines []line
	// The logical line so far, and where each of its bytes came from.
	pending   line
	joined    []byte
	offsets   []int
	continued bool
	quote     byte
}

// scan splits a file into logical lines. It leaves out what "#if 0" disables.
func (f *file) scan() ([]line, error) {
	f.newline, f.lineStarts, f.directives, f.bare = rewrite.Newline(f.Text), nil, nil, nil
	for k := 0; k < len(f.Text); k = rewrite.LineEnd(f.Text, k) {
		f.lineStarts = append(f.lineStarts, k)
	}
	if k := bytes.IndexByte(f.Text, 0); k >= 0 {
		return nil, f.at(k).Errorf("the file holds a NUL byte: it is not text, or is in UTF-16")
	}
	if len(f.lineStarts) == 1 && bytes.Count(f.Text, []byte("\r")) > 1 {
		return nil, f.at(0).Errorf("the lines end in CR alone; save the file with LF or CRLF")
	}
	s := scanner{file: f, next: len(f.Text) - len(bytes.TrimPrefix(f.Text, []byte("\ufeff")))}
	for s.next < len(f.Text) {
		lineStart := s.next
		text, start := s.take()
		switch {
		case text == "":
		case text[0] == '#':
			s.preprocessorLine(text, start)
		case text[0] != '!':
			s.add(code, text, start)
		case oatSentinel.MatchString(text):
			if s.continued {
				return nil, f.at(start).Errorf("a directive cannot stand inside a continued statement")
			}
			s.directive(text, lineStart)
		case pragmaSentinel.MatchString(text):
			kind := openMP
			if strings.EqualFold(text[2:5], "acc") {
				kind = openACC
			}
			s.add(kind, text[5:], start+5)
		case conditionalSentinel.MatchString(text):
			s.pending.conditional = true
			s.add(code, text[2:], start+2)
		}
	}
	if s.continued {
		return nil, f.at(len(f.Text) - 1).Errorf("the file ends inside a continued statement")
	}
	return s.lines, nil
}

// take returns the next physical line without the blanks around it, and its offset.
func (s *scanner) take() (string, int) {
	start := s.next
	s.next = rewrite.LineEnd(s.Text, start)
	text := strings.TrimLeft(string(s.Text[start:s.next]), " \t\f")
	return strings.TrimRight(text, " \t\r\n"), s.next - len(text)
}

func (s *scanner) directive(text string, start int) {
	var whole strings.Builder
	for more := true; more; {
		text, _, _ = strings.Cut(text[len(oatSentinel.FindString(text)):], "!")
		text, more = rewrite.Continued(text)
		whole.WriteString(strings.TrimPrefix(text, "&") + " ")
		if more = more && s.next < len(s.Text); more {
			var offset int
			if text, offset = s.take(); text != "" && text[0] != '!' {
				s.bare = append(s.bare, rewrite.Span{Start: offset, End: offset + len(text)})
			}
		}
	}
	span := rewrite.Span{Start: start, End: s.next}
	s.directives = append(s.directives, rewrite.Directive{Position: s.at(start), Span: span, Text: whole.String()})
	s.lines = append(s.lines, line{kind: directive, Span: span})
}

var disabled = regexp.MustCompile(`^#\s*if\s+0\s*($|/)`)

func (s *scanner) preprocessorLine(text string, start int) {
	for more := text; strings.HasSuffix(more, `\`) && s.next < len(s.Text); {
		more, _ = s.take()
	}
	span := rewrite.Span{Start: start, End: s.next}
	if s.continued {
		s.pending.interrupted = true
	}
	s.lines = append(s.lines, line{kind: preprocessor, Span: span, tokens: tokenize(s.Text[start+1:s.next], func(k int) int { return start + 1 + k })})
	if !disabled.MatchString(text) {
		return
	}
	for depth := 0; s.next < len(s.Text); {
		lineStart := s.next
		text, _ := s.take()
		word, isCommand := strings.CutPrefix(text, "#")
		switch word = strings.TrimSpace(word); {
		case !isCommand:
		case strings.HasPrefix(word, "if"):
			depth++
		case depth == 0 && (strings.HasPrefix(word, "el") || strings.HasPrefix(word, "endif")):
			s.next = lineStart
			return
		case strings.HasPrefix(word, "endif"):
			depth--
		}
	}
}

// add appends a physical line to the logical one.
func (s *scanner) add(kind lineKind, text string, start int) {
	first := 0
	if !s.continued {
		s.pending.kind = kind
	} else if trimmed := strings.TrimLeft(text, " \t"); strings.HasPrefix(trimmed, "&") {
		first = len(text) - len(trimmed) + 1
	} else {
		s.joined, s.offsets = append(s.joined, ' '), append(s.offsets, start)
	}
	end := codeEnd(text[first:], &s.quote) + first
	body, continued := strings.CutSuffix(strings.TrimRight(text[first:end], " \t"), "&")
	for k := range len(body) {
		s.joined, s.offsets = append(s.joined, body[k]), append(s.offsets, start+first+k)
	}
	if s.continued = continued; continued {
		return
	}
	for _, tokens := range split(tokenize(s.joined, func(k int) int { return s.offsets[k] }), ";") {
		if len(tokens) > 0 {
			s.pending.tokens, s.pending.Span = tokens, spanOf(tokens)
			s.lines = append(s.lines, s.pending)
		}
	}
	s.pending, s.joined, s.offsets, s.quote = line{}, s.joined[:0], s.offsets[:0], 0
}

// codeEnd returns where a line's comment starts, or its length. It keeps in
// quote the mark of a string that is open.
func codeEnd(text string, quote *byte) int {
	for k := range len(text) {
		switch c := text[k]; {
		case c == *quote:
			*quote = 0
		case *quote != 0:
		case c == '"' || c == '\'':
			*quote = c
		case c == '!':
			return k
		}
	}
	return len(text)
}
