package fortran

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// unusedName returns a name like the given one that no file has.
func (p *program) unusedName(stem string) string {
	if p.names == nil {
		p.names = map[string]bool{}
		for _, st := range p.statements {
			for _, t := range slices.Concat(st.tokens, st.macroNames) {
				p.names[t.text] = true
			}
		}
	}
	name := stem
	for k := 2; p.names[strings.ToLower(name)]; k++ {
		name = fmt.Sprint(stem, k)
	}
	return name
}

// freshName takes a name for the single form of another.
func (p *program) freshName(spelling string) string {
	const longest = 56 // which leaves room for the ending
	name := p.unusedName(spelling[:min(len(spelling), longest)] + "_SP")
	p.names[strings.ToLower(name)] = true
	return name
}

// A copier writes the statements that copy variables to single precision and back.
//
// A variable may hold undefined values, and values that only double precision can, in elements that the region
// never uses. So the copies look at its bits before they convert, which raises no exception, and an element is
// copied back only if its copy has changed. No value but 0 becomes 0, so that a 0 which the region stores is a change.
type copier struct {
	*program
	kind                  string
	bits, magnitude       string
	rank                  int // the largest so far
	converts, marks       bool
	declarations, in, out []string
}

// unsetMark is a quiet NaN in single precision that no operation gives.
const unsetMark = 0x7fc0a7a7

// shadow makes a region work on copies in single precision of the variables of
// some knobs. A block construct holds the copies, so they take the bounds that
// the variables have at that time.
func (p *program) shadow(r *region, knobs []int, e *rewrite.Edits) {
	w := p.newWalker()
	w.edits, w.lowered, w.clone, w.to, w.st = e, map[*symbol]string{}, r.clone, r.To, r.statements[0]
	c := copier{program: p, kind: w.singleKind(), bits: p.unusedName("bits"), magnitude: p.unusedName("magnitude")}
	if r.clone != nil {
		c.declarations = r.clone.introduction(r, c.kind)
	}
	for _, k := range knobs {
		for _, s := range r.groups[k] {
			if w.lowered[s] == "" {
				w.lowered[s] = p.copyNames[s]
				c.add(r, s)
			}
		}
	}
	w.walk(slices.DeleteFunc(slices.Clone(r.statements), func(st *statement) bool { return st.file != r.file }))
	f, indent := r.file, r.indent()
	e.Wrap(r.Span, f.lines(indent, "block")+f.lines(indent+"  ", slices.Concat(c.declarations, c.helpers(), c.in)...),
		f.lines(indent+"  ", c.out...)+f.lines(indent, "end block"))
}

func (c *copier) add(r *region, s *symbol) {
	original, copied := c.localName(r, s), c.copyNames[s]
	if s.rank == 0 {
		c.declarations = append(c.declarations, fmt.Sprintf("real(%s) :: %s", c.kind, copied))
	} else {
		c.declarations = append(c.declarations, fmt.Sprintf("real(%s), allocatable :: %s%s", c.kind, copied, deferredShape(s.rank)))
	}
	if c.isTemporary(r.statements, s) {
		c.in = append(c.in, fmt.Sprintf("%s = transfer(%s, %[1]s)", copied, c.unusedName("unset")))
		c.out = append(c.out, fmt.Sprintf("if (transfer(%s, 0_4) /= %s) %s = %[1]s", copied, c.unusedName("unset"), original))
		c.marks = true
		return
	}
	c.rank, c.converts = max(c.rank, s.rank), true
	var indices, bounds []string
	for d := 1; d <= s.rank; d++ {
		indices, bounds = append(indices, c.index(d)), append(bounds, fmt.Sprintf("lbound(%s,%d):ubound(%[1]s,%[2]d)", original, d))
	}
	element := ""
	var in []string
	if s.rank > 0 {
		element = "(" + strings.Join(indices, ",") + ")"
		in = []string{fmt.Sprintf("allocate(%s(%s))", copied, strings.Join(bounds, ", "))}
	}
	rounded := fmt.Sprintf("real(transfer(%s, 1.0_8), %s)", c.bits, c.kind)
	in = append(in, c.forEach(original, element, s.rank, copied+element+" = "+rounded)...)
	c.in = append(c.in, ifAllocated(s, original, in)...)
	if r.mayWrite(s) {
		back := fmt.Sprintf("if (transfer(%s, 0_4) /= transfer(%s, 0_4)) %s = %[1]s", copied+element, rounded, original+element)
		c.out = append(c.out, ifAllocated(s, original, c.forEach(original, element, s.rank, back))...)
	}
}

func (r *region) mayWrite(s *symbol) bool {
	whole := append(slices.Clip(r.facts.paths[s]), s)[0]
	return r.facts.written[s] && !whole.has["intent (in)"] && (!whole.has["protected"] || r.scope.within(whole.scope))
}

func (c *copier) index(dimension int) string {
	return c.unusedName(fmt.Sprint("index", dimension, "_"))
}

// forEach returns loops that run a statement for each element, with bits that convert to single precision without an exception.
func (c *copier) forEach(variable, element string, rank int, statement string) []string {
	names := strings.NewReplacer("bits", c.bits, "magnitude", c.magnitude, "least", c.unusedName("least"),
		"largest", c.unusedName("largest"), "infinity", c.unusedName("infinity"), "nan", c.unusedName("nan"))
	lines := []string{
		fmt.Sprintf("%s = transfer(%s, %[1]s)", c.bits, variable+element),
		names.Replace("magnitude = ibclr(bits, 63)"),
		names.Replace("if (magnitude > largest) bits = bits - magnitude + merge(nan, infinity, magnitude > infinity)"),
		names.Replace("if (magnitude < least .and. magnitude > 0) bits = bits - magnitude + least"),
		statement,
	}
	for d := 1; d <= rank; d++ {
		lines = enclosed(fmt.Sprintf("do %s = lbound(%s,%d), ubound(%[2]s,%[3]d)", c.index(d), variable, d), lines, "end do")
	}
	return lines
}

func ifAllocated(s *symbol, name string, lines []string) []string {
	if !s.has["allocatable"] {
		return lines
	}
	return enclosed("if (allocated("+name+")) then", lines, "end if")
}

func enclosed(first string, lines []string, last string) []string {
	all := []string{first}
	for _, line := range lines {
		all = append(all, "  "+line)
	}
	return append(all, last)
}

// helpers returns the declarations of all that the copying needs.
func (c *copier) helpers() (lines []string) {
	if c.marks {
		lines = append(lines, fmt.Sprintf("integer(4), parameter :: %s = %d", c.unusedName("unset"), unsetMark))
	}
	if !c.converts {
		return lines
	}
	constant := func(stem string, x float64) string {
		return fmt.Sprintf("integer(8), parameter :: %s = %d_8", c.unusedName(stem), math.Float64bits(x))
	}
	variables := []string{c.bits, c.magnitude}
	for d := 1; d <= c.rank; d++ {
		variables = append(variables, c.index(d))
	}
	return append(lines, constant("least", 0x1p-126), constant("largest", math.MaxFloat32), constant("infinity", math.Inf(1)),
		constant("nan", math.NaN()), "integer(8) :: "+strings.Join(variables, ", "))
}

// isTemporary reports whether a scalar is assigned in some statements before each use.
func (p *program) isTemporary(statements []*statement, s *symbol) bool {
	if s.rank > 0 || s.has["allocatable"] || s.scope.kind == "type" {
		return false
	}
	var assignment *statement
	for _, st := range statements {
		uses := 0
		for _, t := range st.tokens {
			if st.line.kind == code && t.text == s.name {
				uses++
			}
		}
		switch {
		case st.jumps != nil:
			return false
		case uses == 0 || assignment != nil && st.follows(assignment):
		case uses == 1 && st.target != nil && st.target.form == reference && p.lookup(st.scope, st.target.head.text) == s && !st.guarded && !st.conditional:
			assignment = st
		default:
			return false
		}
	}
	return assignment != nil
}

// follows reports whether a statement lies in the construct and the branch of the preprocessor of an earlier one.
func (st *statement) follows(earlier *statement) bool {
	c, b := st.construct, st.branch
	for c != nil && c != earlier.construct {
		c = c.outer.construct
	}
	for b != nil && b != earlier.branch {
		b = b.outer.branch
	}
	return c == earlier.construct && b == earlier.branch
}
