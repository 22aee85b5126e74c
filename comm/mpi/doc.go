// Package mpi runs the ranks of a
// [github.com/idem/idem/comm.Comm] on Open MPI or MPICH.
//
// It is empty unless built with the tag mpi and MPI's compiler wrapper:
//
//	CC=mpicc go build -tags mpi
//
// It then has two functions. Adopt is for a program that initialises MPI
// itself, and Main for one that does not:
//
//	func Adopt(handle int) (comm.Comm, error)
//	func Main(body func(world comm.Comm) error)
//
// Buffers may be of any length. MPI sees only copies of them, in C's memory, so
// Go's heap is safe on networks that pin pages. A failed MPI call returns as
// an error. Broadcasts are only sure to advance while their ranks are inside MPI.
package mpi
