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

// A header is what the first line of a counted loop says.
type header struct {
	counter, element *ast.Ident
	first, last      ast.Expr // first is nil for a range
	step             ast.Expr // nil for 1
	comparison       token.Token
	body             *ast.BlockStmt
}

// headerOf returns the header of a loop that declares a counter. Its last is nil if its form is not understood.
func headerOf(n ast.Node) (h header) {
	switch n := n.(type) {
	case *ast.RangeStmt:
		h = header{last: n.X, comparison: token.LSS, body: n.Body}
		h.counter, _ = n.Key.(*ast.Ident)
		h.element, _ = n.Value.(*ast.Ident)
		if n.Tok != token.DEFINE {
			h.last = nil
		}
	case *ast.ForStmt:
		start, ok := n.Init.(*ast.AssignStmt)
		if !ok {
			return h
		}
		h = header{first: start.Rhs[0], body: n.Body}
		h.counter, _ = start.Lhs[0].(*ast.Ident)
		isCounter := func(e ast.Expr) bool {
			name, ok := e.(*ast.Ident)
			return ok && h.counter != nil && name.Name == h.counter.Name
		}
		counts := false
		switch post := n.Post.(type) {
		case *ast.IncDecStmt:
			counts = post.Tok == token.INC && isCounter(post.X)
		case *ast.AssignStmt:
			counts, h.step = post.Tok == token.ADD_ASSIGN && isCounter(post.Lhs[0]), post.Rhs[0]
		}
		test, ok := n.Cond.(*ast.BinaryExpr)
		if ok && counts && start.Tok == token.DEFINE && len(start.Lhs) == 1 && isCounter(test.X) && (test.Op == token.LSS || test.Op == token.LEQ) {
			h.last, h.comparison = test.Y, test.Op
		}
	}
	return h
}

// findLoops finds and checks the loops that are to be unrolled.
func (p *program) findLoops(r *region) (err error) {
	found := map[string]bool{}
	r.loops, err = p.loopsIn(r, r.statements, found, nil)
	if err != nil {
		return err
	}
	return r.CheckLoopsFound(found)
}

// loopsIn returns the outermost of those loops among statements, which lie in loops with the knobs of outer.
func (p *program) loopsIn(r *region, statements []ast.Stmt, found map[string]bool, outer []string) (loops []*rewrite.Loop, err error) {
	for _, statement := range statements {
		ast.PreorderStack(statement, nil, func(n ast.Node, stack []ast.Node) bool {
			h := headerOf(n)
			k := slices.IndexFunc(r.Groups, func(g []string) bool { return h.counter != nil && g[0] == h.counter.Name })
			if k < 0 || err != nil {
				return err == nil
			}
			knob := r.Knobs[k].Name
			labelled := false
			if len(stack) > 0 {
				_, labelled = stack[len(stack)-1].(*ast.LabeledStmt)
			}
			found[knob] = true
			if labelled || slices.Contains(outer, knob) {
				err = p.at(n).Errorf("this loop has a label, or is inside another over %s", h.counter.Name)
			} else if err = p.checkLoop(r, n, h); err == nil {
				loop := p.newLoop(r, n, h, knob)
				loop.Inner, err = p.loopsIn(r, h.body.List, found, append(outer, knob))
				loops = append(loops, loop)
			}
			return false
		})
	}
	return loops, err
}

func (p *program) checkLoop(r *region, loop ast.Node, h header) error {
	at := p.at(loop)
	counter, _ := p.info.Defs[h.counter].(*types.Var)
	if h.last == nil || counter == nil || counter.Type() != types.Typ[types.Int] || h.step != nil && p.info.Types[h.step].Value == nil {
		return at.Errorf("want a loop such as \"for i := a; i < b; i++\" or \"for i := range n\", with an int and a constant step")
	}
	if h.first == nil {
		_, isSlice := p.info.TypeOf(h.last).Underlying().(*types.Slice)
		_, isArray := p.info.TypeOf(h.last).Underlying().(*types.Array)
		if !isSlice && (!isArray || h.element != nil) && p.info.TypeOf(h.last) != counter.Type() {
			return at.Errorf("only a range over an int, a slice, or the indices of an array can be unrolled")
		}
	}
	if n := exit(h.body.List, true); n != nil {
		return p.at(n).Errorf("the loop of line %d cannot be unrolled: this statement has a label or ends an iteration early", at.Line)
	}
	for _, name := range []*ast.Ident{h.counter, h.element} {
		if name != nil && p.info.Scopes[h.body].Lookup(name.Name) != nil {
			return at.Errorf("this loop cannot be unrolled: its body declares %s again", name.Name)
		}
	}
	changed, aliased := p.assigned(h.body), p.aliased(r.function)
	if changed[counter] || aliased[counter] != nil {
		return at.Errorf("this loop cannot be unrolled: its body may change %s, or keep it", counter.Name())
	}
	calls := p.survey(r, h.body.List).calls != nil
	steady := p.survey(r, []ast.Stmt{&ast.ExprStmt{X: h.last}}).calls == nil
	for n := range ast.Preorder(h.last) {
		switch n := n.(type) {
		case *ast.Ident:
			v, ok := p.info.Uses[n].(*types.Var)
			steady = steady && (!ok || v != counter && !changed[v] && aliased[v] == nil && (!calls || !v.IsField() && v.Parent() != p.pkg.Scope()))
		case *ast.IndexExpr, *ast.StarExpr, *ast.UnaryExpr:
			steady = false
		}
	}
	if !steady {
		return at.Errorf("this loop cannot be unrolled: its bound may change while it runs; put it in a variable")
	}
	return nil
}

// assigned returns the variables and fields that are given a value as a whole in a block.
func (p *program) assigned(block *ast.BlockStmt) map[*types.Var]bool {
	found := map[*types.Var]bool{}
	for n := range ast.Preorder(block) {
		var targets []ast.Expr
		switch n := n.(type) {
		case *ast.AssignStmt:
			targets = n.Lhs
		case *ast.IncDecStmt:
			targets = []ast.Expr{n.X}
		case *ast.RangeStmt:
			targets = []ast.Expr{n.Key, n.Value}
		}
		for _, target := range targets {
			switch outer := ast.Unparen(target).(type) {
			case *ast.SelectorExpr:
				target = outer.Sel
			case *ast.StarExpr:
				target = outer.X
			}
			name, _ := ast.Unparen(target).(*ast.Ident)
			if v, ok := p.info.Uses[name].(*types.Var); ok {
				found[v] = true
			}
		}
	}
	return found
}

// newLoop describes a loop whose copies each declare the counter anew. Slices
// may overlap, so copies never go into an inner loop.
func (p *program) newLoop(r *region, n ast.Node, h header, knob string) *rewrite.Loop {
	f, counter := r.file, h.counter.Name
	line := "\n" + rewrite.Indent(f.Text, p.offset(n.Pos()))
	body := p.span(h.body)
	body.Start, body.End = body.Start+1, body.Start+1+len(strings.TrimRight(f.text(body)[1:body.End-body.Start-1], " \t\r\n"))
	hasElement := h.element != nil && h.element.Name != "_"
	usesCounter := hasElement
	for n := range ast.Preorder(h.body) {
		if name, ok := n.(*ast.Ident); ok && p.info.Uses[name] == p.info.Defs[h.counter] {
			usesCounter = true
		}
	}
	steps := func(count int) string {
		if h.step == nil {
			return fmt.Sprint(count)
		}
		return fmt.Sprintf("%d*(%s)", count, f.text(p.span(h.step)))
	}
	// Edits within the body alone lack those of the header, so Split fills this in.
	const slice = "\x00"
	declarations := func(by int) (text string) {
		if by > 0 && usesCounter {
			text += fmt.Sprintf("%s\t%s := %[2]s + %s", line, counter, steps(by))
		}
		if hasElement {
			text += fmt.Sprintf("%s\t%s := %s[%s]", line, h.element.Name, slice, counter)
		}
		if text != "" && !strings.ContainsAny(f.text(rewrite.Span{Start: body.Start, End: body.Start + 1}), "\r\n") {
			text += line
		}
		return text
	}
	return &rewrite.Loop{
		Span: p.span(n), Body: body, Knob: knob,
		Shift: func(e *rewrite.Edits, by int) { e.Wrap(body, declarations(by), "") },
		Copy:  func(text string) string { return line + "{" + text + line + "}" },
		Split: func(e *rewrite.Edits, depth int, main, remainder string) string {
			first, over := "0", e.Text(p.span(h.last))
			last := over
			if h.first != nil {
				first = e.Text(p.span(h.first))
			} else if p.info.TypeOf(h.last) != types.Typ[types.Int] {
				last = "len(" + over + ")"
			}
			text := fmt.Sprintf("{%s%s := %s%[1]sfor ; %[2]s+%[4]s %[5]v %[6]s; %[2]s += %[7]s {", line, counter, first, steps(depth-1), h.comparison, last, steps(depth)) +
				main + fmt.Sprintf("%s}%[1]sfor ; %s %v %s; %[2]s += %[5]s {", line, counter, h.comparison, last, steps(1)) +
				declarations(0) + remainder + line + "}" + line + "}"
			return strings.ReplaceAll(text, slice, over)
		},
	}
}
