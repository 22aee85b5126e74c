package backend

import (
	"errors"
	"strings"

	"github.com/idem/idem/internal/blas/cblas"
)

// The panics have gonum's words, since callers that recover compare them.

// mustBLAS panics if a BLAS routine has refused an argument.
func mustBLAS(err error) {
	if err != nil {
		panic("blas: " + complaint(err))
	}
}

// mustLAPACK is mustBLAS for LAPACK.
func mustLAPACK(err error) {
	if err == nil {
		return
	}
	switch err {
	case cblas.ArgumentError{Name: "trans", Fault: cblas.BadFlag}:
		panic("lapack: bad Trans")
	case cblas.ArgumentError{Name: "uplo", Fault: cblas.BadFlag}:
		panic("lapack: bad Uplo")
	case cblas.ArgumentError{Name: "ipiv", Fault: cblas.Short}:
		panic("lapack: bad length of ipiv")
	}
	panic("lapack: " + complaint(err))
}

var spellings = map[string]string{
	"trans": "transpose", "transa": "transpose", "transb": "transpose", "uplo": "triangle", "diag": "diagonal", "side": "side",
	"flag": "rotm flag", "kl": "kL", "ku": "kU",
}

func complaint(err error) string {
	bad, _ := errors.AsType[cblas.ArgumentError](err)
	name, respelled := spellings[bad.Name]
	if !respelled {
		name = bad.Name
	}
	switch bad.Fault {
	case cblas.BadFlag:
		return "illegal " + name
	case cblas.Negative:
		return name + " < 0"
	case cblas.Zero:
		return "zero " + strings.TrimPrefix(name, "inc") + " index increment"
	case cblas.SmallStride:
		return "bad leading dimension of " + strings.ToUpper(strings.TrimPrefix(name, "ld"))
	case cblas.Short:
		return "insufficient length of " + name
	}
	return err.Error()
}

// lengthOfPair refuses what gonum does, and the reference BLAS allows, in level 1. It returns n.
func lengthOfPair(n, incX, incY int) int {
	switch {
	case incX == 0:
		mustBLAS(cblas.ArgumentError{Name: "incx", Fault: cblas.Zero})
	case incY == 0:
		mustBLAS(cblas.ArgumentError{Name: "incy", Fault: cblas.Zero})
	case n < 0:
		mustBLAS(cblas.ArgumentError{Name: "n", Fault: cblas.Negative})
	}
	return n
}

// lengthOfOne is lengthOfPair for a lone vector, which gonum takes to be empty if it runs backwards.
func lengthOfOne(n, incX int) int {
	if incX < 0 {
		return 0
	}
	return lengthOfPair(n, incX, 1)
}
