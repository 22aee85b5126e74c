package fortran

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A listed name is in a data, equivalence or namelist statement, or is private to threads.
// It may belong to a module, so it is looked up when the program is linked.
type listed struct {
	token
	statement *statement
	attribute string
	values    []token // of a data statement
}

// A commonBlock is a block as one unit declares it.
type commonBlock struct {
	name    string
	members []*symbol
	isBound bool // to C
}

func (s *scope) commonBlock(name string) *commonBlock {
	k := slices.IndexFunc(s.commons, func(b *commonBlock) bool { return b.name == name })
	if k < 0 {
		k, s.commons = len(s.commons), append(s.commons, &commonBlock{name: name})
	}
	return s.commons[k]
}

// eachInGroups calls f for each name in a list such as "/a/ x, y(2) /b/ z", with the tokens from the name on. It returns those that f leaves.
func eachInGroups(tokens []token, f func(group string, rest []token) []token) {
	for group := ""; len(tokens) > 0; {
		switch t := tokens[0]; {
		case t.text == "//":
			group, tokens = "", tokens[1:]
		case t.text == "/" && textAt(tokens, 1) == "/":
			group, tokens = "", tokens[2:]
		case t.text == "/" && textAt(tokens, 2) == "/":
			group, tokens = tokens[1].text, tokens[3:]
		case t.kind == name:
			tokens = f(group, tokens)
		default:
			tokens = tokens[1:]
		}
	}
}

func (r *reader) common(st *statement, tokens []token) {
	eachInGroups(tokens, func(group string, rest []token) []token {
		sym, block := r.declare(st, rest[0]), r.scope.commonBlock(group)
		sym.common, block.members = block, append(block.members, sym)
		if st.rigid != "" || st.branch.uncertain() != r.scope.firstBranch().uncertain() {
			sym.has["may be left out"] = true
		}
		return st.shape(sym, rest[1:])
	})
}

func (r *reader) namelist(st *statement, tokens []token) {
	eachInGroups(tokens, func(group string, rest []token) []token {
		sym := r.scope.declare(group)
		sym.members = append(sym.members, rest[0])
		r.scope.shared = append(r.scope.shared, listed{rest[0], st, "namelist", nil})
		return rest[1:]
	})
}

// data reads a statement such as "data x, y /1, 2/, (z(i), i = 1, 2) /2*0/".
func (r *reader) data(st *statement, tokens []token) {
	parts := split(tokens, "/")
	if len(parts)%2 == 0 || st.rigid != "" {
		st.opaque = tokens
	}
	for k := 0; k+1 < len(parts); k += 2 {
		for _, t := range parts[k] {
			r.scope.shared = append(r.scope.shared, listed{t, st, "data", parts[k+1]})
		}
	}
}

// linkListed gives the variables in data, equivalence and namelist statements their attributes.
func (p *program) linkListed(s *scope) {
	for _, l := range s.shared {
		if l.kind != name {
			continue
		}
		named := slices.Clip(p.components[l.text])
		if l.attribute != "data" {
			named = nil
		}
		if sym := p.variableNamed(l.statement, l.token); sym != nil && sym.has != nil {
			named = append(named, sym)
		}
		for _, sym := range named {
			sym.has[l.attribute] = true
			if l.values != nil {
				sym.data = append(sym.data, l.values)
			}
		}
	}
}

// dataFits reports whether the values in a variable's data statements can be converted to single precision.
func (p *program) dataFits(s *symbol) bool {
	for _, values := range s.data {
		for _, t := range values {
			e := &expr{head: t}
			if t.kind == name {
				e.form = reference
			}
			if t.kind != sign && !p.evaluate(s.scope, e).fitsSingle() || t.kind == quoted {
				return false
			}
		}
	}
	return true
}

// linkCommons finds the variables that share the storage of a common block.
func (p *program) linkCommons() {
	blocks := map[string][]*commonBlock{}
	var names []string
	for _, s := range p.scopes {
		for _, b := range s.commons {
			if blocks[b.name] == nil {
				names = append(names, b.name)
			}
			blocks[b.name] = append(blocks[b.name], b)
		}
	}
	for _, name := range names {
		why := p.linkCommon(blocks[name])
		for _, b := range blocks[name] {
			for _, sym := range b.members {
				sym.obstacle = cmp.Or(sym.obstacle, why)
			}
		}
	}
}

// linkCommon makes twins of the members of a block where units lay it out alike, and binds those that overlap
// where they do not. It tells why the block must stay as it is, if so.
func (p *program) linkCommon(all []*commonBlock) (why string) {
	var distinct []*commonBlock
	byLayout := map[string]*commonBlock{}
	for _, b := range all {
		var layout strings.Builder
		for _, sym := range b.members {
			if b.isBound || sym.has["equivalence"] {
				why = "its common block is shared with C, or by equivalence"
			}
			layout.WriteString(p.layout(sym) + ";")
		}
		first := byLayout[layout.String()]
		if first == nil {
			byLayout[layout.String()], distinct = b, append(distinct, b)
			continue
		}
		for k, sym := range b.members {
			sym.join(first.members[k])
		}
	}
	for k, a := range distinct {
		for _, b := range distinct[:k] {
			if why == "" && (len(distinct) > maxDepth || !p.bindOverlapping(a.members, b.members)) {
				return "other units lay out its common block with other types"
			}
		}
	}
	return why
}

// bindOverlapping binds the members of two layouts that share elements. It reports false unless each element has one type in both.
func (p *program) bindOverlapping(a, b []*symbol) bool {
	for len(a) > 0 && len(b) > 0 && p.layout(a[0]) == p.layout(b[0]) {
		p.overlap(a[0], b[0])
		a, b = a[1:], b[1:]
	}
	lead := 0.0 // of the start of a[0] over that of b[0], in elements
	for len(a) > 0 && len(b) > 0 {
		sizeOfA, sizeOfB := p.elements(a[0]), p.elements(b[0])
		if sizeOfA == 0 || sizeOfB == 0 || p.elementType(a[0]) != p.elementType(b[0]) {
			return false
		}
		p.overlap(a[0], b[0])
		endOfA := lead + sizeOfA
		if endOfA <= sizeOfB {
			a, lead = a[1:], endOfA
		}
		if endOfA >= sizeOfB {
			b, lead = b[1:], lead-sizeOfB
		}
	}
	return true
}

func (p *program) overlap(a, b *symbol) {
	a.first().has["overlaid"], b.first().has["overlaid"] = true, true
	p.bind(a, b, "it shares its storage")
}

func (p *program) elementType(s *symbol) string {
	v := p.typeOf(s)
	if d := s.typeDeclaration(); d != nil && v.class != real4 && v.class != real8 {
		return d.base + spelled(d.selector) + fmt.Sprint(s.has["length"])
	}
	return fmt.Sprint(v.class)
}

// elements returns the size of a variable in a common block, or 0 if it is not known.
func (p *program) elements(s *symbol) float64 {
	extents, ok := parseList(s.bounds)
	if !ok || s.has["length"] || s.has["may be left out"] {
		return 0
	}
	size := 1.0
	for _, e := range extents {
		first, last := value{known: true, number: 1}, p.evaluate(s.scope, e)
		if e.form == triplet && len(e.args) == 2 {
			first, last = p.evaluate(s.scope, e.args[0]), p.evaluate(s.scope, e.args[1])
		}
		if !first.known || !last.known {
			return 0
		}
		size *= last.number - first.number + 1
	}
	return max(size, 0)
}

// layout describes the storage of a variable in a common block.
func (p *program) layout(s *symbol) string {
	if size := p.elements(s); size > 0 {
		return fmt.Sprint(p.elementType(s), " ", size)
	}
	if s.has["may be left out"] {
		return fmt.Sprint(p.elementType(s), " ", s.position())
	}
	return p.elementType(s) + " " + spelled(s.bounds)
}
