package fortran

import (
	"regexp"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A lineKind tells what a logical line is.
type lineKind int

const (
	code lineKind = iota
	preprocessor
	openMP
	openACC
	directive
	comment
)

// A line is a statement, or a directive of some kind, with its continuations joined.
type line struct {
	kind lineKind
	rewrite.Span
	tokens []token
	// rigid tells why its text must not be changed, if so.
	rigid       string
	conditional bool    // behind OpenMP's sentinel "!$"
	macroNames  []token // that its macros may stand for, if they are more than numbers
	hasMacro    bool
}

const interrupted = "the preprocessor changes a statement that uses it"

var (
	oatSentinel         = regexp.MustCompile(`^(?i)[!c*]oat\$`)
	pragmaSentinel      = regexp.MustCompile(`^(?i)!\$(omp|acc)\b`)
	conditionalSentinel = regexp.MustCompile(`^!\$[ \t&]`)
)

// A scanner splits a file into logical lines, and hands each to a reader.
type scanner struct {
	*file
	reader *reader
	next   int
	// The logical line so far:
	pending   line
	joined    text
	continued bool
	quote     byte // the mark of a string that is open
	hollerith int  // the characters that a Hollerith constant still takes
}

func (r *reader) scan(f *file) {
	f.directives, f.bare, f.margins = nil, nil, nil
	s := scanner{file: f, reader: r, next: f.start()}
	for s.next < len(f.Text) && r.err == nil {
		if f.columns > 0 {
			s.fixedLine()
		} else {
			s.freeLine()
		}
	}
	s.flush()
}

// take returns the next physical line without the blanks around it, and its offset.
func (s *scanner) take() (string, int) {
	start := s.next
	s.next = rewrite.LineEnd(s.Text, start)
	text := strings.TrimLeft(string(s.Text[start:s.next]), " \t\f")
	return strings.TrimRight(text, " \t\r\n"), s.next - len(text)
}

func (s *scanner) freeLine() {
	lineStart := s.next
	switch text, start := s.take(); {
	case text == "":
	case text[0] == '#':
		s.preprocessorLine(text, start)
	case s.reader.skipping():
	case text[0] != '!':
		s.addFree(code, text, start)
	case oatSentinel.MatchString(text):
		s.directive(text, lineStart)
	case pragmaSentinel.MatchString(text):
		s.addFree(pragmaKind(text), text[5:], start+5)
	case conditionalSentinel.MatchString(text):
		s.pending.conditional = true
		s.addFree(code, text[2:], start+2)
	}
}

func pragmaKind(line string) lineKind {
	if strings.EqualFold(line[2:5], "acc") {
		return openACC
	}
	return openMP
}

func (s *scanner) directive(text string, start int) {
	if s.continued {
		s.reader.err = s.at(start).Errorf("a directive cannot stand inside a continued statement")
		return
	}
	var whole strings.Builder
	for more, first := true, true; more; first = false {
		text, _, _ = strings.Cut(text[len(oatSentinel.FindString(text)):], "!")
		text, more = rewrite.Continued(text)
		if !first {
			text = strings.TrimPrefix(text, "&")
		}
		whole.WriteString(text + " ")
		more = more && s.next < len(s.Text)
		if more {
			var offset int
			text, offset = s.take()
			if text != "" && text[0] != '!' && !oatSentinel.MatchString(text) {
				s.bare = append(s.bare, rewrite.Span{Start: offset, End: offset + len(text)})
			}
		}
	}
	span := rewrite.Span{Start: start, End: s.next}
	s.directives = append(s.directives, rewrite.Directive{Position: s.at(start), Span: span, Text: whole.String()})
	s.reader.add(s.file, line{kind: directive, Span: span})
}

func (s *scanner) preprocessorLine(text string, start int) {
	for more := text; strings.HasSuffix(more, `\`) && s.next < len(s.Text); {
		more, _ = s.take()
	}
	if s.continued {
		s.pending.rigid = interrupted
	}
	s.reader.add(s.file, line{kind: preprocessor, Span: rewrite.Span{Start: start, End: s.next}})
}

// addFree appends a physical line to the logical one.
func (s *scanner) addFree(kind lineKind, text string, start int) {
	if s.continued && s.pending.kind != kind {
		if s.pending.kind == code {
			return
		}
		s.flush()
	}
	first := 0
	switch trimmed := strings.TrimLeft(text, " \t"); {
	case !s.continued:
		s.pending.kind = kind
	case strings.HasPrefix(trimmed, "&"):
		first = len(text) - len(trimmed) + 1
	default:
		s.joined.addSource(" ", start)
	}
	end := codeEnd(text[first:], &s.quote) + first
	body, continued := strings.CutSuffix(strings.TrimRight(text[first:end], " \t"), "&")
	s.joined.addSource(body, start+first)
	s.continued = continued
	if !continued {
		s.flush()
	}
}

// flush hands on the statements of the logical line.
func (s *scanner) flush() {
	l, joined := s.pending, s.joined
	s.pending, s.joined, s.continued, s.quote, s.hollerith = line{}, text{}, false, 0, 0
	if l.kind == code {
		joined = s.reader.expand(&l, joined)
	}
	for _, part := range joined.statements() {
		if l.kind == code && s.columns > 0 {
			l.tokens = part.fixedTokens(s.reader.scope)
		} else {
			l.tokens = part.tokens()
		}
		if len(l.tokens) > 0 {
			l.Span = spanOf(l.tokens)
			s.reader.add(s.file, l)
		}
	}
}

// statements cuts a logical line at its semicolons.
func (t text) statements() []text {
	var parts []text
	var quote byte
	start := 0
	for k, c := range t.bytes {
		if !inString(c, &quote) && c == ';' {
			parts, start = append(parts, t.slice(start, k)), k+1
		}
	}
	return append(parts, t.slice(start, len(t.bytes)))
}

// inString reports whether the next byte belongs to a string. It keeps in quote the mark of one that is open.
func inString(c byte, quote *byte) bool {
	switch {
	case c == *quote:
		*quote = 0
	case *quote != 0:
	case c == '"' || c == '\'':
		*quote = c
	default:
		return false
	}
	return true
}

// codeEnd returns where a line's comment starts, or its length.
func codeEnd(text string, quote *byte) int {
	for k := range len(text) {
		if !inString(text[k], quote) && text[k] == '!' {
			return k
		}
	}
	return len(text)
}
