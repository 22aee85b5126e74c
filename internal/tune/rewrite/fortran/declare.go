package fortran

import (
	"slices"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A declaration gives some names a type.
type declaration struct {
	statement *statement
	base      string       // as in "real"
	selector  []token      // the kind
	typeSpan  rewrite.Span // of both
	entities  []entity
}

type entity struct {
	symbol *symbol
	rewrite.Span
}

// cutType reads a type from the start of tokens.
func cutType(st *statement, tokens []token) (*declaration, []token) {
	base, rest := cutAny(tokens, "real", "double precision", "integer", "logical", "character",
		"complex", "double complex", "type", "class", "procedure")
	d := &declaration{statement: st, base: base}
	selector, after, found := parenthesized(rest)
	switch {
	case found:
		d.selector, rest = selector, after
	case base == "" || base == "type" || base == "class" || base == "procedure":
		return nil, tokens
	case textAt(rest, 0) == "*" && len(rest) > 1:
		if d.selector, after, found = parenthesized(rest[1:]); !found {
			d.selector, after = rest[1:2], rest[2:]
		}
		rest = after
	}
	d.typeSpan = spanOf(tokens[:len(tokens)-len(rest)])
	return d, rest
}

var attributes = []string{"allocatable", "asynchronous", "contiguous", "dimension", "external", "intent",
	"optional", "parameter", "pointer", "private", "protected", "public", "save", "target", "value", "volatile"}

// specification reads a type declaration or an attribute statement.
func (r *reader) specification(st *statement, tokens []token) bool {
	d, rest := cutType(st, tokens)
	var given [][]token
	if halves := split(rest, "::"); len(halves) == 2 {
		given, rest = split(halves[0], ","), halves[1]
	} else if d == nil {
		_, after, _ := parenthesized(rest[1:])
		given, rest = [][]token{rest[:len(rest)-len(after)]}, after
	}
	if d == nil && !slices.Contains(attributes, tokens[0].text) {
		return false
	}
	st.kind, st.declaration = specifying, d
	switch {
	case d != nil:
		st.mention(d.selector)
	case tokens[0].text == "parameter":
		rest, _, _ = parenthesized(tokens[1:])
	case len(tokens) == 1:
		r.scope.private = r.scope.private || tokens[0].text == "private"
		r.scope.savesAll = r.scope.savesAll || tokens[0].text == "save"
	}
	for _, item := range split(rest, ",") {
		if startsWithName(item) {
			r.entity(st, given, item)
		}
	}
	return true
}

func (r *reader) entity(st *statement, given [][]token, item []token) {
	sym := r.scope.declare(item[0].text)
	rank := sym.rank
	shape := func(tokens []token) []token {
		bounds, rest, found := parenthesized(tokens)
		if found {
			rank = len(split(bounds, ","))
			if last := textAt(bounds, len(bounds)-1); last == "*" || last == "." {
				sym.has["assumed size"] = true
			}
			st.mention(bounds)
		}
		return rest
	}
	for _, attribute := range given {
		switch word := textAt(attribute, 0); {
		case word == "dimension":
			shape(attribute[1:])
		case word == "intent" && len(attribute) == 4:
			sym.has["intent "+attribute[2].text] = true
		default:
			sym.has[word] = true
		}
	}
	if rest := shape(item[1:]); textAt(rest, 0) == "=" {
		sym.initials = append(sym.initials, parseExpr(rest[1:]))
		st.mention(rest)
	} else if textAt(rest, 0) == "[" {
		sym.has["codimension"] = true
	}
	if sym.declared != nil && st.declaration != nil && sym.rank != rank {
		sym.has["two shapes"] = true
	}
	if sym.rank = rank; st.declaration != nil {
		st.declaration.add(sym, item)
	}
}

func (d *declaration) add(sym *symbol, item []token) {
	if spelling := d.statement.file.text(item[0].Span); len(spelling) == len(sym.name) { // not split by "&"
		sym.spelling = spelling
	}
	sym.declared = append(sym.declared, d)
	d.entities = append(d.entities, entity{sym, spanOf(item)})
}

// mention records the names in a specification, but for those whose shape alone is asked.
func (st *statement) mention(tokens []token) {
	for k := range tokens {
		if textAt(tokens, k-1) != "(" || !slices.Contains([]string{"size", "lbound", "ubound"}, textAt(tokens, k-2)) {
			st.opaque = append(st.opaque, tokens[k])
		}
	}
}

// storage gives the variables in a common, equivalence, data or namelist
// statement its keyword as an attribute.
func (r *reader) storage(keyword string, tokens []token) {
	for k, t := range tokens {
		sym := r.scope.symbols[t.text]
		if keyword == "common" && t.kind == name && textAt(tokens, k+1) == "(" {
			bounds, _, _ := parenthesized(tokens[k+1:])
			sym = r.scope.declare(t.text)
			sym.rank = len(split(bounds, ","))
		}
		if sym != nil {
			sym.has[keyword] = true
		}
	}
}

func (r *reader) use(tokens []token) {
	if halves := split(tokens, "::"); len(halves) == 2 {
		tokens = halves[1]
	}
	u := use{module: textAt(tokens, 0), remote: map[string]string{}, renamed: map[string]bool{}}
	for _, item := range split(tokens, ",")[1:] {
		if textAt(item, 0) == "only" && textAt(item, 1) == ":" {
			u.only, item = true, item[2:]
		}
		if len(item) == 1 {
			u.remote[item[0].text] = item[0].text
		} else if len(item) == 3 && item[1].text == "=>" {
			u.remote[item[0].text], u.renamed[item[2].text] = item[2].text, true
		}
	}
	r.scope.uses = append(r.scope.uses, u)
}

// procedure reads the first statement of a subroutine or a function.
func (r *reader) procedure(st *statement, tokens []token) bool {
	var typed *declaration
	for {
		if prefix, rest := cutAny(tokens, "pure", "impure", "elemental", "recursive", "non_recursive", "module"); prefix != "" {
			tokens = rest
		} else if d, rest := cutType(st, tokens); d != nil {
			typed, tokens = d, rest
		} else {
			break
		}
	}
	kind, rest := cutAny(tokens, "subroutine", "function")
	if kind == "" || !startsWithName(rest) {
		return false
	}
	host, s := r.scope, newScope(kind, rest[0].text, r.scope)
	r.open(st, s)
	r.register(s, host)
	dummies, suffix, _ := parenthesized(rest[1:])
	for _, dummy := range split(dummies, ",") {
		if len(dummy) > 0 {
			s.dummies = append(s.dummies, s.declare(dummy[0].text))
			s.symbols[dummy[0].text].has["dummy"] = true
		}
	}
	result := rest[:1]
	for k, t := range suffix {
		if t.text == "result" && k+2 < len(suffix) {
			result = suffix[k+2 : k+3]
		} else if t.text == "bind" {
			s.hidden = "is called from C"
		}
	}
	if kind == "function" {
		if s.result = s.declare(result[0].text); typed != nil {
			st.declaration = typed
			typed.add(s.result, result)
		}
	}
	if st.interrupted {
		s.hidden = "has a first statement that depends on the preprocessor"
	}
	if st.tokens[0].text == "module" {
		s.hidden = "has a separate interface"
	}
	return true
}

// register makes a procedure known to those who can call it.
func (r *reader) register(s, host *scope) {
	if host.kind == "interface" {
		s.hidden = "is only an interface"
		r.interfaces[s.name], host = true, host.parent
	}
	if host.parent == nil {
		host = r.externals
	}
	sym := host.declare(s.name)
	if sym.procedure != nil {
		s.hidden = "is defined twice"
		sym.procedure.hidden, sym.has["generic"] = s.hidden, true
	}
	sym.procedure = s
}
