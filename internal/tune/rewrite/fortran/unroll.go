package fortran

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// findLoops finds the loops of an unroll region, and checks those that are to be unrolled.
func (p *program) findLoops(r *region) (err error) {
	if err := r.checkLabelledLoops(); err != nil {
		return err
	}
	found := map[string]bool{}
	r.loops, err = p.loopsIn(r, r.statements, found, nil)
	if err != nil {
		return err
	}
	return r.CheckLoopsFound(found)
}

// loopsIn returns the outermost loops among statements, which lie in loops with the knobs of outer.
func (p *program) loopsIn(r *region, statements []*statement, found map[string]bool, outer []string) ([]*rewrite.Loop, error) {
	var loops []*rewrite.Loop
	for next := 0; next < len(statements); next++ {
		c := statements[next].opens
		if c == nil || c.kind != "do" {
			continue
		}
		if err := r.checkWhole(c); err != nil {
			return nil, err
		}
		body := p.bodyOf(c)
		next += c.last.index - c.first.index
		loop := r.newLoop(c)
		if k := slices.IndexFunc(r.Groups, func(g []string) bool { return c.variable != nil && strings.ToLower(g[0]) == c.variable.text }); k >= 0 {
			loop.Knob = r.Knobs[k].Name
			found[loop.Knob] = true
			if slices.Contains(outer, loop.Knob) {
				return nil, c.first.position().Errorf("this loop is inside another over %s", c.variable.text)
			}
			if err := p.makeUnrollable(r, loop, c, body); err != nil {
				return nil, err
			}
		}
		var err error
		loop.Inner, err = p.loopsIn(r, body, found, append(outer, loop.Knob))
		if err != nil {
			return nil, err
		}
		loops = append(loops, loop)
	}
	return loops, nil
}

func (r *region) newLoop(c *construct) *rewrite.Loop {
	f := r.file
	text := f.text(rewrite.Span{Start: c.first.End, End: c.last.End})
	if !c.last.ends {
		between := f.text(rewrite.Span{Start: c.first.End, End: c.last.Start})
		text = strings.TrimSuffix(strings.TrimRight(between, " \t;"), f.newline)
	}
	end := c.first.End + len(text)
	start := end - len(strings.TrimLeft(text, " \t;"))
	if start < end && (f.Text[start] == '!' || slices.Contains(f.margins, start)) {
		start = c.first.End
	}
	indent := f.indent(c.first.Start)
	return &rewrite.Loop{
		Span: rewrite.Span{Start: c.first.Start, End: c.last.End},
		Body: rewrite.Span{Start: start, End: end},
		Copy: func(body string) string {
			if first := strings.TrimLeft(body, " \t"); first == "" || strings.ContainsAny(first[:1], "\r\n!"+marginMark) {
				return body
			}
			return f.newline + indent + "  " + body
		},
	}
}

func (p *program) makeUnrollable(r *region, loop *rewrite.Loop, c *construct, body []*statement) error {
	at, variable := c.first.position(), c.variable.text
	switch {
	case len(c.bounds) != 2 && len(c.bounds) != 3 || c.first.rigid != "" || c.first.hasMacro:
		return at.Errorf("the bounds of this loop are not understood")
	case c.pragma != nil || c.outer.construct.collapsed():
		return at.Errorf("a directive of OpenMP governs this loop, so it cannot be split; unroll one inside it")
	case c.first.label != "" || c.first.conditional:
		return at.Errorf("a loop with a label or behind \"!$\" cannot be unrolled")
	}
	facts := p.newWalker().walk(body)
	if err := p.checkBody(c, body, facts); err != nil {
		return err
	}
	f, step := r.file, "1"
	if len(c.bounds) == 3 {
		step = f.newEdits().Text(c.bounds[2].Span)
	}
	// steps returns the text that adds some steps, with a sign of + or -.
	steps := func(sign string, count int, step string) string {
		if n, err := strconv.ParseInt(step, 10, 32); err == nil && n > 0 {
			return fmt.Sprint(sign, int64(count)*n)
		}
		return fmt.Sprintf("%s%d*(%s)", sign, count, step)
	}
	spelling := f.spelling(*c.variable)
	loop.Jam = p.independent(c, body, facts)
	loop.Shift = func(e *rewrite.Edits, by int) {
		if by == 0 {
			return
		}
		for _, st := range body {
			for k, t := range st.tokens {
				before, after := textAt(st.tokens, k-1), textAt(st.tokens, k+1)
				switch shifted := spelling + steps("+", by, step); {
				case t.text != variable || before == "%" || after == "=" || st.line.kind != code:
				case slices.Contains([]string{"(", ",", ":", "="}, before) && slices.Contains([]string{"", ")", ",", ":", "+", "-"}, after):
					e.Replace(t.Span, shifted)
				default:
					e.Replace(t.Span, "("+shifted+")")
				}
			}
		}
	}
	loop.Split = func(e *rewrite.Edits, depth int, main, remainder string) string {
		first, last, step := e.Text(c.bounds[0].Span), e.Text(c.bounds[1].Span), step
		restStep := ""
		if len(c.bounds) == 3 {
			step = e.Text(c.bounds[2].Span)
			restStep = ", " + step
		}
		line := f.nextLine(c.first.Start)
		// The second loop starts where the first has left the variable.
		return fmt.Sprintf("do %s = %s, %s%s, %s", spelling, first, last, steps("-", depth-1, step), steps("", depth, step)) + main + line + "end do" +
			line + fmt.Sprintf("do %s = %[1]s, %s%s", spelling, last, restStep) + loop.Copy(remainder) + line + "end do"
	}
	return nil
}

// checkBody refuses a loop whose body cannot be repeated, or whose bounds cannot be evaluated twice.
func (p *program) checkBody(c *construct, body []*statement, facts *walker) error {
	at, variable := c.first.position(), c.variable.text
	names := func(t token) bool { return t.text == variable }
	counter := p.lookup(c.first.scope, variable)
	for _, st := range body {
		problem := ""
		switch {
		case st.label != "" && !st.endsLoop() || st.jumps != nil || st.opens != nil && st.opens.name != "":
			problem = "has a label or a name, or jumps to one"
		case st.kind == returning || st.leaves != nil && st.leaves.first.index <= c.first.index:
			problem = "ends an iteration early"
		case st.line.kind != code && slices.ContainsFunc(st.tokens, names), slices.ContainsFunc(st.opaque, names),
			slices.ContainsFunc(st.macroNames, names), (st.hasMacro || st.rigid != "") && slices.ContainsFunc(st.tokens, names),
			st.file != c.first.file, st.kind == specifying && slices.ContainsFunc(st.tokens, names), st.mayBind(variable):
			problem = "uses " + variable + " in a way that is not understood"
		}
		if problem != "" {
			return st.position().Errorf("the loop of line %d cannot be unrolled: this statement %s", at.Line, problem)
		}
	}
	changes := p.newChanges(c, body, facts)
	if changes.isHidden(counter) {
		return at.Errorf("this loop cannot be unrolled: a procedure that it calls may use %s", variable)
	}
	if changes.affect(c.first, c.bounds[1:]) {
		return at.Errorf("this loop cannot be unrolled: its last value or step may change while it runs; put them in variables")
	}
	return nil
}

// mayBind reports whether a statement may have a loop of its own over a variable, as an implied do has.
func (st *statement) mayBind(variable string) (binds bool) {
	for _, e := range st.expressions() {
		binds = binds || e.keyword == variable || slices.ContainsFunc(st.aliases, func(s *symbol) bool { return s.name == variable })
		e.visit(func(e *expr) {
			binds = binds || e.form == collection && slices.ContainsFunc(e.args, func(arg *expr) bool { return arg.keyword == variable })
		})
	}
	return binds
}

// independent reports whether a loop is a perfect nest whose iterations can be
// interleaved: the innermost body only assigns to arrays, each iteration has
// its own slice of those, and the inner bounds are the same for all.
func (p *program) independent(c *construct, body []*statement, facts *walker) bool {
	if facts.callsUnknown != nil || len(facts.called) > 0 {
		return false
	}
	variable := c.variable.text
	ok := true
	body = working(body)
	for len(body) > 1 && body[0].opens != nil && body[0].opens.variable != nil && body[0].opens.last != nil && body[0].opens.last.index >= body[len(body)-1].index {
		for _, t := range body[0].tokens[1:] {
			s := p.lookup(c.first.scope, t.text)
			ok = ok && t.text != variable && (s == nil || s.rank == 0 || !facts.written[s])
		}
		body = working(p.bodyOf(body[0].opens))
	}
	for _, st := range body {
		if st.target == nil || st.points || st.target.form != application || st.values != nil || st.opaque != nil {
			return false
		}
	}
	ok = ok && hasOwnSlices(body, variable)
	ok = ok && len(facts.aliases) == 0
	for s := range facts.seen {
		ok = ok && s.typeDeclaration() != nil && !s.has["pointer"] && !s.has["equivalence"] && !s.has["target"]
	}
	return ok
}
