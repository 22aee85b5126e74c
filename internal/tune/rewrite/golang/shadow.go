package golang

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

func checkPrecisions(m *rewrite.Mark) error {
	if from, to := strings.ToLower(m.From), strings.ToLower(m.To); from != "" && (from != "dp" && from != "float64" || to != "sp" && to != "float32") {
		return m.Errorf("want ChangePrecision(DP, SP) or ChangePrecision(float64, float32), not (%s, %s)", m.From, m.To)
	}
	return nil
}

func (p *program) survey(r *region, statements []ast.Stmt) *walker {
	w := p.newWalker(r.file)
	w.clone = r.clone
	for _, statement := range statements {
		w.walk(statement)
	}
	return w
}

// A family is the variables that a region ties to one of them, and why they cannot be lowered, if so.
type family struct {
	members []*types.Var
	hazard  rewrite.Reason
}

// findGroups finds the variables of each knob of a region that lowers the precision.
func (p *program) findGroups(r *region) error {
	if err := checkPrecisions(r.Mark); err != nil {
		return err
	}
	if n := exit(r.statements, false); n != nil {
		return p.at(n).Errorf("this statement leaves the region of line %d, which must run to its end", r.Line)
	}
	for n := range ast.Preorder(r.function) {
		if branch, ok := n.(*ast.BranchStmt); ok && branch.Tok == token.GOTO {
			return p.at(n).Errorf("a goto may not jump over the copies of the region of line %d", r.Line)
		}
	}
	r.facts = p.survey(r, r.statements)
	if err := p.chooseGroups(r, p.families(r)); err != nil {
		return err
	}
	r.copyNames, r.narrow, r.changed = map[*types.Var]string{}, p.freshName("narrow"), p.freshName("changed")
	for _, v := range slices.Concat(r.groups...) {
		if r.copyNames[v] == "" && !r.holds(v) && !r.clone.owns(v) {
			r.copyNames[v] = p.freshName(v.Name() + "SP")
		}
	}
	return nil
}

func (p *program) chooseGroups(r *region, families map[*types.Var]*family) error {
	// gather adds a group. Of variables that were not asked for by name, it needs just one.
	gather := func(variables []*types.Var, named bool, at rewrite.Position) error {
		var group []*types.Var
		refusal := at.Errorf("no variable here is in double precision")
		for _, v := range slices.Backward(variables) {
			if f := families[v]; f == nil || f.hazard.Text == "" {
				group = append(f.or(v), group...)
			} else if refusal = f.hazard.Refuse(v.Name()); named {
				return refusal
			}
		}
		r.groups = append(r.groups, group)
		if group == nil {
			return refusal
		}
		return nil
	}
	switch {
	case r.Kind == rewrite.Subprogram:
		if !r.facts.called[r.clone.original] {
			return r.Errorf("this region does not call %s", r.clone.original.Name())
		}
		r.Knobs[0].About = r.clone.original.Name()
		return gather(r.clone.variables, true, r.Position)
	case r.Kind == rewrite.Variables && r.Groups == nil:
		for _, v := range r.facts.used {
			if f := families[v]; f.hazard.Text == "" && f.members[0] == v {
				r.groups = append(r.groups, f.members)
				r.AddKnob(fmt.Sprint("group", len(r.groups)), nameList(f.members))
			}
		}
		if r.groups == nil {
			return gather(r.facts.used, false, r.Position)
		}
	}
	for _, names := range r.Groups {
		var variables []*types.Var
		for _, name := range names {
			named := slices.DeleteFunc(slices.Clone(r.facts.used), func(v *types.Var) bool { return v.Name() != name })
			variables = append(variables, named...)
			if len(named) == 0 {
				return r.Errorf("the region uses no variable %s of float64, or of slices or arrays of it", name)
			}
		}
		if err := gather(variables, true, r.Position); err != nil {
			return err
		}
	}
	for k, parts := range r.BlockGroups {
		var used []*types.Var
		for _, part := range parts {
			statements, err := p.statementsIn(r, part.Span, part.Position)
			if err != nil {
				return err
			}
			used = append(used, p.survey(r, statements).used...)
		}
		if err := gather(used, false, parts[0].Position); err != nil {
			return err
		}
		r.Knobs[k].About = nameList(r.groups[k])
	}
	return nil
}

// or returns the members of a family, or the one variable if there is no family.
func (f *family) or(v *types.Var) []*types.Var {
	if f == nil {
		return []*types.Var{v}
	}
	return slices.Clip(f.members)
}

func nameList(variables []*types.Var) string {
	var names []string
	for _, v := range variables {
		if !slices.Contains(names, v.Name()) {
			names = append(names, v.Name())
		}
	}
	return strings.Join(names, ", ")
}

func (p *program) families(r *region) map[*types.Var]*family {
	partners := map[*types.Var][]tie{}
	all := slices.Clone(r.facts.used)
	ties := slices.Clone(r.facts.ties)
	links, testedOutside := p.sentinels.InRegion(r.Mark)
	for _, link := range links {
		ties = append(ties, tie{link.A, link.B, link.Position})
	}
	for _, t := range ties {
		partners[t.a], partners[t.b] = append(partners[t.a], t), append(partners[t.b], t)
	}
	if r.clone != nil {
		all = append(all, r.clone.variables...)
	}
	aliased := p.aliased(r.function)
	families := map[*types.Var]*family{}
	for _, first := range all {
		if families[first] != nil {
			continue
		}
		f := &family{members: []*types.Var{first}}
		families[first] = f
		for next := 0; next < len(f.members); next++ {
			v := f.members[next]
			if f.hazard.Text == "" {
				f.hazard = cmp.Or(p.hazard(r, v, aliased), testedOutside[v])
			}
			for _, t := range partners[v] {
				for _, other := range []*types.Var{t.a, t.b} {
					if !r.facts.seen[other] && !r.clone.owns(other) {
						f.hazard = rewrite.Reason{Position: t.at, Text: "it shares its type with a variable of another function"}
					} else if families[other] == nil {
						families[other], f.members = f, append(f.members, other)
					}
				}
			}
		}
		// What is written through one member, such as a row of a grid, may belong to any other.
		if slices.ContainsFunc(f.members, func(v *types.Var) bool { return r.facts.written[v] && !r.clone.owns(v) }) {
			for _, v := range f.members {
				r.facts.written[v] = true
			}
		}
	}
	p.findSharing(r, families)
	return families
}

// findSharing finds the variables that the function lets share memory outside the region, so that a copy of one would go stale.
func (p *program) findSharing(r *region, families map[*types.Var]*family) {
	for _, t := range p.survey(r, r.function.Body.List).ties {
		inside := r.Line <= t.at.Line && t.at.Line < r.Line+strings.Count(r.file.text(r.Span), "\n")
		if inside || !r.facts.seen[t.a] || !r.facts.seen[t.b] || !r.facts.written[t.a] && !r.facts.written[t.b] {
			continue
		}
		for _, v := range []*types.Var{t.a, t.b} {
			if f := families[v]; f != nil {
				f.hazard = rewrite.Reason{Position: t.at, Text: fmt.Sprintf("%s and %s may share their elements", t.a.Name(), t.b.Name())}
			}
		}
	}
}

// hazard tells why a region cannot have a variable in single precision, if so.
func (p *program) hazard(r *region, v *types.Var, aliased map[*types.Var]ast.Node) rewrite.Reason {
	because := func(at positioned, text string) rewrite.Reason { return rewrite.Reason{Position: p.at(at), Text: text} }
	at, resliced := r.facts.resliced[v]
	k, tuned := p.index[v]
	switch why := r.facts.kept[v]; {
	case why.Text != "" || r.clone.owns(v):
		return why
	case v.IsField():
		return because(r.statements[0], "it is a field of a struct")
	case r.holds(v):
		if leak := p.leak(r, r.statements, func(o types.Object) bool { return o == v }); leak != nil {
			return because(leak, "it is declared in the region and used after it")
		}
		if tuned && p.undeclared[k] != "" {
			return because(v, p.undeclared[k])
		}
	case strings.Contains(v.Type().String(), "*"):
		return because(v, "it is a pointer")
	case v.Pkg() != p.pkg:
		return because(r.statements[0], "it belongs to another package")
	case resliced:
		return rewrite.Reason{Position: at, Text: "it is given another slice in the region"}
	case aliased[v] != nil:
		return because(aliased[v], "a pointer or a function literal can reach it")
	case v.Parent() == p.pkg.Scope() && r.facts.calls != nil:
		return because(r.facts.calls, "a function that is called here may use it too")
	}
	return rewrite.Reason{}
}

// aliased returns the variables whose address a function takes, or that its function literals capture.
func (p *program) aliased(function ast.Node) map[*types.Var]ast.Node {
	found := map[*types.Var]ast.Node{}
	ast.PreorderStack(function, nil, func(n ast.Node, stack []ast.Node) bool {
		name, _ := n.(*ast.Ident)
		v, isVariable := p.info.Uses[name].(*types.Var)
		if !isVariable {
			return true
		}
		part := true // the node around the name is the variable or a part of it
		for _, outer := range slices.Backward(stack) {
			switch outer := outer.(type) {
			case *ast.FuncLit:
				if v.Pos() < outer.Pos() || v.Pos() >= outer.End() {
					found[v] = name
				}
			case *ast.UnaryExpr:
				if part && outer.Op == token.AND {
					found[v] = name
				}
			case *ast.IndexExpr:
				part = part && outer.X.Pos() == name.Pos()
				continue
			case *ast.ParenExpr:
				continue
			}
			part = false
		}
		return true
	})
	return found
}
