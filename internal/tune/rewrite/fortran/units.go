package fortran

import (
	"cmp"
	"slices"
)

// procedure reads the first statement of a subroutine or a function.
func (r *reader) procedure(st *statement, tokens []token) bool {
	var typed *declaration
	prefixes := map[string]bool{}
	for {
		prefix, rest := cutAny(tokens, "pure", "impure", "elemental", "recursive", "non_recursive", "module")
		d, afterType := cutType(st, tokens)
		if prefix != "" {
			prefixes[prefix], tokens = true, rest
			continue
		}
		if d == nil {
			break
		}
		typed, tokens = d, afterType
	}
	k := slices.IndexFunc(tokens, func(t token) bool { return t.text == "subroutine" || t.text == "function" })
	if k < 0 || !startsWithName(tokens[k+1:]) || k > 0 && (!r.scope.expectsProcedure() || st.conditional) {
		return false
	}
	if !r.scope.expectsProcedure() && r.scope.kind != "module" {
		r.leaveUnits(st)
	}
	host, s := r.scope, r.newScope(tokens[k].text, tokens[k+1].text)
	r.register(s, host)
	r.open(st, s)
	s.isElemental, s.isSeparate = prefixes["elemental"], prefixes["module"]
	if !r.signature(st, typed, tokens[k+1:]) || k > 0 || st.rigid != "" {
		s.hidden = "has a first statement that is not understood, or depends on the preprocessor"
	}
	return true
}

// signature reads the name, the dummy arguments and the result of a procedure.
func (r *reader) signature(st *statement, typed *declaration, tokens []token) bool {
	s, result := r.scope, tokens[:1]
	rest := tokens[1:]
	understood := textAt(rest, 0) != "*"
	if !understood {
		rest = rest[min(2, len(rest)):]
	}
	dummies, suffix, _ := parenthesized(rest)
	for _, dummy := range split(dummies, ",") {
		if len(dummy) > 0 {
			sym := r.declare(st, dummy[0])
			s.dummies, sym.has["dummy"] = append(s.dummies, sym), true
		}
	}
	for k, t := range suffix {
		if t.text == "result" && k+2 < len(suffix) {
			result = suffix[k+2 : k+3]
		} else if t.text == "bind" {
			s.hidden = "is called from C"
		}
	}
	if s.kind == "function" {
		s.result = r.declare(st, result[0])
		s.result.has["length"] = !understood
		if typed != nil {
			st.declaration = typed
			st.mention(typed.parameters())
			typed.add(s.result, result)
		}
	}
	return understood
}

// register makes a procedure known to its host. Linking does so for external ones.
func (r *reader) register(s, host *scope) {
	if host.kind == "interface" {
		if host.generic != nil {
			host.generic.specifics = append(host.generic.specifics, s.name)
		}
		host = host.parent
	}
	if host.kind == "file" {
		return
	}
	sym := host.declare(s.name)
	switch other := sym.procedure; {
	case other == nil:
		sym.procedure = s
	case other.isInterface() && other.isSeparate && !s.isInterface():
	default:
		s.hidden, other.hidden, sym.has["ambiguous"] = definedTwice, definedTwice, true
	}
}

const definedTwice, hasEntry = "is defined twice", "has a second entry"

// unitStatement reads the statements that arrange a unit.
func (r *reader) unitStatement(st *statement, tokens []token) bool {
	keyword, rest := cutAny(tokens, "module procedure", "procedure", "abstract interface", "interface", "type", "enum", "contains",
		"use", "implicit", "import", "entry", "format", "common", "equivalence", "data", "namelist")
	switch keyword {
	case "":
		return false
	case "module procedure", "procedure":
		if r.scope.generic == nil {
			return false
		}
		for _, item := range split(afterColons(rest), ",") {
			r.scope.generic.specifics = append(r.scope.generic.specifics, textAt(item, 0))
		}
	case "interface", "abstract interface":
		s := r.newScope("interface", "")
		s.isAbstract = keyword != "interface"
		if len(rest) > 0 {
			s.generic = r.scope.declareGeneric(rest)
		}
		r.open(st, s)
	case "type":
		return r.typeDefinition(st, rest)
	case "enum":
		r.push(st, keyword)
	case "contains":
		r.scope.contains = st
	case "use":
		r.use(rest)
		r.extendPreamble(st)
	case "implicit":
		r.implicit(st, rest)
		r.extendPreamble(st)
	case "import":
		r.imports(rest)
		r.extendPreamble(st)
	case "entry":
		r.scope.hidden, st.opaque = hasEntry, rest
	case "common":
		r.common(st, rest)
	case "equivalence":
		st.opaque = rest
		for _, t := range rest {
			r.scope.shared = append(r.scope.shared, listed{t, st, "equivalence", nil})
		}
	case "data":
		r.data(st, rest)
	case "namelist":
		r.namelist(st, rest)
	case "format":
		return true
	}
	st.kind = specifying
	return true
}

func (s *scope) declareGeneric(name []token) *symbol {
	sym := s.declare(spelled(name))
	sym.has["generic"], sym.has["operator"] = true, len(name) > 1
	return sym
}

func (r *reader) use(tokens []token) {
	tokens = afterColons(tokens)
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

func (r *reader) imports(tokens []token) {
	r.scope.importsAll = r.scope.importsAll || len(tokens) == 0
	for _, t := range tokens {
		r.scope.imported = append(r.scope.imported, t.text)
	}
}

// implicit reads the rules that give types to names by their first letters.
func (r *reader) implicit(st *statement, tokens []token) {
	s := r.scope
	if s.rules == nil {
		s.rules = map[byte]*declaration{}
	}
	for _, item := range split(tokens, ",") {
		open := len(item) - 1
		for open > 0 && item[open].text != "(" {
			open--
		}
		var d *declaration
		letters := "a-z" // for "none", and for what is not understood
		if open > 0 && item[0].text != "none" {
			d, _ = cutType(st, item[:open])
			letters = spelled(item[open:])
		}
		for k, first := range []byte(letters) {
			last := first
			if k+2 < len(letters) && letters[k+1] == '-' {
				last = letters[k+2]
			}
			for c := first; 'a' <= c && c <= min(last, 'z'); c++ {
				rule := d
				if other, isTaken := s.rules[c]; isTaken && other != d { // in another branch of the preprocessor
					rule = nil
				}
				s.rules[c] = rule
			}
		}
	}
}

// typeDefinition reads the first statement of a derived type.
func (r *reader) typeDefinition(st *statement, tokens []token) bool {
	name := afterColons(tokens)
	if !startsWithName(name) || textAt(tokens, 0) == "(" || textAt(tokens, 0) == "is" && textAt(tokens, 1) == "(" || r.scope.kind == "type" {
		return false
	}
	s, sym := r.newScope("type", name[0].text), r.scope.declare(name[0].text)
	if sym.definition != nil {
		s.hidden, sym.definition.hidden = definedTwice, definedTwice
	}
	sym.definition = s
	for _, attribute := range split(tokens[:len(tokens)-len(name)], ",") {
		switch word := textAt(attribute, 0); word {
		case "extends":
			s.ancestor = textAt(attribute, 2)
		case "bind":
			s.hidden = "is shared with C"
		case "public", "private":
			sym.has[word] = true
		}
	}
	r.open(st, s)
	return true
}

// typeStatement reads the statements of a derived type that declare no component.
func (r *reader) typeStatement(st *statement, tokens []token) bool {
	keyword, rest := cutAny(tokens, "sequence", "final", "generic", "procedure")
	switch {
	case keyword == "" || keyword == "procedure" && r.scope.contains == nil:
		return false
	case keyword == "sequence":
		r.scope.hidden = "has the attribute sequence"
	case keyword == "generic":
		if sides := split(afterColons(rest), "=>"); len(sides) == 2 {
			sym := r.scope.declareGeneric(sides[0])
			for _, item := range split(sides[1], ",") {
				sym.specifics = append(sym.specifics, textAt(item, 0))
			}
		}
	case keyword == "procedure":
		r.bindings(rest)
	}
	st.kind = specifying
	return true
}

func (r *reader) bindings(tokens []token) {
	deferred, tokens, _ := parenthesized(tokens)
	names := afterColons(tokens)
	for _, item := range split(names, ",") {
		sym := r.scope.declare(textAt(item, 0))
		sym.bound = cmp.Or(textAt(deferred, 0), textAt(item, 2), sym.name)
		for _, attribute := range split(tokens[:len(tokens)-len(names)], ",") {
			sym.has[textAt(attribute, 0)] = true
			if textAt(attribute, 0) == "pass" && textAt(attribute, 1) == "(" {
				sym.passed = textAt(attribute, 2)
			}
		}
	}
}
