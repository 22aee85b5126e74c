//go:build mpi

package launch

// #include <mpi.h>
import "C"

import (
	"os"
	"strings"
)

// HasMPI reports whether the binary was built with the tag mpi.
const HasMPI = true

// MPIVersion returns the name and version of the MPI library, or "" without one.
func MPIVersion() string {
	line, _, _ := strings.Cut(libraryDescription(), "\n")
	name, _, _ := strings.Cut(line, ",")
	return strings.Join(strings.Fields(strings.Replace(name, "Version:", "", 1)), " ")
}

// libraryDescription includes, for MPICH, the options that it was built with.
func libraryDescription() string {
	var text [C.MPI_MAX_LIBRARY_VERSION_STRING]C.char
	var length C.int
	C.MPI_Get_library_version(&text[0], &length)
	return C.GoString(&text[0])
}

func isOpenMPI() bool { return strings.HasPrefix(MPIVersion(), "Open MPI") }

// obstacleToMPI returns why MPI cannot start, if that is known.
func obstacleToMPI(self Task) (cause, remedy string) {
	if !initWouldFail(self) {
		return "", ""
	}
	return "gave " + MPIVersion() + " no way to join them", rightLaunchers()
}

// initWouldFail knows the wrong launchers under which MPI_Init does not return a
// world of one, but ends every task with a page of text.
func initWouldFail(self Task) bool {
	offersPMIx, offersPMI := os.Getenv("PMIX_RANK") != "", os.Getenv("PMI_RANK")+os.Getenv("PMI_PORT") != ""
	if isOpenMPI() {
		return self.launcher == srun && !offersPMIx
	}
	lacksPMIx := strings.HasPrefix(MPIVersion(), "MPICH") && self.launcher != pals && !strings.Contains(libraryDescription(), "pmix")
	return lacksPMIx && offersPMIx && !offersPMI
}

func rightLaunchers() string {
	if isOpenMPI() {
		return "use that library's own mpirun, or srun --mpi=pmix"
	}
	return "use that library's own mpiexec, or srun --mpi=pmi2"
}
