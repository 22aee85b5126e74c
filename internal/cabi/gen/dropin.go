package main

import (
	"fmt"

	"github.com/idem/idem/internal/blas/signatures"
)

const dropInHead = "// " + notice + `

#include "bridge.h"
#include "flags.h"
#include "listed_generated.h"
`

const numbersHead = "// " + notice + `

enum {
	LAST_UNLISTED = LISTED - 1,
`

func (r routine) numberName() string { return "\tROUTINE_" + r.Name + ",\n" }

func (r routine) dropInSymbols() string { return r.fortranSymbol() + r.cblasSymbol() }

// call spells the macro that takes a routine to Go.
func (r routine) call(macro string, arguments ...[]string) string {
	return wrapped(fmt.Sprintf("%s(ROUTINE_%s, %s)", macro, r.Name, join(arguments...)), "\n\t\t")
}

func definition(result, symbol string, parameters []string, body string) string {
	return fmt.Sprintf("\n%s {\n\t%s;\n}\n", wrapped(fmt.Sprintf("%s %s(%s)", result, symbol, join(parameters)), "\n\t"), body)
}

// resultType returns the C type in which Go leaves a function's result.
func (r routine) resultType() string {
	if t := r.cType(r.Result); t != "void" {
		return t
	}
	return r.cType(signatures.RealScalar) + " _Complex"
}

// returning spells the body of a function, whose result Go stores after the arguments.
func (r routine) returning(macro string, arguments []string, value string) string {
	return fmt.Sprintf("%s result = 0;\n\t%s;\n\treturn %s", r.resultType(), r.call(macro, arguments, []string{"&result"}), value)
}

// fortranSymbol leaves out the lengths that follow character arguments, which it does not read.
func (r routine) fortranSymbol() string {
	symbol, arguments := r.Name+"_", r.each(name)
	parameters := r.each(func(p signatures.Parameter) string {
		if flagTypes[p.Kind] != "" {
			return "const char *" + p.Name
		}
		return r.pointer(p)
	})
	switch {
	case r.Level == signatures.LAPACK:
		return definition("void", symbol, append(parameters, "int *info"), r.call("LAPACK", arguments))
	case r.Result != signatures.None:
		return definition(r.resultType(), symbol, parameters, r.returning("FORTRAN", arguments, "result"))
	}
	return definition("void", symbol, parameters, r.call("FORTRAN", arguments))
}

func (r routine) cblasSymbol() string {
	symbol, parameters, arguments := "cblas_"+r.Name, r.each(r.cParameter), r.each(r.address)
	switch {
	case r.Level == signatures.LAPACK:
		return ""
	case r.Level > 1:
		return definition("void", symbol, append([]string{"int layout"}, parameters...), r.call("CBLAS", arguments))
	case r.Result == signatures.None:
		return definition("void", symbol, parameters, r.call("CBLAS1", arguments))
	case r.Result == signatures.Index:
		return definition("size_t", symbol, parameters, r.returning("CBLAS1", arguments, "result ? result - 1 : 0"))
	case r.cType(r.Result) == "void":
		return definition("void", symbol+"_sub", append(parameters, "void *result"), r.call("CBLAS1", arguments, []string{"result"}))
	}
	return definition(r.resultType(), symbol, parameters, r.returning("CBLAS1", arguments, "result"))
}
