package fortran

import (
	"slices"
	"strings"
)

// blasRoutines has the arguments of the routines of the BLAS and LAPACK that have a twin in single precision,
// and no threshold of their own: "a" for an array, "s" for a real scalar that is only read, and "-" for another.
var blasRoutines = map[string]string{
	"dasum": "-a-", "dnrm2": "-a-", "idamax": "-a-", "ddot": "-a-a-", "dcopy": "-a-a-", "dswap": "-a-a-",
	"dscal": "-sa-", "daxpy": "-sa-a-", "drot": "-a-a-ss",
	"dgemv": "---sa-a-sa-", "dgbmv": "-----sa-a-sa-", "dsymv": "--sa-a-sa-", "dger": "--sa-a-a-", "dsyr": "--sa-a-", "dsyr2": "--sa-a-a-",
	"dtrmv": "----a-a-", "dtrsv": "----a-a-",
	"dgemm": "-----sa-a-sa-", "dsymm": "----sa-a-sa-", "dsyrk": "----sa-sa-", "dsyr2k": "----sa-a-sa-", "dtrmm": "------sa-a-", "dtrsm": "------sa-a-",
	"dlacpy": "---a-a-", "dgetrf": "--a---", "dgetrs": "---a--a--", "dgesv": "--a--a--",
	"dpotrf": "--a--", "dpotrs": "---a-a--", "dposv": "---a-a--", "dtrtrs": "-----a-a--",
}

// blasResults has the types of the functions among them, in single precision.
var blasResults = map[string]string{"dasum": "real(4), ", "dnrm2": "real(4), ", "ddot": "real(4), ", "idamax": "integer, "}

func singleTwin(routine string) string { return strings.Replace(routine, "d", "s", 1) }

// callsBLAS reports whether a call of an external procedure that is not at hand can go to its twin in single precision.
func (w *walker) callsBLAS(e *expr, values []value, sym *symbol) bool {
	roles, preamble := blasRoutines[e.head.text], w.scope.unit().preamble
	isExternal := sym == nil && !w.mayImport(w.scope, e.head.text, map[*scope]bool{}) ||
		sym != nil && sym.has["external"] && sym.standIn == nil && sym.interfaceName() == ""
	isFunction := e != w.st.call
	if roles == "" || len(roles) != len(values) || !isExternal || isFunction != (blasResults[e.head.text] != "") || w.externals[e.head.text] != nil {
		return false
	}
	twin := singleTwin(e.head.text)
	if preamble == nil || preamble.file != w.st.file || w.st.file.included || w.unusedName(twin) != twin {
		return false
	}
	for k, v := range values {
		isArray := v.variable != nil && (v.variable.rank > 0 || v.variable.common == nil)
		if e.args[k].keyword != "" || roles[k] == 'a' && !isArray || roles[k] == 's' && (v.class != real8 || v.constant && !v.fitsSingle()) {
			return false
		}
	}
	return true
}

// blasCall ties the arrays of a call, and lets the routine and its scalars follow them.
func (w *walker) blasCall(e *expr, values []value) value {
	name := e.head.text
	roles := blasRoutines[name]
	first := values[strings.IndexByte(roles, 'a')]
	for k, v := range values {
		switch roles[k] {
		case 'a':
			why := "it is passed to " + name + ", which needs the variable itself"
			w.write(e.args[k], v)
			w.tie(v, first, why)
		case 's':
			w.cast(e.args[k], v, first.lowered)
		default:
			w.fixedArgument(e.args[k], v, "it is passed to "+name+" as another type")
		}
	}
	if first.lowered {
		w.edits.Replace(e.head.Span, singleTwin(name))
		w.declareExternal(blasResults[name] + "external :: " + singleTwin(name))
	}
	switch {
	case name == "idamax":
		return anInteger
	case blasResults[name] == "":
		return value{}
	}
	return value{class: real8, base: "real", lowered: first.lowered, operand: first.operand}
}

// declareExternal adds a declaration to the unit, once.
func (w *walker) declareExternal(declaration string) {
	unit := w.scope.unit()
	if !slices.Contains(w.introduced[unit], declaration) {
		w.introduced[unit] = append(w.introduced[unit], declaration)
		w.declareAfter(unit.preamble, declaration)
	}
}
