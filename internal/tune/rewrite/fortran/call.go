package fortran

import (
	"math"
	"slices"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// call handles a reference to a function or a subroutine.
func (w *walker) call(e *expr, subroutine bool) value {
	if e.form == selection {
		w.callsUnknown = w.st
		return w.expr(e)
	}
	name := e.head.text
	sym := w.lookup(w.scope, name)
	if sym != nil && sym.procedure == nil && !sym.has["generic"] && sym.scope.result == sym {
		sym = w.lookup(sym.scope.parent, name) // in a function, whose result has its name
	}
	if sym == nil && !subroutine {
		if v, found := w.intrinsic(e); found {
			return v
		}
	}
	if sym == nil && subroutine || sym != nil && sym.has["external"] && sym.declared == nil && !sym.has["dummy"] {
		sym = w.externals.symbols[name]
	}
	if sym != nil && sym.procedure != nil && !sym.has["generic"] {
		return w.knownCall(e, sym.procedure)
	}
	w.escape(sym, name, "it is called without its interface")
	var result value
	if sym != nil {
		w.keep(sym, "it is a function")
		result.class, result.kind = w.typeOf(sym).class, w.typeOf(sym).kind
	}
	if subroutine || result.class != discrete || !slices.ContainsFunc(e.args, func(arg *expr) bool { return arg.form == triplet }) {
		w.callsUnknown = w.st // it is no substring
	}
	w.unknownArguments(e.args, name)
	return result
}

func (w *walker) unknownArguments(args []*expr, callee string) {
	for _, arg := range args {
		w.fixedArgument(arg, w.expr(arg), callee)
	}
}

// fixedArgument passes a value to a procedure that wants it in its original type.
func (w *walker) fixedArgument(arg *expr, v value, callee string) {
	if arg.head.kind == name {
		w.written[w.lookup(w.scope, arg.head.text)] = true
	}
	w.keep(v.variable, "it is passed to "+callee+", whose interface is not known")
	w.restore(arg, v)
}

func (w *walker) knownCall(e *expr, callee *scope) value {
	w.called[callee] = w.st
	cloned := w.clone != nil && w.clone.original == callee
	isLowered := func(s *symbol) bool {
		_, lowered := w.lowered[s]
		return cloned && w.clone.lowered[s] || !cloned && lowered && w.lowered[s] == ""
	}
	if cloned && w.edits != nil {
		w.edits.Replace(e.head.Span, w.clone.name)
	}
	rank := 0
	for k, arg := range e.args {
		v := w.expr(arg)
		dummy := callee.symbols[arg.keyword]
		if arg.keyword == "" && k < len(callee.dummies) {
			dummy = callee.dummies[k]
		}
		switch {
		case w.isDouble(dummy):
			w.argument(arg, v, dummy, isLowered(dummy))
		case dummy != nil && dummy.readOnly() && v.variable == nil:
			w.restore(arg, v)
		default:
			w.fixedArgument(arg, v, callee.name)
		}
		if dummy != nil && dummy.rank == 0 { // an array here makes the call elemental
			rank = max(rank, v.rank)
		}
	}
	if callee.result == nil {
		return value{}
	}
	v := w.variable(callee.result)
	v.variable, v.lowered, v.rank = nil, isLowered(callee.result) && w.edits != nil, max(v.rank, rank)
	return v
}

func (s *symbol) readOnly() bool { return s.has["intent in"] || s.has["value"] }

// argument passes a value to a dummy argument in double precision.
func (w *walker) argument(arg *expr, v value, dummy *symbol, lowered bool) {
	castable := dummy.rank == 0 || v.rank > 0
	if v.variable != nil {
		castable = castable && dummy.readOnly() && !dummy.has["allocatable"] && !dummy.has["pointer"] && !dummy.has["target"] &&
			!v.variable.has["optional"] && !v.variable.has["assumed size"] && (!dummy.has["optional"] || !v.variable.has["allocatable"])
		w.written[v.variable] = w.written[v.variable] || !dummy.readOnly()
	}
	switch {
	case v.variable != nil && (!castable || dummy.rank > 0 || w.clone != nil):
		w.ties = append(w.ties, tie{v.variable, dummy, w.st.position(), castable})
	case v.class != real8 || !castable || v.constant && !v.fitsSingle():
		w.keep(dummy, "it is given an argument that cannot be cast")
		w.fixedArgument(arg, v, dummy.scope.name)
		return
	default:
		w.store(w.variable(dummy), v)
	}
	if !lowered {
		w.restore(arg, v)
	} else if !v.lowered && w.edits != nil {
		w.lower(arg)
	}
}

// An intrinsic is a function whose real arguments and result have one kind.
type intrinsic struct {
	kind    rewrite.OpKind
	fold    func(float64) float64
	reduces bool
}

var generics = func() map[string]intrinsic {
	table := map[string]intrinsic{
		"abs": {fold: math.Abs}, "sqrt": {kind: rewrite.Root, fold: math.Sqrt}, "norm2": {kind: rewrite.Root, reduces: true},
		"sum": {reduces: true}, "maxval": {reduces: true}, "minval": {reduces: true},
		"product": {kind: rewrite.Multiply, reduces: true}, "dot_product": {kind: rewrite.Multiply, reduces: true},
		"matmul": {kind: rewrite.Multiply}, "mod": {kind: rewrite.Divide}, "modulo": {kind: rewrite.Divide}, "hypot": {kind: rewrite.Root},
		"atan2": {kind: rewrite.Elementary},
	}
	for name := range strings.FieldsSeq("min max sign dim merge transpose reshape cshift spread huge tiny epsilon") {
		table[name] = intrinsic{}
	}
	for name, fold := range map[string]func(float64) float64{
		"exp": math.Exp, "log": math.Log, "log10": math.Log10, "sin": math.Sin, "cos": math.Cos, "tan": math.Tan,
		"asin": math.Asin, "acos": math.Acos, "atan": math.Atan, "sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh,
		"asinh": math.Asinh, "acosh": math.Acosh, "atanh": math.Atanh, "erf": math.Erf, "erfc": math.Erfc, "gamma": math.Gamma,
	} {
		table[name] = intrinsic{kind: rewrite.Elementary, fold: fold}
	}
	return table
}()

var (
	// specifics take double precision only. Their generic names lack the "d" and the "1".
	specifics = strings.Fields("dabs dsqrt dexp dlog dlog10 dsin dcos dtan dasin dacos datan datan2 dsinh dcosh dtanh dmax1 dmin1 dsign dmod ddim")
	// anyKind take a real of any kind and give no real.
	anyKind = strings.Fields("int nint floor ceiling size lbound ubound shape allocated present maxloc minloc count any all isnan len len_trim trim")
	// otherIntrinsics change no argument.
	otherIntrinsics = strings.Fields(`kind selected_real_kind precision range digits exponent fraction scale spacing nearest aint anint
		cmplx dcmplx aimag conjg transfer pack unpack eoshift findloc float dfloat sngl idint idnint log_gamma iand ior ishft storage_size`)
)

func (w *walker) intrinsic(e *expr) (v value, found bool) {
	name := e.head.text
	specific := slices.Contains(specifics, name)
	if specific {
		name = strings.TrimSuffix(name[1:], "1")
	}
	generic, found := generics[name]
	switch {
	case found:
		if v = w.generic(name, generic, e.args); specific && v.lowered {
			w.edits.Replace(e.head.Span, name)
		}
	case slices.Contains(anyKind, name):
		v.class = discrete
		w.all(e.args)
	case (name == "real" || name == "dble") && len(e.args) > 0:
		v = w.conversion(e)
	case slices.Contains(otherIntrinsics, name):
		values := w.all(e.args)
		for k, arg := range e.args {
			w.restore(arg, values[k])
		}
		v = inquiry(name, e.args, values)
	default:
		return v, false
	}
	return v, true
}

func (w *walker) generic(name string, f intrinsic, args []*expr) value {
	values := w.all(args)
	v := w.combine(f.kind, args, values, true)
	switch {
	case f.reduces && len(args) == 1 || name == "dot_product":
		v.rank = 0
	case name == "huge" || name == "tiny" || name == "epsilon":
		v.rank, v.follows = 0, name == "epsilon" && v.follows
	case f.fold != nil && len(values) == 1 && values[0].known:
		v.known, v.number = true, f.fold(values[0].number)
	}
	return v
}

// conversion handles real(x, kind) and dble(x).
func (w *walker) conversion(e *expr) value {
	from := w.expr(e.args[0])
	to := value{class: real4}
	switch {
	case e.head.text == "dble":
		to.class = real8
	case len(e.args) == 2 && e.args[0].keyword != "kind":
		w.expr(e.args[1])
		to = w.realOfKind(w.scope, e.args[1])
	case len(e.args) > 1 || from.class == unknown: // the real part of a complex number keeps its kind
		to.class = unknown
	}
	to.rank, to.constant, to.known, to.number = from.rank, from.constant, from.known, from.number
	to.follows = from.follows || from.class == discrete
	w.store(to, from)
	return to
}

// inquiry evaluates the functions that define kinds, as compilers for IEEE arithmetic do.
func inquiry(name string, args []*expr, values []value) value {
	kind := 0.0
	switch {
	case name == "kind" && len(values) == 1:
		kind = map[class]float64{real4: 4, real8: 8}[values[0].class]
	case name == "selected_real_kind":
		for k, v := range values {
			single, double := 6.0, 15.0 // digits
			if args[k].keyword == "r" || args[k].keyword == "" && k == 1 {
				single, double = 37, 307 // powers of ten
			}
			switch {
			case !v.known || v.number > double:
				kind = 16
			case v.number > single:
				kind = max(kind, 8)
			default:
				kind = max(kind, 4)
			}
		}
	default:
		return value{}
	}
	return value{class: discrete, constant: true, known: kind > 0, number: kind}
}
