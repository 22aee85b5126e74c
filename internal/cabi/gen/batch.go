package main

import (
	"fmt"

	"github.com/idem/idem/internal/blas/signatures"
)

const batchHeaderHead = "/* " + notice + ` */

/*
 * Batches of batch_count calls. idem.h has the conventions. Each argument of the single
 * routine becomes an array, but for the layout. Those of matrices and pivots have an address
 * for each member. The others have one value for all with IDEM_BATCH_FIXED, and one for each
 * with IDEM_BATCH_VARIABLE. A member gets the bits of the single call.
 *
 * info is null, or gets for each member 0, or the column of its first bad pivot, or minus
 * the position of its bad argument. Such a member is left as it is: in a fixed batch so are
 * all, and in a variable one the others run. -1 is a fault of the whole call. The status is
 * IDEM_BAD_ARGUMENT if any entry is negative, or else IDEM_SINGULAR if any is positive.
 */
#ifndef IDEM_BATCH_H
#define IDEM_BATCH_H

#include "idem.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { IDEM_BATCH_FIXED = 1, IDEM_BATCH_VARIABLE = 2 };
`

const batchHeaderTail = `
#ifdef __cplusplus
}
#endif

#endif
`

const batchModuleHead = "! " + notice + `

! The batches of idem_batch.h, which describes them. Matrices and pivots are arrays of c_loc addresses.
module idem_batch
  use idem
  implicit none

  integer(c_int), parameter :: IDEM_BATCH_FIXED = 1, IDEM_BATCH_VARIABLE = 2

  interface`

func (r routine) batchPrototype() string {
	parameters := r.each(func(p signatures.Parameter) string {
		if isStorage(p) {
			p.Name = "const *" + p.Name
		}
		return r.pointer(p)
	})
	return wrapped(fmt.Sprintf("int idem_%s_batch(int layout, %s, int batch_count, int batch_opts, int *info, const idem_options *options)",
		r.Name, join(parameters)), "\n\t")
}

func (r routine) batchDefinition() string {
	return fmt.Sprintf("\n%s {\n\treturn BATCH(%d, %s);\n}\n", r.batchPrototype(), r.number, join(r.each(name)))
}

func (r routine) batchDeclaration() string { return "\n" + r.batchPrototype() + ";\n" }

func (r routine) batchInterface() string {
	const value = "integer(c_int), value"
	dummies := []dummy{{value, "layout", ""}}
	for _, p := range r.Parameters {
		dummies = append(dummies, dummy{r.fortranType(p) + ", intent(in)", p.Name, "(*)"})
	}
	return interfaceBody("idem_"+r.Name+"_batch", true, append(dummies,
		dummy{value, "batch_count", ""}, dummy{value, "batch_opts", ""},
		dummy{"integer(c_int), intent(out), optional", "info", "(*)"},
		dummy{"type(idem_options), intent(in), optional", "options", ""}))
}

func (r routine) fortranType(p signatures.Parameter) string {
	if isStorage(p) {
		return "type(c_ptr)"
	}
	if t, ok := r.valueType(p.Kind); ok {
		return [...]string{"real(c_float)", "real(c_double)", "complex(c_float_complex)", "complex(c_double_complex)"}[t]
	}
	return "integer(c_int)"
}
