package c

import (
	"slices"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A site is a type as it is written in a declaration or an expression, with the slots that it gives a precision.
type site struct {
	*file
	// words are the parts of the specifiers that say double.
	words      []rewrite.Span
	specifiers rewrite.Span
	members    []declarator
}

// A declarator can be parted from the one before it at its comma.
type declarator struct {
	*slot
	comma rewrite.Span
}

// spelling returns the words among some tokens that say double, and the slots of the typedefs there that hold doubles.
func (p *program) spelling(f *file, from, to int, typeParameters []string) (words []rewrite.Span, typedefs []*slot) {
	for k := from; k < to; k++ {
		switch t := f.token(k); {
		case !t.isWord() || slices.Contains(typeParameters, t.text):
		case p.isScalarName(t.text):
			first := k
			for f.token(first-1).text == "::" && f.token(first-2).isWord() && first-2 >= from {
				first -= 2
			}
			if f.token(first-1).text != "::" {
				words = append(words, rewrite.Span{Start: f.tokens[first].Start, End: t.End})
			}
		case p.holderTypedefs[t.text] != nil:
			typedefs = append(typedefs, p.holderTypedefs[t.text])
		}
	}
	return words, typedefs
}

// place gives a slot the type that some tokens spell, and reports whether they do. A declarator that cannot be parted has no comma.
func (p *program) place(d declarator, f *file, from, to int, at *node, typeParameters []string) bool {
	words, typedefs := p.spelling(f, from, to, typeParameters)
	for _, typedef := range typedefs {
		tie(typedef, d.slot)
	}
	if words == nil {
		return typedefs != nil
	}
	p.addSite(d, site{file: f, words: words, specifiers: rewrite.Span{Start: f.tokens[from].Start, End: f.tokens[to-1].End}}, at)
	return true
}

func (p *program) addSite(d declarator, found site, at *node) {
	if !found.tuned {
		p.fix(d.slot, at, "its type is written in "+found.Name+", which is not being tuned")
		return
	}
	key := stretch{found.file, found.words[0]}
	s := p.sitesAt[key]
	if s == nil {
		found.members = []declarator{d}
		p.sitesAt[key], p.sites = &found, append(p.sites, &found)
		return
	}
	k := slices.IndexFunc(s.members, func(other declarator) bool { return other.comma == d.comma })
	switch {
	case k >= 0:
		tie(s.members[k].slot, d.slot)
	case d.comma == rewrite.Span{}:
		tie(s.members[len(s.members)-1].slot, d.slot)
	default:
		s.members = append(s.members, d)
	}
}

// start returns where a node's first token is written, or the use of the macro that names its type.
func (p *program) start(n *node) (stretch, bool) {
	first, isWritten := p.written(&n.Range.Begin)
	if isWritten {
		return first, true
	}
	first = p.invocation(&n.Range.Begin)
	return first, first.file != nil && !p.macros[first.token(first.index(first.Start)).text].takesArguments
}

// placeDeclaration finds the type of a declaration, before its name.
func (p *program) placeDeclaration(s *slot, n *node, typeParameters []string) bool {
	first, found := p.start(n)
	name, isNamed := p.written(&n.Loc)
	if n.Name == "" {
		name, isNamed = p.invocation(&n.Range.End), true
		name.Start = name.End
	}
	if !found || !isNamed || name.file != first.file {
		return false
	}
	f := first.file
	from, nameAt := f.index(first.Start), f.index(name.Start)
	for f.token(from-1).isWord() && len(f.directivesIn(f.tokens[from-1].End, first.Start)) == 0 { // such as a macro that gives nothing
		from--
	}
	to := f.specifiersEnd(from, nameAt)
	if to <= from {
		return false
	}
	d := declarator{slot: s, comma: f.commaBefore(n, from, to, nameAt)}
	if p.shapeOf(n.Type) == scalar && !s.array && f.tokens[to-1].text == "auto" {
		p.addSite(declarator{slot: s}, site{file: f, words: []rewrite.Span{f.tokens[to-1].Span}}, n)
		return true
	}
	return p.place(d, f, from, to, n, typeParameters)
}

// specifiersEnd returns the place at which the first declarator of a declaration begins.
func (f *file) specifiersEnd(from, name int) int {
	angles := 0
	for k := from; k < name; k++ {
		switch text := f.tokens[k].text; {
		case text == "<":
			angles++
		case text == ">":
			angles--
		case text == "(" && slices.Contains([]string{"__attribute__", "alignas", "_Alignas", "__align__", "__launch_bounds__"}, f.token(k-1).text):
			k = closing(f.tokens, k)
		case angles > 0 || f.tokens[k].isWord() || text == "::" || text[0] == '"':
		case text == "*" || text == "&" || text == "(" && slices.Contains([]string{"*", "&"}, f.token(k+1).text):
			return k
		default: // The word before was the first declarator's name.
			return k - 1
		}
	}
	return name
}

// commaBefore returns the comma at which a declaration can be parted before a name, or none.
func (f *file) commaBefore(n *node, from, to, name int) rewrite.Span {
	standsAlone := !n.parent.is("DeclStmt") || n.parent.parent.is("CompoundStmt")
	hasAttribute := !n.is("ParmVarDecl") && slices.Contains([]string{")", "]"}, f.token(from-1).text)
	if !standsAlone || hasAttribute || n.Loc.SpellingLoc != nil || len(f.directivesIn(f.tokens[from].Start, f.token(name).Start)) > 0 {
		return rewrite.Span{}
	}
	for k := name - 1; k >= to; k-- {
		if f.tokens[k].text == "," {
			return f.tokens[k].Span
		}
	}
	return rewrite.Span{}
}

// typeTokens returns the tokens that spell the type in a cast, a sizeof, a new or a temporary, or a template's arguments.
func (p *program) typeTokens(n *node) (f *file, from, to int) {
	first, found := p.start(n)
	if first.file == nil {
		return nil, 0, 0
	}
	f, from = first.file, first.index(first.Start)
	if m := p.macros[f.token(from).text]; !found {
		// A macro such as NEW(double, n) takes its type as an argument.
		if slices.ContainsFunc(scan(m.body), func(t token) bool { return p.isScalarName(t.text) }) {
			return nil, 0, 0
		}
		for k := from + 2; k < f.index(first.End); k++ {
			if p.isScalarName(f.tokens[k].text) && slices.Contains([]string{"(", ","}, f.tokens[k-1].text) && slices.Contains([]string{")", ",", "*"}, f.token(k+1).text) {
				return f, k, k + 1
			}
		}
		return nil, 0, 0
	}
	if f.token(from).text == "sizeof" {
		from++
	}
	if f.token(from).text == "(" {
		return f, from, closing(f.tokens, from)
	}
	for to = from; f.token(to).isWord() || slices.Contains([]string{"::", "<", ">", ",", "*", "&"}, f.token(to).text) || isNumber(f.token(to).text); {
		to++
	}
	if n.is("CXXNewExpr") { // In a template's instance, its range lacks its type.
		return f, from, to
	}
	return f, from, min(to, f.index(p.invocation(&n.Range.End).End))
}

func isNumber(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

// retype writes the site for a choice of precisions. Where its declarators differ, it becomes several declarations.
func (s *site) retype(c *choice) {
	lowered := rewrite.NewEdits(s.Text)
	for _, word := range s.words {
		lowered.Replace(word, "float")
		if c.lowers(s.members[0].slot) {
			c.replace(stretch{s.file, word}, "float")
		}
	}
	for k, d := range s.members[1:] {
		if c.lowers(d.slot) == c.lowers(s.members[k].slot) {
			continue
		}
		specifiers := s.text(s.specifiers)
		if c.lowers(d.slot) {
			specifiers = lowered.Text(s.specifiers)
		}
		if s.Text[d.comma.End] > ' ' {
			specifiers += " "
		}
		c.replace(stretch{s.file, d.comma}, "; "+specifiers)
	}
}
