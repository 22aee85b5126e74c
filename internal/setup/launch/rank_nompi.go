//go:build !mpi

package launch

// HasMPI reports whether the binary was built with the tag mpi.
const HasMPI = false

// MPIVersion returns the name and version of the MPI library, or "" without one.
func MPIVersion() string { return "" }

func obstacleToMPI(Task) (cause, remedy string) {
	return "this binary was built without MPI", "rebuild it with mpicc on the PATH, or start one task and use --ranks"
}

func runRank(Task, func(*World) int) { panic("launch: built without MPI") }
