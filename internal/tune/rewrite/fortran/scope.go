package fortran

import (
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A class is as much of a type as matters here.
type class int

const (
	unknown  class = iota // also complex, derived, and real of another kind
	discrete              // integer, logical or character
	real4
	real8
)

// A symbol is a variable, a named constant or a procedure.
type symbol struct {
	name     string // in lower case
	spelling string
	scope    *scope
	declared []*declaration // more than once in the branches of the preprocessor
	has      map[string]bool
	rank     int
	initials []*expr // holds nil for a value that was not understood
	// procedure is what a call reaches, if that is known.
	procedure *scope

	resolved bool
	value    value // its type, and a constant's value
}

// A scope is a program unit, a procedure, or a construct that declares names.
type scope struct {
	kind    string // the keyword that opens it
	name    string
	parent  *scope
	symbols map[string]*symbol
	uses    []use
	found   map[string]*symbol // results of own

	first, contains, last *statement
	private               bool // by default
	savesAll              bool
	dummies               []*symbol
	result                *symbol
	// hidden says why calls to it may exist that cannot be seen or changed.
	hidden string
}

// A use is a use statement.
type use struct {
	module  string
	only    bool
	remote  map[string]string // by local name
	renamed map[string]bool
}

func newScope(kind, name string, parent *scope) *scope {
	return &scope{kind: kind, name: name, parent: parent, symbols: map[string]*symbol{}, found: map[string]*symbol{}}
}

func (s *scope) isProcedure() bool { return s.kind == "subroutine" || s.kind == "function" }

// unit returns the procedure, module or program that a scope is or lies in.
func (s *scope) unit() *scope {
	for s.name == "" && s.parent != nil {
		s = s.parent
	}
	return s
}

func (s *scope) within(outer *scope) bool {
	for s != nil && s != outer {
		s = s.parent
	}
	return s != nil
}

func (s *scope) declare(name string) *symbol {
	if s.symbols[name] == nil {
		s.symbols[name] = &symbol{name: name, spelling: name, scope: s, has: map[string]bool{}}
	}
	return s.symbols[name]
}

// onlyNamed reports whether no more is said of a symbol than who may see it.
func (s *symbol) onlyNamed() bool {
	return (s.has["public"] || s.has["private"]) && s.declared == nil && s.procedure == nil && !s.has["generic"]
}

// lookup returns what a name means in a scope, or nil.
func (p *program) lookup(s *scope, name string) *symbol {
	for ; s != nil; s = s.parent {
		if sym := p.own(s, name); sym != nil {
			return sym
		}
	}
	return nil
}

// own looks a name up in a scope and the modules that it uses.
func (p *program) own(s *scope, name string) *symbol {
	if sym := s.symbols[name]; sym != nil && !sym.onlyNamed() {
		return sym
	}
	if sym, done := s.found[name]; done || s.uses == nil {
		return sym
	}
	s.found[name] = nil // which ends a cycle of modules
	for _, u := range s.uses {
		remote, listed := u.remote[name]
		if !listed && (u.only || u.renamed[name]) {
			continue
		}
		if !listed {
			remote = name
		}
		if sym := p.exported(u.module, remote); sym != nil {
			s.found[name] = sym
			break
		} else if listed {
			s.found[name] = &symbol{name: name, spelling: name, scope: s}
		}
	}
	return s.found[name]
}

func (p *program) exported(module, name string) *symbol {
	m := p.modules[module]
	if m == nil {
		return nil
	}
	var access map[string]bool
	if sym := m.symbols[name]; sym != nil {
		access = sym.has
	}
	if access["private"] || m.private && !access["public"] {
		return nil
	}
	return p.own(m, name)
}

// intrinsicModules declares the kinds of the standard's modules.
const intrinsicModules = `
module iso_fortran_env
  integer, parameter :: real32 = 4, real64 = 8, real128 = 16
end module
module iso_c_binding
  integer, parameter :: c_float = 4, c_double = 8
end module
`

// typeOf returns a symbol's type and, for a constant, its value.
func (p *program) typeOf(s *symbol) value {
	if s.resolved {
		return s.value
	}
	s.resolved = true // and unknown, for a definition that refers to itself
	var v value
	for k, d := range s.declared {
		t := p.declaredType(d)
		if k > 0 && (t.class != v.class || t.kind != v.kind) {
			return s.value
		}
		v = t
	}
	v.rank, v.constant = s.rank, s.has["parameter"]
	if s.value = v; v.constant && v.class != unknown {
		s.value = p.initialValue(s, v)
	}
	return s.value
}

// initialValue adds to a symbol's type what is known of its initial value. Of
// several integers it takes the largest, so that a kind that the preprocessor
// chooses counts as double precision.
func (p *program) initialValue(s *symbol, v value) value {
	v.known, v.follows = len(s.initials) > 0, len(s.initials) > 0
	for k, e := range s.initials {
		var given value
		if e != nil {
			given = p.evaluate(s.scope, e)
		}
		v.known, v.follows = v.known && given.known, v.follows && given.fitsSingle()
		if k == 0 || given.number > v.number {
			v.number = given.number
		}
	}
	return v
}

func (p *program) declaredType(d *declaration) value {
	switch d.base {
	case "integer", "logical", "character":
		return value{class: discrete}
	case "double precision":
		return value{class: real8}
	case "real":
		if d.selector == nil {
			return value{class: real4}
		}
		if kind, ok := parseList(d.selector); ok && len(kind) == 1 {
			return p.realOfKind(d.statement.scope, kind[0])
		}
	}
	return value{}
}

// realOfKind returns the type real(kind).
func (p *program) realOfKind(s *scope, kind *expr) value {
	var v value
	switch k := p.evaluate(s, kind); {
	case k.known && k.number == 4:
		v.class = real4
	case k.known && k.number == 8:
		v.class = real8
	}
	if kind.form == reference {
		v.kind = p.lookup(s, kind.head.text)
	}
	return v
}

// isDouble reports whether a symbol is a variable in double precision.
func (p *program) isDouble(s *symbol) bool {
	return s != nil && !s.has["parameter"] && p.typeOf(s).class == real8
}

// kindNamed returns how to write a kind in a scope: by the first of the names that has its value, or as a number.
func (p *program) kindNamed(s *scope, kind string, names ...string) string {
	for _, name := range names {
		sym := p.lookup(s, strings.ToLower(name))
		if sym == nil {
			continue
		}
		if v := p.typeOf(sym); v.class == discrete && v.known && v.number == float64(kind[0]-'0') {
			return name
		}
	}
	return kind
}

func (s *symbol) position() rewrite.Position {
	if len(s.declared) == 0 {
		return rewrite.Position{}
	}
	d := s.declared[0]
	for _, e := range d.entities {
		if e.symbol == s {
			return d.statement.file.at(e.Start)
		}
	}
	return d.statement.position()
}
