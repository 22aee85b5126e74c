package fortran

import (
	"slices"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A declaration gives some names a type.
type declaration struct {
	statement *statement   // nil for the default rules of implicit typing
	base      string       // as in "real"
	selector  []token      // the kind
	typeSpan  rewrite.Span // of both
	entities  []entity
}

type entity struct {
	symbol *symbol
	origin
}

// cutType reads a type from the start of tokens.
func cutType(st *statement, tokens []token) (*declaration, []token) {
	base, rest := cutAny(tokens, "real", "double precision", "integer", "logical", "character",
		"complex", "double complex", "byte", "enumerator", "type", "class", "procedure")
	d := &declaration{statement: st, base: base}
	selector, after, found := parenthesized(rest)
	switch {
	case base == "":
		return nil, tokens
	case found:
		d.selector, rest = selector, after
	case base == "type" || base == "class" || base == "procedure":
		return nil, tokens
	case textAt(rest, 0) == "*" && len(rest) > 1:
		d.selector, after, found = parenthesized(rest[1:])
		if !found {
			d.selector, after = rest[1:2], rest[2:]
		}
		rest = after
	}
	d.typeSpan = spanOf(tokens[:len(tokens)-len(rest)])
	return d, rest
}

// parameters returns a selector without the name of a derived type, which its constructors may have too.
func (d *declaration) parameters() []token {
	if (d.base == "type" || d.base == "class") && len(d.selector) > 0 {
		return d.selector[1:]
	}
	return d.selector
}

var attributes = []string{"allocatable", "asynchronous", "automatic", "bind", "codimension", "contiguous", "dimension", "external", "intent",
	"intrinsic", "optional", "parameter", "pointer", "private", "protected", "public", "save", "static", "target", "value", "volatile"}

// specification reads a type declaration or an attribute statement.
func (r *reader) specification(st *statement, tokens []token) bool {
	d, rest := cutType(st, tokens)
	if d == nil && !slices.Contains(attributes, tokens[0].text) {
		return false
	}
	if d != nil && len(rest) > 0 && rest[0].Start < d.typeSpan.End { // a macro gives more than the type
		st.rigid = interrupted
	}
	var given [][]token
	if halves := split(rest, "::"); len(halves) == 2 {
		given, rest = split(halves[0], ","), halves[1]
	} else if d == nil {
		_, after, _ := parenthesized(rest[1:])
		given, rest = [][]token{rest[:len(rest)-len(after)]}, after
	}
	st.kind, st.declaration = specifying, d
	switch keyword := tokens[0].text; {
	case d != nil && d.base == "procedure":
	case d != nil:
		st.mention(d.parameters())
	case keyword == "parameter" && textAt(tokens, 1) == "(":
		rest, _, _ = parenthesized(tokens[1:])
	case keyword == "pointer" && textAt(tokens, 1) == "(": // as on a Cray
		st.opaque = tokens[1:]
	case len(tokens) == 1:
		r.scope.private = r.scope.private || keyword == "private"
		r.scope.savesAll = r.scope.savesAll || keyword == "save"
	}
	for _, item := range entities(rest) {
		switch {
		case textAt(item, 0) == "/" && tokens[0].text == "bind":
			r.scope.commonBlock(textAt(item, 1)).isBound = true
		case startsWithName(item) && (d != nil || item[0].text != "operator" && item[0].text != "assignment" || textAt(item, 1) != "("):
			r.entity(st, given, item)
		}
	}
	return true
}

// entities splits a list at its commas, but for those in an old initial value such as /1, 2/.
func entities(tokens []token) [][]token {
	var items [][]token
	start, end, inValues := 0, 0, false
	for _, item := range split(tokens, ",") {
		end += len(item)
		if len(split(item, "=")) == 1 && len(split(item, "/"))%2 == 0 {
			inValues = !inValues
		}
		if !inValues || end == len(tokens) {
			items, start = append(items, tokens[start:end]), end+1
		}
		end++
	}
	return items
}

func (r *reader) entity(st *statement, given [][]token, item []token) {
	sym := r.declare(st, item[0])
	rank := sym.rank
	for _, attribute := range given {
		switch word := textAt(attribute, 0); word {
		case "dimension":
			st.shape(sym, attribute[1:])
		case "intent":
			sym.has["intent "+spelled(attribute[1:])] = true
		case "pass":
			sym.passed = textAt(attribute, 2)
		default:
			sym.has[word] = true
		}
	}
	rest := st.shape(sym, item[1:])
	switch textAt(rest, 0) {
	case "=":
		sym.initials = append(sym.initials, parseExpr(rest[1:]))
		st.mention(rest)
	case "[":
		sym.has["codimension"] = true
	case "/":
		sym.has["data"], sym.data = true, append(sym.data, rest)
	case "=>":
		if spelled(rest) != "=>null()" {
			st.opaque = append(st.opaque, item...)
		}
	case "*":
		sym.has["length"] = true
	}
	if st.declaration == nil {
		return
	}
	if sym.declared != nil && sym.rank != rank {
		sym.has["two shapes"] = true
	}
	isBound := textAt(rest, 0) == "=>" && spelled(rest) != "=>null()"
	if st.declaration.base == "procedure" && (!sym.has["dummy"] && !sym.has["pointer"] || isBound || sym.passed != "" || sym == r.scope.result) {
		st.opaque = append(st.opaque, st.declaration.selector...)
	}
	if st.declaration.base == "enumerator" {
		sym.has["parameter"] = true
	}
	st.declaration.add(sym, item)
}

// declare returns the symbol for a name in the scope that is being read.
func (r *reader) declare(st *statement, t token) *symbol {
	sym := r.scope.declare(t.text)
	if sym.named == nil || st.declaration != nil && sym.declared == nil {
		sym.nameAt(st, t)
	}
	return sym
}

// shape reads the bounds of an array, if they come next, and returns the rest.
func (st *statement) shape(sym *symbol, tokens []token) []token {
	bounds, rest, found := parenthesized(tokens)
	if !found {
		return rest
	}
	sym.rank, sym.bounds = len(split(bounds, ",")), bounds
	switch last := textAt(bounds, len(bounds)-1); {
	case last == ".":
		sym.has["assumed size"], sym.has["assumed rank"] = true, true
	case last == "*", last == "1" && sym.has["dummy"] && textAt(bounds, len(bounds)-2) != ":": // the old way to say so
		sym.has["assumed size"] = true
	}
	st.mention(bounds)
	return rest
}

func (d *declaration) add(sym *symbol, item []token) {
	sym.declared = append(sym.declared, d)
	d.entities = append(d.entities, entity{sym, origin{spanOf(item), item[0].expanded}})
}

// mention records the names in a specification, but for those whose shape alone is asked.
func (st *statement) mention(tokens []token) {
	for k := 0; k < len(tokens); k++ {
		inside, _, found := parenthesized(tokens[k+1:])
		if !found || !slices.Contains([]string{"size", "lbound", "ubound"}, tokens[k].text) {
			st.opaque = append(st.opaque, tokens[k])
			continue
		}
		k += len(inside) + 2
	}
}
