package fortran

import "slices"

// keepStatement keeps all that the statement names.
func (w *walker) keepStatement(why string) {
	for _, tokens := range [][]token{w.st.tokens, w.st.macroNames} {
		w.keepAll(tokens, why)
		w.exposeAll(tokens, why)
	}
	if w.st.hasMacro || w.st.call != nil || w.st.kind == unclear {
		w.callsUnknown = w.st
	}
}

// keepAll keeps the precision of every variable, and the interface of every procedure, that tokens name.
func (w *walker) keepAll(tokens []token, why string) {
	for k, t := range tokens {
		before, after := textAt(tokens, k-1), textAt(tokens, k+1)
		switch {
		case t.kind != name:
		case before == "%":
			w.keepComponents(t.text, why)
		case after == "=" && (before == "(" || before == ","): // the keyword of an argument
		default:
			w.keepNamed(t.text, after == "(", why)
		}
	}
}

func (w *walker) keepNamed(name string, isApplied bool, why string) {
	sym := w.lookup(w.scope, name)
	if sym == nil || sym.has["external"] || sym.standIn != nil || sym.typeDeclaration() == nil || isApplied && sym.rank == 0 {
		w.escape(sym, name, why)
	}
	if sym == nil {
		return
	}
	if sym.selector != nil {
		w.keep(w.alias(sym).variable, why)
	}
	if isApplied {
		w.eachField(sym.definition, func(field *symbol) { w.keep(field, why) })
	}
	for _, t := range sym.members {
		if member := w.lookup(sym.scope, t.text); member != nil {
			w.use(member)
			w.pin(member, "its namelist is read or written here")
			w.eachField(w.typeOf(member).derived, func(field *symbol) { w.pin(field, "its namelist is read or written here") })
			w.noteCopy(member, value{carries: elsewhere})
			w.written[member] = true
		}
	}
	w.use(sym)
	w.keep(sym, why)
	w.written[sym] = true
}

// keepComponents keeps the components and bindings of one name, in all types.
func (w *walker) keepComponents(name, why string) {
	for _, sym := range w.components[name] {
		w.use(sym)
		w.keep(sym, why)
		w.written[sym] = true
		w.escapeProcedure(w.boundProcedure(sym), why)
		w.escapeProcedure(sym.standIn, why)
		for _, s := range w.specificsOf(sym, sym.scope) {
			w.escapeProcedure(s.procedure, why)
		}
	}
}

// exposeAll keeps the components of the objects that tokens name as a whole.
func (w *walker) exposeAll(tokens []token, why string) {
	for k, t := range tokens {
		named := []*symbol{w.lookup(w.scope, t.text)}
		if textAt(tokens, k-1) == "%" {
			named = w.components[t.text]
		}
		for _, sym := range named {
			if sym == nil || w.typeOf(sym).derived == nil {
				continue
			}
			if _, rest, _ := parenthesized(tokens[k+1:]); textAt(rest, 0) != "%" {
				w.expose(w.typeOf(sym), why)
			}
		}
	}
}

// expose keeps the components of an object whose bytes may matter.
func (w *walker) expose(v value, why string) {
	w.eachField(v.derived, func(field *symbol) {
		w.keep(field, why)
		w.escapeProcedure(field.standIn, why)
	})
}

// eachField calls f for the components of a type, and for theirs.
func (p *program) eachField(t *scope, f func(*symbol)) {
	if t == nil {
		return
	}
	types := []*scope{t}
	for k := 0; k < len(types); k++ {
		for _, field := range types[k].fields() {
			f(field)
			if inner := p.typeOf(field).derived; !slices.Contains(types, inner) {
				types = append(types, inner)
			}
		}
	}
}

// escape notes that the procedures which a name may stand for are used out of sight.
func (w *walker) escape(sym *symbol, name, why string) {
	switch {
	case sym != nil && sym.has["dummy"]:
		w.escapeProcedure(sym.standIn, why)
		w.escapeProcedure(sym.procedure, why)
	case sym != nil && sym.formula != nil:
		w.escapeProcedure(sym.formula, why)
		for _, dummy := range sym.formula.dummies {
			w.keep(dummy, why)
		}
	case sym != nil && sym.has["generic"]:
		for _, s := range w.specifics[sym.name] {
			w.escapeProcedure(s.procedure, why)
		}
	case sym != nil && sym.procedure != nil:
		w.escapeProcedure(sym.procedure, why)
	default:
		for _, external := range w.externals[name] {
			w.escapeProcedure(external, why)
		}
	}
}

func (w *walker) escapeProcedure(s *scope, why string) {
	if s == nil {
		return
	}
	s = s.implementation()
	if _, done := w.escaped[s]; !done {
		w.escaped[s] = w.because(why)
	}
	w.noteCall(s)
}
