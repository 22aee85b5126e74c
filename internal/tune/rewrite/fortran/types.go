package fortran

import (
	"math"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A class is as much of a type as matters to the precision.
type class int

const (
	unknown  class = iota // also complex, derived, and real of another kind
	discrete              // integer, logical or character
	real4
	real8
)

// A value is what is known of an expression.
type value struct {
	class   class   // in the original program
	base    string  // integer, logical, character, real, complex or type, if that is known
	derived *scope  // the type's definition
	kind    *symbol // the constant that names its kind, if one does
	rank    int
	vague   bool // the rank is a guess
	lowered bool // now in single precision
	// A value follows if it is made of constants and integers, so that it can
	// take the precision of the operation that uses it.
	follows   bool
	constant  bool
	known     bool // is the number
	number    float64
	operand   rewrite.Operand
	variable  *symbol // if the expression is a variable in double precision, or a part of one
	procedure *scope  // if it is an argument that names one
	// carries holds the variables whose very values it may have. Nil stands for a value from elsewhere.
	carries []*symbol
}

var (
	anInteger  = value{class: discrete, base: "integer"}
	aLogical   = value{class: discrete, base: "logical"}
	aCharacter = value{class: discrete, base: "character"}
	aSingle    = value{class: real4, base: "real"}
	aDouble    = value{class: real8, base: "real"}
	aQuadruple = value{base: "real"}
	aComplex   = value{base: "complex"}
	elsewhere  = []*symbol{nil}
)

// fitsSingle reports whether a value can take the precision of an operation, and is in the range of single precision.
func (v value) fitsSingle() bool {
	return v.class == discrete || v.follows && (!v.known || rewrite.FitsSingle(v.number))
}

// sources returns what a value may be a copy of, for a test of equality.
func (v value) sources() []*symbol {
	if v.constant && v.class == real8 && (!v.known || !rewrite.ExactInSingle(v.number)) {
		return elsewhere
	}
	return v.carries
}

func (s *symbol) typeDeclaration() *declaration {
	switch {
	case s.declared != nil:
		return s.declared[0]
	case s.guard != nil:
		return s.guard
	}
	return s.rule
}

// typeOf returns a symbol's type and, for a constant, its value.
func (p *program) typeOf(s *symbol) value {
	if s.resolved {
		return s.value
	}
	s.resolved = true // and unknown, for a definition that refers to itself
	var v value
	if d := s.typeDeclaration(); d != nil {
		v = p.declaredType(s.scope, d)
	}
	for _, d := range s.declared {
		t := p.declaredType(s.scope, d)
		if t.class != v.class || t.derived != v.derived || s.has["length"] && v.base == "real" {
			v = value{}
			break
		}
	}
	v.rank, v.vague, v.constant = s.rank, s.has["two shapes"] || s.has["assumed rank"], s.has["parameter"]
	s.value = v
	if v.constant && v.class != unknown {
		s.value = p.initialValue(s, v)
	}
	return s.value
}

// initialValue adds to a symbol's type what is known of its initial value. Of
// several it takes 8, or else the largest, so that a kind that the preprocessor
// chooses counts as double precision.
func (p *program) initialValue(s *symbol, v value) value {
	v.known, v.follows = len(s.initials) > 0, len(s.initials) > 0
	for k, e := range s.initials {
		var given value
		if e != nil {
			given = p.evaluate(s.scope, e)
		}
		v.known, v.follows = v.known && given.known, v.follows && given.fitsSingle()
		if k == 0 || preference(given) > preference(v) {
			v.number = given.number
		}
	}
	return v
}

func preference(v value) float64 {
	if v.class == discrete && v.number == 8 {
		return math.Inf(1)
	}
	return v.number
}

func (p *program) declaredType(s *scope, d *declaration) value {
	if d.statement != nil {
		s = d.statement.scope
	}
	switch d.base {
	case "integer", "byte", "enumerator":
		return anInteger
	case "logical":
		return aLogical
	case "character":
		return aCharacter
	case "complex", "double complex":
		return aComplex
	case "double precision":
		return p.doublePrecision
	case "real":
		if d.selector == nil {
			return p.plainReal
		}
		if kind, ok := parseList(d.selector); ok && len(kind) == 1 {
			return p.realOfKind(s, kind[0])
		}
	case "type", "class":
		if sym := p.lookup(s, textAt(d.selector, 0)); sym != nil && sym.definition != nil {
			return value{base: "type", derived: sym.definition}
		}
	}
	return value{}
}

// realOfKind returns the type real(kind).
func (p *program) realOfKind(s *scope, kind *expr) value {
	v := value{base: "real"}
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

// isDouble reports whether a symbol is a variable or a function in double precision.
func (p *program) isDouble(s *symbol) bool {
	return s != nil && !s.has["parameter"] && !s.has["intrinsic"] && s.selector == nil && p.typeOf(s).class == real8
}

func (p *program) hasValue(s *symbol, kind string) bool {
	return s != nil && p.typeOf(s).class == discrete && s.value.known && s.value.number == float64(kind[0]-'0')
}

// kindNamed returns how a statement can write a kind: by the first of the names that has its value there, or as a number.
func (p *program) kindNamed(st *statement, kind string, names ...string) string {
	for _, name := range names {
		sym := p.lookup(st.scope, strings.ToLower(name))
		if !p.hasValue(sym, kind) || st.file.included { // where a name may mean several things
			continue
		}
		if isLocal := st.scope.within(sym.scope) && sym.scope.first.file == st.file; !isLocal || sym.named.index < st.index {
			return name
		}
	}
	return kind
}
