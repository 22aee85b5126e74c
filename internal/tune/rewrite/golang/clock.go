package golang

import (
	"go/ast"
	"go/types"

	"github.com/idem/idem/internal/tune/rewrite"
)

// fixClocks fixes the variables that a reading of package time's clock reaches.
func (p *program) fixClocks() {
	flows := rewrite.Flows[types.Object]{}
	for _, f := range p.files {
		ast.PreorderStack(f.syntax, nil, func(n ast.Node, stack []ast.Node) bool {
			switch n := n.(type) {
			case *ast.AssignStmt:
				p.addFlows(flows, p.targetsOf(n.Lhs), n.Rhs)
			case *ast.ValueSpec:
				var targets []types.Object
				for _, name := range n.Names {
					targets = append(targets, p.info.Defs[name])
				}
				p.addFlows(flows, targets, n.Values)
			case *ast.KeyValueExpr:
				p.addFlows(flows, p.targetsOf([]ast.Expr{n.Key}), []ast.Expr{n.Value})
			case *ast.CallExpr:
				if function, ok := p.targetOf(n.Fun).(*types.Func); ok && function.Pkg() == p.pkg {
					p.addFlows(flows, objectsOf(function.Signature().Params()), n.Args)
				}
			case *ast.ReturnStmt:
				if d, ok := stack[1].(*ast.FuncDecl); ok {
					function := p.info.Defs[d.Name].(*types.Func)
					results := objectsOf(function.Signature().Results())
					p.addFlows(flows, results, n.Results)
					flows.Add(function, results...)
				}
			}
			return true
		})
	}
	timed := flows.Timed()
	for k, v := range p.variables {
		if timed[v] {
			p.graph.Variables[k].Fixed = rewrite.HoldsTime
		}
	}
}

func objectsOf(tuple *types.Tuple) (objects []types.Object) {
	for v := range tuple.Variables() {
		objects = append(objects, v)
	}
	return objects
}

// targetOf returns the variable, field or function that an expression names, or is an element of.
func (p *program) targetOf(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return p.info.ObjectOf(e)
	case *ast.SelectorExpr:
		return p.info.ObjectOf(e.Sel)
	case *ast.IndexExpr:
		return p.targetOf(e.X)
	case *ast.StarExpr:
		return p.targetOf(e.X)
	}
	return nil
}

func (p *program) targetsOf(list []ast.Expr) (targets []types.Object) {
	for _, e := range list {
		targets = append(targets, p.targetOf(e))
	}
	return targets
}

// addFlows sets each target from all that its value names.
func (p *program) addFlows(flows rewrite.Flows[types.Object], targets []types.Object, values []ast.Expr) {
	for k, target := range targets {
		if target == nil || len(values) == 0 {
			continue
		}
		for n := range ast.Preorder(values[min(k, len(values)-1)]) {
			name, _ := n.(*ast.Ident)
			switch source := p.info.Uses[name]; {
			case source == nil:
			case source.Pkg() != nil && source.Pkg().Path() == "time":
				flows.Add(target, nil)
			default:
				flows.Add(target, source)
			}
		}
	}
}
