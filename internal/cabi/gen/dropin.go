package main

import (
	"fmt"
	"strings"

	"github.com/idem/idem/internal/blas/signatures"
)

var dropInFiles = []file{
	{"cmd/libidem_blas/listed_generated.c", "// " + notice + "\n\n#include \"bridge.h\"\n", func(r routine) string { return r.fortranSymbol() + r.cblasSymbol() }, ""},
	{"cmd/libidem_blas/listed_generated.go", goHead, routine.goEntry, "}\n"},
}

const goHead = "// " + notice + `

//go:build linux && cgo

package main

import (
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/typed"
	"github.com/idem/idem/internal/cabi"
	"github.com/idem/idem/internal/engine"
)

var listed = [...]routine{
`

// flagTypes names each kind of flag, in package cblas and for its macro in bridge.h.
var flagTypes = map[signatures.Kind]string{signatures.Transpose: "Transpose", signatures.Uplo: "Uplo", signatures.Diag: "Diag", signatures.Side: "Side"}

// call spells the macro that takes a routine to Go.
func (r routine) call(macro string, arguments ...[]string) string {
	return wrapped(fmt.Sprintf("%s(LISTED + %d, %s)", macro, r.number, join(arguments...)), "\n\t\t")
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

func (r routine) byValue(p signatures.Parameter) bool {
	return p.Kind != signatures.Array && p.Kind != signatures.Rotation && r.cType(p.Kind) != "void"
}

func (r routine) cblasSymbol() string {
	symbol := "cblas_" + r.Name
	parameters := r.each(func(p signatures.Parameter) string {
		if r.byValue(p) {
			return r.cType(p.Kind) + " " + p.Name
		}
		return r.pointer(p)
	})
	arguments := r.each(func(p signatures.Parameter) string {
		if flag := flagTypes[p.Kind]; flag != "" {
			return fmt.Sprintf("%s(%s)", strings.ToUpper(flag), p.Name)
		} else if r.byValue(p) {
			return "&" + p.Name
		}
		return p.Name
	})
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

func (r routine) goArgument(i int, kind signatures.Kind) string {
	t, _ := r.valueType(kind)
	switch kind {
	case signatures.Integer:
		return fmt.Sprintf("a.Int(%d)", i)
	case signatures.Scalar, signatures.RealScalar:
		return fmt.Sprintf("*(*%v)(a[%d])", t, i)
	case signatures.Array:
		return fmt.Sprintf("cabi.Array[%v](a[%d])", t, i)
	case signatures.Pivots:
		return fmt.Sprintf("cabi.Array[int32](a[%d])", i)
	case signatures.Rotation:
		return fmt.Sprintf("rotationFlag[%v](a[%d]), rotationEntries[%[1]v](a[%[2]d])", t, i)
	}
	return fmt.Sprintf("cblas.%s(letter(a[%d]))", flagTypes[kind], i)
}

func (r routine) goEntry() string {
	callee, layout, arguments := r.Callee(), "_", []string{"o"}
	if r.Level > 1 {
		layout, arguments = "l", append(arguments, "l")
	}
	if r.Level == signatures.LAPACK {
		callee = fmt.Sprintf("cabi.%s[%v]", r.Function, r.Type)
	}
	for i, p := range r.Parameters {
		arguments = append(arguments, r.goArgument(i, p.Kind))
	}
	call, place := fmt.Sprintf("%s(%s)", callee, join(arguments)), len(r.Parameters)
	body := "return " + call
	if r.Result != signatures.None {
		store := map[signatures.Kind]string{signatures.Info: "int32(result)", signatures.Index: "int32(result+1)"}[r.Result]
		if store == "" {
			store = "result"
		}
		body = fmt.Sprintf("result, err := %s\n\t\tstore(a[%d], %s)\n\t\treturn err", call, place, store)
	}
	return fmt.Sprintf("\tfunc(o *engine.Options, %s cblas.Layout, a *cabi.Arguments) error { // %s\n\t\t%s\n\t},\n", layout, r.Name, body)
}
