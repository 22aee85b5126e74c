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

	link     int // the number in caller or callee
	isCallee bool
	unrolled []string
	values   [][]int // for each of Groups
	changed  [][]int // the numbers in ChangeBlocks
	inPart   bool
}

// A Part is a block or an alternative.
type Part struct {
	Position
	Span
	Number int
}

// AddKnob adds a knob that puts a group in single precision.
func (m *Mark) AddKnob(name, about string) {
	m.Knobs = append(m.Knobs, Knob{m.Name + "." + name, about, []int{1}})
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

// Parse returns the regions that the directives of some files mark, each before
// those that it holds. A variables region without ChangeVariables has no knobs yet.
func Parse(files ...[]Directive) ([]*Mark, error) {
	var p markParser
	for _, directives := range files {
		for _, d := range directives {
			r := newReader(d)
			if p.directive(r); len(r.words) > 0 {
				r.want("nothing more")
			}
			if r.err != nil {
				return nil, r.err
			}
		}
		if len(p.open) > 0 {
			return nil, p.top().Errorf("this %s region has no end", p.top().Kind)
		}
	}
	if err := p.link(); err != nil {
		return nil, err
	}
	counts, taken := map[Kind]int{}, map[string]Position{}
	for _, m := range p.marks {
		if counts[m.Kind]++; m.Name == "" {
			m.Name = fmt.Sprint(m.Kind, counts[m.Kind])
		}
		if other, found := taken[strings.ToLower(m.Name)]; found {
			return nil, m.Errorf("the region at %v is also named %s", other, m.Name)
		}
		taken[strings.ToLower(m.Name)] = m.Position
		if err := m.makeKnobs(); err != nil {
			return nil, err
		}
	}
	return p.marks, nil
}

type markParser struct{ marks, open []*Mark }

func (p *markParser) top() *Mark {
	if len(p.open) == 0 {
		return &Mark{}
	}
	return p.open[len(p.open)-1]
}

func (p *markParser) directive(r *reader) {
	switch {
	case r.take("install"):
		p.region(r, false)
	case r.take("static"):
		p.region(r, true)
	case r.take("MixedPrecision", "block"):
		p.startPart(r, Blocks, r.blockNumber())
	case r.take("end", "MixedPrecision", "block"):
		p.endPart(r, Blocks, r.blockNumber())
	case r.take("select", "sub", "region", "start"):
		p.startPart(r, Select, len(p.top().Parts)+1)
	case r.take("select", "sub", "region", "end"):
		p.endPart(r, Select, len(p.top().Parts))
	case r.take("MixedPrecision"):
		m := &Mark{Region: Region{Kind: r.kind("MixedPrecision", Variables, Blocks, Subprogram)}}
		m.readClauses(r)
		p.start(r, m)
	case r.take("end", "MixedPrecision"):
		p.end(r, r.kind("MixedPrecision", Variables, Blocks, Subprogram))
	case r.take("name"):
		if len(p.open) == 0 || p.top().Name != "" {
			r.fail("name must stand in a region, once")
		}
		p.top().Name = r.name()
	case r.take("varied"):
		p.top().readVaried(r)
	case len(r.words) == 0:
		r.fail("the directive is empty")
	default:
		r.fail("the directive %q is not supported", r.words[0])
	}
}

func (r *reader) kind(after string, kinds ...Kind) Kind {
	for _, kind := range kinds {
		if r.take(string(kind)) {
			return kind
		}
	}
	if len(r.words) > 0 {
		r.fail("the directive \"%s %s\" is not supported", after, r.words[0])
	}
	r.want("the kind of region")
	return ""
}

func (p *markParser) region(r *reader, static bool) {
	timing := map[bool]string{false: "install", true: "static"}[static]
	m := &Mark{Region: Region{Kind: r.kind(timing, Unroll, Varied, Select), Static: static}}
	if m.Kind != Select && len(r.words) > 0 && r.words[0] == "(" {
		m.unrolled = list(r, r.name)
	}
	if r.take("region", "end") {
		p.end(r, m.Kind)
		return
	}
	r.expect("region", "start")
	p.start(r, m)
}

func (p *markParser) start(r *reader, m *Mark) {
	for _, outer := range p.open {
		if outer.Kind == Unroll || outer.isCallee || m.isCallee || outer.Kind.Mixed() && m.Kind.Mixed() {
			r.fail("this region cannot stand inside the %s region of line %d", outer.Kind, outer.Line)
		}
	}
	if len(p.open) == maxNesting {
		r.fail("regions are nested more than %d deep", maxNesting)
	}
	m.Position, m.Span, m.Body = r.Position, r.Span, Span{r.End, r.End}
	p.marks, p.open = append(p.marks, m), append(p.open, m)
}

func (p *markParser) end(r *reader, kind Kind) {
	switch m := p.top(); {
	case len(p.open) == 0:
		r.fail("no %s region is open", kind)
	case m.Kind != kind:
		r.fail("the %s region of line %d must end first", m.Kind, m.Line)
	case m.inPart:
		r.fail("the part that starts at line %d must end first", m.Parts[len(m.Parts)-1].Line)
	default:
		m.End, m.Body.End, p.open = r.End, r.Start, p.open[:len(p.open)-1]
	}
}

func (p *markParser) startPart(r *reader, kind Kind, number int) {
	switch m := p.top(); {
	case m.Kind != kind:
		r.fail("this directive must stand directly in a %s region", kind)
	case m.inPart:
		r.fail("the part that starts at line %d must end first", m.Parts[len(m.Parts)-1].Line)
	case len(m.Parts) == maxCandidates:
		r.fail("a region has at most %d parts", maxCandidates)
	case m.part(number) >= 0:
		r.fail("block %d is also at line %d", number, m.Parts[m.part(number)].Line)
	default:
		m.Parts, m.inPart = append(m.Parts, Part{r.Position, r.Span, number}), true
	}
}

func (p *markParser) endPart(r *reader, kind Kind, number int) {
	m := p.top()
	if m.Kind != kind || !m.inPart || m.Parts[len(m.Parts)-1].Number != number {
		r.fail("this directive ends a part that is not open")
		return
	}
	m.Parts[len(m.Parts)-1].End, m.inPart = r.End, false
}

func (m *Mark) part(number int) int {
	return slices.IndexFunc(m.Parts, func(p Part) bool { return p.Number == number })
}

func (m *Mark) readClauses(r *reader) {
	linked := false
	for r.take(","); len(r.words) > 0; r.take(",") {
		switch clause := strings.ToLower(r.words[0]); {
		case m.Kind == Variables && r.take("ChangeVariables"):
			m.Groups = append(m.Groups, list(r, r.variable))
		case m.Kind == Blocks && r.take("ChangeBlocks"):
			m.changed = append(m.changed, list(r, r.blockNumber))
		case m.Kind == Subprogram && !linked && (r.take("caller") || r.take("callee")):
			r.expect("(")
			m.link, m.isCallee, linked = r.number(), clause == "callee", true
			r.expect(")")
		case m.From == "" && r.take("ChangePrecision"):
			r.expect("(")
			m.From = r.name()
			r.expect(",")
			m.To = r.name()
			r.expect(")")
		default:
			r.fail("MixedPrecision %s does not take the clause %q here", m.Kind, r.words[0])
		}
	}
	if m.Kind == Subprogram && !linked {
		r.fail("MixedPrecision subprogram needs caller(N) or callee(N)")
	}
}

func (m *Mark) readVaried(r *reader) {
	if m.Kind != Unroll && m.Kind != Varied {
		r.fail("varied must stand directly in an unroll or variable region")
	}
	names, values := list(r, r.name), r.values()
	for _, name := range names {
		switch {
		case m.varies(name):
			r.fail("%s is varied twice", name)
		case m.unrolled != nil && !slices.ContainsFunc(m.unrolled, func(s string) bool { return strings.EqualFold(s, name) }):
			r.fail("the directive at line %d does not name %s", m.Line, name)
		case len(m.Groups) == maxNesting:
			r.fail("a region varies at most %d variables", maxNesting)
		}
		if r.err != nil {
			return
		}
		m.Groups, m.values = append(m.Groups, []string{name}), append(m.values, values)
	}
}

func (m *Mark) varies(name string) bool {
	return slices.ContainsFunc(m.Groups, func(g []string) bool { return strings.EqualFold(g[0], name) })
}

// link gives each caller its callee, and takes the callees out of the marks.
func (p *markParser) link() error {
	callees, called := map[int]*Mark{}, map[int]bool{}
	for _, m := range p.marks {
		if other := callees[m.link]; m.isCallee && other != nil {
			return m.Errorf("callee(%d) is also at %v", m.link, other.Position)
		} else if m.isCallee {
			callees[m.link] = m
		} else if m.Kind == Subprogram {
			called[m.link] = true
		}
	}
	for _, m := range p.marks {
		switch {
		case m.Kind != Subprogram:
		case m.isCallee && !called[m.link]:
			return m.Errorf("no file that is being tuned has caller(%d)", m.link)
		case callees[m.link] == nil:
			return m.Errorf("no file that is being tuned has callee(%d)", m.link)
		case !m.isCallee:
			m.Callee = callees[m.link]
		}
	}
	p.marks = slices.DeleteFunc(p.marks, func(m *Mark) bool { return m.isCallee })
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
		if candidates *= len(values); candidates > maxCandidates {
			return m.Errorf("this region has more than %d candidates", maxCandidates)
		}
		if m.Kind == Unroll {
			about = "the depth of the loop over "
			if copies *= slices.Max(values); values[0] < 1 || copies > maxCandidates {
				return m.Errorf("the depths must be at least 1, and their product at most %d", maxCandidates)
			}
		}
		m.Knobs = append(m.Knobs, Knob{m.Name + "." + name, about + name, values})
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
