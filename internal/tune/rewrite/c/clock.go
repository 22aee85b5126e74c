package c

import "github.com/idem/idem/internal/tune/rewrite"

// assigned returns the variable or field that an expression is, or is an element or the address of.
func (w *walker) assigned(n *node) *entity {
	for n = n.uncast(); ; n = n.Inner[0].uncast() {
		if e := w.target(n); e != nil {
			return e
		}
		if !n.is("MemberExpr", "ArraySubscriptExpr") && (!n.is("UnaryOperator") || n.Opcode != "&" && n.Opcode != "*") {
			return nil
		}
	}
}

// A cell is an entity, or one element of it with a constant subscript, since programs keep times in arrays with other things.
type cell struct {
	*entity
	subscript string
}

func (w *walker) cellOf(n *node) cell {
	c := cell{entity: w.assigned(n)}
	n = n.uncast()
	if n.is("ArraySubscriptExpr") {
		c.subscript = string(n.Inner[1].bare().Value)
	}
	return c
}

// noteFlow notes what a cell is set from. The seconds of time() mostly seed random numbers, so they count only in a double.
func (w *walker) noteFlow(to cell, from *node) {
	if to.entity == nil {
		return
	}
	for n := range from.all() {
		e := w.target(n)
		switch declared := n.ReferencedDecl; {
		case n.is("ArraySubscriptExpr") && w.assigned(n) != nil:
			w.flows.Add(to, w.cellOf(n))
		case e != nil && (e.function == nil || e.function.definition != nil):
			w.flows.Add(to, cell{entity: e})
		case declared.isFunction() && rewrite.IsClock(declared.Name) && (declared.Name != "time" || to.slot != nil):
			w.flows.Add(to, cell{})
		}
	}
}

// noteSet notes that a callee may set an argument, from one of its parameters or from a clock.
func (w *walker) noteSet(argument *node, from cell) {
	if to := w.cellOf(argument); to.entity != nil {
		w.flows.Add(to, from)
	}
}

func (p *program) fixClocks() {
	for c := range p.flows.Timed() {
		if c.slot != nil && c.slot.name != "" {
			c.slot.fixed = rewrite.HoldsTime
		}
	}
}
