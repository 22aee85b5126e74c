//go:build !mpi

package launch

import "os"

// HasMPI reports whether the binary was built with the tag mpi.
const HasMPI = false

// MPIVersion returns the name and version of the MPI library, or "" without one.
func MPIVersion() string { return "" }

func runRank(self task, _ func(*World) int) {
	self.explainRefusal("this binary was built without MPI",
		"rebuild it with mpicc on the PATH, or start one task and use --ranks")
	os.Exit(exitRefused)
}
