package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A tie is two variables that must have one precision.
type tie struct {
	a, b *types.Var
	at   rewrite.Position
}

// A walker goes through syntax. It notes how variables are used and, given
// edits, rewrites the text for those that are lowered to single precision.
type walker struct {
	*program
	file     *file
	function string
	results  *types.Tuple
	loops    int

	edits   *rewrite.Edits
	lowered map[*types.Var]string // with their new names, if any
	clone   *clone                // that takes the calls of its original

	ops      []rewrite.Op
	used     []*types.Var // in order
	seen     map[*types.Var]bool
	written  map[*types.Var]bool
	resliced map[*types.Var]rewrite.Position // given another slice
	kept     map[*types.Var]rewrite.Reason
	ties     []tie
	tests    rewrite.Sentinels[*types.Var]
	called   map[*types.Func]bool
	calls    ast.Node // of any function outside package math
}

func (p *program) newWalker(f *file) *walker {
	return &walker{program: p, file: f, function: p.pkg.Name(), seen: map[*types.Var]bool{}, written: map[*types.Var]bool{},
		resliced: map[*types.Var]rewrite.Position{}, kept: map[*types.Var]rewrite.Reason{}, called: map[*types.Func]bool{}}
}

// element returns what a slice, array or pointer type holds, or nil.
func element(t types.Type) types.Type {
	switch t := t.(type) {
	case *types.Slice:
		return t.Elem()
	case *types.Array:
		return t.Elem()
	case *types.Pointer:
		return t.Elem()
	}
	return nil
}

func isScalar(t types.Type) bool { return t == types.Typ[types.Float64] }

// isDouble reports whether a type is float64, or slices, arrays or pointers of it.
func isDouble(t types.Type) bool {
	for element(t) != nil {
		t = element(t)
	}
	return isScalar(t)
}

// leaf returns the "float64" that ends the text of a type, or nil.
func leaf(t ast.Expr) *ast.Ident {
	switch t := t.(type) {
	case *ast.ArrayType:
		return leaf(t.Elt)
	case *ast.StarExpr:
		return leaf(t.X)
	case *ast.ParenExpr:
		return leaf(t.X)
	case *ast.Ident:
		if t.Name == "float64" {
			return t
		}
	}
	return nil
}

// double returns an object as a variable in double precision, or nil.
func double(object types.Object) *types.Var {
	if v, ok := object.(*types.Var); ok && isDouble(v.Type()) {
		return v
	}
	return nil
}

func (w *walker) isLowered(v *types.Var) bool {
	_, lowered := w.lowered[v]
	return lowered
}

func (w *walker) keep(v *types.Var, at positioned, why string) {
	if _, done := w.kept[v]; v != nil && !done {
		w.kept[v] = rewrite.Reason{Position: w.at(at), Text: why}
	}
}

func (w *walker) keepAll(variables *types.Tuple, at positioned, why string) {
	for v := range variables.Variables() {
		w.keep(double(v), at, why)
	}
}

// tie notes that two variables have one type. Nil stands for what stays double.
func (w *walker) tie(a, b *types.Var, at positioned) {
	if a != nil && b != nil {
		w.ties = append(w.ties, tie{a, b, w.at(at)})
		w.tests.Copy(a, []*types.Var{b}, w.at(at))
		w.tests.Copy(b, []*types.Var{a}, w.at(at))
		return
	}
	w.keep(a, at, "it shares its type with something that is not being tuned")
	w.keep(b, at, "it shares its type with something that is not being tuned")
}

// children walks the parts of a node.
func (w *walker) children(parent ast.Node) {
	ast.Inspect(parent, func(n ast.Node) bool {
		if n != parent && n != nil {
			w.walk(n)
		}
		return n == parent
	})
}

func (w *walker) walk(n ast.Node) {
	switch n := n.(type) {
	case *ast.FuncDecl:
		inner := w.function
		w.function = functionName(n)
		w.body(n, w.info.TypeOf(n.Name))
		w.function = inner
	case *ast.StructType:
		w.fields(n.Fields, "\n")
	case *ast.FuncType:
		w.fields(n.Params, ", ")
		w.fields(n.Results, ", ")
	case *ast.GenDecl:
		for _, spec := range n.Specs {
			if v, ok := spec.(*ast.ValueSpec); ok && n.Tok == token.VAR {
				w.declaration(v, n.Lparen.IsValid())
			} else if t, ok := spec.(*ast.TypeSpec); ok {
				w.walk(t.Type)
			}
		}
	case *ast.AssignStmt:
		w.assignment(n)
	case *ast.IncDecStmt:
		w.written[w.expr(n.X).variable] = true
	case *ast.ReturnStmt:
		w.returns(n)
	case *ast.ForStmt:
		w.loops++
		w.children(n)
		w.loops--
	case *ast.RangeStmt:
		w.rangeLoop(n)
	case *ast.SwitchStmt:
		w.switchOn(n)
	case *ast.ExprStmt:
		w.discard(n.X)
	case *ast.GoStmt:
		w.discard(n.Call)
	case *ast.DeferStmt:
		w.discard(n.Call)
	case ast.Expr:
		w.fixed(n)
	default:
		w.children(n)
	}
}

// switchOn handles a switch, each of whose cases is a test for equality with its tag.
func (w *walker) switchOn(n *ast.SwitchStmt) {
	if n.Init != nil {
		w.walk(n.Init)
	}
	var tag value
	if n.Tag != nil {
		tag = w.fixed(n.Tag)
	}
	for _, statement := range n.Body.List {
		clause := statement.(*ast.CaseClause)
		for _, e := range clause.List {
			v := w.fixed(e)
			w.tests.Test(tag.carries, v.carries, w.at(e))
			if slices.Contains(v.carries, nil) {
				w.keep(tag.variable, e, "a switch tests it for a constant that single precision does not hold")
			}
		}
		for _, inner := range clause.Body {
			w.walk(inner)
		}
	}
}

func (w *walker) discard(e ast.Expr) {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		w.call(call)
	} else {
		w.expr(e)
	}
}

func functionName(d *ast.FuncDecl) string {
	if d.Recv != nil && len(d.Recv.List) == 1 {
		for n := range ast.Preorder(d.Recv.List[0].Type) {
			if name, ok := n.(*ast.Ident); ok {
				return name.Name + "." + d.Name.Name
			}
		}
	}
	return d.Name.Name
}

// body walks a function, declared or literal.
func (w *walker) body(function ast.Node, t types.Type) {
	outer := w.results
	if signature, ok := t.(*types.Signature); ok {
		w.results = signature.Results()
	}
	ast.Inspect(function, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.FuncType, *ast.BlockStmt:
			w.walk(n)
		}
		return n == function
	})
	w.results = outer
}

func (w *walker) fields(list *ast.FieldList, separator string) {
	if list == nil {
		return
	}
	for _, field := range list.List {
		switch {
		case leaf(field.Type) == nil:
			w.walk(field.Type)
		case field.Names != nil:
			w.redeclare(field.Names, field.Type, separator)
		default:
			for v := range w.lowered { // a variable without a name lies at its type
				if v.Pos() == field.Type.Pos() && v.Name() == "" {
					w.edits.Replace(w.span(leaf(field.Type)), "float32")
				}
			}
		}
	}
}

// redeclare gives the lowered variables among some names their type, and parts them from the others.
func (w *walker) redeclare(names []*ast.Ident, t ast.Expr, separator string) {
	lowered := make([]bool, len(names))
	for k, name := range names {
		lowered[k] = w.expr(name).lowered
	}
	if leaf(t) == nil {
		return
	}
	for k, name := range names[1:] {
		if lowered[k] == lowered[k+1] {
			continue
		}
		text := rewrite.NewEdits(w.file.Text)
		if lowered[k] {
			text.Replace(w.span(leaf(t)), "float32")
		}
		gap := rewrite.Span{Start: w.span(names[k]).End, End: w.span(name).Start}
		after := w.file.text(gap)[1:] // the comma, which may have comments behind it
		if len(after) <= 1 || w.file.Text[gap.Start] != ',' {
			after = ""
		}
		if separator == "\n" && after != "" && after[len(after)-1] == '\t' {
			w.edits.Replace(gap, " "+text.Text(w.span(t))+after)
		} else {
			w.edits.Replace(gap, " "+text.Text(w.span(t))+separator+after)
		}
	}
	if lowered[len(names)-1] {
		w.edits.Replace(w.span(leaf(t)), "float32")
	}
}

func (w *walker) declaration(spec *ast.ValueSpec, grouped bool) {
	targets := make([]ast.Expr, len(spec.Names))
	for k, name := range spec.Names {
		targets[k] = name
	}
	if spec.Type != nil {
		if leaf(spec.Type) == nil {
			w.walk(spec.Type)
		}
		w.redeclare(spec.Names, spec.Type, map[bool]string{false: "\nvar ", true: "\n"}[grouped])
	}
	if spec.Values == nil {
		return
	}
	for _, name := range spec.Names[1:] {
		if spec.Type != nil { // which cannot be split, with the values after it
			w.tie(double(w.info.Defs[spec.Names[0]]), double(w.info.Defs[name]), name)
		}
	}
	w.assign(targets, spec.Values, spec.Type == nil)
}

func (w *walker) assignment(n *ast.AssignStmt) {
	kind, operates := operators[n.Tok-token.ADD_ASSIGN+token.ADD]
	if !operates || n.Tok > token.QUO_ASSIGN || !isScalar(w.info.TypeOf(n.Lhs[0])) {
		w.assign(n.Lhs, n.Rhs, n.Tok == token.DEFINE)
		return
	}
	to := w.expr(n.Lhs[0])
	w.written[to.variable] = true
	from := w.convert(n.Rhs[0], to, false)
	if from.follows {
		w.addOp(kind, to.operand)
	} else {
		w.addOp(rewrite.Store, to.operand, w.addOp(kind, to.operand, from.operand))
	}
}

// assign handles targets that are given values, and may take their types from them.
func (w *walker) assign(targets, values []ast.Expr, infers bool) {
	var results *types.Tuple
	if len(values) < len(targets) {
		if call, ok := ast.Unparen(values[0]).(*ast.CallExpr); ok {
			_, results = w.call(call)
		} else {
			w.fixed(values[0])
		}
	}
	for k, target := range targets {
		to := w.expr(target)
		w.written[to.variable] = true
		name, isName := target.(*ast.Ident)
		defines := isName && w.info.Defs[name] != nil
		if _, isArray := w.info.TypeOf(target).(*types.Array); to.variable != nil && !defines && !isArray && !isScalar(w.info.TypeOf(target)) {
			w.resliced[to.variable] = w.at(target)
		}
		switch {
		case len(values) == len(targets) && isName && name.Name == "_" && !defines:
			w.expr(values[k])
		case len(values) == len(targets):
			w.flow(values[k], to, infers && defines)
		case results == nil:
			w.tie(to.variable, nil, target)
		case !isName || name.Name != "_":
			w.tie(to.variable, double(results.At(k)), target)
		}
	}
}

func (w *walker) returns(n *ast.ReturnStmt) {
	if len(n.Results) != w.results.Len() && n.Results != nil {
		w.keepAll(w.results, n, "it is given the result of a call with several")
		w.children(n)
		return
	}
	for k, e := range n.Results {
		w.flow(e, w.variable(double(w.results.At(k))), false)
	}
}

func (w *walker) rangeLoop(n *ast.RangeStmt) {
	over := w.expr(n.X)
	if n.Key != nil {
		w.tie(w.expr(n.Key).variable, nil, n)
	}
	if name, isName := n.Value.(*ast.Ident); n.Value != nil && (!isName || name.Name != "_") {
		v := w.expr(n.Value).variable
		w.written[v] = true
		w.tie(v, over.variable, n)
	}
	w.loops++
	w.walk(n.Body)
	w.loops--
}
