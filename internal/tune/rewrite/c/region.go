package c

import (
	"regexp"
	"slices"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A region is a mark with the statements in it.
type region struct {
	*rewrite.Mark
	file       *file
	function   *node
	statements []*node

	groups [][]*slot // for each knob that lowers the precision
	callee *region
	loops  []*rewrite.Loop
	nest   *nest
}

var (
	pragma       = regexp.MustCompile(`^#\s*pragma\s+(\w+)`)
	continuation = regexp.MustCompile(`\\\r?\n`)
)

// pragmaOf returns a directive's family in lower case, such as oat or omp, and the rest of its text.
func pragmaOf(directive token) (family, rest string) {
	text := comments.ReplaceAllString(continuation.ReplaceAllString(directive.text, " "), " ")
	match := pragma.FindStringSubmatch(text)
	if match == nil {
		return "", ""
	}
	return strings.ToLower(match[1]), strings.TrimSpace(text[len(match[0]):])
}

func (f *file) oatDirectives() (found []rewrite.Directive) {
	for _, t := range f.directives {
		if family, text := pragmaOf(t); family == "oat" {
			lines := rewrite.Span{Start: rewrite.LineStart(f.Text, t.Start), End: rewrite.LineEnd(f.Text, t.End-1)}
			found = append(found, rewrite.Directive{Position: f.at(t.Start), Span: lines, Text: text})
		}
	}
	return found
}

// pragmasBefore returns the pragmas of other families, such as OpenMP's, that apply to a statement.
func (p *program) pragmasBefore(n *node) []token {
	first := p.invocation(&n.Range.Begin)
	if first.file == nil {
		return nil
	}
	between := first.directivesIn(first.token(first.index(first.Start)-1).End, first.Start)
	return slices.DeleteFunc(slices.Clone(between), func(t token) bool {
		family, _ := pragmaOf(t)
		return family == "" || family == "oat"
	})
}

// statementSpan includes the semicolon, which clang leaves out of an expression.
func (p *program) statementSpan(n *node) stretch {
	first, last := p.invocation(&n.Range.Begin), p.invocation(&n.Range.End)
	if first.file == nil || first.file != last.file {
		return stretch{}
	}
	first.End = last.End
	if next := last.token(last.index(last.End)); next.text == ";" && last.String() != ";" {
		first.End = next.End
	}
	return first
}

func (p *program) locate(m *rewrite.Mark) *region {
	return &region{Mark: m, file: p.tuned[slices.IndexFunc(p.tuned, func(f *file) bool { return f.Name == m.File })]}
}

// innermost returns the least node that holds a span of a file.
func (p *program) innermost(f *file, span rewrite.Span) (found *node) {
	holds := func(n *node) bool {
		s := p.statementSpan(n)
		return s.file == f && s.Contains(span)
	}
	for _, u := range p.units {
		for candidates := u.declarations; slices.ContainsFunc(candidates, holds); candidates = found.Inner {
			found = candidates[slices.IndexFunc(candidates, holds)]
		}
		if found != nil {
			break
		}
	}
	return found
}

// statementsIn returns the statements in a span, which must be whole ones of one block.
func (p *program) statementsIn(r *region, span rewrite.Span, at rewrite.Position) ([]*node, error) {
	block := p.innermost(r.file, span)
	var inside []*node
	if block.is("CompoundStmt") {
		inside = slices.DeleteFunc(slices.Clone(block.Inner), func(n *node) bool {
			s := p.statementSpan(n)
			return s.End <= span.Start || s.Start >= span.End
		})
	}
	if len(inside) == 0 || slices.ContainsFunc(inside, func(n *node) bool { return !span.Contains(p.statementSpan(n).Span) }) {
		return nil, at.Errorf("this directive and its end must enclose whole statements of one block, which the preprocessor keeps")
	}
	for r.function = block; !r.function.isFunction() && r.function.parent != nil; {
		r.function = r.function.parent
	}
	return inside, nil
}

func (p *program) checkRegions() (err error) {
	var directives [][]rewrite.Directive
	for _, f := range p.tuned {
		directives = append(directives, f.oatDirectives())
	}
	p.marks, err = rewrite.Parse(directives...)
	if err != nil {
		return err
	}
	for _, m := range p.marks {
		r := p.locate(m)
		r.statements, err = p.statementsIn(r, m.Span, m.Position)
		if err != nil {
			return err
		}
		if err := p.check(r); err != nil {
			return err
		}
		p.regions = append(p.regions, r)
	}
	return nil
}

func (p *program) check(r *region) error {
	switch {
	case r.Kind == rewrite.Unroll:
		return p.findLoops(r)
	case r.Kind.Fuses():
		return p.findNest(r)
	case r.Kind == rewrite.Subprogram:
		return p.findCallee(r)
	case r.Kind.Mixed():
		return p.findGroups(r)
	case r.Kind == rewrite.Varied:
		return r.checkVaried()
	}
	for _, part := range r.Parts {
		statements, err := p.statementsIn(r, part.Span, part.Position)
		if err != nil {
			return err
		}
		if leak := r.leak(statements); leak != nil {
			return p.at(leak).Errorf("%s is declared in a sub region and used outside it", leak.ReferencedDecl.Name)
		}
	}
	return nil
}

func (r *region) checkVaried() error {
	for _, group := range r.Groups {
		isUsed := false
		for n := range under(r.statements) {
			named := n.ReferencedDecl
			isUsed = isUsed || named.is("VarDecl", "ParmVarDecl") && named.Name == group[0] && isInteger(named.Type) && !declaredIn(r.statements)[named.ID]
		}
		if !isUsed {
			return r.Errorf("%s is not an integer variable that is declared before the region, and used in it", group[0])
		}
	}
	return nil
}

var integerType = regexp.MustCompile(`^((un)?signed|short|long|int| )+$`)

func isInteger(t typeName) bool { return integerType.MatchString(t.String()) }

// under yields all nodes of some statements.
func under(statements []*node) func(func(*node) bool) { return (&node{Inner: statements}).all() }

func declaredIn(statements []*node) map[string]bool {
	ids := map[string]bool{}
	for n := range under(statements) {
		ids[n.ID] = n.is("VarDecl")
	}
	return ids
}

// leak returns a use, outside some statements, of a variable that they declare.
func (r *region) leak(statements []*node) *node {
	inside := declaredIn(statements)
	for n := range r.function.all() {
		if _, isInside := inside[n.ID]; !isInside && n.ReferencedDecl != nil && inside[n.ReferencedDecl.ID] {
			return n
		}
	}
	return nil
}

// Regions implements [rewrite.Program].
func (p *program) Regions() []rewrite.Region { return rewrite.Regions(p.marks) }

// Apply implements [rewrite.Program].
func (p *program) Apply(s rewrite.Setting) ([]rewrite.File, error) {
	if err := s.Check(p.marks); err != nil {
		return nil, err
	}
	c := p.newChoice()
	c.rounded = func(v *value) bool {
		return slices.ContainsFunc(p.regions, func(r *region) bool { return r.rounds(v, s) })
	}
	p.follow(c)
	return p.render(c, s), nil
}

// render changes the regions, the inner first, so that the copies of a loop have all edits.
func (p *program) render(c *choice, s rewrite.Setting) (files []rewrite.File) {
	for _, r := range p.regions {
		if r.Kind == rewrite.Subprogram && r.Chosen(s) != nil {
			p.callCopy(r, c)
		}
	}
	for _, r := range slices.Backward(p.regions) {
		switch e := c.edits[r.file]; {
		case r.Kind == rewrite.Select:
			r.KeepChosen(e, s)
		case r.Chosen(s) == nil:
		case r.Kind == rewrite.Unroll:
			for _, loop := range r.loops {
				loop.Unroll(e, s)
			}
		case r.Kind.Fuses():
			r.nest.reshape(e, r.ChosenForm(r.nest.forms, s))
		case r.Kind == rewrite.Varied:
			indent := rewrite.Indent(r.file.Text, p.statementSpan(r.statements[0]).Start)
			e.Wrap(r.Span, indent+strings.Join(r.Assignments(s), "; ")+";"+rewrite.Newline(r.file.Text), "")
		}
	}
	for _, f := range p.tuned {
		files = append(files, rewrite.File{Name: f.Name, Text: []byte(c.edits[f].String())})
	}
	return files
}
