package main

import (
	"fmt"

	"github.com/idem/idem/internal/blas/signatures"
)

const callsHead = "// " + notice + `

package cabi

import (
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/typed"
	"github.com/idem/idem/internal/engine"
)

// Calls has one for each of [Listed].
var Calls = [...]Call{
`

func (r routine) goArgument(i int, kind signatures.Kind) string {
	t, _ := r.valueType(kind)
	switch kind {
	case signatures.Integer:
		return fmt.Sprintf("a.Int(%d)", i)
	case signatures.Scalar, signatures.RealScalar:
		return fmt.Sprintf("*(*%v)(a[%d])", t, i)
	case signatures.Array:
		return fmt.Sprintf("Array[%v](a[%d])", t, i)
	case signatures.Pivots:
		return fmt.Sprintf("Array[int32](a[%d])", i)
	case signatures.Rotation:
		return fmt.Sprintf("rotationFlag[%v](a[%d]), rotationEntries[%[1]v](a[%[2]d])", t, i)
	}
	return fmt.Sprintf("cblas.%s(letter(a[%d]))", flagTypes[kind], i)
}

func (r routine) goCall() string {
	callee, layout, arguments := r.Callee(), "_", []string{"o"}
	if r.Level > 1 {
		layout, arguments = "l", append(arguments, "l")
	}
	if r.HasPivots() {
		callee = fmt.Sprintf("%s[%v]", r.Function, r.Type)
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
	return fmt.Sprintf("\tfunc(o *engine.Options, %s cblas.Layout, a *Arguments) error { // %s\n\t\t%s\n\t},\n", layout, r.Name, body)
}
