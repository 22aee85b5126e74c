package golang

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/idem/idem/internal/tune/rewrite"
)

func (w *walker) callee(call *ast.CallExpr) (*ast.Ident, types.Object) {
	switch f := ast.Unparen(call.Fun).(type) {
	case *ast.Ident:
		return f, w.info.Uses[f]
	case *ast.SelectorExpr:
		if t := w.info.Types[f.X]; !t.IsType() { // a method expression takes its receiver as an argument
			return f.Sel, w.info.Uses[f.Sel]
		}
	}
	return nil, nil
}

func (w *walker) builtin(call *ast.CallExpr) string {
	if _, object := w.callee(call); object != nil && object.Parent() == types.Universe {
		return object.Name()
	}
	return ""
}

// spreads reports whether a call takes its arguments from the results of another.
func (w *walker) spreads(call *ast.CallExpr) bool {
	return len(call.Args) == 1 && !w.info.Types[call.Args[0]].IsType() && isTuple(w.info.TypeOf(call.Args[0]))
}

func isTuple(t types.Type) bool {
	_, ok := t.(*types.Tuple)
	return ok
}

// call returns the value of a call, and the results of the function if they can change.
func (w *walker) call(call *ast.CallExpr) (value, *types.Tuple) {
	name, object := w.callee(call)
	function, _ := object.(*types.Func)
	builtin := w.builtin(call)
	isMath := function != nil && function.Pkg() != nil && function.Pkg().Path() == "math"
	if builtin == "" && !isMath && !w.info.Types[call.Fun].IsType() {
		w.calls = call
	}
	scalars := isScalar(w.info.TypeOf(call)) && call.Args != nil &&
		!slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return !isScalar(w.info.TypeOf(arg)) })
	switch {
	case w.spreads(call):
	case w.functions[function] != nil && w.file.tuned && w.functions[function].Type.TypeParams == nil:
		return w.knownCall(call, name, function)
	case builtin == "len" || builtin == "cap" || builtin == "clear":
		v := w.expr(call.Args[0]).variable
		w.written[v] = w.written[v] || builtin == "clear"
		return value{}, nil
	case builtin == "copy":
		to := w.expr(call.Args[0]).variable
		w.written[to] = true
		w.tie(to, w.expr(call.Args[1]).variable, call)
		return value{}, nil
	case builtin == "float64":
		from := w.expr(call.Args[0])
		t, ok := w.info.TypeOf(call.Args[0]).Underlying().(*types.Basic)
		if from.operand.From != rewrite.FromDouble {
			w.addOp(rewrite.Store, rewrite.Operand{}, from.operand)
		}
		return value{follows: from.follows || ok && t.Info()&types.IsInteger != 0, carries: from.carries}, nil
	case scalars && (builtin == "min" || builtin == "max"):
		values := w.all(call.Args)
		return selecting(w.combine(rewrite.Add, call.Args, values), values), nil
	case scalars && isMath:
		return w.mathCall(call, function.Name()), nil
	}
	w.children(call)
	for _, arg := range call.Args {
		if builtin != "append" && builtin != "make" && builtin != "new" {
			w.keepFields(w.info.TypeOf(arg), arg, map[types.Type]bool{})
		}
	}
	if w.info.Types[call.Fun].IsType() {
		w.keepFields(w.info.TypeOf(call), call, map[types.Type]bool{})
	}
	return value{carries: elsewhere}, nil
}

// keepFields keeps the fields that an unknown function could reach from a value of some type.
func (w *walker) keepFields(t types.Type, at positioned, visited map[types.Type]bool) {
	if t == nil || visited[t] {
		return
	}
	visited[t] = true
	if named, ok := t.(*types.Named); ok {
		t = named.Origin()
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			w.keep(double(field), at, "its struct is converted, or passed to a function that is not being tuned")
			w.keepFields(field.Type(), at, visited)
		}
	case interface{ Elem() types.Type }:
		w.keepFields(t.Elem(), at, visited)
	}
}

// mathCall handles a function of package math, which takes float64 only. The
// compiler turns a square root between two casts into one instruction.
func (w *walker) mathCall(call *ast.CallExpr, name string) value {
	var operands []rewrite.Operand
	lowered := true
	values := w.all(call.Args)
	for k, v := range values {
		w.cast(call.Args[k], v, false, false)
		if !v.follows {
			operands, lowered = append(operands, v.operand), lowered && v.lowered
		}
	}
	if operands == nil {
		return value{}
	}
	kind, found := map[string]rewrite.OpKind{"Sqrt": rewrite.Root, "Abs": rewrite.Add, "Min": rewrite.Add, "Max": rewrite.Add,
		"Floor": rewrite.Add, "Ceil": rewrite.Add, "Copysign": rewrite.Add, "FMA": rewrite.Multiply}[name]
	if !found {
		kind = rewrite.Elementary
	}
	result := value{operand: w.addOp(kind, operands...)}
	w.ops[len(w.ops)-1].Wide = name != "Sqrt"
	w.cast(call, result, lowered, true)
	result.lowered = lowered
	if name == "Abs" || name == "Min" || name == "Max" || name == "Copysign" {
		return selecting(result, values)
	}
	return result
}

func (w *walker) knownCall(call *ast.CallExpr, name *ast.Ident, function *types.Func) (value, *types.Tuple) {
	w.called[function] = true
	if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		w.expr(method.X)
	}
	if w.clone != nil && w.clone.original == function && w.edits != nil {
		w.edits.Replace(w.span(name), w.clone.name)
	}
	signature := function.Signature()
	for k, arg := range call.Args {
		if last := signature.Params().Len() - 1; signature.Variadic() && k >= last {
			w.fixed(arg)
		} else {
			w.flow(arg, w.variable(double(signature.Params().At(k))), false)
		}
	}
	if signature.Results().Len() != 1 {
		return value{}, signature.Results()
	}
	return w.variable(double(signature.Results().At(0))), signature.Results()
}

// readOnly reports whether a parameter's function only reads its elements and asks its length.
func (p *program) readOnly(parameter *types.Var) bool {
	for _, d := range p.functions {
		if d.Type.Pos() > parameter.Pos() || parameter.Pos() >= d.Type.End() {
			continue
		}
		reads := true
		ast.PreorderStack(d.Body, nil, func(n ast.Node, stack []ast.Node) bool {
			if name, ok := n.(*ast.Ident); ok && p.info.Uses[name] == parameter {
				reads = reads && p.isRead(name, stack)
			}
			return reads
		})
		return reads
	}
	return false
}

// isRead reports whether an expression, with the nodes around it, only yields scalars or a length.
func (p *program) isRead(e ast.Expr, stack []ast.Node) bool {
	switch parent := stack[len(stack)-1].(type) {
	case *ast.IndexExpr:
		return parent.X != e || p.isRead(parent, stack[:len(stack)-1])
	case *ast.SliceExpr:
		return p.isRead(parent, stack[:len(stack)-1])
	case *ast.RangeStmt:
		return parent.X == e && (parent.Value == nil || isScalar(p.info.TypeOf(parent.Value)))
	case *ast.AssignStmt:
		return isScalar(p.info.TypeOf(e)) && !slices.Contains(parent.Lhs, e)
	case *ast.CallExpr:
		name, ok := parent.Fun.(*ast.Ident)
		return isScalar(p.info.TypeOf(e)) || ok && p.info.Uses[name] == types.Universe.Lookup("len")
	case *ast.BinaryExpr, *ast.ReturnStmt:
		return isScalar(p.info.TypeOf(e))
	}
	return false
}
