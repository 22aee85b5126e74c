//go:build (linux || darwin) && (amd64 || arm64) && !nopeer

package peer

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/ebitengine/purego"
)

// Open loads the shared library at path.
func Open(path string) (*BLAS, error) {
	// Global symbols take precedence over the BLAS that a ScaLAPACK was linked with.
	library, err := load(path, purego.RTLD_GLOBAL, "dgemm_", "dgesv_", "dgetrf_", "dgetf2_", "dtrsv_", "ddot_", "dnrm2_", "dasum_", "idamax_")
	if err != nil {
		return nil, err
	}
	l := &BLAS{Path: path, lookUp: lookUpIn(library), Core: text(library, "openblas_get_corename")}
	if words := strings.Fields(text(library, "openblas_get_config")); len(words) >= 2 {
		l.Version = words[0] + " " + words[1]
	}
	purego.RegisterLibFunc(&l.dgemm, library, "dgemm_")
	purego.RegisterLibFunc(&l.dgesv, library, "dgesv_")
	purego.RegisterLibFunc(&l.dgetrf, library, "dgetrf_")
	purego.RegisterLibFunc(&l.dgetf2, library, "dgetf2_")
	purego.RegisterLibFunc(&l.dtrsv, library, "dtrsv_")
	purego.RegisterLibFunc(&l.ddot, library, "ddot_")
	purego.RegisterLibFunc(&l.dnrm2, library, "dnrm2_")
	purego.RegisterLibFunc(&l.dasum, library, "dasum_")
	purego.RegisterLibFunc(&l.idamax, library, "idamax_")
	for _, name := range []string{"openblas_set_num_threads", "MKL_Set_Num_Threads", "bli_thread_set_num_threads"} {
		if address(library, name) != 0 {
			purego.RegisterLibFunc(&l.setThreads, library, name)
			break
		}
	}
	return l, nil
}

// OpenRoutines loads a library for [BLAS.Routine] alone. It must have the named routines, but needs no LAPACK.
func OpenRoutines(path string, names ...string) (*BLAS, error) {
	var symbols []string
	for _, name := range names {
		symbols = append(symbols, name+"_")
	}
	library, err := load(path, purego.RTLD_LOCAL, symbols...)
	if err != nil {
		return nil, err
	}
	return &BLAS{Path: path, lookUp: lookUpIn(library)}, nil
}

func lookUpIn(library uintptr) func(symbol string) func([]uintptr) {
	return func(symbol string) func([]uintptr) {
		entry := address(library, symbol)
		if entry == 0 {
			return nil
		}
		return func(words []uintptr) { purego.SyscallN(entry, words...) }
	}
}

// OpenScaLAPACK loads the shared library at path, to run on the given BLAS and
// on the MPI that this process has started.
func OpenScaLAPACK(path string, on *BLAS) (*ScaLAPACK, error) {
	if runtime.GOOS != "linux" {
		return nil, errors.New("only on Linux can ScaLAPACK be made to use another BLAS")
	}
	library, err := load(path, purego.RTLD_LOCAL, "Cblacs_get", "Cblacs_gridinit", "Cblacs_exit", "pdgemm_", "pdgesv_", "pdpotrf_")
	if err != nil {
		return nil, err
	}
	blas, err := load(on.Path, purego.RTLD_GLOBAL)
	if err != nil {
		return nil, err
	}
	if !takesPrecedence(library, "MPI_Init") {
		return nil, fmt.Errorf("%s was built for an MPI that this binary does not use", path)
	}
	if !takesPrecedence(blas, "dgemm_") {
		return nil, fmt.Errorf("%s would run on a BLAS loaded earlier, and not on %s", path, on.Path)
	}
	s := &ScaLAPACK{contexts: map[gridShape]int32{}}
	purego.RegisterLibFunc(&s.calloc, purego.RTLD_DEFAULT, "calloc")
	purego.RegisterLibFunc(&s.free, purego.RTLD_DEFAULT, "free")
	purego.RegisterLibFunc(&s.blacsGet, library, "Cblacs_get")
	purego.RegisterLibFunc(&s.gridInit, library, "Cblacs_gridinit")
	purego.RegisterLibFunc(&s.blacsExit, library, "Cblacs_exit")
	purego.RegisterLibFunc(&s.pdgemm, library, "pdgemm_")
	purego.RegisterLibFunc(&s.pdgesv, library, "pdgesv_")
	purego.RegisterLibFunc(&s.pdpotrf, library, "pdpotrf_")
	return s, nil
}

// OpenLoops loads the shared library at path, which is built from bench/batchloops.c, to run on the given BLAS.
func OpenLoops(path string, on *BLAS) ([]Loop, error) {
	library, err := load(path, purego.RTLD_LOCAL, "dgemm_loop", "xsmm_loop")
	if err != nil {
		return nil, err
	}
	blas, err := load(on.Path, purego.RTLD_GLOBAL)
	if err != nil {
		return nil, err
	}
	l := new(loopLibrary)
	purego.RegisterLibFunc(&l.dgemm, library, "dgemm_loop")
	purego.RegisterLibFunc(&l.xsmm, library, "xsmm_loop")
	return l.loops(address(blas, "dgemm_")), nil
}

func load(path string, scope int, required ...string) (library uintptr, err error) {
	library, err = purego.Dlopen(path, purego.RTLD_NOW|scope)
	if err != nil {
		return 0, fmt.Errorf("cannot load a peer: %w", err)
	}
	for _, name := range required {
		if address(library, name) == 0 {
			return 0, errors.Join(fmt.Errorf("%s has no %s", path, name), purego.Dlclose(library))
		}
	}
	return library, nil
}

// address returns 0 for a symbol that neither the library nor its dependencies define.
func address(library uintptr, name string) uintptr {
	symbol, _ := purego.Dlsym(library, name)
	return symbol
}

// takesPrecedence reports whether the process's references to name bind to the library's.
func takesPrecedence(library uintptr, name string) bool {
	return address(purego.RTLD_DEFAULT, name) == address(library, name)
}

// text returns the result of the named function, or "" if there is none.
func text(library uintptr, name string) string {
	if address(library, name) == 0 {
		return ""
	}
	var get func() string
	purego.RegisterLibFunc(&get, library, name)
	return get()
}
