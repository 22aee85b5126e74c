package golang

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A value is what is known of an expression.
type value struct {
	variable *types.Var // that it is, is a part of, or points to
	lowered  bool
	follows  bool // it is made of constants and integers, and can take any precision
	operand  rewrite.Operand
	// carries holds the variables whose very values it may have. Nil stands for a value from elsewhere.
	carries []*types.Var
}

var elsewhere = []*types.Var{nil}

var operators = map[token.Token]rewrite.OpKind{
	token.ADD: rewrite.Add, token.SUB: rewrite.Add, token.MUL: rewrite.Multiply, token.QUO: rewrite.Divide,
	token.EQL: rewrite.Add, token.NEQ: rewrite.Add, token.LSS: rewrite.Add, token.LEQ: rewrite.Add, token.GTR: rewrite.Add, token.GEQ: rewrite.Add,
}

func (w *walker) addOp(kind rewrite.OpKind, operands ...rewrite.Operand) rewrite.Operand {
	w.ops = append(w.ops, rewrite.Op{Kind: kind, Operands: operands, Function: w.function, Depth: w.loops})
	return rewrite.Operand{From: rewrite.FromOp, Index: len(w.ops) - 1}
}

func (w *walker) variable(v *types.Var) value {
	result := value{variable: v, lowered: w.isLowered(v)}
	if v != nil {
		result.carries = []*types.Var{v}
	}
	if k, tuned := w.index[v]; tuned {
		result.operand = rewrite.Operand{From: rewrite.FromVariable, Index: k}
	}
	return result
}

func (w *walker) expr(e ast.Expr) value {
	if known := w.info.Types[e].Value; known != nil {
		x, _ := constant.Float64Val(constant.ToFloat(known))
		v := value{follows: rewrite.FitsSingle(x) && (x != 0 || constant.ToFloat(known).Kind() != constant.Float || constant.Sign(constant.ToFloat(known)) == 0)}
		if !rewrite.ExactInSingle(x) {
			v.carries = elsewhere
		}
		return v
	}
	switch e := e.(type) {
	case *ast.Ident:
		return w.name(e)
	case *ast.ParenExpr:
		return w.expr(e.X)
	case *ast.SelectorExpr:
		w.expr(e.X)
		return w.name(e.Sel)
	case *ast.StarExpr:
		return w.expr(e.X)
	case *ast.IndexExpr:
		w.fixed(e.Index)
		return w.expr(e.X)
	case *ast.SliceExpr:
		for _, bound := range []ast.Expr{e.Low, e.High, e.Max} {
			if bound != nil {
				w.fixed(bound)
			}
		}
		return w.expr(e.X)
	case *ast.UnaryExpr:
		return w.expr(e.X)
	case *ast.BinaryExpr:
		return w.binary(e)
	case *ast.CallExpr:
		v, results := w.call(e)
		if results.Len() > 1 {
			w.keepAll(results, e, "it is one of several results that are passed on")
		}
		return v
	case *ast.CompositeLit:
		w.composite(e)
	case *ast.FuncLit:
		w.keepSignature(w.info.TypeOf(e), e, "it belongs to a function literal")
		w.body(e, w.info.TypeOf(e))
	case *ast.StructType, *ast.FuncType:
		w.walk(e)
	default:
		w.children(e)
	}
	return value{}
}

func (w *walker) keepSignature(t types.Type, at positioned, why string) {
	if signature, ok := t.(*types.Signature); ok {
		w.keepAll(signature.Params(), at, why)
		w.keepAll(signature.Results(), at, why)
	}
}

func (w *walker) name(name *ast.Ident) value {
	object := w.info.ObjectOf(name)
	if function, ok := object.(*types.Func); ok {
		w.keepSignature(function.Origin().Type(), name, "its function is used as a value")
	}
	v := double(object)
	if v == nil {
		return value{}
	}
	if !w.seen[v] {
		w.seen[v], w.used = true, append(w.used, v)
	}
	if !w.file.tuned {
		w.keep(v, name, "a file that is not being tuned uses it")
	}
	if newName := w.lowered[v]; newName != "" {
		w.edits.Replace(w.span(name), newName)
	}
	return w.variable(v)
}

func (w *walker) binary(e *ast.BinaryExpr) value {
	switch {
	case isScalar(w.info.TypeOf(e.X)) && isScalar(w.info.TypeOf(e.Y)):
		args := []ast.Expr{e.X, e.Y}
		values := w.all(args)
		if e.Op == token.EQL || e.Op == token.NEQ {
			w.tests.Test(values[0].carries, values[1].carries, w.at(e))
		}
		v := w.combine(operators[e.Op], args, values)
		if isScalar(w.info.TypeOf(e)) {
			return v
		}
	case w.info.Types[e.Y].IsNil():
		w.expr(e.X)
	default:
		w.children(e)
	}
	return value{}
}

func (w *walker) all(args []ast.Expr) []value {
	values := make([]value, len(args))
	for k, arg := range args {
		values[k] = w.expr(arg)
	}
	return values
}

// selecting gives a result what its arguments carry, since it is one of them.
func selecting(result value, args []value) value {
	for _, v := range args {
		result.carries = append(result.carries, v.carries...)
	}
	return result
}

// combine returns the result of an operation, which is in single precision if all operands are or can be.
func (w *walker) combine(kind rewrite.OpKind, args []ast.Expr, values []value) value {
	var operands []rewrite.Operand
	lowered := true
	for _, v := range values {
		if !v.follows {
			operands, lowered = append(operands, v.operand), lowered && v.lowered
		}
	}
	if operands == nil {
		return value{follows: true}
	}
	for k, arg := range args {
		w.cast(arg, values[k], lowered, false)
	}
	return value{lowered: lowered, operand: w.addOp(kind, operands...)}
}

// cast gives a scalar a precision. Unless it must be explicit, a constant without a type is left to adapt.
func (w *walker) cast(e ast.Expr, v value, lowered, explicit bool) {
	if v.lowered == lowered || !explicit && w.isUntyped(e) {
		return
	}
	name := map[bool]string{false: "float64", true: "float32"}[lowered]
	if _, ok := e.(*ast.ParenExpr); ok {
		w.edits.Wrap(w.span(e), name, "")
	} else if call, ok := e.(*ast.CallExpr); ok && v.follows && leaf(call.Fun) != nil {
		w.edits.Replace(w.span(call.Fun), name)
	} else {
		w.edits.Wrap(w.span(e), name+"(", ")")
	}
}

func (w *walker) isUntyped(e ast.Expr) bool {
	if w.info.Types[e].Value == nil {
		return false
	}
	for n := range ast.Preorder(e) {
		if name, ok := n.(*ast.Ident); ok {
			if _, isPackage := w.info.Uses[name].(*types.PkgName); isPackage {
				continue
			}
			if t, ok := w.info.Uses[name].Type().(*types.Basic); !ok || t.Info()&types.IsUntyped == 0 {
				return false
			}
		}
	}
	return true
}

// fixed walks an expression that must keep its type.
func (w *walker) fixed(e ast.Expr) value {
	v := w.expr(e)
	if t := w.info.TypeOf(e); isScalar(t) {
		w.cast(e, v, false, false)
		if v.variable != nil || v.operand.From != rewrite.FromDouble {
			w.addOp(rewrite.Store, rewrite.Operand{}, v.operand)
		}
	} else {
		w.tie(v.variable, nil, e)
	}
	return v
}

// convert gives a scalar the precision of its destination.
func (w *walker) convert(e ast.Expr, to value, explicit bool) value {
	from := w.expr(e)
	if !from.follows && w.info.Types[e].Value != nil {
		w.keep(to.variable, e, "it is given a constant that is out of the range of single precision")
	}
	w.cast(e, from, to.lowered, explicit)
	return from
}

// flow moves an expression into a destination.
func (w *walker) flow(e ast.Expr, to value, explicit bool) {
	switch t := w.info.TypeOf(e); {
	case w.info.Types[e].IsNil():
	case to.variable == nil || !isDouble(t):
		w.tie(to.variable, nil, e)
		w.fixed(e)
	case isScalar(t):
		from := w.convert(e, to, explicit)
		w.tests.Copy(to.variable, from.carries, w.at(e))
		if !from.follows {
			w.addOp(rewrite.Store, to.operand, from.operand)
		}
	case !w.fresh(ast.Unparen(e), to):
		from := w.expr(e).variable
		w.tie(to.variable, from, e)
		if _, isArray := t.(*types.Array); !isArray {
			w.written[from] = w.written[from] || !w.readOnly(to.variable)
		}
	}
}

// fresh handles an expression that makes slices or arrays, and so can make them of either precision.
func (w *walker) fresh(e ast.Expr, to value) bool {
	retype := func(t ast.Expr) {
		if to.lowered {
			w.edits.Replace(w.span(leaf(t)), "float32")
		}
	}
	switch e := e.(type) {
	case *ast.CompositeLit:
		if e.Type != nil {
			if leaf(e.Type) == nil {
				return false
			}
			retype(e.Type)
		}
		for _, item := range e.Elts {
			if pair, ok := item.(*ast.KeyValueExpr); ok {
				item = pair.Value
			}
			w.flow(item, to, false)
		}
		return true
	case *ast.CallExpr:
		switch name := w.builtin(e); {
		case (name == "make" || name == "new") && leaf(e.Args[0]) != nil:
			retype(e.Args[0])
			for _, size := range e.Args[1:] {
				w.fixed(size)
			}
			return true
		case name == "append" && !w.spreads(e):
			for _, arg := range e.Args {
				w.flow(arg, to, false)
			}
			return true
		}
	}
	return false
}

func (w *walker) composite(e *ast.CompositeLit) {
	t := w.info.TypeOf(e)
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields, ok := t.Underlying().(*types.Struct)
	if !ok {
		w.children(e)
		return
	}
	for k, item := range e.Elts {
		var field types.Object = fields.Field(k)
		if pair, ok := item.(*ast.KeyValueExpr); ok {
			field, item = w.info.ObjectOf(pair.Key.(*ast.Ident)), pair.Value
		}
		if !w.file.tuned {
			w.keep(double(field), e, "a file that is not being tuned uses it")
		}
		w.flow(item, w.variable(double(field)), false)
	}
}
