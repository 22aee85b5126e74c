package c

import (
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A stretch is a span of a file.
type stretch struct {
	*file
	rewrite.Span
}

func (s stretch) String() string { return s.text(s.Span) }

// A macro is a definition that is in force at the end of a translation unit.
type macro struct {
	takesArguments bool
	body           string
}

// readMacros adds those in the output of clang -dM -E.
func (p *program) readMacros(definitions string) {
	for line := range strings.Lines(definitions) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "#define ")
		head, body, _ := strings.Cut(line, " ")
		name, _, takesArguments := strings.Cut(head, "(")
		p.macros[name] = macro{takesArguments, body}
	}
}

// isClosed reports whether a macro gives one operand, whatever stands beside it.
func (p *program) isClosed(name string, depth int) bool {
	m, defined := p.macros[name]
	tokens := scan(strings.TrimLeft(m.body, "-+ "))
	if !defined || len(tokens) == 0 || depth > mostAliases {
		return false
	}
	if _, isMacro := p.macros[tokens[0].text]; isMacro && !p.isScalarName(tokens[0].text) && !p.isClosed(tokens[0].text, depth+1) {
		return false
	}
	if tokens[0].text != "(" {
		tokens = tokens[1:]
	}
	return len(tokens) == 0 || tokens[0].text == "(" && closing(tokens, 0) == len(tokens)-1
}

// invocation returns the text that stands for a token in the code: itself, or the use of a macro with its arguments.
func (p *program) invocation(l *location) stretch {
	at := l.used()
	s := stretch{at.file, rewrite.Span{Start: at.Offset, End: at.Offset + at.TokLen}}
	if s.file == nil || s.End > len(s.Text) {
		return stretch{}
	}
	if l.ExpansionLoc == nil {
		return s
	}
	next := s.index(s.End)
	if m, defined := p.macros[s.String()]; (m.takesArguments || !defined) && s.token(next).text == "(" {
		s.End = s.tokens[closing(s.tokens, next)].End
	}
	return s
}

// written returns where a token is written out in the code, if it is: outside any macro, or in an argument of one.
func (p *program) written(l *location) (stretch, bool) {
	around := p.invocation(l)
	if l.SpellingLoc == nil || around.file == nil {
		return around, around.file != nil
	}
	s := stretch{l.SpellingLoc.file, rewrite.Span{Start: l.SpellingLoc.Offset, End: l.SpellingLoc.Offset + l.SpellingLoc.TokLen}}
	return s, s.file == around.file && around.Contains(s.Span)
}

// extent returns the least text that holds a node. It is exact unless a macro at one of its ends gives more than an operand.
func (p *program) extent(n *node) (s stretch, exact bool) {
	first, firstIsWritten := p.written(&n.Range.Begin)
	last, lastIsWritten := p.written(&n.Range.End)
	if firstIsWritten && lastIsWritten && first.file == last.file && first.Start <= last.Start {
		s = stretch{first.file, rewrite.Span{Start: first.Start, End: last.End}}
		if n.Range.Begin.SpellingLoc == nil && n.Range.End.SpellingLoc == nil || s.isOneArgument() && p.invocation(&n.Range.Begin) == p.invocation(&n.Range.End) {
			return s, true
		}
	}
	first, last = p.invocation(&n.Range.Begin), p.invocation(&n.Range.End)
	if first.file == nil || first.file != last.file || first.Start > last.Start {
		return stretch{}, false
	}
	isOperand := func(l *location, at stretch) bool {
		return l.ExpansionLoc == nil || p.isClosed(at.token(at.index(at.Start)).text, 0)
	}
	return stretch{first.file, rewrite.Span{Start: first.Start, End: last.End}}, isOperand(&n.Range.Begin, first) && isOperand(&n.Range.End, last)
}

// isOneArgument reports whether a stretch has its brackets in pairs, and no comma outside them.
func (s stretch) isOneArgument() bool {
	for k := s.index(s.Start); k < len(s.tokens) && s.tokens[k].Start < s.End; k++ {
		switch s.tokens[k].text {
		case ",", ")", "]", "}":
			return false
		case "(", "[", "{":
			k = closing(s.tokens, k)
			if s.tokens[k].End > s.End {
				return false
			}
		}
	}
	return true
}

// editable returns the text of an expression, if a cast around that text would apply to it and to no more.
func (p *program) editable(n *node) (stretch, bool) {
	s, exact := p.extent(n)
	if !exact || !s.tuned || s.token(s.index(s.Start)).text == ":" { // The colon stands for an element of a range.
		return s, false
	}
	outer := n.parent
	for outer != nil && (outer.isImplied() || outer.is("CXXConstructExpr", "CompoundStmt")) {
		outer = outer.parent
	}
	if outer == nil || n.Range.Begin.SpellingLoc == nil {
		return s, true
	}
	around, _ := p.extent(outer)
	return s, around != s
}

func (p *program) at(n *node) rewrite.Position {
	for ; n != nil; n = n.parent {
		for _, l := range []*location{n.Loc.used(), n.Range.Begin.used()} {
			if l.file != nil {
				return l.file.at(l.Offset)
			}
		}
	}
	return rewrite.Position{}
}
