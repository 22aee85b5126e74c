package rewrite

import (
	"fmt"
	"slices"
	"strings"
)

const (
	maxCandidates = 1024 // of one region; also the copies of a body in an unrolled nest
	maxNesting    = 32
)

// A Mark is a region as its directives give it, for a front end to check and to transform.
type Mark struct {
	Region
	Span       // from its first directive through its last
	Body  Span // between the two
	Parts []Part
	// Groups holds, for each knob, the variable that is varied or the names in ChangeVariables.
	Groups [][]string
	// BlockGroups holds, for each knob, the blocks that it changes.
	BlockGroups [][]Part
	// From and To are the names in ChangePrecision, or empty.
	From, To string
	// Callee is the mark around the procedure that a subprogram region calls.
	// A callee's own mark is reached only so.
	Callee *Mark
	// Nest holds the directives in a region that fuses or splits loops.
	Nest Nest

	lastLine int
	link     int // the number in caller or callee
	isCallee bool
	unrolled []string
	values   [][]int // for each of Groups
	changed  [][]int // the numbers in ChangeBlocks
	openPart *Part
	partKind string // as in its directive
}

// A Part is a block or an alternative.
type Part struct {
	Position
	Span
	Number int
}

// Holds reports whether a line lies in the region, or in its callee.
func (m *Mark) Holds(at Position) bool {
	return at.File == m.File && m.Line <= at.Line && at.Line <= m.lastLine || m.Callee != nil && m.Callee.Holds(at)
}

// AddKnob adds a knob that puts a group in single precision.
func (m *Mark) AddKnob(name, about string) {
	m.Knobs = append(m.Knobs, Knob{Name: m.Name + "." + name, About: about, Values: []int{1}})
}

// Chosen returns the indices of the knobs that a setting gives a value.
func (m *Mark) Chosen(s Setting) []int {
	var chosen []int
	for k, knob := range m.Knobs {
		if _, set := s[knob.Name]; set {
			chosen = append(chosen, k)
		}
	}
	return chosen
}

// Unchosen returns all alternatives of a select region but one.
func (m *Mark) Unchosen(s Setting) []Part {
	return slices.DeleteFunc(slices.Clone(m.Parts), func(p Part) bool { return p.Number == max(1, s[m.Knobs[0].Name]) })
}

// KeepChosen removes the other alternatives of a select region.
func (m *Mark) KeepChosen(e *Edits, s Setting) {
	for _, part := range m.Unchosen(s) {
		e.Replace(part.Span, "")
	}
}

// Assignments returns the statements that give the variables of a variable region their values.
func (m *Mark) Assignments(s Setting) []string {
	var lines []string
	for _, k := range m.Chosen(s) {
		lines = append(lines, fmt.Sprintf("%s = %d", m.Groups[k][0], s[m.Knobs[k].Name]))
	}
	return lines
}

// CheckLoopsFound reports a knob of an unroll region for which no loop was found.
func (m *Mark) CheckLoopsFound(found map[string]bool) error {
	for k, knob := range m.Knobs {
		if !found[knob.Name] {
			return m.Errorf("the region has no loop over %s", m.Groups[k][0])
		}
	}
	return nil
}

// Regions returns the regions of marks.
func Regions(marks []*Mark) []Region {
	regions := make([]Region, len(marks))
	for k, m := range marks {
		regions[k] = m.Region
	}
	return regions
}

// Check reports a knob or a value that the marks do not offer.
func (s Setting) Check(marks []*Mark) error {
	offered := map[string][]int{}
	for _, m := range marks {
		for _, knob := range m.Knobs {
			offered[knob.Name] = knob.Values
		}
	}
	for name, value := range s {
		if !slices.Contains(offered[name], value) {
			return fmt.Errorf("no region offers %s = %d", name, value)
		}
	}
	return nil
}

func (m *Mark) makeKnobs() error {
	switch m.Kind {
	case Unroll, Varied:
		return m.makeVariedKnobs()
	case Select:
		if len(m.Parts) == 0 {
			return m.Errorf("this select region has no sub region")
		}
		m.Knobs = []Knob{{Name: m.Name + ".sub", About: "the alternative"}}
		for _, part := range m.Parts {
			m.Knobs[0].Values = append(m.Knobs[0].Values, part.Number)
		}
	case Variables:
		for k, group := range m.Groups {
			m.AddKnob(fmt.Sprint("group", k+1), strings.Join(group, ", "))
		}
	case Blocks:
		return m.makeBlockKnobs()
	case Subprogram:
		m.AddKnob("single", "")
	case Fusion, FusionSplit:
		return m.checkNest()
	}
	return nil
}

func (m *Mark) makeVariedKnobs() error {
	for _, name := range m.unrolled {
		if !m.varies(name) {
			return m.Errorf("%s needs a directive such as \"varied (%[1]s) from 1 to 4\"", name)
		}
	}
	if len(m.Groups) == 0 {
		return m.Errorf("this %s region has no varied directive", m.Kind)
	}
	candidates, copies := 1, 1
	for k, values := range m.values {
		name, about := m.Groups[k][0], "the value of "
		candidates *= len(values)
		if candidates > maxCandidates {
			return m.Errorf("this region has more than %d candidates", maxCandidates)
		}
		if m.Kind == Unroll {
			about = "the depth of the loop over "
			copies *= slices.Max(values)
			if values[0] < 1 || copies > maxCandidates {
				return m.Errorf("the depths must be at least 1, and their product at most %d", maxCandidates)
			}
		}
		m.Knobs = append(m.Knobs, Knob{Name: m.Name + "." + name, About: about + name, Values: values})
	}
	return nil
}

func (m *Mark) makeBlockKnobs() error {
	if len(m.Parts) == 0 {
		return m.Errorf("this blocks region has no block")
	}
	if m.changed == nil {
		for _, part := range m.Parts {
			m.changed = append(m.changed, []int{part.Number})
		}
	}
	seen := map[int]bool{}
	for k, numbers := range m.changed {
		var parts []Part
		for _, number := range numbers {
			if m.part(number) < 0 || seen[number] {
				return m.Errorf("ChangeBlocks names block %d twice, or the region has no such block", number)
			}
			parts, seen[number] = append(parts, m.Parts[m.part(number)]), true
		}
		name := fmt.Sprint("group", k+1)
		if len(numbers) == 1 {
			name = fmt.Sprint("block", numbers[0])
		}
		m.BlockGroups = append(m.BlockGroups, parts)
		m.AddKnob(name, "")
	}
	return nil
}
