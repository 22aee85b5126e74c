package c

import (
	"slices"
	"strings"
)

func (p *program) fixSignature(f *function, at *node, why string) {
	p.fix(f.slot, at, why)
	for _, parameter := range f.parameters {
		p.fix(parameter.slot, at, why)
	}
}

func tieSignatures(f, g *function) {
	tie(f.slot, g.slot)
	for k, parameter := range f.parameters {
		tie(parameter.slot, g.parameters[k].slot)
	}
}

// fixValueParameters is for calls that promote a float to a double, where the function would not expect one, or the reverse.
func (p *program) fixValueParameters(f *function, at *node) {
	for _, parameter := range f.parameters {
		if p.shapeOf(parameter.typ) == scalar {
			p.fix(parameter.slot, at, "its function is declared both with and without a prototype")
		}
	}
}

// signature spells a function's parameters, with a word in the place of double.
func (p *program) signature(f *function, double string) string {
	var types []string
	for _, parameter := range f.parameters {
		text := p.expand(parameter.typ.String())
		if p.shapeOf(parameter.typ) != unrelated {
			text = strings.ReplaceAll(text, "double", double)
		}
		types = append(types, strings.TrimPrefix(text, "const "))
	}
	return strings.Join(types, ",")
}

// checkSignatures fixes what other declarations hold, and ties what overrides.
func (p *program) checkSignatures() {
	byName := map[string][]*function{}
	for _, f := range p.functions {
		if f.declarations != nil {
			byName[f.entity.name] = append(byName[f.entity.name], f)
		}
	}
	for _, f := range p.functions {
		if f.declarations == nil {
			continue
		}
		first := f.declarations[0]
		if f.definition == nil && !first.Virtual {
			p.fixSignature(f, first, "the body of "+f.name+" is not among the files")
			f.unlist()
			continue
		}
		overrides := p.compare(f, byName[f.entity.name])
		switch {
		case f.inTemplate && slices.ContainsFunc(byName[f.entity.name], func(g *function) bool { return g.specializes }):
			p.fixSignature(f, first, "its template has a specialization")
		case first.parent != nil && first.parent.parent.is("LambdaExpr"):
			p.checkLambda(f, first)
		case first.child("OverrideAttr") != nil && !overrides:
			p.fixSignature(f, first, "its method overrides a library's")
		case f.oldStyle && slices.ContainsFunc(f.declarations, func(n *node) bool { return n.child("ParmVarDecl") != nil && n.child("CompoundStmt") == nil }):
			p.fixValueParameters(f, first)
		}
	}
	for e, n := range p.externs {
		if !p.defined[e] {
			p.fix(e.slot, n, "it is defined outside the files")
		}
	}
}

// unlist takes a library's function out of the graph, though the user's files declare it.
func (f *function) unlist() {
	for _, e := range append(slices.Clip(f.parameters), f.entity) {
		if e.slot != nil {
			e.slot.listed = false
		}
	}
}

// checkLambda frees only what a library's call of it would convert.
func (p *program) checkLambda(f *function, at *node) {
	f.strict = true
	p.fix(f.slot, at, "it is the result of a lambda")
	for _, parameter := range f.parameters {
		if parameter.shared || p.shapeOf(parameter.typ) != scalar {
			p.fix(parameter.slot, at, "a lambda takes it by reference")
		}
	}
}

// compare sets a function beside those of its name, and reports whether it overrides one.
func (p *program) compare(f *function, namesakes []*function) (overrides bool) {
	for _, g := range namesakes {
		if g == f || len(g.parameters) != len(f.parameters) || f.generic != nil && g.generic != nil {
			continue
		}
		same := p.signature(f, "double") == p.signature(g, "double")
		if same && g.declarations[0].Virtual {
			overrides = true
			tieSignatures(f, g)
		}
		if same || f.name != g.name {
			continue
		}
		f.strict = true
		if p.signature(f, "float") == p.signature(g, "float") {
			f.hasTwin = f.hasTwin || p.signature(f, "float") == p.signature(g, "double") && p.expand(resultType(g.declarations[0].Type).String()) == "float"
			p.fixSignature(f, f.declarations[0], "its function has an overload for floats")
		}
	}
	return overrides
}
