package fortran

import (
	"slices"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A holder is a variable, or all components of one name. The zero holder is a clock.
type holder struct {
	*symbol
	component string
}

// fixClocks fixes the variables that a clock's reading reaches, through assignments and calls.
func (p *program) fixClocks() {
	flows := rewrite.Flows[holder]{}
	for _, st := range p.statements {
		if st.target != nil {
			flows.Add(p.holderOf(st.scope, st.target), p.sourcesOf(st.scope, st.value)...)
		}
		if st.call != nil {
			p.addCallFlows(flows, st.scope, st.call)
		}
	}
	p.dropScratchFlows(flows)
	timed := flows.Timed()
	for k, twins := range p.variables {
		if s := twins[0]; timed[holder{symbol: s.first()}] || s.scope.kind == "type" && timed[holder{component: "%" + s.name}] {
			p.graph.Variables[k].Fixed = rewrite.HoldsTime
		}
	}
}

// dropScratchFlows stops at a variable that a clock sets, but that also holds the program's other values. They are no times.
func (p *program) dropScratchFlows(flows rewrite.Flows[holder]) {
	isClocked := map[holder]bool{}
	for _, h := range flows[holder{}] {
		isClocked[h] = true
	}
	for _, st := range p.statements {
		if st.target == nil || !isClocked[p.holderOf(st.scope, st.target)] {
			continue
		}
		target, sources := p.holderOf(st.scope, st.target), p.sourcesOf(st.scope, st.value)
		isTime := func(h holder) bool { return h == holder{} || isClocked[h] }
		isVariable := func(h holder) bool { return h.symbol == nil || !h.has["parameter"] }
		if slices.ContainsFunc(sources, isVariable) && !slices.ContainsFunc(sources, isTime) {
			delete(flows, target)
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

func (p *program) addCallFlows(flows rewrite.Flows[holder], s *scope, call *expr) {
	callee := p.calleeOf(s, call.head.text)
	for k, arg := range call.args {
		switch {
		case callee == nil && rewrite.IsClock(call.head.text):
			flows.Add(p.holderOf(s, arg), holder{})
		case callee != nil && k < len(callee.dummies) && callee.dummies[k] != nil:
			dummy := callee.dummies[k]
			if named := callee.symbols[arg.keyword]; named != nil {
				dummy = named
			}
			flows.Add(holder{symbol: dummy.first()}, p.sourcesOf(s, arg)...)
			if !dummy.readOnly() && arg.head.kind == name {
				flows.Add(p.holderOf(s, arg), holder{symbol: dummy.first()})
			}
		}
	}
}
