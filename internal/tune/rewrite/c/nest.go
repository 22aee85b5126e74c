package c

import (
	"fmt"
	"slices"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A nest is the loops of a region that fuses or splits them. Each is the only statement of the one before.
type nest struct {
	rewrite.Nest
	loops []*loop
	forms []rewrite.Form
	// rotations has the statements of the two runs that can take turns.
	rotations [][]rewrite.Span
}

func (p *program) findNest(r *region) error {
	n := &nest{Nest: r.Nest}
	var names []string
	counters, fusible := map[string]bool{}, 0
	for statements := r.statements; len(statements) == 1 && statements[0].is("ForStmt"); {
		l, err := p.readLoop(r, statements[0])
		if err != nil {
			return err
		}
		isRectangular := !mentions(l.Inner[0], counters) && !mentions(l.Inner[2], counters) && (n.loops == nil || !l.hasPragma)
		if fusible == len(n.loops) && isRectangular && l.step == 1 && !l.outlives(r.function) && !mentions(l.Inner[0].Inner[len(l.Inner[0].Inner)-1], changedIn(l.body)) {
			fusible++
		}
		n.loops, names, counters[l.counter.ID] = append(n.loops, l), append(names, l.counter.Name), true
		statements = []*node{l.body}
		if l.body.is("CompoundStmt") {
			statements = l.body.Inner
		}
	}
	if n.loops == nil {
		return r.Errorf("this region must hold one nest of for loops")
	}
	r.nest = n
	err := p.checkParts(r)
	if err == nil {
		n.forms, err = r.AddForms(names, fusible)
	}
	return err
}

// checkParts makes sure that the directives in a nest stand between the statements of its innermost body.
func (p *program) checkParts(r *region) error {
	n := r.nest
	body := n.loops[len(n.loops)-1].body
	var repeated []*node
	for k, part := range slices.Concat(n.Rotations, n.Definitions) {
		statements, err := p.statementsIn(r, part.Span, part.Position)
		if err != nil {
			return err
		}
		if k >= len(n.Rotations) {
			repeated = append(repeated, statements...)
			continue
		}
		n.rotations = append(n.rotations, nil)
		for _, statement := range statements {
			n.rotations[k] = append(n.rotations[k], p.statementSpan(statement).Span)
		}
	}
	if n.Rotations != nil && r.file.index(n.Rotations[0].End) != r.file.index(n.Rotations[1].Start) {
		return n.Rotations[1].Errorf("the two sub regions of RotationOrder must follow each other")
	}
	if n.SplitPoint == nil {
		return nil
	}
	if p.innermost(r.file, n.SplitPoint.Span) != body || !body.is("CompoundStmt") {
		return n.SplitPoint.Errorf("this point must stand directly in the innermost loop of a perfect nest")
	}
	k := slices.IndexFunc(body.Inner, func(s *node) bool { return p.statementSpan(s).Start > n.SplitPoint.Start })
	if k <= 0 {
		return n.SplitPoint.Errorf("this point must have statements before it and after it")
	}
	left := slices.DeleteFunc(slices.Clone(body.Inner[:k]), func(s *node) bool { return slices.Contains(repeated, s) })
	if mentions(&node{Inner: slices.Concat(repeated, body.Inner[k:])}, declaredIn(left)) {
		return n.SplitPoint.Errorf("a variable that is declared before this point is used after it; declare it in a SplitPointCopyDef region")
	}
	return nil
}

func (n *nest) reshape(e *rewrite.Edits, form rewrite.Form) {
	if form.Rotated {
		n.rotate(e)
	}
	if form.Fused > 1 {
		n.fuse(e, n.loops[:form.Fused])
	}
	if form.Split > 0 {
		n.split(e, n.loops[form.Split-1])
	}
}

func (n *nest) rotate(e *rewrite.Edits) {
	f := n.loops[0].file
	var text strings.Builder
	for k := range max(len(n.rotations[0]), len(n.rotations[1])) {
		for _, run := range n.rotations {
			if k < len(run) {
				text.WriteString(rewrite.Indent(f.Text, run[k].Start) + e.Text(run[k]) + rewrite.Newline(f.Text))
			}
		}
	}
	e.Replace(rewrite.Span{Start: n.Rotations[0].Start, End: n.Rotations[1].End}, text.String())
}

// fuse counts all iterations in one loop, and declares the counters anew from that count, so that they are private to a thread.
func (n *nest) fuse(e *rewrite.Edits, loops []*loop) {
	const fused = "oat_fused"
	var declarations string
	var counts []string
	for _, l := range slices.Backward(loops) {
		first, last := "("+e.Text(l.first)+")", "("+e.Text(l.last)+")"
		if l.inclusive {
			last += " + 1"
		}
		count, place := fmt.Sprintf("(%s > %s ? (long long)%[1]s - %[2]s : 0)", last, first), fused
		if counts != nil {
			place += " / (" + strings.Join(counts, " * ") + ")"
		}
		if l != loops[0] {
			place += " % " + count
		}
		declarations = fmt.Sprintf("%s  const %s %s = %s + %s;", loops[0].line(), l.counter.Type.QualType, l.counter.Name, first, place) + declarations
		counts = append(counts, count)
		e.Replace(l.header, "")
	}
	e.Replace(loops[0].header, fmt.Sprintf("for (long long %s = 0; %[1]s < %s; %[1]s++)", fused, strings.Join(counts, " * ")))
	e.Wrap(loops[0].bodySpan, " {"+declarations+loops[0].line(), " }")
}

// split runs a loop twice: for the statements before the split point, and for those after it.
func (n *nest) split(e *rewrite.Edits, l *loop) {
	inner := n.loops[len(n.loops)-1]
	brace := inner.file.token(inner.file.index(inner.header.End))
	end := inner.file.tokens[closing(inner.file.tokens, inner.file.index(brace.Start))]
	before, after := e.Within(l.whole), e.Within(l.whole)
	before.Replace(rewrite.Span{Start: n.SplitPoint.Start, End: end.Start}, rewrite.Indent(l.file.Text, end.Start))
	after.Replace(rewrite.Span{Start: brace.End, End: n.SplitPoint.End}, rewrite.Newline(l.file.Text))
	if n.Insertion != nil {
		var definitions string
		for _, part := range n.Definitions {
			definitions += e.Text(part.Span)
		}
		after.Replace(n.Insertion.Span, definitions)
	}
	e.Replace(l.whole, "{"+l.line()+before.Text(l.whole)+l.line()+after.Text(l.whole)+" }")
}
