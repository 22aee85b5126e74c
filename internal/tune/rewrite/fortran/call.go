package fortran

import (
	"slices"

	"github.com/idem/idem/internal/tune/rewrite"
)

func (w *walker) subroutine(e *expr) {
	if e.form == selection {
		w.selection(e, true)
	} else {
		w.call(e, true)
	}
}

// interfaceName returns what a symbol is declared as by "procedure(name)", if anything.
func (s *symbol) interfaceName() string {
	if d := s.typeDeclaration(); d != nil && d.base == "procedure" {
		return spelled(d.selector)
	}
	return ""
}

// callable returns what a name means where it is called, and the procedure if that is at hand.
func (p *program) callable(st *statement, s *scope, name string) (*symbol, *scope) {
	sym := p.lookup(s, name)
	for host := s; host != nil; host = host.parent {
		if host.isProcedure() && host.name == name && (sym == nil || sym == host.result) {
			return nil, host // which calls itself
		}
	}
	switch {
	case sym == nil, sym.has["external"] && !sym.has["dummy"] && sym.procedure == nil && sym.interfaceName() == "":
		return sym, p.external(name, st.file)
	case sym.has["generic"] || sym.has["ambiguous"]:
		return sym, nil
	case sym.standIn != nil && sym.standIn.firstPeer().kind != "dummy":
		return sym, sym.standIn.firstPeer()
	case sym.formula != nil:
		return sym, sym.formula
	}
	return sym, sym.procedure
}

// call handles a reference to a function or a subroutine.
func (w *walker) call(e *expr, isSubroutine bool) value {
	name, values := e.head.text, w.argumentValues(e.args)
	sym, callee := w.callable(w.st, w.scope, name)
	mayBeIntrinsic := sym == nil && (callee == nil || !w.scope.within(callee)) || sym != nil && sym.has["intrinsic"]
	var chosen []specific
	if sym != nil && sym.has["generic"] {
		chosen = w.choose(w.specificsOf(sym, nil), e.args, values)
		if chosen == nil {
			chosen = w.choose(w.specifics[sym.name], e.args, values)
		}
		if len(chosen) == 1 {
			callee = chosen[0].procedure
		}
		mayBeIntrinsic = chosen == nil
	}
	isTyped := isSubroutine || sym != nil || callee != nil && w.scope.within(callee)
	if sym != nil && sym.standIn != nil {
		w.callsUnknown = w.st
	}
	switch {
	case mayBeIntrinsic && isSubroutine && intrinsicSubroutines[name] && callee == nil:
		w.intrinsicSubroutine(e, values)
		return value{}
	case mayBeIntrinsic && !isSubroutine && isIntrinsic(name):
		return w.intrinsic(e, values)
	case callee != nil && isTyped:
		return w.knownCall(e, values, specific{procedure: callee})
	case w.callsBLAS(e, values, sym):
		return w.blasCall(e, values)
	case sym != nil && sym.standIn != nil && w.tests != nil:
		return w.emptyCall(e, values, sym)
	case sym != nil && sym.definition != nil && chosen == nil:
		w.arguments(e.args, values, sym.definition, sym.definition.fields())
		return value{base: "type", derived: sym.definition}
	case sym != nil && w.procedureNamed(sym.scope, sym.interfaceName()) != nil:
		return w.indirectCall(e, values, specific{procedure: w.procedureNamed(sym.scope, sym.interfaceName())})
	}
	return w.unknownCall(e, values, sym)
}

func (w *walker) unknownCall(e *expr, values []value, sym *symbol) value {
	w.callsUnknown = w.st
	w.lacksExternal = w.lacksExternal || (sym == nil || sym.standIn == nil && !sym.has["generic"]) && !isOfLibrary(e.head.text)
	result := value{vague: true, carries: elsewhere}
	why := "it is called without its interface"
	if sym != nil && sym.has["generic"] {
		why = "the arguments of a call of the generic " + sym.name + " are not understood"
		for k := range values {
			values[k].derived = nil // which a procedure in Fortran takes
		}
		w.eachField(sym.definition, func(field *symbol) { w.keep(field, why) })
	} else if sym != nil {
		w.keep(sym, "it is a function")
		declared := w.typeOf(sym)
		result.class, result.base, result.kind, result.vague = declared.class, declared.base, declared.kind, declared.base == ""
	}
	w.escape(sym, e.head.text, why)
	w.unknownArguments(e.args, values, e.head.text)
	return result
}

// boundCall handles the call of a procedure through an object.
func (w *walker) boundCall(e *expr, object value, binding *symbol) value {
	args := e.subscripts()
	values := w.argumentValues(args)
	w.write(e.args[0], object)
	w.eachField(object.derived, func(field *symbol) { w.pin(field, "its object is used as a whole") })
	chosen := []specific{{w.boundProcedure(binding), binding}}
	if binding.has["generic"] {
		chosen = w.choose(w.specificsOf(binding, object.derived), args, values)
	} else if binding.bound == "" {
		chosen[0].procedure = w.procedureNamed(binding.scope, binding.interfaceName())
	}
	switch {
	case len(chosen) != 1 || chosen[0].procedure == nil:
		w.keepComponents(binding.name, "a call through an object is not understood")
		w.unknownArguments(args, values, binding.name)
		w.callsUnknown = w.st
		return value{vague: true}
	case binding.standIn != nil:
		w.callsUnknown = w.st
	case chosen[0].binding.bound == "" || chosen[0].binding.has["overridden"]:
		return w.indirectCall(e, values, chosen[0])
	}
	return w.knownCall(e, values, chosen[0])
}

// indirectCall handles the call of some procedure that has the interface of another.
func (w *walker) indirectCall(e *expr, values []value, like specific) value {
	w.escapeProcedure(like.procedure, "other procedures may be called in its place")
	w.callsUnknown = w.st
	return w.knownCall(e, values, like)
}

func (w *walker) unknownArguments(args []*expr, values []value, callee string) {
	for k, arg := range args {
		why := "it is passed to " + callee + ", whose interface is not known"
		w.expose(values[k], why)
		w.fixedArgument(arg, values[k], why)
	}
}

// fixedArgument passes a value to a procedure that wants it in its original type, and may change it.
func (w *walker) fixedArgument(arg *expr, v value, why string) {
	w.write(arg, v)
	w.keep(v.variable, why)
	w.escapeProcedure(v.procedure, why)
	w.noteCopy(v.variable, value{carries: elsewhere})
	if s := v.variable; s != nil && s.common != nil && s.rank == 0 {
		for _, member := range s.common.members[slices.Index(s.common.members, s):] {
			w.keep(member, "a procedure that is given a member of its common block may take it for an array")
		}
	}
	if v.variable == nil { // which is lowered only if the call never runs
		w.restore(arg, v)
	}
}

// isLowered reports whether an argument or the result of a procedure is in single precision in this call.
func (w *walker) isLowered(s *symbol, callee *scope) bool {
	if w.clone != nil && w.clone.original == callee {
		return w.clone.lowered[s] && w.edits != nil
	}
	newName, lowered := w.lowered[s]
	return lowered && newName == ""
}

func (w *walker) noteCall(callee *scope) {
	w.called[callee], w.callees[w.scope.unit()] = w.st, append(w.callees[w.scope.unit()], callee)
}

func (w *walker) knownCall(e *expr, values []value, target specific) value {
	callee := target.procedure.implementation()
	target.procedure = callee
	w.noteCall(callee)
	w.lacksExternal = w.lacksExternal || !callee.hasBody() && !callee.hasPeers && !callee.parent.isAbstract
	if w.clone != nil && w.clone.original == callee {
		if e.form == selection {
			w.escapeProcedure(callee, "it is called through an object")
		} else if w.edits != nil {
			w.edits.Replace(e.head.Span, w.clone.name)
		}
	}
	dummies := target.dummies()
	w.arguments(e.subscripts(), values, callee, dummies)
	if callee.result == nil {
		return value{}
	}
	v := w.variable(callee.result)
	v.variable, v.lowered = nil, w.isLowered(callee.result, callee)
	for _, arg := range values {
		if callee.isElemental {
			v.rank, v.vague = max(v.rank, arg.rank), v.vague || arg.vague
		}
	}
	return v
}

// arguments passes values to the dummies of a procedure or a statement function, or to the components of a type.
func (w *walker) arguments(args []*expr, values []value, callee *scope, dummies []*symbol) {
	for k, arg := range args {
		v, dummy := values[k], dummyFor(dummies, k, arg)
		if dummy == nil {
			why := "the arguments of a call of " + callee.name + " do not match it"
			w.escapeProcedure(callee, why)
			w.fixedArgument(arg, v, why)
			continue
		}
		readOnly := dummy.readOnly() || callee.kind == "formula" || callee.kind == "type"
		switch {
		case readOnly && !dummy.has["pointer"]:
		case w.passedTo != nil && arg.isDesignator():
			w.passedTo[dummy] = append(w.passedTo[dummy], w.lookup(w.scope, arg.head.text))
		default:
			w.write(arg, v)
		}
		switch {
		case isNull(arg), callee.kind == "type" && (v.class == discrete || v.class == real4): // which is converted
		case dummy.standIn != nil:
			w.passProcedure(v, dummy.standIn)
		case v.procedure != nil:
			w.escapeProcedure(v.procedure, "it is passed as an argument")
			w.keep(dummy, "it is given a procedure")
		case w.isDouble(dummy):
			w.argument(arg, v, dummy, callee, readOnly)
		case v.variable != nil && (w.tests != nil || v.lowered) && w.typeOf(dummy).base == "integer":
			w.puns = append(w.puns, pun{w.st, arg, v, "it is passed to " + callee.name + " as integers"})
		case v.variable != nil:
			w.fixedArgument(arg, v, "it is passed to "+callee.name+" as another type")
		case v.derived != nil && w.typeOf(dummy).derived == nil && dummy.typeDeclaration() != nil && dummy.typeDeclaration().base != "class":
			w.expose(v, "its object is passed to "+callee.name+" as another type")
		default:
			w.restore(arg, v)
		}
	}
}

// argument passes a value to a dummy argument in double precision.
func (w *walker) argument(arg *expr, v value, dummy *symbol, callee *scope, readOnly bool) {
	castable := dummy.rank == 0 || v.rank > 0
	if s := v.variable; s != nil {
		mayBeAbsent := s.has["optional"] || dummy.has["optional"] && (s.has["allocatable"] || s.has["pointer"])
		castable = castable && readOnly && !dummy.has["allocatable"] && !dummy.has["pointer"] && !dummy.has["target"] &&
			!mayBeAbsent && (!s.has["assumed size"] || v.rank == 0)
		if s.rank == 0 && dummy.rank > 0 && s.common != nil {
			w.fixedArgument(arg, v, "it is passed to "+callee.name+" as an array")
		}
		if !readOnly {
			w.noteCopy(s, w.variable(dummy))
		}
	}
	w.noteCopy(dummy, v)
	switch {
	case v.variable != nil && (!castable || dummy.rank > 0 || w.clone != nil):
		why := rewrite.Reason{Position: w.st.position(), Text: "it is passed to " + callee.name + ", which needs the variable itself"}
		w.ties = append(w.ties, tie{v.variable, dummy, why, castable})
	case v.base == "integer" && w.tests != nil:
		w.puns = append(w.puns, pun{w.st, arg, w.variable(dummy), "it is given integers"})
	case v.class != real8 || !castable || v.constant && !v.fitsSingle():
		w.keep(dummy, "it is given an argument that cannot be cast")
		w.expose(v, "its object is passed to "+callee.name+" as another type")
		w.restore(arg, v)
		return
	default:
		w.store(w.variable(dummy), v)
	}
	w.cast(arg, v, w.isLowered(dummy, callee))
}
