package fortran

import (
	"fmt"
	"slices"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A nest is the loops of a region that can be fused or split. Each but the last holds
// only the next, after assignments that may be repeated.
type nest struct {
	levels []*construct
	forms  []rewrite.Form
}

// findNest finds the loops around a region's split point or, without one, its deepest nest.
func (p *program) findNest(r *region) (err error) {
	if err := r.checkLabelledLoops(); err != nil {
		return err
	}
	if err := r.checkRotations(); err != nil {
		return err
	}
	n := &nest{}
	var splitLoop *construct
	if point := r.Nest.SplitPoint; point != nil {
		splitLoop = r.within(point.Span)[0].construct
	}
	for _, st := range r.statements {
		if st.opens == nil || st.opens.variable == nil {
			continue
		}
		if err := r.checkWhole(st.opens); err != nil {
			return err
		}
	}
	for _, st := range r.statements {
		levels := p.nestFrom(st.opens, splitLoop)
		if len(levels) > len(n.levels) && (splitLoop == nil || levels[len(levels)-1] == splitLoop) {
			n.levels = levels
		}
	}
	if splitLoop != nil {
		if err := p.checkSplit(r, n); err != nil {
			return err
		}
	}
	var variables []string
	for _, c := range n.levels {
		variables = append(variables, r.file.spelling(*c.variable))
	}
	r.nest = n
	n.forms, err = r.AddForms(variables, p.fusible(n.levels))
	if err == nil && len(n.forms) == 1 && r.Nest.Rotations == nil {
		return r.Errorf("no loops here can be fused: each must hold only assignments to scalars and then the next, with bounds that do not change")
	}
	return err
}

// nestFrom returns the nest that begins with a loop, and goes no deeper than another.
func (p *program) nestFrom(c, last *construct) (levels []*construct) {
	for c != nil && c.variable != nil && (len(c.bounds) == 2 || len(c.bounds) == 3) {
		if st := c.first; c.name != "" || st.label != "" || st.conditional || st.rigid != "" || st.hasMacro {
			break
		}
		levels = append(levels, c)
		if c == last {
			break
		}
		c = p.onlyLoopIn(c)
	}
	return levels
}

// onlyLoopIn returns the loop that ends another's body, if all before it may be repeated in its iterations.
func (p *program) onlyLoopIn(c *construct) *construct {
	body := slices.DeleteFunc(working(p.bodyOf(c)), func(st *statement) bool { return st.endsLoopPragma() })
	k := slices.IndexFunc(body, func(st *statement) bool { return st.opens != nil })
	if k < 0 || body[k].opens.variable == nil || body[k].opens.last.index < body[len(body)-1].index {
		return nil
	}
	inner := body[k].opens
	for at, st := range body[:k] {
		if st == inner.pragma {
			continue
		}
		if st.target == nil || st.target.form != reference || st.guarded || st.points || st.label != "" || st.hasMacro || st.rigid != "" {
			return nil
		}
		later := p.newWalker().walk(body[at+1:])
		target := p.lookup(st.scope, st.target.head.text)
		if target == nil || target.rank > 0 || later.written[target] {
			return nil
		}
		later.written[target] = true
		if p.newChanges(inner, body[at+1:], later).affect(st, []*expr{st.value}) {
			return nil
		}
	}
	return inner
}

// leavesEarly returns a statement that can end an iteration of a loop, or the loop, before its time.
func (p *program) leavesEarly(c *construct) *statement {
	for _, st := range p.bodyOf(c) {
		if st.jumps != nil || st.kind == returning || st.leaves != nil && st.leaves.first.index <= c.first.index {
			return st
		}
	}
	return nil
}

func (p *program) checkSplit(r *region, n *nest) error {
	point := r.Nest.SplitPoint
	if n.levels == nil {
		return point.Errorf("a SplitPoint must stand directly in a counted loop of the region")
	}
	last := n.levels[len(n.levels)-1]
	if st := p.leavesEarly(last); st != nil {
		return st.position().Errorf("the loop of line %d cannot be split: this statement jumps, or ends an iteration early", last.first.position().Line)
	}
	if at := r.within(point.Span)[0]; at.branch != last.first.branch || at.parallel != last.first.parallel {
		return point.Errorf("a SplitPoint must stand in its loop's branch of the preprocessor and construct of OpenMP")
	}
	for _, c := range n.levels {
		named := slices.ContainsFunc(r.Nest.SplitLoops, func(name string) bool { return strings.EqualFold(name, c.variable.text) })
		if named && (c.outer.construct.collapsed() || p.boundsChange(c, c)) {
			return c.first.position().Errorf("this loop cannot be split: its bounds may change while it runs, or OpenMP collapses it")
		}
	}
	for _, part := range r.Nest.Definitions {
		if err := r.checkAssignments(part); err != nil {
			return err
		}
	}
	if part := r.Nest.Insertion; part != nil && r.within(part.Span)[0].index > last.last.index {
		return part.Errorf("SplitPointCopyInsert must stand in the loop of the SplitPoint")
	}
	return nil
}

func (r *region) checkAssignments(part rewrite.Part) error {
	for _, st := range working(r.within(part.Span)) {
		if st.target == nil || st.label != "" || st.conditional || st.file != r.file {
			return st.position().Errorf("the part of line %d can hold only assignments", part.Line)
		}
	}
	return nil
}

func (r *region) checkRotations() error {
	parts := r.Nest.Rotations
	for _, part := range parts {
		if err := r.checkAssignments(part); err != nil {
			return err
		}
	}
	if parts != nil && r.within(parts[1].Span)[0].index != slices.MaxFunc(r.within(parts[0].Span), byIndex).index+1 {
		return parts[1].Errorf("this sub region must follow that of line %d at once", parts[0].Line)
	}
	return nil
}

func byIndex(a, b *statement) int { return a.index - b.index }

// boundsChange reports whether the bounds of a loop may change while it, or one around it, runs.
func (p *program) boundsChange(c, outer *construct) bool {
	body := p.bodyOf(outer)
	return p.newChanges(outer, body, p.newWalker().walk(body)).affect(c.first, c.bounds)
}

// fusible returns how many of the outer loops of a nest can become one.
func (p *program) fusible(levels []*construct) int {
	if levels == nil || levels[0].outer.construct.collapsed() || levels[0].collapsed() || p.leavesEarly(levels[0]) != nil {
		return 1
	}
	outer := levels[0]
	for k, c := range levels {
		counter := p.lookup(c.first.scope, c.variable.text)
		isShared := outer.pragma == nil && p.sharedBy(c.first, counter) != nil // as only a loop's variable need not be declared private
		isLeft := slices.ContainsFunc(p.bodyOf(c), func(st *statement) bool { return st.leaves == c })
		followsOpenACC := p.statements[c.first.index-1].line.kind == openACC
		upsetsOpenMP := k > 0 && (c.pragma != nil || outer.pragma != nil && !p.isParallel(c))
		if counter == nil || p.typeOf(counter).base != "integer" || isShared || isLeft || followsOpenACC || upsetsOpenMP || p.boundsChange(c, outer) {
			return max(k, 1)
		}
	}
	return len(levels)
}

// isParallel reports whether threads can share the iterations of a loop, as they would once it is fused with one of theirs.
func (p *program) isParallel(c *construct) bool {
	body := p.bodyOf(c)
	for _, st := range body {
		if st.call != nil || st.transfer != nil || st.allocation != nil || st.kind == unclear || st.hasMacro {
			return false
		}
		if st.target != nil && st.target.form == reference {
			scalar := p.lookup(st.scope, st.target.head.text)
			if scalar == nil || !p.isTemporary(body, scalar) {
				return false
			}
		}
	}
	return hasOwnSlices(body, c.variable.text)
}

// reshape gives the nest of a region a form.
func (p *program) reshape(r *region, form rewrite.Form, e *rewrite.Edits) {
	var fused []*construct
	if form.Fused > 1 {
		fused = r.nest.levels[:form.Fused]
	}
	var progressions []progression
	for _, c := range fused {
		progressions = append(progressions, progressionOf(c, e))
	}
	r.unlabel(e, fused[min(1, len(fused)):])
	for _, st := range r.statements {
		if st.line.kind == directive && r.nest.levels != nil && p.extent(r.nest.levels[0]).Contains(st.Span) {
			e.Replace(st.Span, "")
		}
	}
	if form.Rotated {
		r.rotate(e)
	}
	if fused != nil {
		p.fuse(r, fused, progressions, e)
	}
	if form.Split > 0 {
		p.splitLoop(r, r.nest.levels[form.Split-1], e)
	}
	if fused != nil && fused[0].pragma == nil {
		e.Wrap(p.extent(fused[0]), "", finalValues(r, fused, progressions))
	}
}

// extent returns the text of a loop with its directives of OpenMP.
func (p *program) extent(c *construct) rewrite.Span {
	span := rewrite.Span{Start: c.first.Start, End: c.last.End}
	if c.pragma == nil {
		return span
	}
	span.Start = rewrite.LineStart(c.first.file.Text, c.pragma.Start)
	if next := c.last.index + 1; next < len(p.statements) && p.statements[next].endsLoopPragma() {
		span.End = p.statements[next].End
	}
	return span
}

// rotate lets the statements of the two sub regions take turns.
func (r *region) rotate(e *rewrite.Edits) {
	parts := r.Nest.Rotations
	first, second := working(r.within(parts[0].Span)), working(r.within(parts[1].Span))
	var text strings.Builder
	for k := range max(len(first), len(second)) {
		for _, run := range [][]*statement{first, second} {
			if k < len(run) {
				text.WriteString(r.file.lines(r.file.indent(run[k].Start), e.Text(run[k].Span)))
			}
		}
	}
	e.Replace(rewrite.Span{Start: parts[0].Start, End: parts[1].End}, text.String())
}

// A progression is the text of a loop's first value, step and number of iterations.
type progression struct{ first, step, count string }

func progressionOf(c *construct, e *rewrite.Edits) progression {
	first, last := e.Text(c.bounds[0].Span), e.Text(c.bounds[1].Span)
	if len(c.bounds) == 2 {
		return progression{first, "", fmt.Sprintf("max(0_8, int(%s, 8) - (%s) + 1)", last, first)}
	}
	step := e.Text(c.bounds[2].Span)
	return progression{first, " * (" + step + ")", fmt.Sprintf("max(0_8, (int(%s, 8) - (%s) + (%s)) / (%[3]s))", last, first, step)}
}

// fuse makes one loop of several, whose variables are computed from its counter.
func (p *program) fuse(r *region, loops []*construct, progressions []progression, e *rewrite.Edits) {
	f, outer := r.file, loops[0]
	var names, counts []string
	for k, c := range loops {
		names, counts = append(names, f.spelling(*c.variable)), append(counts, progressions[k].count)
	}
	counter := p.unusedName("fused")
	header := fmt.Sprintf("%s = 0, %s - 1", counter, strings.Join(counts, " * "))
	for k, c := range loops {
		position := counter
		if k+1 < len(loops) {
			position += " / (" + strings.Join(counts[k+1:], " * ") + ")"
		}
		if k > 0 {
			position = "mod(" + position + ", " + counts[k] + ")"
			r.remove(c.first, e)
		}
		if k > 0 && !c.last.ends {
			r.remove(c.last, e)
		}
		along := progressions[k]
		header += fmt.Sprintf("%s  %s = %s + %s%s", f.nextLine(outer.first.Start), names[k], along.first, position, along.step)
	}
	e.Replace(rewrite.Span{Start: outer.variable.Start, End: outer.first.End}, header)
	if outer.pragma != nil {
		clauseNames(outer.pragma, func(_ string, t token) {
			names = slices.DeleteFunc(names, func(name string) bool { return strings.EqualFold(name, t.text) })
		})
		if len(names) > 0 {
			e.Wrap(outer.pragma.Span, "", " private("+strings.Join(names, ", ")+")")
		}
	}
	e.Wrap(r.Span, f.lines(r.indent(), "block", "  integer(8) :: "+counter), f.lines(r.indent(), "end block"))
}

// finalValues returns the statements that leave the variables of fused loops as the loops would.
func finalValues(r *region, loops []*construct, progressions []progression) (text string) {
	var ran []string
	for k, c := range loops {
		along := progressions[k]
		text += r.file.nextLine(loops[0].first.Start)
		if ran != nil {
			text += "if (" + strings.Join(ran, " * ") + " > 0) "
		}
		text += r.file.spelling(*c.variable) + " = " + along.first + " + " + along.count + along.step
		ran = append(ran, along.count)
	}
	return text
}

// remove takes a statement out, and leaves one that does nothing if others share its line.
func (r *region) remove(st *statement, e *rewrite.Edits) {
	text := r.file.Text
	if strings.Contains(string(text[rewrite.LineStart(text, st.Start):rewrite.LineEnd(text, st.End-1)]), ";") {
		e.Replace(st.Span, "continue")
	} else {
		e.Replace(st.Span, "")
	}
}

// splitLoop makes two of a loop: one with the statements before the split point, and one with those after it.
func (p *program) splitLoop(r *region, c *construct, e *rewrite.Edits) {
	f, point, whole := r.file, r.Nest.SplitPoint, p.extent(c)
	innermost := r.nest.levels[len(r.nest.levels)-1]
	before, after := e.Within(whole), e.Within(whole)
	if innermost.last.ends {
		before.Replace(rewrite.Span{Start: point.Start, End: innermost.last.End}, "")
	} else if end := innermost.last.Start; end > rewrite.LineStart(f.Text, end)+len(f.indent(end)) {
		before.Replace(rewrite.Span{Start: point.Start, End: end}, f.indent(innermost.first.Start))
	} else {
		before.Replace(rewrite.Span{Start: point.Start, End: rewrite.LineStart(f.Text, end)}, "")
	}
	after.Replace(rewrite.Span{Start: innermost.first.End, End: point.End}, f.newline)
	if at := r.Nest.Insertion; at != nil {
		var definitions strings.Builder
		for _, part := range r.Nest.Definitions {
			definitions.WriteString(e.Text(part.Span))
		}
		after.Replace(at.Span, definitions.String())
	}
	between := f.newline
	if c.pragma == nil {
		between = f.nextLine(c.first.Start)
	}
	e.Replace(whole, before.Text(whole)+between+after.Text(whole))
}
