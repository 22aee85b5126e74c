package golang

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A clone is the form in single precision of a function that is marked as a callee.
type clone struct {
	*region
	original  *types.Func
	name      string
	variables []*types.Var
}

func (c *clone) owns(v *types.Var) bool { return c != nil && slices.Contains(c.variables, v) }

func (p *program) newClone(r *region) (*clone, error) {
	inside := slices.DeleteFunc(slices.Clone(r.file.syntax.Decls), func(d ast.Decl) bool { return d.End() <= r.start || d.Pos() >= r.end })
	if len(inside) == 1 && r.Contains(p.span(inside[0])) {
		r.function, _ = inside[0].(*ast.FuncDecl)
	}
	if r.function == nil || r.function.Body == nil || r.function.Type.TypeParams != nil || p.hasGenericReceiver(r.function) {
		return nil, r.Errorf("a callee region must hold one whole function, which is not generic")
	}
	original, _ := p.info.Defs[r.function.Name].(*types.Func)
	c := &clone{region: r, original: original, name: p.freshName(r.function.Name.Name + "SP")}
	w := p.newWalker(r.file)
	w.walk(r.function)
	if w.called[original] {
		return nil, r.Errorf("%s cannot be copied: it calls itself", original.Name())
	}
	for _, t := range w.ties {
		if !r.holds(t.a) || !r.holds(t.b) {
			why := rewrite.Reason{Position: t.at, Text: "it shares its type with a variable outside the function"}
			w.kept[t.a], w.kept[t.b] = why, why
		}
	}
	for k, v := range p.variables {
		if !r.holds(v) {
			continue
		}
		why := w.kept[v]
		if text := p.undeclared[k]; text != "" && text != exported {
			why = rewrite.Reason{Position: p.at(v), Text: text}
		}
		if why.Text != "" {
			return nil, why.Refuse(p.graph.Variables[k].Name)
		}
		c.variables = append(c.variables, v)
	}
	return c, checkPrecisions(r.Mark)
}

// addClone puts a clone after its original.
func (p *program) addClone(c *clone, e *rewrite.Edits) {
	w := p.newWalker(c.file)
	w.edits, w.lowered = rewrite.NewEdits(c.file.Text), map[*types.Var]string{}
	for _, v := range c.variables {
		w.lowered[v] = ""
	}
	w.walk(c.function)
	w.edits.Replace(p.span(c.function.Name), c.name)
	e.Wrap(c.Span, "", "\n"+w.edits.Text(p.span(c.function))+"\n")
}
