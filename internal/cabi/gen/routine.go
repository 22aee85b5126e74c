package main

import (
	"fmt"
	"strings"

	"github.com/idem/idem/internal/blas/signatures"
)

// routine has the number by which C names it to Go.
type routine struct {
	signatures.Routine
	number int
}

// flagTypes names each kind of flag, in package cblas and for its macro in flags.h.
var flagTypes = map[signatures.Kind]string{signatures.Transpose: "Transpose", signatures.Uplo: "Uplo", signatures.Diag: "Diag", signatures.Side: "Side"}

// each spells the routine's parameters.
func (r routine) each(spell func(p signatures.Parameter) string) (list []string) {
	for _, p := range r.Parameters {
		list = append(list, spell(p))
	}
	return list
}

func name(p signatures.Parameter) string { return p.Name }

func isStorage(p signatures.Parameter) bool {
	return p.Kind == signatures.Array || p.Kind == signatures.Pivots
}

// valueType returns the number type of one value of a kind, unless that is an integer or a flag.
func (r routine) valueType(kind signatures.Kind) (t signatures.Type, ok bool) {
	switch kind {
	case signatures.Scalar, signatures.Array, signatures.Rotation:
		return r.Type, true
	case signatures.RealScalar:
		return r.Type.Real(), true
	case signatures.Double:
		return signatures.Float64, true
	}
	return 0, false
}

// cType returns the C type of one value of a kind. As in CBLAS, that is void if it is complex.
func (r routine) cType(kind signatures.Kind) string {
	if t, ok := r.valueType(kind); ok {
		return [...]string{"float", "double", "void", "void"}[t]
	}
	return "int"
}

// pointer declares a parameter that is passed by address.
func (r routine) pointer(p signatures.Parameter) string {
	if p.Written {
		return fmt.Sprintf("%s *%s", r.cType(p.Kind), p.Name)
	}
	return fmt.Sprintf("const %s *%s", r.cType(p.Kind), p.Name)
}

func (r routine) byValue(p signatures.Parameter) bool {
	return !isStorage(p) && p.Kind != signatures.Rotation && r.cType(p.Kind) != "void"
}

// cParameter declares a parameter as CBLAS does.
func (r routine) cParameter(p signatures.Parameter) string {
	if r.byValue(p) {
		return r.cType(p.Kind) + " " + p.Name
	}
	return r.pointer(p)
}

// address spells what Fortran would pass for a cParameter.
func (r routine) address(p signatures.Parameter) string {
	switch flag := flagTypes[p.Kind]; {
	case flag != "":
		return fmt.Sprintf("%s(%s)", strings.ToUpper(flag), p.Name)
	case r.byValue(p):
		return "&" + p.Name
	}
	return p.Name
}
