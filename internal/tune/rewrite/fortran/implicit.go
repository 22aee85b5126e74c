package fortran

import (
	"slices"
	"strings"
)

var (
	defaultInteger = &declaration{base: "integer"}
	defaultReal    = &declaration{base: "real"}
	// libraryModules export only names with one of the libraryPrefixes.
	libraryModules  = setOf("mpi mpi_f08 omp_lib omp_lib_kinds openacc ieee_arithmetic ieee_exceptions ieee_features netcdf hdf5")
	libraryPrefixes = strings.Fields("mpi_ omp_ acc_ ieee_ nf_ nf90_ h5 oat_ fftw_")
)

// implicitRule returns the rule that gives a name its type, or nil if there is none or it may be out of sight.
func implicitRule(s *scope, name string) *declaration {
	for ; s != nil; s = s.parent {
		if s.lacksInclude {
			return nil
		}
		if rule, found := s.rules[name[0]]; found {
			return rule
		}
		if s.isInterface() {
			break
		}
	}
	if 'i' <= name[0] && name[0] <= 'n' {
		return defaultInteger
	}
	return defaultReal
}

// mayImport reports whether a name may come from a module or a library that was not found.
func (p *program) mayImport(s *scope, name string, visited map[*scope]bool) bool {
	for ; s != nil && !visited[s]; s = s.parent {
		visited[s] = true
		if s.symbols[name] != nil || s.lacksInclude || s.kind == "submodule" && s.parent.kind == "file" {
			return true
		}
		for _, u := range s.uses {
			m := p.modules[u.module]
			if !u.only && !libraryModules[u.module] && (m == nil || !m.private && p.mayImport(m, name, visited)) {
				return true
			}
		}
	}
	return isOfLibrary(name)
}

func isOfLibrary(name string) bool {
	return slices.ContainsFunc(libraryPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// variableNamed returns what a name in a statement means. It declares one that implicit typing makes a variable.
func (p *program) variableNamed(st *statement, t token) *symbol {
	sym := p.lookup(st.scope, t.text)
	if sym != nil || implicitRule(st.scope, t.text) == nil || p.mayImport(st.scope, t.text, map[*scope]bool{}) {
		return sym
	}
	unit := st.scope.unit()
	if unit.kind == "type" {
		return nil
	}
	sym = unit.declare(t.text)
	sym.nameAt(st, t)
	return sym
}

// typeImplicitly declares the names that no statement does, and tells functions from variables.
func (p *program) typeImplicitly() {
	for _, s := range p.scopes {
		p.linkListed(s)
	}
	for _, st := range p.statements {
		p.declareNamesOf(st)
	}
	for _, s := range p.scopes {
		for _, sym := range s.ordered {
			isData := sym.procedure == nil && sym.definition == nil && sym.members == nil && !sym.has["generic"] && !sym.has["alias"]
			if sym.declared == nil && sym.named != nil && isData && !sym.onlyNamed() && isNamePart(sym.name[0]) {
				sym.rule = implicitRule(s, sym.name)
			}
		}
	}
}

func (p *program) declareNamesOf(st *statement) {
	if st.target != nil && st.target.form == application && !st.guarded {
		p.declareFormula(st)
	}
	for _, e := range st.expressions() {
		e.visit(func(e *expr) {
			switch {
			case e == st.call && e.form != selection:
				if sym := p.lookup(st.scope, e.head.text); sym != nil && sym.has["dummy"] {
					sym.has["external"] = true
				}
			case e.form == reference:
				if sym := p.variableNamed(st, e.head); sym != nil {
					delete(sym.has, "only mentioned")
				}
			case e.form == application && e != st.target:
				p.declareFunction(st, e)
			}
		})
	}
	if st.opens != nil && st.opens.variable != nil {
		p.variableNamed(st, *st.opens.variable)
	}
	if st.scope.unit().contains == nil || st.kind == specifying {
		return
	}
	for k, t := range st.opaque { // which the procedures that the unit contains may share
		if t.kind == name && textAt(st.opaque, k+1) != "(" && textAt(st.opaque, k+1) != "=" && p.lookup(st.scope, t.text) == nil {
			if sym := p.variableNamed(st, t); sym != nil {
				sym.has["only mentioned"] = true
			}
		}
	}
}

// isArray reports whether subscripts can follow a symbol's name.
func (s *symbol) isArray() bool { return s.rank > 0 || s.has["alias"] }

// declareFunction marks a name with arguments as an external or an intrinsic function, if it is one.
func (p *program) declareFunction(st *statement, e *expr) {
	name := e.head.text
	if slices.ContainsFunc(e.args, func(arg *expr) bool { return arg.form == triplet }) {
		return // a section or a substring
	}
	sym := p.lookup(st.scope, name)
	if sym == nil && !isIntrinsic(name) && p.externals[name] != nil {
		sym = p.variableNamed(st, e.head)
	}
	switch {
	case sym == nil || sym.named == nil || sym.isArray() || sym.procedure != nil || sym.formula != nil || sym.definition != nil:
	case sym.has["generic"] || sym.has["intrinsic"] || sym.scope.result == sym || sym.scope.lacksInclude && sym.declared == nil:
	case isIntrinsic(name) && !sym.has["external"] && !sym.has["dummy"]:
		sym.has["intrinsic"] = true
	default:
		sym.has["external"] = true
	}
}

// declareFormula reads a statement function, whose dummy arguments take their types from the unit's variables.
func (p *program) declareFormula(st *statement) {
	args := st.target.args
	if slices.ContainsFunc(args, func(arg *expr) bool { return arg.form != reference }) {
		return
	}
	sym := p.variableNamed(st, st.target.head)
	if sym == nil || sym.isArray() || sym.named == nil || sym.scope != st.scope || st.scope.lacksInclude || sym.has["dummy"] {
		return
	}
	if sym.formula == nil {
		sym.formula = &scope{kind: "formula", name: sym.name, parent: st.scope, first: st, result: sym, symbols: map[string]*symbol{}}
	}
	sym.formula.last, sym.formula.dummies, st.formula = st, nil, sym.formula
	for _, arg := range args {
		sym.formula.dummies = append(sym.formula.dummies, p.variableNamed(st, arg.head))
	}
}
