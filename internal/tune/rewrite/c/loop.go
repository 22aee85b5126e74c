package c

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A loop counts up in constant steps: for (i = first; i < last; i += step).
type loop struct {
	*node
	file    *file
	counter *node // its declaration, or that as a use refers to it
	body    *node
	step    int
	// inclusive says that it tests by <=.
	inclusive bool
	// whole includes the pragmas before it, and header is the text from "for" through the parenthesis.
	whole, header, start, first, last, bodySpan rewrite.Span
	hasPragma                                   bool
}

// counterOf returns the variable that a for statement first sets, and its value.
func counterOf(n *node) (counter, first *node) {
	if !n.is("ForStmt") {
		return nil, nil
	}
	switch start := n.Inner[0]; {
	case start.is("DeclStmt") && len(start.Inner) == 1 && start.Inner[0].initializer() != nil:
		return start.Inner[0], start.Inner[0].initializer()
	case start.Opcode == "=" && start.Inner[0].ReferencedDecl != nil:
		return start.Inner[0].ReferencedDecl, start.Inner[1]
	}
	return nil, nil
}

func refersTo(n, declaration *node) bool {
	return n.bare().ReferencedDecl != nil && n.bare().ReferencedDecl.ID == declaration.ID
}

// stepOf returns 0 for anything but i++, i += 2 and i = i + 2.
func stepOf(next, counter *node) int {
	if len(next.Inner) == 0 || !refersTo(next.Inner[0], counter) {
		return 0
	}
	amount := next.Inner[len(next.Inner)-1].bare()
	switch {
	case next.Opcode == "++":
		return 1
	case next.Opcode == "=" && amount.Opcode == "+" && refersTo(amount.Inner[0], counter):
		amount = amount.Inner[1].bare()
	case next.Opcode != "+=":
		return 0
	}
	step, _ := strconv.Atoi(strings.Trim(string(amount.Value), `"`)) // It is 0 for no literal.
	return step
}

// perIteration matches the clauses of OpenMP that depend on how iterations are counted.
var perIteration = regexp.MustCompile(`\b(collapse|ordered|linear|lastprivate|safelen|tile)\b`)

func (p *program) readLoop(r *region, n *node) (*loop, error) {
	counter, first := counterOf(n)
	test, next, body := n.Inner[2], n.Inner[3], n.Inner[4]
	isCounted := counter != nil && isInteger(counter.Type) && (test.Opcode == "<" || test.Opcode == "<=") && refersTo(test.Inner[0], counter)
	if !isCounted || stepOf(next, counter) < 1 || n.Range.Begin.SpellingLoc != nil {
		return nil, p.at(n).Errorf("want a loop such as \"for (i = a; i < b; i++)\", with an integer and a constant step")
	}
	f := r.file
	open := f.index(n.Range.Begin.Offset) + 1
	l := &loop{node: n, file: f, counter: counter, body: body, step: stepOf(next, counter), inclusive: test.Opcode == "<=", whole: p.statementSpan(n).Span}
	l.header = rewrite.Span{Start: l.whole.Start, End: f.tokens[closing(f.tokens, open)].End}
	l.start, l.bodySpan = p.statementSpan(n.Inner[0]).Span, rewrite.Span{Start: l.header.End, End: l.whole.End}
	l.first, l.last = p.statementSpan(first).Span, p.statementSpan(test.Inner[1]).Span
	l.first.End, l.last.End = l.first.End-1, l.last.End-1 // Each ends at a semicolon.
	for _, t := range slices.Backward(p.pragmasBefore(n)) {
		l.whole.Start, l.hasPragma = t.Start, true
		if clause := perIteration.FindString(t.text); clause != "" {
			return nil, p.at(n).Errorf("this loop cannot change, since its pragma has the clause %s", clause)
		}
	}
	if l.whole.Start < r.Start {
		return nil, r.Errorf("this directive parts a pragma from its loop")
	}
	return l, p.checkBody(l, test.Inner[1])
}

// checkBody makes sure that every iteration runs to its end, and that the counter and the bound are the loop's alone.
func (p *program) checkBody(l *loop, bound *node) error {
	for n := range l.body.all() {
		owner := n.parent
		for owner != l.node && !owner.is("ForStmt", "WhileStmt", "DoStmt", "CXXForRangeStmt") && (!owner.is("SwitchStmt") || !n.is("BreakStmt")) {
			owner = owner.parent
		}
		if n.is("GotoStmt", "LabelStmt") || n.is("BreakStmt", "ContinueStmt") && owner == l.node || n.is("VarDecl") && n.StorageClass == "static" {
			return p.at(n).Errorf("the loop of line %d cannot change: this statement has a label, a static variable or a jump", p.at(l.node).Line)
		}
	}
	changed := changedIn(l.body)
	if changed[l.counter.ID] || hasEffects(bound) || mentions(bound, changed) || mentions(bound, map[string]bool{l.counter.ID: true}) {
		return p.at(l.node).Errorf("this loop cannot change: its counter or its bound may change while it runs; put the bound in a variable")
	}
	return nil
}

func referent(n *node) string {
	if n.ReferencedDecl != nil {
		return n.ReferencedDecl.ID
	}
	return n.ReferencedMemberDecl
}

// changedIn returns the variables and fields that are used other than by reading them.
func changedIn(body *node) map[string]bool {
	changed := map[string]bool{}
	for n := range body.all() {
		user := n.parent
		for user.is("ParenExpr") {
			user = user.parent
		}
		if referent(n) != "" && !user.is("ImplicitCastExpr", "MemberExpr") {
			changed[referent(n)] = true
		}
	}
	return changed
}

func mentions(n *node, ids map[string]bool) bool {
	for c := range n.all() {
		if ids[referent(c)] {
			return true
		}
	}
	return false
}

// outlives reports whether the counter is read outside the loops over it, where its last value would show.
func (l *loop) outlives(function *node) bool {
	for n := range function.all() {
		if referent(n) != l.counter.ID {
			continue
		}
		for ; n != nil; n = n.parent {
			if counter, _ := counterOf(n); counter != nil && counter.ID == l.counter.ID {
				break
			}
		}
		if n == nil {
			return true
		}
	}
	return false
}

func (l *loop) test(e *rewrite.Edits, counter string) string {
	if l.inclusive {
		return counter + " <= " + e.Text(l.last)
	}
	return counter + " < " + e.Text(l.last)
}

// pragmas returns the text before the loop's header.
func (l *loop) pragmas() string {
	return l.file.text(rewrite.Span{Start: l.whole.Start, End: l.header.Start})
}

// line begins a new line at the loop's indentation.
func (l *loop) line() string {
	return rewrite.Newline(l.file.Text) + rewrite.Indent(l.file.Text, l.header.Start)
}

func (p *program) findLoops(r *region) (err error) {
	found := map[string]bool{}
	r.loops, err = p.loopsIn(r, r.statements, found)
	if err != nil {
		return err
	}
	return r.CheckLoopsFound(found)
}

// loopsIn returns the outermost of the loops to unroll among some nodes.
func (p *program) loopsIn(r *region, nodes []*node, found map[string]bool) (loops []*rewrite.Loop, err error) {
	for _, n := range nodes {
		inner, err := p.loopsIn(r, n.Inner, found)
		if err != nil {
			return nil, err
		}
		counter, _ := counterOf(n)
		k := slices.IndexFunc(r.Groups, func(g []string) bool { return counter != nil && g[0] == counter.Name })
		if k < 0 {
			loops = append(loops, inner...)
			continue
		}
		l, err := p.readLoop(r, n)
		if err != nil {
			return nil, err
		}
		found[r.Knobs[k].Name] = true
		loops = append(loops, l.unrollable(r.Knobs[k].Name, inner))
	}
	return loops, nil
}

// unrollable describes a loop whose copies each declare the counter anew, so that macros see it too.
// Pointers may overlap, so copies never go into an inner loop.
func (l *loop) unrollable(knob string, inner []*rewrite.Loop) *rewrite.Loop {
	i, typ, line := l.counter.Name, l.counter.Type.QualType, l.line()
	base := "oat_" + i
	at := func(value string) string { return fmt.Sprintf(" const %s %s = %s;", typ, i, value) }
	ahead := func(counter string, steps int) string { return fmt.Sprintf("%s + %d", counter, steps*l.step) }
	return &rewrite.Loop{
		Span: l.whole, Body: l.bodySpan, Knob: knob, Inner: inner,
		Shift: func(e *rewrite.Edits, by int) { e.Wrap(l.bodySpan, at(ahead(base, by)), "") },
		Copy:  func(body string) string { return line + "{" + body + " }" },
		Split: func(e *rewrite.Edits, depth int, main, remainder string) string {
			main = fmt.Sprintf("{ const %s %s = %s;%s%s}", typ, base, i, main, line)
			if !l.hasPragma {
				return fmt.Sprintf("{ %s%sfor (; %s; %s += %d) %s%[2]sfor (; %[7]s; %[4]s += %[8]d)%[9]s }",
					e.Text(l.start), line, l.test(e, ahead(i, depth-1)), i, depth*l.step, main, l.test(e, i), l.step, remainder)
			}
			// A pragma needs one plain loop, so the last iteration does the remainder.
			return fmt.Sprintf("%sfor (%s %s; %s += %d) {%sif (%s) %s%[6]selse for (%[9]s %[10]s = %[4]s; %[11]s; %[10]s += %[12]d) {%[13]s%[14]s } }",
				l.pragmas(), e.Text(l.start), l.test(e, i), i, depth*l.step, line, l.test(e, ahead(i, depth-1)), main,
				typ, base, l.test(e, base), l.step, at(base), remainder)
		},
	}
}
