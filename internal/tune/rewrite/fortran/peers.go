package fortran

import (
	"slices"

	"github.com/idem/idem/internal/tune/rewrite"
)

// Procedures that are passed to one dummy argument, or given to one pointer, are peers of each other, and of
// the dummy and its interface. A call through the dummy may reach any of them, so their arguments change together.

// takesProcedure reports whether a symbol is a dummy procedure or a pointer to a procedure, which may be a component.
func (s *symbol) takesProcedure() bool {
	if s.scope.kind == "type" {
		return s.interfaceName() != "" && s.passed == ""
	}
	return (s.has["dummy"] || s.has["pointer"]) && s != s.scope.result &&
		(s.has["external"] || s.procedure != nil || s.interfaceName() != "")
}

// firstPeer returns the scope that stands for all peers: a procedure with a body, if one of them is.
func (s *scope) firstPeer() *scope {
	for s.peer != nil {
		s = s.peer
	}
	return s
}

func (s *scope) hasBody() bool { return s.kind != "dummy" && !s.isInterface() }

// passedProcedure returns the procedure or the dummy that an argument names, or nil.
func (w *walker) passedProcedure(arg *expr) *scope {
	if arg.form != reference {
		return nil
	}
	sym := w.lookup(w.scope, arg.head.text)
	switch {
	case sym == nil:
		return nil
	case sym.standIn != nil:
		return sym.standIn
	case sym.procedure == nil && !sym.has["external"]:
		return nil
	}
	_, procedure := w.callable(w.st, w.scope, arg.head.text)
	if procedure == nil || !procedure.implementation().hasBody() {
		return nil
	}
	return procedure.implementation()
}

// argumentValues returns the values of the arguments of a call, among which may be procedures.
func (w *walker) argumentValues(args []*expr) []value {
	values := make([]value, len(args))
	for k, arg := range args {
		values[k].procedure = w.passedProcedure(arg)
		if values[k].procedure == nil {
			values[k] = w.expr(arg)
		}
	}
	return values
}

// passProcedure gives a value to the stand-in of a dummy procedure or a pointer.
func (w *walker) passProcedure(v value, standIn *scope) {
	if v.procedure == nil {
		w.escapeProcedure(standIn, "a procedure that is not at hand is passed in its place")
		return
	}
	w.noteCall(v.procedure)
	if w.passed != nil {
		w.passed[[2]*scope{v.procedure, standIn}] = true
	}
}

// joinPeers reports whether two scopes were not peers yet.
func (p *program) joinPeers(a, b *scope) bool {
	a, b = a.firstPeer(), b.firstPeer()
	if a == b {
		return false
	}
	rank := func(s *scope) int { return int(2*truth(s.hasBody()) + truth(s.isInterface())) }
	if rank(b) > rank(a) || rank(b) == rank(a) && b.first.index < a.first.index {
		a, b = b, a
	}
	b.peer, a.hasPeers, b.hasPeers = a, true, true
	for k, dummy := range a.dummies[:min(len(a.dummies), len(b.dummies))] {
		if other := b.dummies[k]; dummy.standIn != nil && other.standIn != nil {
			p.joinPeers(dummy.standIn, other.standIn)
		}
	}
	return true
}

// linkPeers finds the peers. A call through a dummy may pass more procedures, so it goes on until it finds none.
func (p *program) linkPeers() {
	for _, s := range p.scopes {
		for _, dummy := range s.ordered {
			if dummy.takesProcedure() && s.first != nil {
				dummy.standIn, p.dummyProcedures = &scope{kind: "dummy", name: dummy.name, first: s.first}, append(p.dummyProcedures, dummy)
			}
		}
	}
	for _, dummy := range p.dummyProcedures {
		if like := p.interfaceOf(dummy); like != nil {
			p.joinPeers(dummy.standIn, like)
		}
		if first := dummy.first(); first.standIn != nil {
			p.joinPeers(dummy.standIn, first.standIn)
		}
	}
	passing := slices.DeleteFunc(slices.Clone(p.statements), func(st *statement) bool { return !p.namesProcedure(st) })
	for found := p.dummyProcedures != nil; found; {
		w := p.newWalker()
		w.passed, found = map[[2]*scope]bool{}, false
		for pair := range w.walk(passing).passed {
			found = p.joinPeers(pair[0], pair[1]) || found
		}
	}
	for _, s := range p.scopes {
		if s.hasPeers {
			p.bindToPeer(s, s.firstPeer())
		}
	}
	for _, dummy := range p.dummyProcedures {
		if result := dummy.standIn.firstPeer().result; result != nil && dummy.has["external"] && p.interfaceOf(dummy) == nil {
			dummy.join(result)
		}
	}
}

// interfaceOf returns the interface that is declared for a dummy procedure or a pointer, or nil.
func (p *program) interfaceOf(s *symbol) *scope {
	if s.procedure != nil {
		return s.procedure
	}
	like := p.procedureNamed(s.scope, s.interfaceName())
	if like == nil {
		return nil
	}
	return like.implementation()
}

// namesProcedure reports whether a statement may pass a procedure.
func (p *program) namesProcedure(st *statement) (names bool) {
	for _, e := range st.expressions() {
		e.visit(func(e *expr) {
			if e.form == selection && !e.applied {
				names = names || slices.ContainsFunc(p.components[e.component.text], func(s *symbol) bool { return s.standIn != nil })
			}
			if e.form == reference && !names {
				sym := p.lookup(st.scope, e.head.text)
				names = sym != nil && (sym.procedure != nil || sym.standIn != nil || sym.has["external"])
			}
		})
	}
	return names
}

func (p *program) bindToPeer(s, first *scope) {
	switch {
	case s == first:
	case s.isInterface() && first.hasBody():
		s.describe(first)
	case len(s.dummies) != len(first.dummies) || (s.result == nil) != (first.result == nil):
		s.hidden = "is passed in the place of a procedure with other arguments"
		first.hidden = s.hidden
	default:
		why := "it is an argument of procedures that are passed in each other's place"
		for k, dummy := range s.dummies {
			p.bind(dummy, first.dummies[k], why)
		}
		if s.result != nil {
			p.bind(s.result, first.result, why)
		}
	}
}

// bind makes two variables change together, or neither if they differ in type.
func (p *program) bind(a, b *symbol, why string) {
	switch {
	case p.isDouble(a) && p.isDouble(b):
		p.bonds = append(p.bonds, [2]*symbol{a, b})
	case p.isDouble(a):
		a.obstacle = why + ", with other types"
	case p.isDouble(b):
		b.obstacle = why + ", with other types"
	}
}

// An emptyCall is a call of a dummy procedure to which nothing at hand is passed. It runs only if unseen callers pass one.
type emptyCall struct {
	statement *statement
	call      *expr
	values    []value
	dummy     *symbol
}

// emptyCall leaves a call for escapePeers to judge.
func (w *walker) emptyCall(e *expr, values []value, dummy *symbol) value {
	w.emptyCalls = append(w.emptyCalls, emptyCall{w.st, e, values, dummy})
	return value{class: w.typeOf(dummy).class, base: w.typeOf(dummy).base}
}

// escapePeers lets procedures escape with any of their peers, or with a procedure that takes them from unseen callers.
func (w *walker) escapePeers() {
	for spread := true; spread; {
		spread = false
		escape := func(s *scope, why rewrite.Reason) {
			if _, done := w.escaped[s]; !done && why.Text != "" {
				w.escaped[s], spread = why, true
			}
		}
		for _, dummy := range w.dummyProcedures {
			escape(dummy.standIn.firstPeer(), w.escaped[dummy.standIn])
			if owner := dummy.scope.implementation(); dummy.has["dummy"] && owner.hasBody() && w.openness(owner).Text != "" {
				escape(dummy.standIn.firstPeer(), rewrite.Reason{Position: dummy.position(), Text: "unseen callers may pass " + owner.name + " another in its place"})
			}
		}
		for _, s := range w.scopes {
			if s.hasPeers {
				escape(s.firstPeer(), w.escaped[s])
				escape(s, w.escaped[s.firstPeer()])
			}
		}
		w.emptyCalls = slices.DeleteFunc(w.emptyCalls, func(c emptyCall) bool {
			_, runs := w.escaped[c.dummy.standIn.firstPeer()]
			if runs {
				w.st, w.scope, spread = c.statement, c.statement.scope, true
				w.unknownCall(c.call, c.values, c.dummy)
			}
			return runs
		})
	}
	w.matchEmptyCalls()
}

// matchEmptyCalls makes the calls of one dummy agree in their types, which compilers check.
func (w *walker) matchEmptyCalls() {
	firsts := map[*symbol][]value{}
	for _, c := range w.emptyCalls {
		w.st, w.scope = c.statement, c.statement.scope
		first := firsts[c.dummy]
		if first == nil {
			firsts[c.dummy] = c.values
		}
		for k, v := range c.values[:min(len(first), len(c.values))] {
			w.tie(v, first[k], "another call of "+c.dummy.name+" has an expression in its place")
		}
	}
}
