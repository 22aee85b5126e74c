package c

import (
	"slices"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A value is an expression whose type holds doubles. With no slot and no operands, and unless it follows, it stays double.
type value struct {
	node *node
	// text is where it can be cast. It has no file if it cannot be.
	text stretch
	slot *slot // that it names, reads or points into
	// operands decide the precision of an operation, and result is its place in the graph.
	operands []*value
	result   rewrite.Operand
	// A value follows if it is made of constants, integers and floats, so that it takes the precision of its operation.
	// One that is converted does so by itself. One that is cast has the word of its type.
	follows, converted bool
	word               stretch
	known              bool // is the number
	number             float64
	isRead             bool // from its slot, and not bound to it
}

// An operation becomes one of the graph.
type operation struct {
	kind     rewrite.OpKind
	operands []*value
	in       *function
	loops    int
}

// adapts reports whether a value can be given the precision of the operation that uses it.
func (v *value) adapts() bool {
	return v.follows && (!v.known || rewrite.FitsSingle(v.number)) && (v.converted || v.text.file != nil)
}

// slots returns those on which a value's type depends.
func (v *value) slots() []*slot {
	if v.slot != nil {
		return []*slot{v.slot}
	}
	var all []*slot
	for _, operand := range v.operands {
		all = append(all, operand.slots()...)
	}
	return all
}

// A choice is a candidate under way. It lowers declarations or, for directives, rounds the values in some places.
type choice struct {
	lowered map[*slot]bool // by their roots
	rounded func(*value) bool
	edits   map[*file]*rewrite.Edits
	made    map[madeEdit]bool
}

// A madeEdit is made once, though a macro may use its argument twice.
type madeEdit struct {
	stretch
	text string
}

// A rule makes the edits that a choice needs in one place.
type rule func(*choice)

func (c *choice) lowers(s *slot) bool { return c.lowered[s.root()] }

// rounds reports whether a variable that is declared double is taken in single precision here.
func (c *choice) rounds(v *value) bool {
	return c.rounded != nil && v.slot != nil && v.text.file != nil && c.rounded(v)
}

func (c *choice) isSingle(v *value) bool {
	if v.slot != nil {
		return c.lowers(v.slot) || v.isRead && c.rounds(v)
	}
	return v.operands != nil && !slices.ContainsFunc(v.operands, func(operand *value) bool { return !c.isSingle(operand) })
}

// touches reports whether anything that a value's type depends on is single.
func (c *choice) touches(v *value) bool {
	return v.slot != nil && c.isSingle(v) || slices.ContainsFunc(v.operands, c.touches)
}

func (c *choice) isNew(s stretch, text string) bool {
	key := madeEdit{s, text}
	isNew := !c.made[key]
	c.made[key] = true
	return isNew
}

func (c *choice) replace(s stretch, text string) {
	if c.isNew(s, text) {
		c.edits[s.file].Replace(s.Span, text)
	}
}

func (c *choice) wrap(s stretch, before, after string) {
	if c.isNew(s, before+after) {
		c.edits[s.file].Wrap(s.Span, before, after)
	}
}

func (c *choice) cast(v *value, typ string) {
	n := v.node
	for n.isImplied() {
		n = n.Inner[0]
	}
	if n.is("DeclRefExpr", "MemberExpr", "ArraySubscriptExpr", "CallExpr", "CXXMemberCallExpr", "ParenExpr", "FloatingLiteral") {
		c.wrap(v.text, "("+typ+")", "")
	} else {
		c.wrap(v.text, "("+typ+")(", ")")
	}
}

// lower puts a value that follows in single precision.
func (c *choice) lower(v *value) {
	literal := v.node.bare()
	if literal.is("UnaryOperator") {
		literal = literal.Inner[0]
	}
	switch {
	case v.converted || v.text.file == nil:
	case v.word.file != nil:
		c.replace(v.word, "float")
	case literal.is("FloatingLiteral") && literal.Range.Begin.SpellingLoc == nil && !strings.HasSuffix(v.text.String(), ")"):
		c.wrap(v.text, "", "f")
	default:
		c.cast(v, "float")
	}
}

// exactly gives a value just one type, where a conversion would choose another overload or be refused.
// An operation is cast even if it has that type already, since a macro may hide one of its operands.
func (c *choice) exactly(v *value, single bool) {
	switch {
	case v.text.file == nil || v.slot != nil && c.isSingle(v) == single:
	case single && v.follows && !v.converted:
		c.lower(v)
	case single:
		c.cast(v, "float")
	case c.touches(v):
		c.cast(v, "double")
	}
}
