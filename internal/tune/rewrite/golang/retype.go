package golang

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/idem/idem/internal/tune/rewrite"
)

// buildGraph finds the variables of the files being tuned, and what holds them.
func (p *program) buildGraph() {
	for _, f := range p.tuned {
		for _, d := range f.syntax.Decls {
			p.listVariables(d)
		}
	}
	w := p.newWalker(nil)
	for _, w.file = range p.files {
		w.walk(w.file.syntax)
	}
	p.keepShared(w)
	p.sentinels = &w.tests
	for _, link := range p.sentinels.Ties() {
		w.ties = append(w.ties, tie{link.A, link.B, link.Position})
	}
	var pairs [][2]int
	for _, t := range w.ties {
		a, aIsTuned := p.index[t.a]
		if b, bIsTuned := p.index[t.b]; aIsTuned && bIsTuned {
			pairs = append(pairs, [2]int{a, b})
		} else {
			why := rewrite.Reason{Position: t.at, Text: "it shares its type with a variable that is not being tuned"}
			w.kept[t.a], w.kept[t.b] = why, why
		}
	}
	for k, v := range p.variables {
		if why, kept := w.kept[v]; kept && p.graph.Variables[k].Fixed == "" {
			p.graph.Variables[k].Fixed = why.String()
		}
	}
	p.graph.Ops = w.ops
	p.fixClocks()
	p.graph.Finish(pairs)
}

func (p *program) listVariables(d ast.Decl) {
	owner := p.pkg.Name()
	function, isFunction := d.(*ast.FuncDecl)
	if isFunction {
		owner = functionName(function)
	}
	add := func(v *types.Var, name string, stack []ast.Node) {
		p.index[v], p.variables = len(p.variables), append(p.variables, v)
		p.undeclared = append(p.undeclared, p.undeclarable(v, stack))
		p.graph.Variables = append(p.graph.Variables, rewrite.Variable{Name: name, Function: owner, Position: p.at(v),
			Array: !isScalar(v.Type()), Fixed: p.undeclared[p.index[v]]})
	}
	ast.PreorderStack(d, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.TypeSpec:
			if !isFunction {
				owner = n.Name.Name
			}
		case *ast.Ident:
			if v := double(p.info.Defs[n]); v != nil && (v.Name() != "_" || v.Kind() != types.LocalVar) {
				add(v, v.Name(), stack)
			}
		}
		return true
	})
	if !isFunction || function.Type.Results == nil {
		return
	}
	if signature, ok := p.info.TypeOf(function.Name).(*types.Signature); ok {
		for k, field := range function.Type.Results.List {
			if v := double(signature.Results().At(k)); v != nil && field.Names == nil {
				add(v, fmt.Sprint("result", k+1), []ast.Node{function, function.Type, function.Type.Results, field})
			}
		}
	}
}

const exported = "other packages may use it"

// undeclarable tells why the declaration of a variable, in the nodes of stack, cannot change, if so.
func (p *program) undeclarable(v *types.Var, stack []ast.Node) string {
	isLibrary := p.pkg.Name() != "main"
	switch parent := stack[len(stack)-1].(type) {
	case *ast.ValueSpec:
		if isLibrary && v.Exported() && v.Parent() == p.pkg.Scope() {
			return exported
		}
		if parent.Type != nil && leaf(parent.Type) == nil {
			return "its type has another name"
		}
	case *ast.Field:
		if leaf(parent.Type) == nil {
			return "it is variadic, or its type has another name"
		}
		switch owner := stack[max(0, len(stack)-4)].(type) {
		case *ast.TypeSpec:
			if !v.IsField() || owner.TypeParams != nil || parent.Tag != nil || isLibrary && v.Exported() || v.Embedded() {
				return "other code may depend on its type"
			}
		case *ast.FuncDecl:
			if owner.Name.IsExported() && (isLibrary || owner.Recv != nil) {
				return exported
			}
			if owner.Body == nil || owner.Type.TypeParams != nil || p.hasGenericReceiver(owner) {
				return "its function is generic or has no body"
			}
		default:
			return "it belongs to a type without a name"
		}
	}
	return ""
}

func (p *program) hasGenericReceiver(d *ast.FuncDecl) bool {
	signature, ok := p.info.TypeOf(d.Name).(*types.Signature)
	return ok && signature.RecvTypeParams().Len() > 0
}

// keepShared keeps the methods that an interface may ask for, and the fields of a struct that is spelled out twice.
func (p *program) keepShared(w *walker) {
	asked := map[string]ast.Node{}
	structs := map[string]*types.Struct{}
	for _, f := range p.files {
		for n := range ast.Preorder(f.syntax) {
			switch n := n.(type) {
			case *ast.InterfaceType:
				for _, method := range n.Methods.List {
					for _, name := range method.Names {
						asked[name.Name] = name
					}
				}
			case *ast.StructType:
				t, ok := p.info.TypeOf(n).(*types.Struct)
				if !ok {
					continue
				}
				if other := structs[t.String()]; other != nil {
					for k := range t.NumFields() {
						w.tie(double(t.Field(k)), double(other.Field(k)), n)
					}
				}
				structs[t.String()] = t
			}
		}
	}
	for function, d := range p.functions {
		if at := asked[function.Name()]; at != nil && d.Recv != nil {
			w.keepSignature(function.Type(), at, "an interface may ask for its method")
		}
	}
}

// Retype implements [rewrite.Program].
func (p *program) Retype(single []bool) ([]rewrite.File, error) {
	if err := p.graph.Check(single); err != nil {
		return nil, err
	}
	lowered := map[*types.Var]string{}
	for k, v := range p.variables {
		if single[k] {
			lowered[v] = ""
		}
	}
	edits := p.newEdits()
	for _, f := range p.tuned {
		w := p.newWalker(f)
		w.edits, w.lowered = edits[f], lowered
		w.walk(f.syntax)
	}
	for _, r := range p.regions {
		if r.Kind == rewrite.Select {
			r.keepChosen(edits[r.file], nil)
		}
	}
	return p.render(edits)
}
