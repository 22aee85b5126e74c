package fortran

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A value is what is known of an expression.
type value struct {
	class   class   // in the original program
	kind    *symbol // the constant that names its kind, if one does
	rank    int
	lowered bool // now in single precision
	// A value follows if it is made of constants and integers, so that it can
	// take the precision of the operation that uses it.
	follows  bool
	constant bool
	known    bool // is the number
	number   float64
	operand  rewrite.Operand
	variable *symbol // if the expression is a variable in double precision, or a part of one
}

// fitsSingle reports whether a value follows and is in the range of single precision.
func (v value) fitsSingle() bool {
	return v.follows && (!v.known || rewrite.FitsSingle(v.number))
}

// A tie is a variable that is passed as an argument and needs its precision.
type tie struct {
	actual, dummy *symbol
	rewrite.Position
	castable bool // at the cost of a copy
}

// A walker goes through statements. It notes how they use variables and, given
// edits, rewrites them for the variables that are lowered to single precision.
type walker struct {
	*program
	st    *statement
	scope *scope

	edits   *rewrite.Edits
	lowered map[*symbol]string // with their new names, if any
	clone   *clone             // that takes the calls of its original
	to      string             // the preferred name of the single kind

	ops          []rewrite.Op
	used         []*symbol // in double precision, in order
	seen         map[*symbol]bool
	written      map[*symbol]bool
	kept         map[*symbol]rewrite.Reason
	ties         []tie
	called       map[*scope]*statement
	callsUnknown *statement
	escaped      map[*scope]rewrite.Reason // procedures named other than in a call that is understood
}

func (p *program) newWalker() *walker {
	return &walker{program: p, seen: map[*symbol]bool{}, written: map[*symbol]bool{}, kept: map[*symbol]rewrite.Reason{},
		called: map[*scope]*statement{}, escaped: map[*scope]rewrite.Reason{}}
}

// evaluate returns what is known of a constant expression.
func (p *program) evaluate(s *scope, e *expr) value {
	w := p.newWalker()
	w.st, w.scope = p.statements[0], s
	return w.expr(e)
}

func (w *walker) walk(statements []*statement) *walker {
	for _, st := range statements {
		w.st, w.scope = st, st.scope
		w.statement(st)
	}
	return w
}

func (w *walker) statement(st *statement) {
	switch {
	case st.kind == including:
	case st.line.kind != code:
		w.keepAll(st.opaque, "a directive of OpenMP declares it")
		w.renameInClauses(st)
	case st.kind == specifying:
		w.keepAll(st.opaque, "a declaration depends on it")
		if st.declaration != nil && w.edits != nil {
			w.redeclare(st.declaration)
		}
	case !st.file.tuned:
		w.keepAll(st.tokens, "a file that is not being tuned uses it")
	case st.interrupted || slices.ContainsFunc(st.tokens, w.isMacro):
		w.keepAll(st.tokens, "the preprocessor changes a statement that uses it")
		w.callsUnknown = st
	default:
		w.keepAll(st.opaque, fmt.Sprintf("it is used in a statement that begins with %q", st.tokens[0].text))
		for _, e := range st.values {
			w.restore(e, w.expr(e))
		}
		if st.call != nil {
			w.call(st.call, true)
		}
		if st.target != nil {
			w.assignment(st.target, st.value)
		}
	}
}

func (w *walker) isMacro(t token) bool { return t.kind == name && w.macros[w.st.file.text(t.Span)] }

func (w *walker) because(text string) rewrite.Reason {
	return rewrite.Reason{Position: w.st.position(), Text: text}
}

func (w *walker) use(s *symbol) {
	if !w.seen[s] && w.isDouble(s) {
		w.used = append(w.used, s)
	}
	w.seen[s] = true
}

func (w *walker) keep(s *symbol, why string) {
	if _, done := w.kept[s]; s != nil && !done {
		w.kept[s] = w.because(why)
	}
}

// keepAll keeps the precision of every variable, and the interface of every procedure, that tokens name.
func (w *walker) keepAll(tokens []token, why string) {
	for k, t := range tokens {
		if t.kind != name || textAt(tokens, k-1) == "%" {
			continue
		}
		sym := w.lookup(w.scope, t.text)
		if sym != nil {
			w.use(sym)
			w.keep(sym, why)
			w.written[sym] = true
		}
		w.escape(sym, t.text, why)
	}
}

// escape notes that the procedure which a name may stand for is used out of sight.
func (w *walker) escape(sym *symbol, name, why string) {
	if external := w.externals.symbols[name]; external != nil && (sym == nil || sym.procedure == nil) {
		sym = external
	}
	if sym != nil && sym.procedure != nil {
		w.escaped[sym.procedure], w.called[sym.procedure] = w.because(why), w.st
	}
}

func (w *walker) assignment(target, source *expr) {
	sym := w.lookup(w.scope, target.head.text)
	if target.form == application && sym != nil && sym.rank == 0 && w.typeOf(sym).class >= real4 {
		w.keepAll(w.st.tokens, "a statement function uses it")
		return
	}
	w.written[sym] = true
	to, from := w.expr(target), w.expr(source)
	switch {
	case to.class == unknown || from.class == unknown && target.form == selection:
		w.restore(source, from) // the assignment may be a procedure
	case to.variable == nil:
	case from.constant && !from.fitsSingle():
		w.keep(to.variable, "it is given a constant that may be out of the range of single precision")
	case to.lowered && from.class == real8 && from.follows && source.form == literal:
		w.lower(source)
	}
	w.store(to, from)
}

// store adds to the graph the move of a value into a variable.
func (w *walker) store(to, from value) {
	if to.class == real8 && from.class != discrete && from.class != real4 && !from.follows {
		w.addOp(rewrite.Store, max(to.rank, from.rank), []rewrite.Operand{to.operand, from.operand})
	}
}

func (w *walker) addOp(kind rewrite.OpKind, rank int, operands []rewrite.Operand) rewrite.Operand {
	w.ops = append(w.ops, rewrite.Op{Kind: kind, Operands: operands, Function: w.scope.unit().name, Depth: w.st.loops + rank})
	return rewrite.Operand{From: rewrite.FromOp, Index: len(w.ops) - 1}
}

func (w *walker) expr(e *expr) value {
	switch e.form {
	case literal:
		return w.literal(e.head)
	case reference, application:
		return w.named(e)
	case grouping:
		v := w.expr(e.args[0])
		v.variable = nil
		return v
	case operation:
		return w.operation(e)
	case selection:
		w.restore(e.args[0], w.expr(e.args[0]))
		w.unknownArguments(e.args[1:], "a component of "+e.head.text)
		return value{}
	}
	all := value{rank: 1, follows: true, constant: true}
	for _, arg := range e.args {
		v := w.expr(arg)
		w.restore(arg, v)
		all.follows, all.constant = all.follows && v.fitsSingle(), all.constant && v.constant
	}
	return all
}

func (w *walker) literal(t token) value {
	v := value{class: discrete, constant: true}
	if t.kind != number {
		return v
	}
	digits, suffix, _ := strings.Cut(t.text, "_")
	switch {
	case !strings.ContainsAny(digits, ".edq"):
	case suffix != "":
		kind := &expr{form: reference, head: token{kind: name, text: suffix}}
		if isDigit(suffix[0]) {
			kind = &expr{head: token{kind: number, text: suffix}}
		}
		v = w.realOfKind(w.scope, kind)
	case strings.Contains(digits, "d"):
		v.class = real8
	case strings.Contains(digits, "q"):
		v.class = unknown
	default:
		v.class = real4
	}
	var err error
	v.number, err = strconv.ParseFloat(strings.Replace(digits, "d", "e", 1), 64)
	v.constant, v.known, v.follows = true, err == nil, err == nil
	return v
}

// named handles a name, with or without parentheses after it.
func (w *walker) named(e *expr) value {
	sym := w.lookup(w.scope, e.head.text)
	if e.form == application && (sym == nil || sym.rank == 0) {
		return w.call(e, false)
	}
	if sym == nil || sym.declared == nil {
		w.escape(sym, e.head.text, "it is passed as an argument")
	}
	if sym == nil {
		return value{}
	}
	w.use(sym)
	v := w.variable(sym)
	if newName := w.lowered[sym]; newName != "" {
		w.edits.Replace(e.head.Span, newName)
	}
	if e.form == application {
		v.rank = 0
		for _, subscript := range e.args {
			s := w.expr(subscript)
			w.restore(subscript, s)
			v.rank += min(s.rank, 1)
		}
	}
	return v
}

func (w *walker) variable(sym *symbol) value {
	v := w.typeOf(sym)
	if w.isDouble(sym) {
		v.variable = sym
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

func (w *walker) operation(e *expr) value {
	values := w.all(e.args)
	if len(values) == 1 {
		v := values[0]
		if v.variable = nil; e.head.text == "-" {
			v.number = -v.number
		}
		return v
	}
	op, isArithmetic := arithmetic[e.head.text]
	if op.kind == rewrite.Elementary && values[1].class == discrete {
		op.kind = rewrite.Multiply
	}
	v := w.combine(op.kind, e.args, values, false)
	if !isArithmetic {
		return value{class: discrete, rank: v.rank, constant: v.constant}
	}
	if v.known = values[0].known && values[1].known; v.known {
		if v.number = op.fold(values[0].number, values[1].number); v.class == discrete {
			v.number = math.Trunc(v.number)
		}
	}
	return v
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
		if v.class > result.class || v.class == result.class && result.kind == nil {
			result.class, result.kind = v.class, v.kind
		}
		result.rank, result.constant = max(result.rank, v.rank), result.constant && v.constant
		result.follows = result.follows && (v.fitsSingle() || v.class == discrete)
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
	if result.lowered = result.lowered && !wide; result.class == real8 && operands != nil {
		result.operand = w.addOp(kind, result.rank, operands)
	}
	if !understood {
		return value{rank: result.rank, constant: result.constant}
	}
	return result
}

func (w *walker) singleKind() string { return w.kindNamed(w.scope, "4", w.to, "SP", "real32") }

// restore casts a lowered expression back to its original type.
func (w *walker) restore(e *expr, v value) {
	if !v.lowered {
		return
	}
	names := []string{"DP", "real64"}
	if v.kind != nil {
		names = slices.Insert(names, 0, v.kind.spelling)
	}
	w.edits.Wrap(e.Span, "real(", ", "+w.kindNamed(w.scope, "8", names...)+")")
}

// lower puts an expression in single precision.
func (w *walker) lower(e *expr) {
	switch {
	case e.form == literal:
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
