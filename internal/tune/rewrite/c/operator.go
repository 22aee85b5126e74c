package c

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

func literal(n *node) *value {
	number, err := strconv.ParseFloat(strings.Trim(string(n.Value), `"`), 64)
	return &value{follows: err == nil, known: true, number: number}
}

func (w *walker) unary(n *node) *value {
	v := w.expr(n.Inner[0])
	switch {
	case v == nil:
		return nil
	case n.Opcode == "&":
		w.tieNeighbors(n.Inner[0].bare())
		return storageOf(v)
	case n.Opcode == "*" || w.shapeOf(n.Type) == holder || n.Opcode == "++" || n.Opcode == "--":
		return &value{slot: v.slot, isRead: n.ValueCategory != "lvalue" && w.shapeOf(n.Type) == scalar}
	case v.follows:
		return &value{follows: true, known: v.known, number: -v.number}
	}
	return w.combine(rewrite.Add, v)
}

// tieNeighbors is for the address of a field in a record of doubles alone, which programs use as an array.
func (w *walker) tieNeighbors(member *node) {
	e := w.target(member)
	if !member.is("MemberExpr") || e == nil || e.record == nil {
		return
	}
	if !slices.ContainsFunc(e.record.parts, func(t typeName) bool { return w.shapeOf(t) != scalar }) {
		for _, field := range e.record.fields {
			tie(e.slot, field.slot)
		}
	}
}

var arithmetic = map[string]struct {
	kind rewrite.OpKind
	fold func(a, b float64) float64
}{
	"+": {rewrite.Add, func(a, b float64) float64 { return a + b }},
	"-": {rewrite.Add, func(a, b float64) float64 { return a - b }},
	"*": {rewrite.Multiply, func(a, b float64) float64 { return a * b }},
	"/": {rewrite.Divide, func(a, b float64) float64 { return a / b }},
}

func (w *walker) binary(n *node) *value {
	if w.isLength(n) {
		return nil
	}
	left, right := w.expr(n.Inner[0]), w.expr(n.Inner[1])
	isScalar := w.shapeOf(n.Inner[0].Type) == scalar
	if n.Opcode == "=" || n.is("CompoundAssignOperator") {
		w.noteFlow(w.cellOf(n.Inner[0]), n.Inner[1])
	}
	switch {
	case n.Opcode == ",":
		return right
	case n.Opcode == "&&" || n.Opcode == "||" || left == nil && right == nil:
		return nil
	case w.shapeOf(n.Type) == opaque && w.callbackOf(n.Type) == nil || strings.HasSuffix(n.Opcode, "*") && n.Opcode != "*":
		w.escape(left, "it meets a type that is not understood")
		w.escape(right, "it meets a type that is not understood")
		return nil
	case left == nil || right == nil: // a pointer and an integer, or a double added to another type
		return storageOf(cmp.Or(left, right))
	case n.Opcode == "=":
		w.move(left, isScalar, right, false)
		return &value{slot: left.slot}
	case !isScalar:
		tie(left.slot, right.slot)
		return nil
	case n.is("CompoundAssignOperator"):
		w.update(n, left, right)
		return &value{slot: left.slot}
	case n.Opcode == "==" || n.Opcode == "!=":
		w.equate(left, right)
	}
	op, isArithmetic := arithmetic[n.Opcode]
	v := w.combine(op.kind, left, right)
	if isArithmetic && left.known && right.known {
		v.known, v.number = true, op.fold(left.number, right.number)
	}
	return v
}

// equate keeps a comparison with a sentinel true where it was.
func (w *walker) equate(a, b *value) {
	tie(a.slot, b.slot)
	for _, pair := range [][2]*value{{a, b}, {b, a}} {
		if constant := pair[1]; constant.known && !constant.adapts() && float64(float32(constant.number)) != constant.number {
			w.fix(pair[0].slot, constant.node, "it is compared with a constant that single precision cannot hold")
		}
	}
}

// update handles an assignment such as +=.
func (w *walker) update(n *node, to, from *value) {
	operator := strings.TrimSuffix(n.Opcode, "=")
	w.record(rewrite.Store, to, w.combine(arithmetic[operator].kind, to, from))
	if to.text.file == nil || from.text.file == nil || n.Range.Begin.SpellingLoc != nil || hasEffects(n.Inner[0]) || len(w.pragmasBefore(n)) > 0 {
		return
	}
	w.reads = append(w.reads, to)
	sign := stretch{to.text.file, to.text.token(to.text.index(to.text.End)).Span}
	w.add(func(c *choice) {
		if c.rounds(to) && sign.String() == n.Opcode {
			c.exactly(from, true)
			c.wrap(from.text, "(", ")")
			c.replace(sign, "= (float)"+to.text.String()+" "+operator)
		}
	})
}

func hasEffects(n *node) bool {
	for c := range n.all() {
		if c.is("CallExpr", "CXXMemberCallExpr", "CompoundAssignOperator") || slices.Contains([]string{"=", "++", "--"}, c.Opcode) {
			return true
		}
	}
	return false
}

// combine returns the result of an operation, which is single if all operands are or can be.
func (w *walker) combine(kind rewrite.OpKind, values ...*value) *value {
	if !slices.ContainsFunc(values, func(v *value) bool { return !v.follows }) {
		return &value{follows: true}
	}
	result := &value{operands: slices.DeleteFunc(slices.Clone(values), (*value).adapts)}
	result.result = w.record(kind, result.operands...)
	if len(result.operands) < len(values) {
		w.add(func(c *choice) {
			for _, v := range values {
				if v.adapts() && c.isSingle(result) {
					c.lower(v)
				}
			}
		})
	}
	return result
}

func (w *walker) conditional(n *node) *value {
	w.expr(n.Inner[0])
	a, b := w.expr(n.Inner[1]), w.expr(n.Inner[2])
	user := n.parent
	for user.is("ParenExpr", "ConditionalOperator") {
		user = user.parent
	}
	switch {
	case a == nil || b == nil:
		return cmp.Or(a, b)
	case w.shapeOf(n.Type) == scalar && (n.ValueCategory != "lvalue" || user.CastKind == "LValueToRValue"):
		return w.combine(rewrite.Add, a, b)
	}
	tie(a.slot, b.slot)
	return storageOf(a)
}

func (w *walker) cast(n *node) *value {
	inner := n.Inner[0]
	from, to := w.shapeOf(inner.Type), w.shapeOf(n.Type)
	if n.CastKind == "BitCast" || n.CastKind == "LValueBitCast" || n.CastKind == "PointerToIntegral" || n.CastKind == "LValueToRValueBitCast" {
		if from != holder || to != holder {
			return w.reinterpret(n)
		}
	}
	v := w.expr(inner)
	switch {
	case to == unrelated:
		return nil
	case to == opaque && (n.CastKind != "NullToPointer" || w.callbackOf(n.Type) == nil):
		if from != opaque {
			w.escape(v, "it becomes a type that is not understood")
		}
		return v
	case n.CastKind == "NullToPointer":
		v = &value{slot: w.newSlot()}
	case n.CastKind == "IntegralToFloating" || n.CastKind == "FloatingCast" && w.expand(inner.Type.String()) == "float":
		v = &value{follows: true, converted: true}
		if number := inner.bare(); number.is("IntegerLiteral", "FloatingLiteral") {
			v.known, v.number = true, literal(number).number
		}
	case v == nil:
		return nil
	case n.CastKind == "LValueToRValue" && to == scalar && v.slot != nil:
		return w.read(v)
	}
	switch {
	case !n.isExplicitCast():
		return v
	case to == scalar && n.ValueCategory != "lvalue":
		return w.convert(n, v)
	}
	tie(v.slot, w.typed(n))
	return storageOf(v)
}

func (w *walker) read(storage *value) *value {
	v := *storage
	v.isRead = true
	if storage.text.file != nil {
		w.reads = append(w.reads, &v)
		w.add(func(c *choice) {
			if c.rounds(&v) {
				c.cast(&v, "float")
			}
		})
	}
	return &v
}

// convert handles a cast to double, which takes the precision of its operand if its type's word can be changed.
func (w *walker) convert(n *node, v *value) *value {
	var word stretch
	if f, from, to := w.typeTokens(n); f != nil && f.tuned && !w.function.inTemplate && (n.Range.Begin.SpellingLoc == nil || n.Range.Begin.ExpansionLoc.IsMacroArgExpansion || w.isScalarName(f.token(from).text) && to == from+1 && f.token(to).text == "(") {
		if words, _ := w.spelling(f, from, to, nil); len(words) == 1 {
			word = stretch{f, words[0]}
		}
	}
	if v.follows {
		return &value{follows: true, word: word, known: v.known, number: v.number}
	}
	if word.file == nil || n.Inner[0].is("InitListExpr") {
		return nil
	}
	w.add(func(c *choice) {
		if c.isSingle(v) {
			c.replace(word, "float")
		}
	})
	return &value{operands: []*value{v}, result: w.record(rewrite.Add, v)}
}
