package c

import (
	"slices"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A slot is a place for a precision: a variable, a field, a parameter, a result or a typedef, or, with no name, a type in an expression.
type slot struct {
	name, owner string
	at          rewrite.Position
	array       bool
	// listed says that a file being tuned declares it, so that it is a variable of the graph.
	listed bool
	fixed  string
	tiedTo *slot // toward the one that stands for all that change with it
}

func (p *program) newSlot() *slot {
	s := new(slot)
	p.slots = append(p.slots, s)
	return s
}

func (s *slot) root() *slot {
	for s.tiedTo != nil {
		if s.tiedTo.tiedTo != nil {
			s.tiedTo = s.tiedTo.tiedTo
		}
		s = s.tiedTo
	}
	return s
}

func tie(a, b *slot) {
	if a != nil && b != nil && a.root() != b.root() {
		b.root().tiedTo = a.root()
	}
}

// fix keeps the first reason that it is given.
func (p *program) fix(s *slot, at *node, why string) {
	if s != nil && s.fixed == "" {
		s.fixed = rewrite.Reason{Position: p.at(at), Text: why}.String()
	}
}

// A generic call has a slot of its own for its template's type, as long as the template's body takes either precision.
type genericCall struct{ call, body *slot }

// settleGenerics ties calls to the bodies that turned out to depend on a precision.
func (p *program) settleGenerics() {
	for changed := true; changed; {
		bound := map[*slot]bool{}
		for _, s := range p.slots {
			bound[s.root()] = bound[s.root()] || s.name != "" || s.fixed != ""
		}
		before := len(p.genericCalls)
		p.genericCalls = slices.DeleteFunc(p.genericCalls, func(g genericCall) bool {
			depends := bound[g.body.root()]
			if depends {
				tie(g.body, g.call)
			}
			return depends
		})
		changed = len(p.genericCalls) < before
	}
}

func (p *program) buildGraph() {
	p.settleGenerics()
	first, index := map[*slot]int{}, map[*slot]int{}
	var pairs [][2]int
	for _, s := range p.slots {
		if !s.listed {
			continue
		}
		k := len(p.variables)
		p.variables, index[s] = append(p.variables, s), k
		p.graph.Variables = append(p.graph.Variables, rewrite.Variable{Name: s.name, Function: s.owner, Position: s.at, Array: s.array, Fixed: s.fixed})
		if other, found := first[s.root()]; found {
			pairs = append(pairs, [2]int{other, k})
		} else {
			first[s.root()] = k
		}
	}
	for _, s := range p.slots {
		if k, found := first[s.root()]; found && !s.listed && p.graph.Variables[k].Fixed == "" {
			p.graph.Variables[k].Fixed = s.fixed
		}
	}
	operandOf := func(v *value) rewrite.Operand {
		if v.slot == nil {
			return v.result
		}
		k, found := index[v.slot]
		if !found {
			k, found = first[v.slot.root()]
		}
		if !found {
			return rewrite.Operand{}
		}
		return rewrite.Operand{From: rewrite.FromVariable, Index: k}
	}
	for _, o := range p.operations {
		op := rewrite.Op{Kind: o.kind, Function: o.in.name, Depth: o.in.depth() + o.loops}
		for _, v := range o.operands {
			op.Operands = append(op.Operands, operandOf(v))
		}
		p.graph.Ops = append(p.graph.Ops, op)
	}
	p.graph.Finish(pairs)
}
