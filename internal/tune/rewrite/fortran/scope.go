package fortran

import (
	"slices"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A symbol is a variable, a component, a named constant, a procedure or a type.
type symbol struct {
	name     string // in lower case
	spelling string
	scope    *scope
	named    *statement     // that declares it or, failing that, first names it
	offset   int            // of the name there
	declared []*declaration // more than once in the branches of the preprocessor
	rule     *declaration   // of implicit typing, if none declares it
	has      map[string]bool
	rank     int
	bounds   []token
	initials []*expr // holds nil for a value that was not understood
	data     [][]token
	common   *commonBlock
	// twin leads to the first of the symbols that are one variable: in a common block, in a file
	// that is included twice, or in a procedure and the interfaces that repeat it.
	twin     *symbol
	obstacle string // why linking has found that its type must stay

	procedure  *scope       // what a call reaches, if that is known
	standIn    *scope       // of a dummy procedure, among its peers
	formula    *scope       // of a statement function
	definition *scope       // of a derived type
	specifics  []string     // of a generic name
	bound      string       // the procedure of a type's binding
	passed     string       // the dummy argument that takes the object
	members    []token      // of a namelist
	selector   *expr        // of an associate name
	guard      *declaration // the type that "select type" gives it

	resolved bool
	value    value // its type, and a constant's value
}

// A scope is a file, a program unit, a procedure, a derived type, or a construct that declares names.
type scope struct {
	kind    string // the keyword that opens it
	name    string
	parent  *scope
	symbols map[string]*symbol
	ordered []*symbol
	uses    []use
	found   map[string]*symbol // results of own

	first, contains, last *statement
	preamble              *statement // the last that must come before the declarations
	confusion             *statement // shows that the unit's constructs were not understood
	private               bool       // by default
	savesAll              bool
	rules                 map[byte]*declaration // of its implicit statements; nil stands for none
	lacksInclude          bool
	commons               []*commonBlock
	shared                []listed
	ancestor              string // of a submodule or an extended type
	extended              *scope

	// Of a procedure or its interface:
	dummies                 []*symbol
	result                  *symbol
	isElemental, isSeparate bool
	importsAll              bool
	imported                []string
	body                    *scope // the procedure that an interface describes, if it is at hand
	peer                    *scope // leads to the first of its peers
	hasPeers                bool
	// hidden says why there may be uses of the procedure or type that cannot be seen or changed.
	hidden string

	// Of an interface block:
	generic    *symbol
	isAbstract bool
}

// A use is a use statement.
type use struct {
	module  string
	only    bool
	remote  map[string]string // by local name
	renamed map[string]bool
}

func (s *scope) isProcedure() bool { return s.kind == "subroutine" || s.kind == "function" }

func (s *scope) isInterface() bool { return s.parent != nil && s.parent.kind == "interface" }

func (s *scope) expectsProcedure() bool {
	return s.kind == "file" || s.kind == "interface" || s.contains != nil && s.kind != "type"
}

// implementation returns the procedure that an interface describes, or else the scope itself.
func (s *scope) implementation() *scope {
	if s.body != nil {
		return s.body
	}
	return s
}

// unit returns the procedure, module, program or type that a scope is or lies in.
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

func (s *scope) firstBranch() *branch {
	if s.first == nil {
		return nil
	}
	return s.first.branch
}

func (s *scope) declare(name string) *symbol {
	if s.symbols[name] == nil {
		s.symbols[name] = &symbol{name: name, spelling: name, scope: s, has: map[string]bool{}}
		s.ordered = append(s.ordered, s.symbols[name])
	}
	return s.symbols[name]
}

// component returns a component or binding of a derived type, or nil.
func (s *scope) component(name string) *symbol {
	for ; s != nil; s = s.extended {
		if sym := s.symbols[name]; sym != nil {
			return sym
		}
	}
	return nil
}

// fields returns the components of a derived type in their order.
func (s *scope) fields() []*symbol {
	if s == nil {
		return nil
	}
	own := slices.DeleteFunc(slices.Clone(s.ordered), func(sym *symbol) bool { return sym.declared == nil })
	return append(s.extended.fields(), own...)
}

func (s *symbol) nameAt(st *statement, t token) {
	s.named, s.offset, s.spelling = st, t.Start, st.file.spelling(t)
}

func (s *symbol) position() rewrite.Position {
	if s.named == nil {
		return rewrite.Position{}
	}
	return s.named.file.at(s.offset)
}

// onlyNamed reports whether no more is said of a symbol than who may see it.
func (s *symbol) onlyNamed() bool {
	access := truth(s.has["public"]) + truth(s.has["private"])
	return access > 0 && int(access) == len(s.has) && s.declared == nil && s.rank == 0 && s.common == nil &&
		s.procedure == nil && s.definition == nil && s.members == nil
}

func (s *symbol) readOnly() bool { return s.has["intent (in)"] || s.has["value"] || s.has["unwritten"] }

// first returns the symbol that stands for all twins.
func (s *symbol) first() *symbol {
	for s != nil && s.twin != nil {
		if s.twin.twin != nil {
			s.twin = s.twin.twin
		}
		s = s.twin
	}
	return s
}

func (s *symbol) join(other *symbol) {
	if a, b := s.first(), other.first(); a != b {
		a.twin = b
	}
}

// lookup returns what a name means in a scope, or nil.
func (p *program) lookup(s *scope, name string) *symbol {
	for ; s != nil; s = s.parent {
		if s.kind == "type" {
			continue
		}
		if sym := p.own(s, name); sym != nil {
			return sym
		}
		if s.isInterface() && !s.isSeparate && !s.importsAll && !slices.Contains(s.imported, name) {
			break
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
		}
		if listed && !isIntrinsic(name) {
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
  integer, parameter :: real32 = 4, real64 = 8, real128 = 16, int8 = 1, int16 = 2, int32 = 4, int64 = 8
  integer :: input_unit, output_unit, error_unit, iostat_end, iostat_eor
end module
module iso_c_binding
  integer, parameter :: c_float = 4, c_double = 8
end module
`
