package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/idem/idem/internal/blas/signatures"
)

const sourceHead = "// " + notice + `

#include "flags.h"
#include "go.h"
#include "guest.h"

#define SINGLE(routine, info, ...) GUEST_CALL(goRoutine(routine, layout, (const void *[]){__VA_ARGS__, &(int){0}}, info, options))
#define BATCH(routine, ...) GUEST_CALL(goBatch(routine, layout, (const void *[]){__VA_ARGS__}, batch_count, batch_opts, info, options))
`

// The generated part of idem.h lies between these lines.
const (
	routinesStart = "/* From here, go generate in internal/cabi writes the declarations. */\n"
	routinesEnd   = "\n/* The generated declarations end here. */\n"
)

// remarks stand in idem.h before a routine's declarations.
var remarks = map[string]string{
	"Gemm":  "C = alpha op(A) op(B) + beta C",
	"Getrf": "info may be null. It gets 0 or, with IDEM_SINGULAR, the column of the first zero pivot; the factors are complete.",
	"Gesv":  `getrf and then, unless a pivot is zero, getrs. idem_dgesv gives the bits of "idem solve --refine 0".`,
	"Potrf": "Cholesky's factor of one triangle. info is as for getrf, with IDEM_NOT_POSITIVE_DEFINITE.",
	"Posv":  "potrf and then, if every pivot is positive, potrs. It does not refine.",
}

// withRoutines returns idem.h with its generated part up to date.
func withRoutines(header string) (string, error) {
	before, rest, started := strings.Cut(header, routinesStart)
	_, after, ended := strings.Cut(rest, routinesEnd)
	if !started || !ended {
		return "", errors.New("idem.h lacks the comments around its generated part")
	}
	return before + routinesStart + forEach(signatures.Single, routine.singleDeclaration) + routinesEnd + after, nil
}

func (r routine) singlePrototype() string {
	parameters := r.each(r.cParameter)
	if r.Result == signatures.Info {
		parameters = append(parameters, "int *info")
	}
	return wrapped(fmt.Sprintf("int idem_%s(int layout, %s, const idem_options *options)", r.Name, join(parameters)), "\n\t")
}

func (r routine) singleDeclaration() string {
	declaration := r.singlePrototype() + ";\n"
	switch remark := remarks[r.Function]; {
	case r.Type != signatures.Float32:
		return declaration
	case remark != "":
		return "\n/* " + remark + " */\n" + declaration
	}
	return "\n" + declaration
}

func (r routine) singleDefinition() string {
	info := "NULL"
	if r.Result == signatures.Info {
		info = "info"
	}
	call := wrapped(fmt.Sprintf("SINGLE(%d, %s, %s)", r.number, info, join(r.each(r.address))), "\n\t\t")
	return fmt.Sprintf("\n%s {\n\treturn %s;\n}\n", r.singlePrototype(), call)
}
