package fortran

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

const (
	labelColumns = 5
	fixedColumns = 72
	// anyColumns stands for the compilers' options that lift the limit.
	anyColumns = 1 << 20
)

// A fixedLine is a physical line in fixed form.
type fixedLine struct {
	kind        lineKind
	continues   bool
	conditional bool
	label       rewrite.Span
	field       int // where the statement's field starts
}

var (
	fixedPragma      = regexp.MustCompile(`^(?i)[!c*]\$(omp|acc)`)
	fixedConditional = regexp.MustCompile(`^(?i)[!c*]\$([ 0-9]{3}| *\t)`)
	includeLine      = regexp.MustCompile(`^(?i)include\s*['"]`)
)

// readFixed reads the first columns of a line, which has no line ending.
func readFixed(text string) fixedLine {
	var l fixedLine
	trimmed := strings.TrimLeft(text, " \t\f")
	inMark := len(text)-len(trimmed) == labelColumns && !strings.Contains(text[:labelColumns], "\t")
	switch {
	case trimmed == "":
		return fixedLine{kind: comment}
	case oatSentinel.MatchString(text), trimmed[0] == '!' && oatSentinel.MatchString(trimmed):
		return fixedLine{kind: directive}
	case trimmed[0] == '#' && !inMark:
		return fixedLine{kind: preprocessor}
	case fixedPragma.MatchString(text):
		l.kind, l.label.Start = pragmaKind(text), labelColumns
	case fixedConditional.MatchString(text):
		l.conditional, l.label.Start = true, 2
	case strings.IndexByte("cCdD*", text[0]) >= 0, trimmed[0] == '!' && !inMark:
		return fixedLine{kind: comment}
	case includeLine.MatchString(trimmed):
		return l
	}
	l.label.End, l.field = min(len(text), labelColumns), min(len(text), labelColumns+1)
	tab := strings.IndexByte(text[:l.field], '\t')
	switch {
	case tab < 0:
		l.continues = l.field > labelColumns && text[labelColumns] != ' ' && text[labelColumns] != '0'
	case tab+1 < len(text) && '1' <= text[tab+1] && text[tab+1] <= '9':
		l.label.End, l.field, l.continues = tab, tab+2, true
	default:
		l.label.End, l.field = tab, tab+1
	}
	if !l.continues && strings.Trim(text[l.label.Start:l.end(text, fixedColumns)], " \t") == "" && strings.TrimLeft(text[l.end(text, fixedColumns):], "0123456789 ") == "" {
		return fixedLine{kind: comment}
	}
	return l
}

// end returns where the statement's field ends.
func (l fixedLine) end(text string, columns int) int {
	return min(len(text), l.field+columns-labelColumns-1)
}

func (l fixedLine) isStatement() bool { return l.kind == code || l.kind == openMP || l.kind == openACC }

func (f *file) physicalLine(start int) string {
	return strings.TrimRight(string(f.Text[start:rewrite.LineEnd(f.Text, start)]), "\r\n")
}

// fixedWidth returns the last column of a file that should be in fixed form, as the option with which it
// must be compiled: none (0) if statements start among the labels, and any if they go on past column 72.
func (f *file) fixedWidth() int {
	columns := fixedColumns
	var quote byte
	for start, inMacro := f.start(), false; start < len(f.Text); start = rewrite.LineEnd(f.Text, start) {
		text := f.physicalLine(start)
		l := readFixed(text)
		if inMacro || l.kind == preprocessor {
			inMacro = strings.HasSuffix(text, `\`)
			continue
		}
		if l.kind != code || l.conditional {
			continue
		}
		if strings.Trim(text[:l.label.End], " \f0123456789") != "" && !f.continuesDirective(start) {
			return 0
		}
		if !l.continues {
			quote = 0
		}
		end := l.end(text, fixedColumns)
		if l.field+codeEnd(text[l.field:end], &quote) == end {
			open := quote
			margin := text[end : end+codeEnd(text[end:], &open)]
			if strings.ContainsAny(margin, "(),=+*'\"") {
				columns = anyColumns
			}
		}
	}
	return columns
}

// continuesDirective reports whether the line before the one at an offset ends as a continued directive does.
func (f *file) continuesDirective(start int) bool {
	before := f.physicalLine(rewrite.LineStart(f.Text, max(0, start-1)))
	_, continued := rewrite.Continued(before)
	return start > 0 && continued && oatSentinel.MatchString(strings.TrimSpace(before))
}

func (s *scanner) fixedLine() {
	start := s.next
	whole := s.physicalLine(start)
	l := readFixed(whole)
	switch text, offset := s.take(); {
	case l.kind == preprocessor:
		s.preprocessorLine(text, offset)
	case l.kind == comment || s.reader.skipping():
	case l.kind == directive:
		s.directive(text, start)
	default:
		s.addFixed(l, whole, start)
	}
}

func (s *scanner) addFixed(l fixedLine, text string, start int) {
	if !l.continues || l.kind != s.pending.kind {
		s.flush()
		s.pending.kind = l.kind
		s.joined.addSource(text[l.label.Start:l.label.End], start+l.label.Start)
	}
	s.pending.conditional = s.pending.conditional || l.conditional
	end := l.end(text, s.columns)
	field := text[l.field:end]
	hasComment := !s.addField(field, start+l.field)
	if !hasComment && strings.TrimSpace(text[end:]) != "" {
		s.margins = append(s.margins, start+end)
	}
	s.hollerith = max(0, s.hollerith-(fixedColumns-labelColumns-1-len(field))) // the blanks that fill the line
	if s.quote != 0 {
		s.pending.rigid = "a statement that uses it has a string that runs over two lines"
	}
	s.continued = s.continuationFollows()
	if !s.continued {
		s.flush()
	}
}

// hollerithCount matches the text before the H of a Hollerith constant.
var hollerithCount = regexp.MustCompile(`(?:[(,/=]|\d *\*) *(\d+)$`)

// addField adds a statement's field, with each Hollerith constant made an empty string. It reports false at a comment.
func (s *scanner) addField(field string, start int) bool {
	for k := range len(field) {
		c, next := field[k], field[k:k+1]
		if s.hollerith > 0 {
			s.hollerith--
			continue
		}
		quoted := inString(c, &s.quote)
		if !quoted && c == '!' {
			return false
		}
		if before := s.joined.bytes; !quoted && c|0x20 == 'h' && len(before) > 0 && isDigit(before[len(before)-1]) {
			if count := hollerithCount.FindSubmatch(before[max(0, len(before)-fixedColumns):]); count != nil {
				s.hollerith, _ = strconv.Atoi(string(count[1])) // too many digits give the largest count
				s.pending.rigid = "a statement that uses it has a Hollerith constant"
				s.joined.addSource(`"`, start+k)
				next = `"`
			}
		}
		s.joined.addSource(next, start+k)
	}
	return true
}

func (s *scanner) continuationFollows() bool {
	for start := s.next; start < len(s.Text); start = rewrite.LineEnd(s.Text, start) {
		if l := readFixed(s.physicalLine(start)); l.isStatement() {
			return l.continues && l.kind == s.pending.kind
		}
	}
	return false
}

// fixedTokens splits a statement in fixed form, where blanks mean nothing.
func (t text) fixedTokens(in *scope) []token {
	var squeezed text
	var quote byte
	var outline []byte // in lower case, with the strings blanked
	for k, c := range t.bytes {
		switch {
		case inString(c, &quote):
			outline = append(outline, '"')
		case c <= ' ':
			continue
		case 'A' <= c && c <= 'Z':
			outline = append(outline, c|0x20)
		default:
			outline = append(outline, c)
		}
		squeezed.add(c, t.origins[k])
	}
	words := wordCutter{outline: outline, in: in}
	words.take(skip(outline, 0, isDigit))
	words.statement(0)
	var tokens []token
	start := 0
	for _, end := range append(words.cuts, len(outline)) {
		tokens, start = append(tokens, squeezed.slice(start, end).tokens()...), end
	}
	return tokens
}

// A wordCutter finds where the keywords of a statement without blanks end.
type wordCutter struct {
	outline []byte
	in      *scope
	next    int
	cuts    []int
}

func (w *wordCutter) rest() []byte { return w.outline[w.next:] }

func (w *wordCutter) take(length int) {
	w.next += length
	w.cuts = append(w.cuts, w.next)
}

// takeAny takes the first of some words that comes next.
func (w *wordCutter) takeAny(words []string) string {
	for _, word := range words {
		if bytes.HasPrefix(w.rest(), []byte(word)) {
			w.take(len(word))
			return word
		}
	}
	return ""
}

var (
	fixedTypes    = strings.Fields("real doubleprecision doublecomplex integer logical character complex byte type class")
	fixedPrefixes = strings.Fields("recursive non_recursive pure impure elemental")
	// fixedKeywords are those that a name or a number can follow. Of two that begin alike, the longer is first.
	fixedKeywords = append(strings.Fields(`endblockdata endblock endassociate endcritical enddo endfile endforall endfunction endif endinterface
		endmodule endprocedure endprogram endselect endsubmodule endsubroutine endtype endwhere elseif elsewhere else if where forall do case
		abstractinterface interface blockdata program subroutine function entry use import implicit intrinsic include common data enumerator
		procedure final call goto assign return stop errorstop pause exit cycle print read rewind backspace`), attributes...)
	constructName = regexp.MustCompile(`^[a-z]\w*:[a-z]`)
	functionName  = regexp.MustCompile(`^(recursive|pure|impure|elemental|module)*function[a-z][\w$]*(\*\d+)?\(([a-z][\w$,]*)?\)($|result|bind)`)
)

func (w *wordCutter) statement(depth int) {
	if name := constructName.Find(w.rest()); name != nil {
		w.take(len(name) - 1)
	}
	if depth > maxDepth || assigns(w.rest()) {
		return
	}
	switch {
	case w.takeAny(fixedTypes) != "":
		w.afterType(depth)
	case w.takeAny(fixedPrefixes) != "":
		w.statement(depth + 1)
	case w.takeAny([]string{"module"}) != "":
		if w.in.kind != "file" {
			w.statement(depth + 1)
		}
	default:
		w.afterKeyword(w.takeAny(fixedKeywords), depth)
	}
}

func (w *wordCutter) afterType(depth int) {
	if w.takeAny([]string{"*"}) != "" {
		w.take(skip(w.rest(), 0, isDigit))
	}
	w.take(afterParentheses(w.rest(), 0))
	if w.in.expectsProcedure() && functionName.Match(w.rest()) {
		w.statement(depth + 1)
	}
}

func (w *wordCutter) afterKeyword(keyword string, depth int) {
	switch keyword {
	case "if", "where", "forall":
		w.take(afterParentheses(w.rest(), 0))
		w.statement(depth + 1)
	case "elseif":
		w.take(afterParentheses(w.rest(), 0))
		w.takeAny([]string{"then"})
	case "do", "assign":
		w.take(skip(w.rest(), 0, isDigit))
	}
}

// afterParentheses returns the offset after the parentheses at an offset, if there are any.
func afterParentheses(outline []byte, start int) int {
	depth := 0
	for k := start; k < len(outline) && outline[start] == '('; k++ {
		switch outline[k] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			return k + 1
		}
	}
	return start
}

// assigns reports whether a statement is an assignment, as "do10i=1.5" is and "do10i=1,5" is not.
func assigns(outline []byte) bool {
	k := skip(outline, 0, isNamePart)
	for k < len(outline) && outline[k] != '=' {
		next := afterParentheses(outline, k)
		if outline[k] == '%' {
			next = skip(outline, k+1, isNamePart)
		}
		if next == k {
			return false
		}
		k = next
	}
	depth := 0
	for _, c := range outline[k:] {
		switch c {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		case ',':
			if depth == 0 {
				return false
			}
		}
	}
	return k < len(outline)
}
