package rewrite

import (
	"slices"
	"strings"
)

// A Nest holds the directives that say how the loops of a region may be split, and their statements reordered.
type Nest struct {
	SplitPoint *Part
	SplitLoops []string // the variables that the split point names
	// Definitions are repeated at the Insertion when the loops are split.
	Definitions []Part
	Insertion   *Part
	// Rotations are none, or two runs of statements that can take turns.
	Rotations []Part
}

// A Form is one way to run a nest of loops, whose levels count from 1, the outermost.
type Form struct {
	Fused   int  // the loops through this level become one
	Split   int  // the loop of this level becomes two, or none if 0
	Rotated bool // the statements of the Rotations take turns
}

// readNest takes a directive that belongs in a region that fuses loops.
func (m *Mark) readNest(r *reader) bool {
	n, isWelcome := &m.Nest, m.Kind == FusionSplit
	point := func(at **Part) {
		m.checkNoPartIsOpen(r)
		if *at != nil {
			r.fail("the region has this directive at line %d too", (*at).Line)
		}
		*at = &Part{Position: r.Position, Span: r.Span}
	}
	switch {
	case r.take("SplitPoint"):
		point(&n.SplitPoint)
		n.SplitLoops = list(r, r.name)
	case r.take("SplitPointCopyInsert"):
		point(&n.Insertion)
	case r.take("SplitPointCopyDef"):
		m.readPart(r, &n.Definitions, "SplitPointCopyDef")
	case r.take("RotationOrder"):
		m.readPart(r, &n.Rotations, "RotationOrder")
		isWelcome = m.Kind.Fuses()
	default:
		return false
	}
	if !isWelcome {
		r.fail("this directive must stand directly in a LoopFusionSplit region, or if it is RotationOrder in a LoopFusion region")
	}
	return true
}

func (m *Mark) readPart(r *reader, parts *[]Part, kind string) {
	r.take("sub")
	if r.take("region", "end") {
		m.endPart(r, kind, 0)
		return
	}
	r.expect("region", "start")
	m.startPart(r, parts, kind, 0)
}

func (m *Mark) checkNest() error {
	switch n := m.Nest; {
	case len(n.Rotations) != 0 && len(n.Rotations) != 2:
		return n.Rotations[0].Errorf("RotationOrder needs two sub regions")
	case (n.Insertion == nil) != (n.Definitions == nil):
		return m.Errorf("SplitPointCopyDef and SplitPointCopyInsert need each other")
	case n.Insertion == nil:
	case n.SplitPoint == nil || n.Definitions[len(n.Definitions)-1].End > n.SplitPoint.Start || n.Insertion.Start < n.SplitPoint.Start:
		return n.Insertion.Errorf("a SplitPoint must stand between SplitPointCopyDef and SplitPointCopyInsert")
	}
	return nil
}

// AddForms gives a region that fuses loops its knobs, and returns the forms in ppOpen-AT's order. The
// variables are those of the nest's loops, from the outermost. The loops through the level fusible can be fused.
func (m *Mark) AddForms(variables []string, fusible int) ([]Form, error) {
	forms, meanings := []Form{{Fused: 1}}, []string{"the loops as they are"}
	var splits []int
	for _, name := range m.Nest.SplitLoops {
		level := 1 + slices.IndexFunc(variables, func(v string) bool { return strings.EqualFold(v, name) })
		if level == 0 {
			return nil, m.Nest.SplitPoint.Errorf("no loop over %s around this point can be split", name)
		}
		splits = append(splits, level)
	}
	for level, name := range variables {
		if slices.Contains(splits, level+1) {
			forms, meanings = append(forms, Form{Fused: 1, Split: level + 1}), append(meanings, "the loop over "+name+" split")
		}
	}
	for fused := 2; fused <= fusible; fused++ {
		meaning := "the loops over " + strings.Join(variables[:fused], ", ") + " fused"
		forms, meanings = append(forms, Form{Fused: fused}), append(meanings, meaning)
		if slices.Contains(splits, 1) {
			forms, meanings = append(forms, Form{Fused: fused, Split: 1}), append(meanings, meaning+" and split")
		}
	}
	m.addChoice("form", "the form of the loops", meanings)
	if m.Nest.Rotations != nil {
		m.addChoice("order", "the order of the statements", []string{"the statements in their order", "the statements taking turns"})
	}
	return forms, nil
}

func (m *Mark) addChoice(name, about string, meanings []string) {
	knob := Knob{Name: m.Name + "." + name, About: about, Meanings: meanings}
	for k := range meanings {
		knob.Values = append(knob.Values, k+1)
	}
	m.Knobs = append(m.Knobs, knob)
}

// ChosenForm returns the one of a region's forms that a setting asks for.
func (m *Mark) ChosenForm(forms []Form, s Setting) Form {
	form := forms[max(1, s[m.Name+".form"])-1]
	form.Rotated = s[m.Name+".order"] == 2
	return form
}
