package fortran

import (
	"slices"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A holder is a variable, or all components of one name. The zero holder is a clock.
type holder struct {
	*symbol
	component string
	// isLent says that the time came from a caller. It goes back to that caller alone,
	// so that a routine which sums times and other values does not make times of all.
	isLent bool
}

// lent returns the holder of a caller's time. What outlives the call keeps the time for all.
func (h holder) lent() holder {
	h.isLent = h.symbol != nil && h.scope.unit().isProcedure() && h.common == nil && !h.has["save"] && h.initials == nil
	return h
}

// A timing follows a clock's readings through assignments and calls.
type timing struct {
	*program
	flows rewrite.Flows[holder]
	loans []loan
}

// A loan is a call, which may return a time in its outputs if it is given one.
type loan struct {
	inputs  []holder
	outputs [][2]holder // a dummy, and its argument
}

// fixClocks fixes the variables that a clock's reading reaches.
func (p *program) fixClocks() {
	t := timing{program: p, flows: rewrite.Flows[holder]{}}
	for _, st := range p.statements {
		if st.target != nil {
			t.assign(st.scope, p.holderOf(st.scope, st.target), p.sourcesOf(st.scope, st.value))
		}
		for _, e := range st.expressions() {
			e.visit(func(e *expr) {
				if e == st.call || e.form == application {
					t.call(st.scope, e, e == st.call)
				}
			})
		}
	}
	t.dropScratchFlows()
	timed := t.flows.Timed()
	for t.repay(timed) {
		timed = t.flows.Timed()
	}
	for k, twins := range p.variables {
		s := twins[0]
		if h := (holder{symbol: s.first()}); timed[h] || timed[h.lent()] || s.scope.kind == "type" && timed[holder{component: "%" + s.name}] {
			p.graph.Variables[k].Fixed = rewrite.HoldsTime
		}
	}
}

// mayLend reports whether a source in a scope can hold a caller's time. Another function's result gets one only from its arguments, which are sources too.
func mayLend(s *scope, h holder) bool {
	return h.lent().isLent && (h.scope.result.first() != h.symbol || s.unit().result.first() == h.symbol)
}

func (t *timing) assign(s *scope, to holder, sources []holder) {
	for _, from := range sources {
		t.flows.Add(to, from)
		if mayLend(s, from) {
			t.flows.Add(to.lent(), from.lent())
		}
	}
}

func (t *timing) call(s *scope, call *expr, isSubroutine bool) {
	callee := t.calleeOf(s, call.head.text)
	var l loan
	for k, arg := range call.args {
		if callee == nil {
			if isSubroutine && rewrite.IsClock(call.head.text) {
				t.flows.Add(t.holderOf(s, arg), holder{})
			}
			continue
		}
		dummy := dummyFor(callee.dummies, k, arg)
		if dummy == nil {
			continue
		}
		inside := holder{symbol: dummy.first()}
		first := len(l.inputs)
		for _, from := range t.sourcesOf(s, arg) {
			l.inputs = append(l.inputs, from)
			if mayLend(s, from) {
				l.inputs = append(l.inputs, from.lent())
			}
		}
		t.flows.Add(inside.lent(), l.inputs[first:]...)
		if !dummy.readOnly() && arg.head.kind == name {
			t.flows.Add(t.holderOf(s, arg), inside)
			l.outputs = append(l.outputs, [2]holder{inside.lent(), t.holderOf(s, arg)})
		}
	}
	if l.outputs != nil {
		t.loans = append(t.loans, l)
	}
}

// repay lets the calls that are given times return them. It reports whether that reaches more variables.
func (t *timing) repay(timed map[holder]bool) (spreads bool) {
	for _, l := range t.loans {
		isOwn := slices.ContainsFunc(l.inputs, func(h holder) bool { return timed[h] && !h.isLent })
		if !isOwn && !slices.ContainsFunc(l.inputs, func(h holder) bool { return timed[h] }) {
			continue
		}
		for _, output := range l.outputs {
			dummy, argument := output[0], output[1]
			if !isOwn {
				argument = argument.lent()
			}
			if timed[dummy] && !timed[argument] {
				t.flows.Add(argument, dummy)
				spreads = true
			}
		}
	}
	return spreads
}

// dropScratchFlows stops at a variable that a clock sets, but that also holds the program's other values. They are no times.
func (t *timing) dropScratchFlows() {
	isClocked := map[holder]bool{}
	for _, h := range t.flows[holder{}] {
		isClocked[h] = true
	}
	for _, st := range t.statements {
		if st.target == nil || !isClocked[t.holderOf(st.scope, st.target)] {
			continue
		}
		target, sources := t.holderOf(st.scope, st.target), t.sourcesOf(st.scope, st.value)
		isTime := func(h holder) bool { return h == holder{} || isClocked[h] }
		isVariable := func(h holder) bool { return h.symbol == nil || !h.has["parameter"] }
		if slices.ContainsFunc(sources, isVariable) && !slices.ContainsFunc(sources, isTime) {
			delete(t.flows, target)
			t.loans = slices.DeleteFunc(t.loans, func(l loan) bool { return slices.Contains(l.inputs, target) })
		}
	}
}

func (p *program) holderOf(s *scope, e *expr) holder {
	if e.form == selection {
		return holder{component: "%" + e.component.text}
	}
	sym := p.lookup(s, e.head.text)
	if sym == nil {
		return holder{component: e.head.text}
	}
	return holder{symbol: sym.first()}
}

// calleeOf returns the procedure that a name stands for, if its body is at hand.
func (p *program) calleeOf(s *scope, name string) *scope {
	if s.unit().first == nil {
		return nil
	}
	_, callee := p.callable(s.unit().first, s, name)
	if callee == nil || callee.implementation().isInterface() {
		return nil
	}
	return callee.implementation()
}

func (p *program) sourcesOf(s *scope, e *expr) (sources []holder) {
	if e == nil {
		return nil
	}
	sym := p.lookup(s, e.head.text)
	switch {
	case e.form == reference, e.form == selection, e.form == application && sym != nil && sym.rank > 0:
		return []holder{p.holderOf(s, e)}
	case e.form != application:
	case p.calleeOf(s, e.head.text) != nil && p.calleeOf(s, e.head.text).result != nil:
		sources = []holder{{symbol: p.calleeOf(s, e.head.text).result.first()}}
	case rewrite.IsClock(e.head.text):
		sources = []holder{{}}
	}
	for _, arg := range e.args {
		sources = append(sources, p.sourcesOf(s, arg)...)
	}
	return sources
}
