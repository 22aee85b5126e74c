package fortran

import (
	"slices"

	"github.com/idem/idem/internal/tune/rewrite"
)

// maxDepth bounds the nesting of expressions, constructs and included files.
const maxDepth = 200

type form int

const (
	literal     form = iota
	reference        // a name
	application      // a name with arguments or subscripts
	selection        // a component or substring of args[0], with the rest as its subscripts or arguments
	operation        // with one or two operands
	grouping         // parentheses around one expression
	constructor      // an array constructor
	collection       // a complex number or an implied do
	triplet          // a subscript with colons
)

type expr struct {
	form form
	head token // the literal, first name or operator
	rewrite.Span
	args    []*expr
	keyword string // of an argument
	// Of a selection:
	component token // with no text for a substring
	applied   bool  // parentheses follow
	// typed tells that a constructor begins with a type.
	typed bool
}

type exprParser struct {
	tokens []token
	next   int
	depth  int
	failed bool
}

// parseExpr returns nil unless the tokens are one expression.
func parseExpr(tokens []token) *expr {
	p := exprParser{tokens: tokens}
	if e := p.binary(0); !p.failed && p.next == len(tokens) {
		return e
	}
	return nil
}

// parseList parses arguments or subscripts.
func parseList(tokens []token) (items []*expr, ok bool) {
	p := exprParser{tokens: tokens}
	items = p.items()
	return items, !p.failed && p.next == len(tokens)
}

func (p *exprParser) peek(ahead int) string { return textAt(p.tokens, p.next+ahead) }

func (p *exprParser) take(text string) bool {
	if p.failed || p.peek(0) != text {
		return false
	}
	p.next++
	return true
}

func (p *exprParser) expect(text string) { p.failed = !p.take(text) }

// finish gives an expression the span from token first to the last one taken.
func (p *exprParser) finish(first int, e *expr) *expr {
	p.failed = p.failed || p.next <= first
	if !p.failed {
		e.Span = spanOf(p.tokens[first:p.next])
	}
	return e
}

const (
	comparing = 6
	adding    = 8
	raising   = 10
)

var precedences = map[string]int{
	".xor.": 2, ".eqv.": 2, ".neqv.": 2, ".or.": 3, ".and.": 4,
	"==": comparing, "/=": comparing, "<": comparing, "<=": comparing, ">": comparing, ">=": comparing,
	".eq.": comparing, ".ne.": comparing, ".lt.": comparing, ".le.": comparing, ".gt.": comparing, ".ge.": comparing,
	"//": 7, "+": adding, "-": adding, "*": 9, "/": 9, "**": raising,
}

// precedence is 0 for what is no binary operator, and 1 for one that the program defines.
func precedence(text string) int {
	if isDefinedOperator(text) {
		return 1
	}
	return precedences[text]
}

func isDefinedOperator(text string) bool {
	return len(text) > 2 && text[0] == '.' && !isDigit(text[1]) && precedences[text] == 0 && text != ".not." && text != ".true." && text != ".false."
}

// binary parses operations that bind more tightly than floor.
func (p *exprParser) binary(floor int) *expr {
	p.depth++
	defer func() { p.depth-- }()
	p.failed = p.failed || p.depth > maxDepth || p.next >= len(p.tokens)
	if p.failed {
		return &expr{}
	}
	first := p.next
	var left *expr
	switch head := p.tokens[first]; {
	case p.take("-") || p.take("+"):
		left = &expr{form: operation, head: head, args: []*expr{p.binary(max(floor, adding))}}
	case p.take(".not."):
		left = &expr{form: operation, head: head, args: []*expr{p.binary(comparing - 1)}}
	case isDefinedOperator(head.text):
		p.next++
		left = &expr{form: operation, head: head, args: []*expr{p.binary(raising)}}
	default:
		left = p.primary()
	}
	p.finish(first, left)
	for !p.failed && precedence(p.peek(0)) > floor && (p.peek(0) != "/" || p.peek(1) != ")") {
		head := p.tokens[p.next]
		p.next++
		right := p.binary(min(precedence(head.text), raising-1))
		left = p.finish(first, &expr{form: operation, head: head, args: []*expr{left, right}})
	}
	return left
}

func (p *exprParser) primary() *expr {
	first := p.next
	e := &expr{head: p.tokens[first]}
	p.next++
	switch t := e.head; {
	case t.kind == number || t.kind == quoted || t.text == ".true." || t.text == ".false.":
	case t.text == "[":
		p.constructor(e)
		p.expect("]")
	case t.text == "(" && p.take("/"):
		p.constructor(e)
		p.expect("/")
		p.expect(")")
	case t.text == "(":
		e.form, e.args = collection, p.items()
		if len(e.args) == 1 {
			e.form = grouping
		}
		p.expect(")")
	case t.kind != name:
		p.failed = true
	default:
		e.form = reference
		if p.take("(") {
			e.form, e.args = application, p.items()
			p.expect(")")
		}
		for parts := 0; !p.failed && (p.peek(0) == "%" || p.peek(0) == "("); parts++ {
			p.failed = parts > maxDepth
			e = p.selection(p.finish(first, e))
		}
	}
	return e
}

func (p *exprParser) constructor(e *expr) {
	first := p.next
	p.next = min(p.next+1, len(p.tokens))
	if p.peek(0) == "precision" {
		p.next++
	}
	_, rest, _ := parenthesized(p.tokens[p.next:])
	e.form, e.typed = constructor, textAt(rest, 0) == "::"
	p.next = first
	if e.typed {
		p.next = len(p.tokens) - len(rest) + 1
	}
	e.args = p.items()
}

func (p *exprParser) selection(base *expr) *expr {
	e := &expr{form: selection, head: base.head, args: []*expr{base}}
	if p.take("%") {
		if !startsWithName(p.tokens[p.next:]) {
			p.failed = true
			return e
		}
		e.component = p.tokens[p.next]
		p.next++
	}
	if p.take("(") {
		e.args, e.applied = append(e.args, p.items()...), true
		p.expect(")")
	}
	return e
}

func (p *exprParser) atItemEnd() bool {
	return slices.Contains([]string{"", ",", ")", "]", ":", "::"}, p.peek(0))
}

func (p *exprParser) items() []*expr {
	var items []*expr
	if next := p.peek(0); next == "" || next == ")" || next == "]" {
		return nil
	}
	for more := true; more; more = p.take(",") {
		keyword := ""
		if p.peek(1) == "=" {
			keyword = p.peek(0)
			p.next += 2
		}
		item := p.item()
		item.keyword = keyword
		items = append(items, item)
	}
	return items
}

func (p *exprParser) item() *expr {
	first := p.next
	if p.take("*") {
		if p.next < len(p.tokens) && p.tokens[p.next].kind == number { // an alternate return
			p.next++
		}
		return p.finish(first, &expr{head: p.tokens[first]})
	}
	e := &expr{form: triplet}
	for more := true; more; more = p.take(":") || p.take("::") {
		if p.atItemEnd() {
			continue
		}
		alone := p.next == first
		e.args = append(e.args, p.binary(0))
		if alone && p.peek(0) != ":" && p.peek(0) != "::" {
			return e.args[0]
		}
	}
	return p.finish(first, e)
}

// visit calls f for an expression and for all within it.
func (e *expr) visit(f func(*expr)) {
	f(e)
	for _, arg := range e.args {
		arg.visit(f)
	}
}

// isDesignator reports whether an expression may be a variable or a part of one.
func (e *expr) isDesignator() bool {
	return e.form == reference || e.form == application || e.form == selection
}

// subscripts returns what the last parentheses of a designator hold.
func (e *expr) subscripts() []*expr {
	if e.form == selection {
		return e.args[1:]
	}
	return e.args
}

// isWhole reports whether a designator ends with a name.
func (e *expr) isWhole() bool { return e.form == reference || e.form == selection && !e.applied }
