package rewrite

import (
	"fmt"
	"slices"
	"strings"
)

// Parse returns the regions that the directives of some files mark, each before
// those that it holds. A variables region without ChangeVariables has no knobs yet,
// nor has one that fuses loops: see [Mark.AddForms].
func Parse(files ...[]Directive) ([]*Mark, error) {
	p := markParser{settings: settings{}}
	for _, directives := range files {
		for _, d := range joinContinued(directives) {
			r := newReader(d)
			p.directive(r)
			if len(r.words) > 0 {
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
	sizes, err := p.settings.sizes()
	if err != nil {
		return nil, err
	}
	counts, taken := map[Kind]int{}, map[string]Position{}
	for _, m := range p.marks {
		counts[m.Kind]++
		if m.Name == "" {
			m.Name = fmt.Sprint(m.Kind, counts[m.Kind])
		}
		if other, found := taken[strings.ToLower(m.Name)]; found {
			return nil, m.Errorf("the region at %v is also named %s", other, m.Name)
		}
		taken[strings.ToLower(m.Name)] = m.Position
		m.Sizes, m.settings = sizes, p.settings
		if err := m.makeKnobs(); err != nil {
			return nil, err
		}
	}
	return p.marks, nil
}

// joinContinued adds each directive that begins with "&" to the one before it.
func joinContinued(directives []Directive) []Directive {
	var joined []Directive
	for _, d := range directives {
		rest, continues := strings.CutPrefix(strings.TrimSpace(d.Text), "&")
		if !continues || joined == nil {
			joined = append(joined, d)
			continue
		}
		last := &joined[len(joined)-1]
		last.Text, last.End = last.Text+" "+rest, d.End
	}
	return joined
}

type markParser struct {
	marks, open []*Mark
	settings    settings
}

func (p *markParser) top() *Mark {
	if len(p.open) == 0 {
		return &Mark{}
	}
	return p.open[len(p.open)-1]
}

func (p *markParser) directive(r *reader) {
	switch {
	case r.take("install"):
		p.region(r, "install")
	case r.take("static"):
		p.region(r, "static")
	case r.take("dynamic"):
		p.region(r, "dynamic")
	case r.take("MixedPrecision", "block"):
		p.startPart(r, Blocks, r.blockNumber())
	case r.take("end", "MixedPrecision", "block"):
		p.top().endPart(r, string(Blocks), r.blockNumber())
	case r.take("select", "sub", "region", "start"):
		p.startPart(r, Select, len(p.top().Parts)+1)
	case r.take("select", "sub", "region", "end"):
		p.top().endPart(r, string(Select), len(p.top().Parts))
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
	case r.take("number"):
		p.inRegion(r, "number").Number = r.number()
	case r.take("fitting"):
		p.top().readFitting(r)
	case r.take("according", "estimated"):
		p.top().readEstimate(r)
	case p.top().readNest(r), p.settings.read(r):
	case len(r.words) == 0:
		r.fail("the directive is empty")
	default:
		r.fail("the directive %q is not supported", r.words[0])
	}
}

func (p *markParser) inRegion(r *reader, directive string) *Mark {
	if len(p.open) == 0 {
		r.fail("%s must stand in a region", directive)
	}
	return p.top()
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

func (p *markParser) region(r *reader, timing string) {
	m := &Mark{Region: Region{Kind: r.kind(timing, Unroll, Varied, Select, Fusion, FusionSplit), Static: timing == "static"}}
	if len(r.words) > 0 && r.words[0] == "(" {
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
		if outer.Kind == Unroll || outer.Kind.Fuses() || outer.isCallee || m.isCallee || outer.Kind.Mixed() && m.Kind.Mixed() {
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
	default:
		m.checkNoPartIsOpen(r)
		m.End, m.Body.End, m.lastLine, p.open = r.End, r.Start, r.Line, p.open[:len(p.open)-1]
	}
}

func (p *markParser) startPart(r *reader, kind Kind, number int) {
	switch m := p.top(); {
	case m.Kind != kind:
		r.fail("this directive must stand directly in a %s region", kind)
	case m.openPart == nil && m.part(number) >= 0:
		r.fail("block %d is also at line %d", number, m.Parts[m.part(number)].Line)
	default:
		m.startPart(r, &m.Parts, string(kind), number)
	}
}

func (m *Mark) checkNoPartIsOpen(r *reader) {
	if m.openPart != nil {
		r.fail("the part that starts at line %d must end first", m.openPart.Line)
	}
}

func (m *Mark) startPart(r *reader, parts *[]Part, kind string, number int) {
	m.checkNoPartIsOpen(r)
	if len(*parts) == maxCandidates {
		r.fail("a region has at most %d parts", maxCandidates)
	}
	*parts = append(*parts, Part{r.Position, r.Span, number})
	m.openPart, m.partKind = &(*parts)[len(*parts)-1], kind
}

func (m *Mark) endPart(r *reader, kind string, number int) {
	if m.openPart == nil || m.partKind != kind || m.openPart.Number != number {
		r.fail("this directive ends a part that is not open")
		return
	}
	m.openPart.End, m.openPart = r.End, nil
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
