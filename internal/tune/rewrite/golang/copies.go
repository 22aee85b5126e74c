package golang

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// shadow makes a region work on copies in single precision of the variables of
// some knobs. Those that it declares itself just change their type.
func (p *program) shadow(r *region, knobs []int, e *rewrite.Edits) {
	w := p.newWalker(r.file)
	w.edits, w.lowered, w.clone = e, map[*types.Var]string{}, r.clone
	var in, out []string
	for _, k := range knobs {
		for _, v := range r.groups[k] {
			name := r.copyNames[v]
			if w.isLowered(v) {
				continue
			}
			w.lowered[v] = name
			if name == "" {
				continue
			}
			if isScalar(v.Type()) {
				in = append(in, fmt.Sprintf("%s := %s(%s)", name, r.narrow, v.Name()))
			} else {
				in = append(append(in, fmt.Sprintf("var %s %s", name, singleType(v.Type()))), r.copying(name, v.Name(), v.Type(), true, 0)...)
			}
			if r.facts.written[v] {
				out = append(out, r.copying(v.Name(), name, v.Type(), false, 0)...)
			}
		}
	}
	for _, statement := range r.statements {
		w.walk(statement)
	}
	names := strings.NewReplacer("narrow", r.narrow, "changed", r.changed)
	if out != nil {
		in = slices.Insert(in, 0, strings.Split(names.Replace(changedFunction), "\n")...)
	}
	if in != nil {
		in = slices.Insert(in, 0, strings.Split(names.Replace(narrowFunction), "\n")...)
	}
	e.Wrap(r.Span, indented(p.indent(r), in), indented(p.indent(r), out))
}

// An element is copied back only if its copy has changed, so that those which the region leaves alone keep
// their bits. No value but 0 becomes 0, so that a 0 which the region stores is a change.
const (
	narrowFunction = `narrow := func(x float64) float32 {
	switch s := float32(x); {
	case s != 0 || x == 0:
		return s
	case x < 0:
		return -0x1p-126
	}
	return 0x1p-126
}`
	changedFunction = `changed := func(x float64, s float32) bool {
	was := narrow(x)
	return was != s && (was == was || s == s) || s == 0 && 1/was != 1/s
}`
)

func singleType(t types.Type) string { return strings.TrimSuffix(t.String(), "float64") + "float32" }

// copying returns the lines that copy a value of type t in to single precision, making the slices, or back.
func (r *region) copying(to, from string, t types.Type, in bool, depth int) []string {
	switch {
	case isScalar(t) && in:
		return []string{fmt.Sprintf("%s = %s(%s)", to, r.narrow, from)}
	case isScalar(t):
		return []string{fmt.Sprintf("if %s(%s, %s) {", r.changed, to, from), fmt.Sprintf("\t%s = float64(%s)", to, from), "}"}
	}
	var lines []string
	if _, isSlice := t.(*types.Slice); isSlice && in {
		lines = append(lines, fmt.Sprintf("%s = make(%s, len(%s))", to, singleType(t), from))
	}
	index := fmt.Sprint("k", depth)
	for strings.HasPrefix(to, index) || strings.HasPrefix(from, index) {
		index = "k" + index
	}
	lines = append(lines, fmt.Sprintf("for %s := range %s {", index, from))
	for _, line := range r.copying(to+"["+index+"]", from+"["+index+"]", element(t), in, depth+1) {
		lines = append(lines, "\t"+line)
	}
	return append(lines, "}")
}
