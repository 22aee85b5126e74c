package golang

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A region is a mark with the statements in it.
type region struct {
	*rewrite.Mark
	file       *file
	start, end token.Pos
	function   *ast.FuncDecl
	statements []ast.Stmt

	groups          [][]*types.Var // for each knob that lowers the precision
	copyNames       map[*types.Var]string
	narrow, changed string  // the names of the functions that copying needs
	facts           *walker // that has walked the statements
	clone           *clone
	loops           []*rewrite.Loop
}

func (p *program) locate(m *rewrite.Mark) *region {
	f := p.tuned[slices.IndexFunc(p.tuned, func(f *file) bool { return f.Name == m.File })]
	return &region{Mark: m, file: f, start: f.syntax.FileStart + token.Pos(m.Start), end: f.syntax.FileStart + token.Pos(m.End)}
}

func (r *region) holds(n positioned) bool { return r.start <= n.Pos() && n.Pos() < r.end }

// statementsIn returns the statements in a span, which must be whole ones of one block.
func (p *program) statementsIn(r *region, span rewrite.Span, at rewrite.Position) ([]ast.Stmt, error) {
	var innermost ast.Node
	ast.Inspect(r.file.syntax, func(n ast.Node) bool {
		if n == nil || !p.span(n).Contains(span) {
			return n == r.file.syntax
		}
		innermost = n
		if r.function == nil {
			r.function, _ = n.(*ast.FuncDecl)
		}
		return true
	})
	var list []ast.Stmt
	switch block := innermost.(type) {
	case *ast.BlockStmt:
		list = block.List
	case *ast.CaseClause:
		list = block.Body
	case *ast.CommClause:
		list = block.Body
	}
	var inside []ast.Stmt
	whole := r.function != nil
	for k, statement := range list {
		s := p.span(statement)
		clause, isClause := statement.(*ast.CaseClause)
		switch {
		case isClause && s.Start < span.Start && (k+1 == len(list) || p.span(list[k+1]).Start >= span.End):
			// The directive after the last statement of a case is not part of the case.
			inside = slices.DeleteFunc(slices.Clone(clause.Body), func(s ast.Stmt) bool { return p.span(s).End <= span.Start })
			whole = whole && (len(inside) == 0 || span.Contains(p.span(inside[0])))
		case span.Contains(s):
			_, isCommunication := statement.(*ast.CommClause)
			inside, whole = append(inside, statement), whole && !isClause && !isCommunication
		case s.Start < span.End && span.Start < s.End:
			whole = false
		}
	}
	if !whole || len(inside) == 0 {
		return nil, at.Errorf("this directive and its end must enclose whole statements of one block")
	}
	return inside, nil
}

func (p *program) checkRegions() error {
	clones := map[*rewrite.Mark]*clone{}
	for _, m := range p.marks {
		r := p.locate(m)
		var err error
		r.statements, err = p.statementsIn(r, m.Span, m.Position)
		if err == nil && m.Callee != nil && clones[m.Callee] == nil {
			clones[m.Callee], err = p.newClone(p.locate(m.Callee))
		}
		r.clone = clones[m.Callee]
		if err == nil {
			err = p.check(r)
		}
		if err != nil {
			return err
		}
		p.regions = append(p.regions, r)
	}
	return nil
}

func (p *program) check(r *region) error {
	switch r.Kind {
	case rewrite.Unroll:
		return p.findLoops(r)
	case rewrite.Fusion, rewrite.FusionSplit:
		return r.Errorf("%s is not supported in Go", r.Kind)
	case rewrite.Select:
		for _, part := range r.Parts {
			statements, err := p.statementsIn(r, part.Span, part.Position)
			if err != nil {
				return err
			}
			if !slices.Contains(r.statements, statements[0]) {
				return part.Errorf("a sub region must stand in the same block as its select region")
			}
			if leak := p.leak(r, statements, func(types.Object) bool { return true }); leak != nil {
				return p.at(leak).Errorf("%s is declared in a sub region and used outside it", leak.Name)
			}
		}
		return nil
	case rewrite.Varied:
		for _, group := range r.Groups {
			if v, ok := p.lookup(r, group[0]).(*types.Var); !ok || v.Type() != types.Typ[types.Int] {
				return r.Errorf("%s is not a variable of type int that is declared before the region", group[0])
			}
		}
		return nil
	}
	return p.findGroups(r)
}

// lookup returns what a name means where a region starts.
func (p *program) lookup(r *region, name string) types.Object {
	_, object := p.info.Scopes[r.file.syntax].Innermost(r.statements[0].Pos()-1).LookupParent(name, r.start)
	return object
}

// leak returns a use, outside some statements, of a wanted object that they declare.
func (p *program) leak(r *region, statements []ast.Stmt, wanted func(types.Object) bool) *ast.Ident {
	inside := func(n positioned) bool {
		return statements[0].Pos() <= n.Pos() && n.Pos() < statements[len(statements)-1].End()
	}
	for n := range ast.Preorder(r.function) {
		if name, ok := n.(*ast.Ident); ok && !inside(name) {
			if object := p.info.Uses[name]; object != nil && object.Pkg() == p.pkg && inside(object) && wanted(object) {
				return name
			}
		}
	}
	return nil
}

// exit returns a statement that can leave some statements before their end, or that has a label.
func exit(statements []ast.Stmt, labels bool) (found ast.Node) {
	for _, statement := range statements {
		ast.PreorderStack(statement, nil, func(n ast.Node, stack []ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncLit:
				return false
			case *ast.ReturnStmt:
				found = n
			case *ast.LabeledStmt:
				if labels {
					found = n
				}
			case *ast.BranchStmt:
				if !slices.ContainsFunc(stack, func(outer ast.Node) bool { return catches(outer, n) }) {
					found = n
				}
			}
			return found == nil
		})
	}
	return found
}

// catches reports whether a statement around a branch is one that it may belong to.
func catches(outer ast.Node, branch *ast.BranchStmt) bool {
	switch outer := outer.(type) {
	case *ast.LabeledStmt:
		return branch.Label != nil && branch.Label.Name == outer.Label.Name
	case *ast.ForStmt, *ast.RangeStmt:
		return branch.Label == nil
	case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return branch.Label == nil && branch.Tok != token.CONTINUE
	}
	return false
}

func (p *program) indent(r *region) string {
	return rewrite.Indent(r.file.Text, p.offset(r.statements[0].Pos()))
}

func indented(indent string, lines []string) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(indent + line + "\n")
	}
	return out.String()
}

// keepChosen moves the other alternatives under "if false", since Go rejects
// the variables and imports that their removal would leave unused.
func (r *region) keepChosen(e *rewrite.Edits, s rewrite.Setting) {
	indent := rewrite.Indent(r.file.Text, r.Start)
	var unchosen string
	for _, part := range r.Unchosen(s) {
		var code strings.Builder
		for line := range strings.Lines(e.Text(part.Span)) {
			if !sentinel.MatchString(strings.TrimSpace(line)) {
				code.WriteString(line)
			}
		}
		unchosen += fmt.Sprintf("%sif false { // alternative %d\n%s%[1]s}\n", indent, part.Number, code.String())
	}
	r.KeepChosen(e, s)
	e.Wrap(r.Span, unchosen, "")
}

// Apply implements [rewrite.Program].
func (p *program) Apply(s rewrite.Setting) ([]rewrite.File, error) {
	if err := s.Check(p.marks); err != nil {
		return nil, err
	}
	edits := p.newEdits()
	cloned := map[*clone]bool{}
	for _, r := range p.regions { // the outer first, so that copies of a loop have its edits
		e, chosen := edits[r.file], r.Chosen(s)
		switch {
		case r.Kind == rewrite.Select:
			r.keepChosen(e, s)
		case chosen == nil:
		case r.Kind == rewrite.Unroll:
			for _, loop := range r.loops {
				loop.Unroll(e, s)
			}
		case r.Kind == rewrite.Varied:
			e.Wrap(r.Span, indented(p.indent(r), r.Assignments(s)), "")
		default:
			p.shadow(r, chosen, e)
			if r.clone != nil && !cloned[r.clone] {
				cloned[r.clone] = true
				p.addClone(r.clone, edits[r.clone.file])
			}
		}
	}
	return p.render(edits)
}
