package fortran

import (
	"fmt"
	"slices"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A tie is a variable that needs the precision of another, such as the dummy argument that takes it.
type tie struct {
	actual, dummy *symbol
	rewrite.Reason
	castable bool // at the cost of a copy
}

// A walker goes through statements. It notes how they use variables and, given
// edits, rewrites them for the variables that are lowered to single precision.
type walker struct {
	*program
	st    *statement
	scope *scope

	edits      *rewrite.Edits
	lowered    map[*symbol]string  // with their new names, if any
	clone      *clone              // that takes the calls of its original
	introduced map[*scope][]string // the declarations that have been added
	to         string              // the preferred name of the single kind

	ops           []rewrite.Op
	used          []*symbol // in double precision, in order
	seen          map[*symbol]bool
	written       map[*symbol]bool
	kept          map[*symbol]rewrite.Reason
	pinned        map[*symbol]rewrite.Reason // can be declared anew, but no copy can stand in for them
	ties          []tie
	called        map[*scope]*statement
	callsUnknown  *statement
	lacksExternal bool                      // a call goes to a procedure that is neither at hand nor of a known library
	escaped       map[*scope]rewrite.Reason // procedures named other than in a call that is understood
	callees       map[*scope][]*scope       // of each unit
	puns          []pun
	emptyCalls    []emptyCall
	aliases       map[*symbol]value
	paths         map[*symbol][]*symbol // by which components are reached
	// If these are not nil, they collect the tests for equality, the arguments of each dummy
	// that has no intent, and the procedures that are passed to dummies.
	tests    *rewrite.Sentinels[*symbol]
	passedTo map[*symbol][]*symbol
	passed   map[[2]*scope]bool
}

func (p *program) newWalker() *walker {
	return &walker{program: p, seen: map[*symbol]bool{}, written: map[*symbol]bool{}, kept: map[*symbol]rewrite.Reason{},
		pinned: map[*symbol]rewrite.Reason{}, called: map[*scope]*statement{}, escaped: map[*scope]rewrite.Reason{},
		introduced: map[*scope][]string{}, callees: map[*scope][]*scope{}, aliases: map[*symbol]value{}, paths: map[*symbol][]*symbol{}}
}

// evaluate returns what is known of an expression.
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
		w.keepAll(st.macroNames, interrupted)
		if st.declaration != nil && w.edits != nil {
			w.redeclare(st.declaration)
		}
	case st.hasMacro || st.rigid == interrupted:
		w.keepStatement(interrupted)
	case st.rigid != "":
		w.keepStatement(st.rigid)
	case w.redefines("real"):
		w.keepStatement("the name real has another meaning where it is used")
	case st.file.tuned || w.passedTo != nil:
		w.action(st)
	default:
		w.keepAll(st.tokens, "a file that is not being tuned uses it")
		ops := len(w.ops)
		w.action(st)
		w.ops = w.ops[:ops]
	}
}

func (w *walker) redefines(intrinsic string) bool {
	sym := w.lookup(w.scope, intrinsic)
	return sym != nil && !sym.has["intrinsic"] && !sym.has["only mentioned"]
}

func (w *walker) action(st *statement) {
	if st.opaque != nil {
		why := fmt.Sprintf("it is used in a statement that begins with %q", st.tokens[truth(st.label != "")].text)
		w.keepAll(st.opaque, why)
		w.exposeAll(st.opaque, why)
	}
	for _, e := range st.values {
		w.restore(e, w.expr(e))
	}
	for _, alias := range st.aliases {
		w.aliases[alias] = w.expr(alias.selector)
		w.write(alias.selector, w.aliases[alias])
	}
	switch {
	case st.call != nil:
		w.subroutine(st.call)
	case st.transfer != nil:
		for _, item := range st.transfer.items {
			w.transferItem(item, st.transfer)
		}
	case st.allocation != nil:
		w.allocate(st.allocation)
	case st.formula != nil:
		w.assign(w.variable(st.formula.result), st.value)
	case st.points && st.target != nil:
		w.point(st.target, st.value)
	case st.target != nil:
		w.assignment(st.target, st.value)
	}
}

func (w *walker) because(text string) rewrite.Reason {
	return rewrite.Reason{Position: w.st.position(), Text: text}
}

func (w *walker) use(s *symbol) {
	if !w.seen[s] && w.isDouble(s) && !s.has["external"] && s.formula == nil {
		w.used = append(w.used, s)
	}
	w.seen[s] = true
}

// write notes that an expression, which has the value v, may be changed.
func (w *walker) write(e *expr, v value) {
	if e.isDesignator() {
		w.written[w.lookup(w.scope, e.head.text)], w.written[v.variable] = true, true
	}
}

func (w *walker) keep(s *symbol, why string) {
	if _, done := w.kept[s]; s != nil && !done {
		w.kept[s] = w.because(why)
	}
}

func (w *walker) pin(s *symbol, why string) {
	if _, done := w.pinned[s]; s != nil && !done {
		w.pinned[s] = w.because(why)
	}
}

// tie notes that two values must have one precision.
func (w *walker) tie(a, b value, why string) {
	if a.variable == nil || b.variable == nil {
		w.keep(a.variable, why)
		w.keep(b.variable, why)
		return
	}
	w.ties = append(w.ties, tie{actual: a.variable, dummy: b.variable, Reason: w.because(why)})
	w.noteCopy(a.variable, b)
	w.noteCopy(b.variable, a)
}

// noteCopy notes that a variable may be given a value as it is.
func (w *walker) noteCopy(to *symbol, from value) {
	if w.tests != nil && to != nil {
		w.tests.Copy(to.first(), from.sources(), w.st.position())
	}
}

func (w *walker) assignment(target, source *expr) {
	to := w.expr(target)
	w.write(target, to)
	from := w.assign(to, source)
	if to.variable != nil && target.isWhole() && to.variable.has["allocatable"] && to.rank > 0 && (from.rank > 0 || from.vague || from.class == unknown) {
		w.pin(to.variable, "this assignment may allocate it anew; give it subscripts")
	}
}

func (w *walker) assign(to value, source *expr) value {
	from := w.expr(source)
	switch {
	case to.class == unknown:
		w.restore(source, from) // the assignment may be a procedure
	case from.base == "type":
		w.keep(to.variable, "it is assigned by a procedure")
	case from.constant && from.class != real4 && !from.fitsSingle():
		w.keep(to.variable, "it is given a constant that may be out of the range of single precision")
	case to.lowered && from.class == real8 && from.follows && source.form == literal:
		w.lower(source)
	}
	w.noteCopy(to.variable, from)
	w.store(to, from)
	return from
}

func isNull(e *expr) bool { return e.form == application && e.head.text == "null" }

func (w *walker) point(pointer, target *expr) {
	if sym := w.lookup(w.scope, pointer.head.text); pointer.form == reference && sym != nil && sym.standIn != nil {
		w.aim(target, sym.standIn)
		return
	}
	to := w.expr(pointer)
	w.write(pointer, to)
	if to.procedure != nil {
		w.aim(target, to.procedure)
		return
	}
	from := w.expr(target)
	w.write(target, from)
	w.escapeProcedure(from.procedure, "a pointer that is not understood points to it")
	if !isNull(target) {
		w.tie(from, to, "it is in a pointer assignment")
	}
}

// aim gives a pointer to a procedure its target.
func (w *walker) aim(target *expr, pointer *scope) {
	if !isNull(target) {
		w.passProcedure(w.argumentValues([]*expr{target})[0], pointer)
	}
}

func (w *walker) allocate(a *allocation) {
	var objects []value
	for _, e := range a.objects {
		v := w.expr(e)
		w.write(e, v)
		w.pin(v.variable, "it is allocated or deallocated in the region")
		objects = append(objects, v)
	}
	if a.source == nil || objects == nil {
		return
	}
	const why = "an allocation gives it the type of another"
	from := w.expr(a.source)
	for _, v := range objects[1:] {
		w.tie(v, objects[0], why)
	}
	hasBounds := from.variable != nil && (from.rank > 0 || from.vague) // which a cast would lose
	if hasBounds || from.class != real8 || from.constant && !from.fitsSingle() {
		w.tie(from, objects[0], why)
	}
	w.noteCopy(objects[0].variable, from)
	w.cast(a.source, from, objects[0].lowered)
}

// transferItem handles an item that is read or written. What is written keeps its type, and so its digits and bytes.
func (w *walker) transferItem(e *expr, t *transfer) {
	if e.form == collection && slices.ContainsFunc(e.args, func(arg *expr) bool { return arg.keyword != "" }) {
		for _, item := range e.args {
			w.transferItem(item, t)
		}
		return
	}
	const why = "it is read or written without a format"
	v := w.expr(e)
	if !t.formatted {
		w.expose(v, why)
	}
	if e.keyword != "" {
		w.keep(w.lookup(w.scope, e.keyword), "it counts a loop")
	}
	if !t.reads {
		w.restore(e, v)
		return
	}
	w.write(e, v)
	w.noteCopy(v.variable, value{carries: elsewhere})
	if !t.formatted {
		w.keep(v.variable, why)
	}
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
