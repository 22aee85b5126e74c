package c

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// A shape says how a type holds doubles.
type shape int

const (
	unrelated shape = iota
	scalar          // a double, or a reference to one
	holder          // a pointer, an array, or one of the standard library's containers or iterators
	opaque          // anything else that names a double: a function's type, a complex number, a class template
)

// mostAliases bounds a chain of typedefs or macros.
const mostAliases = 32

var (
	typeWord    = regexp.MustCompile(`[\pL_][\pL\w]*`)
	bounds      = regexp.MustCompile(`\[[^\]]*\]|\b\d+\w*`)
	parameters  = regexp.MustCompile(`\([^*&]`)
	qualifiers  = strings.Fields("const volatile restrict __restrict __restrict__")
	holderWords = strings.Fields(`std __1 __cxx11 __gnu_cxx class struct typename vector array deque list unique_ptr shared_ptr allocator default_delete
		initializer_list iterator const_iterator reverse_iterator __normal_iterator __wrap_iter _Deque_iterator _List_iterator _List_const_iterator
		__alloc_traits value_type element_type reference const_reference pointer const_pointer`)
	// scopedName matches the scopes before a name, which a typedef's entry does not have.
	scopedName = regexp.MustCompile(`(?:\w+::)*[\pL_][\pL\w]*`)
)

func (t typeName) String() string { return cmp.Or(t.DesugaredQualType, t.QualType) }

// expand replaces the user's typedefs in a type, which clang does only at its top.
func (p *program) expand(text string) string {
	expanded, done := p.expansions[text]
	if done {
		return expanded
	}
	p.expansions[text] = text // A typedef may name a struct of its own name.
	expanded = scopedName.ReplaceAllStringFunc(text, func(name string) string {
		bare := name[strings.LastIndex(name, ":")+1:]
		if meaning, found := p.typedefs[bare]; found && !strings.HasPrefix(name, "std::") {
			return p.expand(meaning)
		}
		return name
	})
	p.expansions[text] = expanded
	return expanded
}

func (p *program) shapeOf(t typeName) shape {
	s, known := p.shapes[t.String()]
	if !known {
		s = classify(p.expand(t.String()))
		p.shapes[t.String()] = s
	}
	return s
}

func classify(text string) shape {
	words := typeWord.FindAllString(bounds.ReplaceAllString(text, ""), -1)
	if !slices.Contains(words, "double") || strings.Count(text, "long double") == strings.Count(text, "double") {
		return unrelated
	}
	words = slices.DeleteFunc(words, func(word string) bool { return word == "double" || slices.Contains(qualifiers, word) })
	switch {
	case parameters.MatchString(text) || slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(holderWords, word) }):
		return opaque
	case len(words) > 0 || strings.ContainsAny(text, "*["):
		return holder
	}
	return scalar
}

func (p *program) isPointer(t typeName) bool { return strings.Contains(p.expand(t.String()), "*") }

// isWritableReference reports whether a type is a reference through which a double can be set.
func (p *program) isWritableReference(t typeName) bool {
	text := p.expand(t.String())
	return strings.HasSuffix(text, "&") && !strings.HasSuffix(text, "&&") && !strings.Contains(text, "const")
}

// isScalarName reports whether a word is double, or a typedef or macro for just that.
func (p *program) isScalarName(word string) bool {
	for range mostAliases {
		m, isMacro := p.macros[word]
		if !isMacro || m.takesArguments || m.body == word {
			break
		}
		word = m.body
	}
	return p.expand(word) == "double"
}

// resultType returns the part of a function's type that is its result's.
func resultType(function typeName) typeName {
	text := function.String()
	if _, trailing, found := strings.Cut(text, " -> "); found {
		return typeName{QualType: trailing}
	}
	before, after, _ := strings.Cut(text, "(")
	if strings.HasPrefix(after, "*") || strings.HasPrefix(after, "&") { // It returns a pointer to an array or a function.
		return function
	}
	return typeName{QualType: strings.TrimSpace(before)}
}

// A record is a struct, class or union.
type record struct {
	// fields has nil for a base class.
	fields []*entity
	// parts are the types of its bases and fields.
	parts []typeName
}

// recordsIn returns the user's records that a type names.
func (p *program) recordsIn(t typeName) (records []*record) {
	text := t.QualType + " " + p.expand(t.String())
	for _, word := range append(typeWord.FindAllString(text, -1), unnamedRecord.FindAllString(text, -1)...) {
		for _, r := range p.records[word] {
			if !slices.Contains(records, r) {
				records = append(records, r)
			}
		}
	}
	return records
}

// unnamedRecord matches the line and column by which clang names a record that has no name.
var unnamedRecord = regexp.MustCompile(`:\d+:\d+\)`)

// fieldsUnder returns the slots of the doubles that lie in the records of a type, or with deep, that can be reached from them.
func (p *program) fieldsUnder(t typeName, deep bool) (slots []*slot) {
	records := p.recordsIn(t)
	for k := 0; k < len(records); k++ {
		for _, field := range records[k].fields {
			if field != nil && field.slot != nil && (deep || !p.isPointer(field.typ)) {
				slots = append(slots, field.slot)
			}
		}
		for _, part := range records[k].parts {
			if deep || !p.isPointer(part) {
				records = append(records, slices.DeleteFunc(p.recordsIn(part), func(r *record) bool { return slices.Contains(records, r) })...)
			}
		}
	}
	return slots
}
