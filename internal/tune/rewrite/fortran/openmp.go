package fortran

import "slices"

var openMPBlocks = setOf("parallel critical single master masked sections workshare task")

// openMP follows the constructs of OpenMP.
func (r *reader) openMP(st *statement) {
	words := st.tokens
	isEnd := words[0].text == "end"
	if isEnd {
		words = words[1:]
	}
	switch keyword, _ := cutAny(words, "parallel do", "parallel loop", "do", "loop", "simd", "taskloop", "target", "teams", "distribute", "atomic"); {
	case keyword != "" && !isEnd:
		r.pragma = st
	case keyword != "":
	case textAt(words, 0) == "threadprivate":
		for k, t := range words[1:] {
			if words[k].text != "/" {
				r.scope.shared = append(r.scope.shared, listed{t, st, "threadprivate", nil})
			}
		}
	case textAt(words, 0) == "declare" && textAt(words, 1) == "reduction":
		st.opaque = words
	case !openMPBlocks[textAt(words, 0)]:
	case !isEnd:
		r.parallel = &construct{kind: words[0].text, outer: r.place, depth: r.parallel.nesting() + 1, first: st}
	case r.parallel != nil:
		r.parallel = r.parallel.outer.parallel
	}
}

// clauseNames calls f for each name in a clause of OpenMP that can list variables.
func clauseNames(st *statement, f func(clause string, t token)) {
	clause, depth := "", 0
	for k, t := range st.tokens {
		switch depth += nesting(t); {
		case t.kind != name:
		case depth == 0:
			clause = t.text
		case depth == 1 && textAt(st.tokens, k+1) == ":": // an operator or a modifier
		case !slices.Contains([]string{"default", "schedule", "proc_bind", "critical"}, clause):
			f(clause, t)
		}
	}
}

// renameInClauses puts the copies of variables in their place in a directive of OpenMP.
func (w *walker) renameInClauses(st *statement) {
	if st.line.kind != openMP {
		return
	}
	clauseNames(st, func(_ string, t token) {
		sym := w.lookup(w.scope, t.text)
		if sym != nil {
			w.eachField(w.typeOf(sym).derived, func(field *symbol) { w.pin(field, "a directive of OpenMP names its object") })
		}
		if newName := w.lowered[sym]; newName != "" {
			w.edits.Replace(t.Span, newName)
		}
	})
}

// checkPragmas refuses a region that parts a directive of OpenMP from its statement.
func (p *program) checkPragmas(r *region) error {
	first, last := r.statements[0], r.statements[len(r.statements)-1]
	for _, st := range p.statements[first.index:] {
		if st.line.kind != code {
			continue
		}
		if c := st.opens; c != nil && c.pragma != nil && c.pragma.index < first.index {
			return r.Errorf("this region parts the directive of OpenMP at line %d from its loop: start it before that", c.pragma.position().Line)
		}
		if c := first.construct; c != nil && st.opens != nil && c.collapsed() && st.opens.kind == "do" {
			return r.Errorf("this region parts loops that OpenMP may collapse")
		}
		break
	}
	for _, st := range p.statements[last.index:] {
		if st.line.kind == code {
			break
		}
		if st.endsLoopPragma() {
			return st.position().Errorf("this directive of OpenMP must stand inside the region of line %d", r.Line)
		}
	}
	return nil
}

func (st *statement) endsLoopPragma() bool {
	keyword, _ := cutAny(st.tokens, "end parallel do", "end do", "end simd", "end parallel loop", "end loop", "end taskloop")
	return st.line.kind == openMP && keyword != ""
}

// collapsed reports whether OpenMP may join a loop with the one in it.
func (c *construct) collapsed() bool {
	for levels := 1; c != nil && c.kind == "do"; c, levels = c.outer.construct, levels+1 {
		if c.pragma == nil {
			continue
		}
		k := slices.IndexFunc(c.pragma.tokens, func(t token) bool { return t.text == "collapse" })
		count := textAt(c.pragma.tokens, k+2)
		return k >= 0 && (len(count) != 1 || int(count[0]-'0') > levels)
	}
	return false
}

// teams returns the directives of OpenMP whose constructs a statement stands in.
func (st *statement) teams() []*statement {
	var pragmas []*statement
	for c := st.parallel; c != nil; c = c.outer.parallel {
		pragmas = append(pragmas, c.first)
	}
	for c := st.construct; c != nil; c = c.outer.construct {
		if c.pragma != nil {
			pragmas = append(pragmas, c.pragma)
		}
	}
	return pragmas
}

// checkSharing refuses work that the threads of a team begun outside a region
// share in it, since each thread would have its own copies of the variables.
func (r *region) checkSharing() error {
	for _, st := range r.statements {
		if st.line.kind == openACC {
			return st.position().Errorf("the region of line %d cannot hold directives of OpenACC", r.Line)
		}
		keyword, _ := cutAny(st.tokens, "do", "sections", "workshare", "single", "barrier", "task", "taskloop", "target")
		if st.line.kind == openMP && keyword != "" && st.parallel == r.statements[0].parallel {
			return st.position().Errorf("the region of line %d must hold the whole parallel construct of this directive", r.Line)
		}
	}
	return nil
}

// sharedBy returns a directive of OpenMP around a statement whose threads share a variable, or nil.
func (p *program) sharedBy(st *statement, s *symbol) *statement {
	var sharer *statement
	private := false
	for _, pragma := range st.teams() {
		clauseNames(pragma, func(clause string, t token) {
			if slices.Contains([]string{"private", "firstprivate", "lastprivate", "reduction"}, clause) && p.lookup(pragma.scope, t.text) == s {
				private = true
			}
		})
		sharer = pragma
	}
	if private {
		return nil
	}
	return sharer
}
