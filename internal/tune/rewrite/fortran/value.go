package fortran

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

func (w *walker) expr(e *expr) value {
	switch e.form {
	case literal:
		return w.literal(e.head)
	case reference, application, selection:
		v := w.designator(e)
		w.eachField(v.derived, func(field *symbol) { w.pin(field, "its object is used as a whole") })
		return v
	case grouping:
		v := w.expr(e.args[0])
		v.variable = nil
		return v
	case operation:
		return w.operation(e)
	}
	return w.collection(e)
}

// collection handles an array constructor, an implied do, a complex number or a triplet. Their items keep their types.
func (w *walker) collection(e *expr) value {
	all := value{rank: 1, follows: true, constant: true}
	for k, arg := range e.args {
		v := w.expr(arg)
		w.restore(arg, v)
		if k == 0 && !e.typed {
			all.class, all.base, all.derived, all.kind = v.class, v.base, v.derived, v.kind
		}
		all.follows, all.constant = all.follows && v.fitsSingle(), all.constant && v.constant
		all.carries = joined(all.carries, v.sources())
	}
	if e.form == collection && len(e.args) == 2 && e.args[1].keyword == "" {
		all.class, all.base, all.rank = unknown, "complex", 0
	}
	return all
}

func joined(a, b []*symbol) []*symbol {
	a = slices.Clip(a)
	for _, s := range b {
		if !slices.Contains(a, s) {
			a = append(a, s)
		}
	}
	return a
}

func (w *walker) literal(t token) value {
	digits, suffix, _ := strings.Cut(t.text, "_")
	v := anInteger
	switch {
	case t.kind == quoted:
		v = aCharacter
	case t.kind != number:
		v = aLogical
	case !strings.ContainsAny(digits, ".edq"):
	case suffix != "":
		kind := &expr{form: reference, head: token{kind: name, text: suffix}}
		if isDigit(suffix[0]) {
			kind = &expr{head: token{kind: number, text: suffix}}
		}
		v = w.realOfKind(w.scope, kind)
	case strings.Contains(digits, "d"):
		v = w.doublePrecision
	case strings.Contains(digits, "q"):
		v = aQuadruple
	default:
		v = w.plainReal
	}
	var err error
	v.number, err = strconv.ParseFloat(strings.Replace(digits, "d", "e", 1), 64)
	v.constant, v.known, v.follows = true, err == nil, err == nil
	return v
}

func hasTriplet(args []*expr) bool {
	return slices.ContainsFunc(args, func(arg *expr) bool { return arg.form == triplet })
}

// designator handles a name or a component, with or without parentheses after it.
func (w *walker) designator(e *expr) value {
	if e.form == selection {
		return w.selection(e, false)
	}
	sym := w.lookup(w.scope, e.head.text)
	if e.form == application && (sym == nil || !sym.isArray()) && !hasTriplet(e.args) {
		return w.call(e, false)
	}
	var v value
	switch {
	case sym == nil || sym.procedure != nil || sym.standIn != nil || sym.has["external"]:
		w.escape(sym, e.head.text, "it is passed as an argument")
	case sym.selector != nil:
		v = w.alias(sym)
	default:
		w.use(sym)
		v = w.variable(sym)
		if newName := w.lowered[sym]; newName != "" {
			w.edits.Replace(e.head.Span, newName)
		}
	}
	if e.form == application {
		return w.subscripted(v, e.args)
	}
	return v
}

// alias returns the value of an associate name.
func (w *walker) alias(sym *symbol) value {
	v, walked := w.aliases[sym]
	if !walked {
		outside := w.newWalker()
		outside.st, outside.scope, outside.aliases = w.st, sym.scope.parent, w.aliases
		outside.edits, outside.lowered = rewrite.NewEdits(nil), w.lowered
		v = outside.expr(sym.selector)
		if v.variable == nil {
			v.operand = rewrite.Operand{}
		}
		w.aliases[sym] = v
		w.pin(v.variable, sym.name+" is another name for it")
	}
	if v.variable != nil {
		w.use(v.variable)
	}
	return v
}

// subscripted returns a part of an array or of a string.
func (w *walker) subscripted(v value, subscripts []*expr) value {
	isString := v.rank == 0 && v.base == "character"
	v.rank, v.vague, v.known = 0, false, false
	for _, subscript := range subscripts {
		s := w.expr(subscript)
		w.restore(subscript, s)
		if !isString {
			v.rank, v.vague = v.rank+min(s.rank, 1), v.vague || subscript.form != triplet && (s.vague || s.base == "")
		}
	}
	return v
}

func (w *walker) selection(e *expr, isSubroutine bool) value {
	object, args := w.designator(e.args[0]), e.subscripts()
	if e.component.text == "" {
		w.subscripted(aCharacter, args)
		return value{class: discrete, base: "character", rank: object.rank, vague: object.vague}
	}
	sym := object.derived.component(e.component.text)
	switch {
	case sym == nil:
		w.restore(e.args[0], object)
		w.keepComponents(e.component.text, "a component of its name is taken from an object whose type is not known")
		w.unknownArguments(args, w.all(args), e.component.text)
		if isSubroutine {
			w.write(e, value{})
			w.callsUnknown = w.st
		}
		return value{}
	case sym.bound != "" || sym.has["generic"] || sym.interfaceName() != "" && (e.applied || isSubroutine):
		return w.boundCall(e, object, sym)
	}
	w.use(sym)
	v := w.variable(sym)
	v.procedure = sym.standIn
	if v.variable != nil {
		w.notePath(e, sym)
	}
	if newName := w.lowered[sym]; newName != "" {
		w.edits.Replace(rewrite.Span{Start: e.Start, End: e.component.End}, newName)
	}
	if e.applied {
		v = w.subscripted(v, args)
	}
	v.rank, v.vague = v.rank+object.rank, v.vague || object.vague
	return v
}

// notePath notes the objects through which a component is reached. A copy can stand in for it only if they are always the same.
func (w *walker) notePath(e *expr, component *symbol) {
	path := w.pathTo(w.scope, e.args[0])
	first, found := w.paths[component]
	switch {
	case path == nil:
		w.pin(component, "its object is in an array, or may not exist")
	case !found:
		w.paths[component] = path
	case !slices.Equal(first, path):
		w.pin(component, "the region uses it in two objects")
	}
}

// pathTo returns the parts of a designator, or nil unless it is one object that always exists.
func (p *program) pathTo(s *scope, e *expr) (path []*symbol) {
	var last *symbol
	switch {
	case e.form == reference:
		last = p.lookup(s, e.head.text)
	case e.isWhole():
		path = p.pathTo(s, e.args[0])
		if path != nil {
			last = p.typeOf(path[len(path)-1]).derived.component(e.component.text)
		}
	}
	if last == nil || last.rank > 0 || last.has["pointer"] || last.has["optional"] || last.has["allocatable"] || last.has["alias"] {
		return nil
	}
	return append(path, last)
}

func (w *walker) variable(sym *symbol) value {
	v := w.typeOf(sym)
	if w.isDouble(sym) {
		v.variable, v.carries = sym, []*symbol{sym.first()}
		_, v.lowered = w.lowered[sym]
		if k, tuned := w.index[sym]; tuned {
			v.operand = rewrite.Operand{From: rewrite.FromVariable, Index: k}
		}
	}
	return v
}

var arithmetic = map[string]struct {
	kind rewrite.OpKind
	fold func(a, b float64) float64
}{
	"+":  {rewrite.Add, func(a, b float64) float64 { return a + b }},
	"-":  {rewrite.Add, func(a, b float64) float64 { return a - b }},
	"*":  {rewrite.Multiply, func(a, b float64) float64 { return a * b }},
	"/":  {rewrite.Divide, func(a, b float64) float64 { return a / b }},
	"**": {rewrite.Elementary, math.Pow},
}

var equalities = setOf("== /= .eq. .ne.")

func (w *walker) operation(e *expr) value {
	values := w.all(e.args)
	if isDefinedOperator(e.head.text) || slices.ContainsFunc(values, func(v value) bool { return v.base == "type" }) {
		w.restoreAll(e.args, values)
		w.callsUnknown = w.st
		return value{vague: true}
	}
	if len(values) == 1 {
		v := values[0]
		v.variable = nil
		if e.head.text == "-" {
			v.number = -v.number
		}
		return v
	}
	op, isArithmetic := arithmetic[e.head.text]
	if op.kind == rewrite.Elementary && values[1].class == discrete {
		op.kind = rewrite.Multiply
	}
	if equalities[e.head.text] {
		w.noteTest(values[0], values[1])
	}
	v := w.combine(op.kind, e.args, values, false)
	if !isArithmetic {
		base := map[bool]string{false: "logical", true: "character"}[e.head.text == "//"]
		return value{class: discrete, base: base, rank: v.rank, vague: v.vague, constant: v.constant}
	}
	v.known = values[0].known && values[1].known
	if v.known {
		v.number = op.fold(values[0].number, values[1].number)
	}
	if e.head.text == "**" && v.constant && !v.known { // which may be of any size
		v.follows = false
	}
	if v.class == discrete {
		v.number = math.Trunc(v.number)
	}
	return v
}

func (w *walker) noteTest(a, b value) {
	if w.tests != nil {
		w.tests.Test(a.sources(), b.sources(), w.st.position())
	}
}

func (w *walker) all(args []*expr) []value {
	values := make([]value, len(args))
	for k, arg := range args {
		values[k] = w.expr(arg)
	}
	return values
}

// combine returns the result of an operation, which is in single precision if
// all operands are or can be. With oneKind, the operands may not be mixed.
func (w *walker) combine(kind rewrite.OpKind, args []*expr, values []value, oneKind bool) value {
	result := value{class: discrete, follows: true, constant: true}
	var operands []rewrite.Operand
	wide, understood := false, true
	for _, v := range values {
		if v.class > result.class {
			result.class, result.kind, result.base = v.class, v.kind, v.base
		} else if v.class == result.class {
			result.kind, result.base = cmp.Or(result.kind, v.kind), cmp.Or(result.base, v.base)
		}
		result.rank, result.vague = max(result.rank, v.rank), result.vague || v.vague || v.base == ""
		result.constant, result.follows = result.constant && v.constant, result.follows && v.fitsSingle()
		result.lowered, understood = result.lowered || v.lowered, understood && v.class != unknown
		if v.class == unknown || v.class == real8 && !v.fitsSingle() {
			operands, wide = append(operands, v.operand), wide || !v.lowered
		}
	}
	for k, v := range values {
		if wide && (oneKind || !understood) {
			w.restore(args[k], v)
		} else if !wide && result.lowered && v.class == real8 && !v.lowered {
			w.lower(args[k])
		}
	}
	result.lowered = result.lowered && !wide
	if result.class == real8 && operands != nil {
		result.operand = w.addOp(kind, result.rank, operands)
	}
	if !understood {
		return value{rank: result.rank, vague: result.vague, constant: result.constant}
	}
	return result
}

func (w *walker) singleKind() string { return w.kindNamed(w.st, "4", w.to, "SP", "real32") }

// cast gives an expression in double precision the one that is wanted.
func (w *walker) cast(e *expr, v value, lowered bool) {
	if !lowered {
		w.restore(e, v)
	} else if !v.lowered && w.edits != nil {
		w.lower(e)
	}
}

// restore casts a lowered expression back to its original type.
func (w *walker) restore(e *expr, v value) {
	if !v.lowered {
		return
	}
	names := []string{"DP", "real64"}
	if v.kind != nil {
		names = slices.Insert(names, 0, v.kind.spelling)
	}
	w.edits.Wrap(e.Span, "real(", ", "+w.kindNamed(w.st, "8", names...)+")")
}

func (w *walker) restoreAll(args []*expr, values []value) {
	for k, arg := range args {
		w.restore(arg, values[k])
	}
}

// lower puts an expression in single precision.
func (w *walker) lower(e *expr) {
	switch {
	case e.form == literal && !e.head.expanded:
		digits, _, _ := strings.Cut(e.head.text, "_")
		w.edits.Replace(e.Span, strings.Replace(digits, "d", "e", 1)+"_"+w.singleKind())
	case e.form == operation && len(e.args) == 1 || e.form == grouping && e.args[0].form != operation:
		w.lower(e.args[0])
	case e.form == grouping:
		w.edits.Wrap(e.args[0].Span, "", ", "+w.singleKind())
		w.edits.Wrap(e.Span, "real", "")
	default:
		w.edits.Wrap(e.Span, "real(", ", "+w.singleKind()+")")
	}
}
