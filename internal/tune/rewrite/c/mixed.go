package c

import (
	"fmt"
	"slices"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A pointer does not say how much it points to, so a region cannot copy its arrays. It rounds each value as it is read and written.

// slotsRead returns the named slots whose values some spans read, in order.
func (p *program) slotsRead(f *file, spans ...rewrite.Span) (slots []*slot) {
	for _, v := range p.reads {
		isInside := v.text.file == f && slices.ContainsFunc(spans, func(s rewrite.Span) bool { return s.Contains(v.text.Span) })
		if isInside && v.slot.name != "" && v.slot.fixed != rewrite.HoldsTime && !slices.Contains(slots, v.slot) {
			slots = append(slots, v.slot)
		}
	}
	return slots
}

// label is a slot's name in a region: an accessor's, for its result.
func (s *slot) label() string {
	if s.name == "result" {
		return s.owner[strings.LastIndex(s.owner, ".")+1:]
	}
	return s.name
}

func labels(slots []*slot) string {
	var names []string
	for _, s := range slots {
		names = append(names, s.label())
	}
	return strings.Join(names, ", ")
}

func (p *program) findGroups(r *region) error {
	used := p.slotsRead(r.file, r.Span)
	switch {
	case used == nil:
		return r.Errorf("this region reads no variable in double precision, other than in a macro or a template")
	case r.Kind == rewrite.Blocks:
		for k, parts := range r.BlockGroups {
			var spans []rewrite.Span
			for _, part := range parts {
				spans = append(spans, part.Span)
			}
			r.groups = append(r.groups, p.slotsRead(r.file, spans...))
			r.Knobs[k].About = labels(r.groups[k])
		}
	case r.Groups == nil:
		for k, s := range used {
			r.groups = append(r.groups, []*slot{s})
			r.AddKnob(fmt.Sprint("group", k+1), s.label())
		}
	}
	for _, names := range r.Groups {
		var group []*slot
		for _, name := range names {
			named := slices.DeleteFunc(slices.Clone(used), func(s *slot) bool { return s.label() != name })
			if len(named) == 0 {
				return r.Errorf("%s is no variable in double precision that this region reads, or it holds a time", name)
			}
			group = append(group, named...)
		}
		r.groups = append(r.groups, group)
	}
	return nil
}

// rounds reports whether a setting has the region take a value in single precision.
func (r *region) rounds(v *value, s rewrite.Setting) bool {
	return v.text.file == r.file && r.Contains(v.text.Span) && r.groups != nil &&
		slices.ContainsFunc(r.Chosen(s), func(k int) bool { return slices.Contains(r.groups[k], v.slot) })
}

// findCallee finds the function of a subprogram region, and checks that it calls it.
func (p *program) findCallee(r *region) error {
	r.callee = p.locate(r.Callee)
	for _, f := range p.functions {
		if !f.definition.is("FunctionDecl") || f.inTemplate || f.oldStyle {
			continue
		}
		if s := p.statementSpan(f.definition); s.file == r.callee.file && r.callee.Contains(s.Span) {
			r.callee.statements = append(r.callee.statements, f.definition)
		}
	}
	if len(r.callee.statements) != 1 {
		return r.callee.Errorf("a callee region must hold one whole function with a prototype, which is no method or template")
	}
	r.callee.function = r.callee.statements[0]
	if p.callsOfCallee(r) == nil {
		return r.Errorf("this region does not call %s", r.callee.function.Name)
	}
	r.Knobs[0].About = r.callee.function.Name
	return nil
}

func (p *program) callsOfCallee(r *region) (names []stretch) {
	for _, c := range p.calls {
		if name, isWritten := p.written(&c.callee.Range.End); isWritten && c.function.definition == r.callee.function && name.file == r.file && r.Contains(name.Span) {
			names = append(names, name)
		}
	}
	return names
}

// callCopy puts after the callee a copy that computes in single precision, and has the region call that.
func (p *program) callCopy(r *region, c *choice) {
	definition, home := r.callee.function, r.callee.file
	copyName, newline := definition.Name+"_single", rewrite.Newline(home.Text)
	whole, name := p.statementSpan(definition), p.invocation(&definition.Loc)
	used := p.slotsRead(home, whole.Span)
	inCopy := p.newChoice()
	inCopy.rounded = func(v *value) bool {
		return v.text.file == home && whole.Contains(v.text.Span) && slices.Contains(used, v.slot)
	}
	p.follow(inCopy)
	inCopy.replace(name, copyName)
	c.wrap(stretch{home, r.callee.Span}, "", inCopy.edits[home].Text(whole.Span)+newline)
	if caller := p.statementSpan(r.function); home != r.file || whole.Start > caller.Start {
		head := rewrite.Span{Start: whole.Start, End: p.statementSpan(definition.child("CompoundStmt", "CXXTryStmt")).Start}
		c.wrap(caller, strings.TrimSpace(inCopy.edits[home].Text(head))+";"+newline, "")
	}
	for _, call := range p.callsOfCallee(r) {
		c.replace(call, copyName)
	}
}
