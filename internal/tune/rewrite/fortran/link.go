package fortran

import (
	"slices"
	"strings"
)

// link resolves what spans units and files. Each step needs those before it.
func (p *program) link() {
	p.linkUnits()
	for _, s := range p.scopes {
		p.linkType(s)
		p.linkInterface(s)
	}
	p.typeImplicitly()
	for _, s := range p.scopes {
		p.linkFunctions(s)
		p.linkBindings(s)
	}
	p.linkGenerics()
	p.linkPeers()
	p.linkCommons()
	p.linkInclusions()
	p.findUnwritten()
}

func (p *program) linkUnits() {
	p.modules, p.externals = map[string]*scope{}, map[string][]*scope{}
	p.components = map[string][]*symbol{}
	for _, s := range p.scopes {
		name := s.name
		if s.kind == "submodule" {
			module, _, _ := strings.Cut(s.ancestor, ":")
			name = module + ":" + name
		}
		switch {
		case s.kind == "module" || s.kind == "submodule":
			other := p.modules[name]
			if other == nil {
				p.modules[name] = s
			} else if s.first.file.tuned {
				s.confusion, other.confusion = other.first, s.first
			}
		case s.kind == "program":
			p.hasMain = p.hasMain || s.last != nil
		case s.isProcedure() && s.parent.kind == "file":
			p.externals[name] = append(p.externals[name], s)
		}
	}
	for _, s := range p.scopes {
		if host := p.modules[s.ancestor]; s.kind == "submodule" && host != nil && !host.within(s) {
			s.parent = host
		}
		for _, u := range s.uses {
			p.lacksModule = p.lacksModule || p.modules[u.module] == nil && !libraryModules[u.module]
		}
	}
}

// external returns the external procedure that a call from a file reaches, or nil. A file's own comes first.
func (p *program) external(name string, from *file) *scope {
	all := p.externals[name]
	if len(all) > 1 {
		all = slices.DeleteFunc(slices.Clone(all), func(s *scope) bool { return s.first.file != from })
	}
	if len(all) != 1 {
		return nil
	}
	return all[0]
}

func (p *program) linkType(s *scope) {
	if s.kind != "type" {
		return
	}
	for _, sym := range s.ordered {
		p.components[sym.name] = append(p.components[sym.name], sym)
	}
	parent := p.lookup(s, s.ancestor)
	if parent == nil || parent.definition == nil {
		return
	}
	for ancestor := parent.definition; ancestor != nil; ancestor = ancestor.extended {
		if ancestor == s {
			return
		}
	}
	s.extended = parent.definition
	s.declare(s.ancestor).guard = &declaration{base: "type", selector: []token{{kind: name, text: s.ancestor}}}
}

// linkInterface finds the procedure that an interface describes, and makes twins of their arguments.
func (p *program) linkInterface(s *scope) {
	switch {
	case s.isSeparate && !s.isInterface():
		s.hidden = "has a separate interface that was not found"
		for host := s.parent; host != nil; host = host.parent {
			if sym := host.symbols[s.name]; sym != nil && sym.procedure != nil && sym.procedure.isInterface() {
				s.hidden = sym.procedure.hidden
				sym.procedure.describe(s)
				return
			}
		}
	case s.isProcedure() && s.isInterface() && !s.isSeparate && !s.parent.isAbstract:
		sym := s.parent.parent.symbols[s.name]
		if body := p.external(s.name, s.first.file); body != nil && sym != nil && !sym.has["dummy"] && !sym.has["pointer"] {
			s.describe(body)
		}
	}
}

func (s *scope) describe(body *scope) {
	switch {
	case body.kind == "procedure": // which takes its declarations from the interface
		body.dummies, body.result = s.dummies, s.result
		for _, sym := range append(slices.Clip(s.dummies), s.result) {
			if sym != nil {
				body.symbols[sym.name] = sym
			}
		}
	case len(s.dummies) != len(body.dummies) || s.kind != body.kind || s.hidden != "":
		body.hidden = "has an interface that does not match it"
		return
	}
	s.body = body
	for k, dummy := range s.dummies {
		dummy.join(body.dummies[k])
	}
	if s.result != nil {
		s.result.join(body.result)
	}
}

// linkFunctions makes each declaration of an external function's type a twin of its result.
func (p *program) linkFunctions(s *scope) {
	for _, sym := range s.ordered {
		if !sym.has["external"] || sym.has["dummy"] || sym.named == nil || sym.interfaceName() != "" {
			continue
		}
		if f := p.external(sym.name, sym.named.file); f != nil && f.result != nil {
			sym.join(f.result)
		}
	}
}

// linkBindings hides the procedures of a binding that is overridden, since all must keep one interface.
func (p *program) linkBindings(s *scope) {
	if s.kind != "type" {
		return
	}
	for _, sym := range s.ordered {
		overridden := s.extended.component(sym.name)
		if sym.bound == "" || overridden == nil && !sym.has["deferred"] && (s.ancestor == "" || s.extended != nil) {
			continue
		}
		for _, binding := range []*symbol{sym, overridden} {
			if procedure := p.boundProcedure(binding); procedure != nil {
				binding.has["overridden"], procedure.implementation().hidden = true, "overrides a binding, or is overridden"
			}
		}
	}
}

func (p *program) boundProcedure(binding *symbol) *scope {
	if binding == nil {
		return nil
	}
	return p.procedureNamed(binding.scope, binding.bound)
}

func (p *program) procedureNamed(s *scope, name string) *scope {
	if sym := p.lookup(s, name); sym != nil && !sym.has["ambiguous"] {
		return sym.procedure
	}
	return nil
}

// linkInclusions makes twins of the variables that one place of an included file names.
func (p *program) linkInclusions() {
	type spot struct {
		*file
		offset int
	}
	firsts := map[spot]*statement{}
	for _, st := range p.statements {
		if !st.file.included || !st.file.tuned {
			continue
		}
		first := firsts[spot{st.file, st.Start}]
		if first == nil {
			firsts[spot{st.file, st.Start}] = st
			continue
		}
		st.repeated = true
		for _, t := range st.tokens {
			a, b := first.meaning(p, t), st.meaning(p, t)
			if p.isDouble(a) && p.isDouble(b) {
				a.join(b)
			} else {
				p.bind(a, b, "a file that is included twice names it")
			}
		}
	}
}

// meaning returns what a name in a statement stands for, if a change of that would change the statement.
func (st *statement) meaning(p *program, t token) *symbol {
	if st.kind != specifying {
		return p.lookup(st.scope, t.text)
	}
	if d := st.declaration; d != nil && slices.ContainsFunc(d.entities, func(e entity) bool { return e.Start == t.Start }) {
		return st.scope.symbols[t.text]
	}
	return nil
}

// findUnwritten finds the dummy arguments without an intent that their procedures never change.
func (p *program) findUnwritten() {
	w := p.newWalker()
	w.passedTo = map[*symbol][]*symbol{}
	w.walk(p.statements)
	blind := p.blindSpots()
	var queue []*symbol
	for _, s := range p.scopes {
		inSight := !s.isInterface() && !s.hasPeers && s.hidden == "" && s.confusion == nil && blind[s] == nil
		for _, dummy := range s.dummies {
			if w.written[dummy] || !inSight || dummy.has["intent (out)"] || dummy.has["intent (inout)"] || dummy.has["namelist"] {
				w.written[dummy], queue = true, append(queue, dummy)
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, actual := range w.passedTo[queue[0]] {
			if !w.written[actual] {
				w.written[actual], queue = true, append(queue, actual)
			}
		}
	}
	for _, s := range p.scopes {
		for _, dummy := range s.dummies {
			dummy.has["unwritten"] = !w.written[dummy]
		}
	}
}
