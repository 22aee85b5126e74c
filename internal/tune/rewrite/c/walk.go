package c

import (
	"cmp"
	"slices"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A walker goes through the code of a function. It ties and fixes slots, and notes operations and rules.
type walker struct {
	*program
	*unit
	function *function
	loops    int
}

// walkAll walks each function once, and the initializers outside them.
func (p *program) walkAll() {
	for _, f := range p.functions {
		// The copies and moves that the compiler writes suit any precision.
		if f.definition != nil && !f.definition.IsImplicit && f.definition.ExplicitlyDefaulted == "" {
			w := &walker{program: p, unit: f.unit, function: f}
			for _, c := range f.definition.Inner {
				w.statement(c)
			}
		}
	}
	for _, u := range p.units {
		w := &walker{program: p, unit: u, function: &function{entity: new(entity)}}
		for _, n := range u.declarations {
			w.statement(n)
		}
	}
}

func (w *walker) add(r rule) { w.rules = append(w.rules, r) }

func (w *walker) statement(n *node) {
	switch {
	case n.ValueCategory != "":
		w.expr(n)
		return
	case n.isFunction():
		return
	case n.is("VarDecl", "FieldDecl", "ParmVarDecl"):
		w.initialize(w.unit.entities[n.ID], n)
		return
	case n.is("CXXCtorInitializer") && n.AnyInit != nil:
		w.initialize(w.unit.entities[n.AnyInit.ID], n)
		return
	case n.is("ReturnStmt") && len(n.Inner) > 0:
		w.give(w.function.entity, n.Inner[0], w.function.strict || w.function.slot != nil && w.function.slot.fixed != "")
		return
	case n.is("ClassTemplateDecl", "FunctionTemplateDecl", "ClassTemplatePartialSpecializationDecl", "VarTemplateDecl", "TypedefDecl", "TypeAliasDecl"):
		return
	case n.is("GCCAsmStmt"):
		w.escapeAll(n, "assembly uses it")
		return
	case n.is("ForStmt", "WhileStmt", "DoStmt", "CXXForRangeStmt") && n.Range.Begin.SpellingLoc == nil:
		w.loops++
		defer func() { w.loops-- }()
	}
	for _, c := range n.Inner {
		w.statement(c)
	}
}

func (w *walker) initialize(e *entity, declaration *node) {
	if value := declaration.initializer(); value != nil && e != nil {
		w.give(e, value, declaration.is("VarDecl") && w.isDeduced(declaration))
	}
}

// give moves an expression into an entity. With strict, a scalar must have its very type.
func (w *walker) give(to *entity, n *node, strict bool) {
	if braces := n.bare(); braces.is("InitListExpr") && w.shapeOf(braces.Type) == scalar && len(braces.Inner) == 1 {
		n, strict = braces.Inner[0], true
	}
	w.noteFlow(cell{entity: to}, n)
	w.move(&value{slot: to.slot, node: n}, w.shapeOf(to.typ) == scalar && !to.shared, w.expr(n), strict)
}

// move copies a scalar, or else makes two names stand for one storage.
func (w *walker) move(to *value, isCopy bool, from *value, strict bool) {
	switch {
	case from == nil:
	case to.slot == nil:
		w.escape(from, "it goes into a type that is not understood")
	case !isCopy && from.slot != nil:
		tie(to.slot, from.slot)
	case !isCopy && from.node.bare().ValueCategory == "lvalue": // A cast in std::max would leave the reference dangling.
		for _, s := range from.slots() {
			tie(to.slot, s)
		}
	case from.follows && from.known && !rewrite.FitsSingle(from.number):
		w.fix(to.slot, from.node, "it is given a constant that is out of the range of single precision")
	default:
		w.store(to, from, strict)
	}
}

func (w *walker) store(to, from *value, strict bool) {
	if !from.follows {
		w.record(rewrite.Store, to, from)
	}
	if strict && from.text.file == nil {
		w.holdTogether(to.slot, from)
	}
	w.add(func(c *choice) {
		switch single := c.lowers(to.slot); {
		case strict:
			c.exactly(from, single)
		case single && from.follows:
			c.lower(from)
		case c.rounds(to) && !c.isSingle(from):
			c.exactly(from, true)
		}
	})
}

const cannotCast = "it would need a cast inside a macro, a template or a file that is not being tuned"

// holdTogether keeps a value that cannot be cast in the precision of a slot.
func (w *walker) holdTogether(s *slot, v *value) {
	if v.slot != nil {
		tie(s, v.slot)
		return
	}
	for _, other := range append(v.slots(), s) {
		w.fix(other, v.node, cannotCast)
	}
}

func (w *walker) record(kind rewrite.OpKind, operands ...*value) rewrite.Operand {
	w.operations = append(w.operations, operation{kind, operands, w.function, w.loops})
	return rewrite.Operand{From: rewrite.FromOp, Index: len(w.operations) - 1}
}

// escape hands a value to code that wants its present type.
func (w *walker) escape(v *value, why string) {
	isCopy := v != nil && w.shapeOf(v.node.Type) == scalar && (v.slot == nil || v.isRead || strings.Contains(v.node.Type.QualType, "const"))
	switch {
	case v == nil:
	case !isCopy:
		w.fix(v.slot, v.node, why)
	case v.text.file == nil:
		for _, s := range v.slots() {
			w.fix(s, v.node, cannotCast)
		}
	default:
		w.add(func(c *choice) { c.exactly(v, false) })
	}
}

func (w *walker) escapeAll(n *node, why string) {
	for _, c := range n.Inner {
		if c.ValueCategory == "" {
			w.statement(c)
		} else {
			w.escape(w.expr(c), why)
		}
	}
}

// expr returns nil for an expression whose type holds no doubles. Any that points to some has a slot.
func (w *walker) expr(n *node) *value {
	v := w.evaluate(n)
	kind := w.shapeOf(n.Type)
	if kind == unrelated {
		return nil
	}
	if v == nil {
		v = new(value)
	}
	if v.slot == nil && v.operands == nil && !v.follows && (kind != scalar || n.ValueCategory == "lvalue") {
		v.slot = w.newSlot()
		w.fix(v.slot, n, "it shares its storage with something that is not being tuned")
	}
	if c := w.callbackOf(n.Type); c != nil {
		tie(c.anchor, v.slot)
		if n.isExplicitCast() || n.is("CXXMemberCallExpr") { // such as a lambda's conversion
			w.fix(c.anchor, n, "it is made by a conversion")
		}
	}
	placed := *v
	placed.node, placed.text = n, stretch{}
	if text, editable := w.editable(n); editable && !w.function.inTemplate {
		placed.text = text
	}
	return &placed
}

// target returns what a name or a member refers to, or nil for a library's.
func (w *walker) target(n *node) *entity {
	if n.ReferencedDecl == nil {
		return w.unit.entities[n.ReferencedMemberDecl]
	}
	e := w.unit.entities[n.ReferencedDecl.ID]
	if e == nil && n.ReferencedDecl.is("FunctionDecl") && w.isC { // It is called with no declaration.
		return w.program.entities[n.ReferencedDecl.Name]
	}
	return e
}

func (w *walker) evaluate(n *node) *value {
	switch n.Kind {
	case "FloatingLiteral":
		return literal(n)
	case "DeclRefExpr", "MemberExpr":
		return w.name(n)
	case "ParenExpr", "ExprWithCleanups", "MaterializeTemporaryExpr", "CXXBindTemporaryExpr", "ConstantExpr", "CXXStdInitializerListExpr":
		return w.expr(n.Inner[0])
	case "ArraySubscriptExpr":
		return storageOf(cmp.Or(w.expr(n.Inner[0]), w.expr(n.Inner[1])))
	case "UnaryOperator":
		return w.unary(n)
	case "BinaryOperator", "CompoundAssignOperator":
		return w.binary(n)
	case "ConditionalOperator":
		return w.conditional(n)
	case "CallExpr", "CXXMemberCallExpr", "CXXOperatorCallExpr":
		return w.call(n)
	case "CXXConstructExpr", "CXXTemporaryObjectExpr":
		return w.construct(n)
	case "InitListExpr":
		return w.list(n)
	case "UnaryExprOrTypeTraitExpr":
		w.looseSize(n)
		return nil
	case "CXXNewExpr", "CompoundLiteralExpr":
		return w.fresh(n)
	case "CXXDeleteExpr":
		w.expr(n.Inner[0])
		return nil
	case "ImplicitValueInitExpr", "CXXDefaultArgExpr", "CXXDefaultInitExpr":
		if w.shapeOf(n.Type) == scalar {
			return &value{follows: true, converted: true}
		}
		return &value{slot: w.newSlot()}
	case "LambdaExpr":
		return nil // Its body is a function's, and what it captures keeps its name and type.
	}
	if strings.HasSuffix(n.Kind, "CastExpr") {
		return w.cast(n)
	}
	w.escapeAll(n, "it is used in an expression that is not understood")
	return nil
}

// storageOf returns an element, or the address of one.
func storageOf(v *value) *value {
	if v == nil {
		return nil
	}
	return &value{slot: v.slot}
}

func (w *walker) name(n *node) *value {
	var object *value
	if len(n.Inner) > 0 {
		object = w.expr(n.Inner[0])
	}
	switch e := w.target(n); {
	case e == nil:
		w.escape(object, "a member of it is used")
	case e.function != nil:
		return w.address(e.function, n)
	case e.slot != nil:
		return &value{slot: e.slot}
	}
	return nil
}

// typed returns a slot for the type that an expression spells out.
func (w *walker) typed(n *node) *slot {
	s := w.newSlot()
	f, from, to := w.typeTokens(n)
	switch {
	case f != nil && w.function.generic != nil && slices.ContainsFunc(f.tokens[from:max(from, to)], w.isTypeParameter):
		return w.function.generic
	case f == nil || !w.place(declarator{slot: s}, f, from, to, n, w.function.typeParameters):
		w.fix(s, n, "its type is written inside a macro or a template")
	}
	return s
}

func (w *walker) isTypeParameter(t token) bool {
	return slices.Contains(w.function.typeParameters, t.text)
}

// fresh handles new, and a compound literal.
func (w *walker) fresh(n *node) *value {
	if n.IsPlacement || w.shapeOf(n.Type) == unrelated {
		w.escapeAll(n, "an object is made in its place")
		return nil
	}
	to := &value{slot: w.typed(n)}
	for _, c := range n.Inner {
		if c.is("InitListExpr") && w.shapeOf(c.Type) == scalar {
			w.give(&entity{slot: to.slot, typ: c.Type}, c, true)
		} else {
			w.move(to, w.shapeOf(c.Type) == scalar, w.expr(c), false)
		}
	}
	return to
}

// list handles braces, in which C++ refuses to narrow a double.
func (w *walker) list(n *node) *value {
	if w.shapeOf(n.Type) == holder || w.callbackOf(n.Type) != nil {
		to := &value{slot: w.newSlot()}
		for _, c := range n.Inner {
			from := w.expr(c)
			w.move(to, w.shapeOf(c.Type) == scalar, from, !w.isC && from != nil && !from.follows)
		}
		return to
	}
	records := w.recordsIn(n.Type)
	if len(records) != 1 || len(records[0].fields) != len(n.Inner) || strings.ContainsAny(n.Type.String(), "[<") {
		if slices.ContainsFunc(n.Inner, func(c *node) bool { return w.shapeOf(c.Type) != unrelated }) {
			w.exposed = append(w.exposed, exposure{at: n, typ: n.Type, why: "its record has an initializer that is not understood"})
		}
		w.escapeAll(n, "it initializes a type that is not understood")
		return nil
	}
	for k, field := range records[0].fields {
		w.give(cmp.Or(field, new(entity)), n.Inner[k], !w.isC && !n.Inner[k].bare().is("FloatingLiteral", "IntegerLiteral", "ImplicitValueInitExpr"))
	}
	return nil
}
