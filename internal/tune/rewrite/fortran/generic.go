package fortran

import "slices"

// A specific is a procedure that a generic name may stand for.
type specific struct {
	procedure *scope  // nil if it was not found
	binding   *symbol // through which an object calls it
}

func (p *program) specificsOf(generic *symbol, object *scope) (all []specific) {
	if generic.scope.kind != "type" {
		for _, name := range generic.specifics {
			all = append(all, specific{procedure: p.procedureNamed(generic.scope, name)})
		}
		return all
	}
	for s := object; s != nil; s = s.extended {
		if inherited := s.symbols[generic.name]; inherited != nil {
			for _, name := range inherited.specifics {
				binding := object.component(name)
				all = append(all, specific{p.boundProcedure(binding), binding})
			}
		}
	}
	return all
}

// dummies returns the dummy arguments that a call lists.
func (s specific) dummies() []*symbol {
	all := s.procedure.dummies
	if s.binding == nil || s.binding.has["nopass"] || len(all) == 0 {
		return all
	}
	k := max(0, slices.IndexFunc(all, func(dummy *symbol) bool { return dummy.name == s.binding.passed }))
	return slices.Delete(slices.Clone(all), k, k+1)
}

// linkGenerics hides the specific procedures that a change of kind could confuse with each other.
func (p *program) linkGenerics() {
	p.specifics = map[string][]specific{}
	var generics []*symbol
	for _, s := range p.scopes {
		for _, sym := range s.ordered {
			if !sym.has["generic"] {
				continue
			}
			generics = append(generics, sym)
			if s.kind != "type" {
				p.specifics[sym.name] = append(p.specifics[sym.name], p.specificsOf(sym, nil)...)
			}
		}
	}
	for _, sym := range generics {
		own := p.specificsOf(sym, sym.scope)
		rivals := own
		if sym.scope.kind != "type" {
			rivals = p.specifics[sym.name]
		}
		for _, a := range own {
			confused := func(b specific) bool { return a.procedure != b.procedure && !p.differ(a, b) }
			switch {
			case a.procedure == nil:
			case sym.has["operator"] || isIntrinsic(sym.name):
				a.procedure.implementation().hidden = "extends an operator or an intrinsic"
			case slices.ContainsFunc(rivals, confused):
				a.procedure.implementation().hidden = "only its kinds tell from another of the generic " + sym.name
			}
		}
	}
}

// differ reports whether the arguments of two procedures differ in more than their kinds.
func (p *program) differ(a, b specific) bool {
	if b.procedure == nil {
		return false
	}
	return p.requiresOther(a.dummies(), b.dummies()) || p.requiresOther(b.dummies(), a.dummies())
}

// requiresOther reports whether a second list of dummies needs an argument that the first cannot take in any kind.
func (p *program) requiresOther(first, second []*symbol) bool {
	for k, dummy := range second {
		switch {
		case dummy.has["optional"]:
		case k >= len(first):
			return true
		default:
			x, y := p.typeOf(dummy), p.typeOf(first[k])
			if x.rank != y.rank && !x.vague && !y.vague || x.base != y.base && x.base != "" && y.base != "" || x.derived != y.derived {
				return true
			}
		}
	}
	return false
}

// dummyFor returns the dummy that takes an argument, or nil.
func dummyFor(dummies []*symbol, k int, arg *expr) *symbol {
	if arg.keyword != "" {
		k = slices.IndexFunc(dummies, func(dummy *symbol) bool { return dummy != nil && dummy.name == arg.keyword })
	}
	if k < 0 || k >= len(dummies) {
		return nil
	}
	return dummies[k]
}

// choose returns the specific procedures that may take some arguments. One that takes their ranks comes before an elemental one.
func (p *program) choose(all []specific, args []*expr, values []value) []specific {
	for _, elementally := range []bool{false, true} {
		var chosen []specific
		for _, s := range all {
			isNew := !slices.ContainsFunc(chosen, func(other specific) bool { return other.procedure == s.procedure })
			if isNew && (s.procedure == nil || p.mayTake(s, args, values, elementally && s.procedure.isElemental)) {
				chosen = append(chosen, s)
			}
		}
		if chosen != nil && (elementally || !slices.ContainsFunc(values, func(v value) bool { return v.vague || v.base == "" })) {
			return chosen
		}
	}
	return nil
}

func (p *program) mayTake(s specific, args []*expr, values []value, anyRank bool) bool {
	dummies := s.dummies()
	given := map[*symbol]bool{}
	for k, v := range values {
		dummy := dummyFor(dummies, k, args[k])
		if dummy == nil {
			return false
		}
		given[dummy] = true
		want := p.typeOf(dummy)
		switch {
		case v.base == "":
		case v.rank != want.rank && !anyRank && !v.vague && !want.vague:
			return false
		case want.base == "":
		case v.base != want.base, v.class != want.class && v.class != unknown && want.class != unknown, !v.derived.extends(want.derived):
			return false
		}
	}
	return !slices.ContainsFunc(dummies, func(dummy *symbol) bool { return !given[dummy] && !dummy.has["optional"] })
}

func (s *scope) extends(ancestor *scope) bool {
	for s != nil && s != ancestor {
		s = s.extended
	}
	return s == ancestor
}
