package fortran

import (
	"slices"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// bodyOf returns the statements that a loop repeats.
func (p *program) bodyOf(c *construct) []*statement {
	return p.statements[c.first.index+1 : c.last.index+int(truth(c.last.ends))]
}

// working returns statements without those that do nothing.
func working(statements []*statement) []*statement {
	return slices.DeleteFunc(slices.Clone(statements), func(st *statement) bool { return st.kind == idle || st.line.kind == directive })
}

// endsLoop reports whether a statement's label is that of the end of a loop.
func (st *statement) endsLoop() bool {
	return st.label != "" && st.construct != nil && st.construct.endLabel == st.label
}

// checkWhole makes sure that a loop begins and ends in a region, whichever macros are defined.
func (r *region) checkWhole(c *construct) error {
	if c.last == nil || c.uneven || c.last.branch != c.first.branch || c.first.file != r.file || c.last.file != r.file ||
		c.last.index > r.statements[len(r.statements)-1].index {
		return c.first.position().Errorf("this loop must end in its own branch of the preprocessor; name the macros to choose one")
	}
	return nil
}

// checkLabelledLoops makes sure that the loops of a region can do without their labels.
func (r *region) checkLabelledLoops() error {
	ends := map[string]bool{}
	for _, st := range r.statements {
		ends[st.label] = st.endsLoop()
	}
	for _, st := range r.statements {
		if slices.ContainsFunc(st.jumps, func(label string) bool { return ends[label] }) {
			return st.position().Errorf("the loops of the region of line %d cannot be changed: this statement jumps to the end of one", r.Line)
		}
	}
	return nil
}

// unlabel makes the labelled loops of a region end with "end do", so that they can be copied. Those to be dropped get no end.
func (r *region) unlabel(e *rewrite.Edits, dropped []*construct) {
	for _, st := range r.statements {
		if st.endsLoop() {
			label := st.tokens[0].Span
			e.Replace(label, strings.Repeat(" ", label.End-label.Start))
		}
		c := st.opens
		if c == nil || c.endLabel == "" || c.last == nil {
			continue
		}
		e.Replace(c.labelSpan, "")
		if c.last.ends && !slices.Contains(dropped, c) {
			e.Wrap(rewrite.Span{Start: st.Start, End: c.last.End}, "", r.file.nextLine(st.Start)+"end do")
		}
	}
}

// hasOwnSlices reports whether each iteration over a variable uses only its own slice of the arrays that some statements assign to.
func hasOwnSlices(body []*statement, variable string) bool {
	isVariable := func(e *expr) bool { return e.form == reference && e.head.text == variable }
	own := map[string]int{} // for each array, the subscript that is the variable
	for _, st := range body {
		if st.target != nil && st.target.form != reference {
			own[st.target.head.text] = slices.IndexFunc(st.target.args, isVariable)
		}
	}
	ok := true
	for _, st := range body {
		for _, e := range st.expressions() {
			e.visit(func(e *expr) {
				if k, written := own[e.head.text]; written {
					ok = ok && e.form == application && k >= 0 && k < len(e.args) && isVariable(e.args[k])
				}
			})
		}
	}
	return ok
}

// changes knows what may change while a loop runs.
type changes struct {
	*program
	loop    *construct
	body    []*statement
	facts   *walker // that has walked the body
	reached map[*symbol]*statement
	blind   *statement
}

func (p *program) newChanges(c *construct, body []*statement, facts *walker) changes {
	reached, blind := p.reach(body, facts)
	return changes{p, c, body, facts, reached, blind}
}

// isHidden reports whether a procedure that the loop calls may use a variable.
func (c changes) isHidden(s *symbol) bool {
	return s != nil && !s.has["parameter"] && (c.reached[s.first()] != nil || c.blind != nil && s.isGlobal())
}

// affect reports whether some expressions of a statement may differ from one iteration to the next.
func (c changes) affect(st *statement, list []*expr) bool {
	w := c.newWalker()
	w.st, w.scope = st, st.scope
	w.all(list)
	affected := w.callsUnknown != nil || len(w.called) > 0
	for _, e := range list {
		e.visit(func(e *expr) {
			affected = affected || e.head.kind == name && c.affectName(c.lookup(st.scope, e.head.text), e)
		})
	}
	return affected
}

func (c changes) affectName(s *symbol, e *expr) bool {
	named := func(target *expr) bool { return target != nil && target.head.text == e.head.text }
	assigned := slices.ContainsFunc(c.body, func(st *statement) bool {
		return named(st.target) || st.allocation != nil && slices.ContainsFunc(st.allocation.objects, named)
	})
	switch {
	case e.head.text == c.loop.variable.text:
		return true
	case s == nil:
		return assigned
	case s.has["parameter"] || s.has["intent (in)"]:
		return false
	case s.rank > 0 && e.form == reference && !s.has["allocatable"]: // whose shape is asked, or which is reduced
		return c.facts.written[s] && !c.isDouble(s)
	}
	return c.facts.written[s] || c.isHidden(s) && s.scope.kind != "module" || c.reached[s.first()] != nil
}
