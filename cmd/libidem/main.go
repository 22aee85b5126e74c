//go:build linux && cgo

// Libidem is the C library: its headers declare it, the modules in fortran/ bind it to
// Fortran, and "make lib" builds it. Each symbol is a C function in symbols/, which calls
// one of the functions that this package exports.
package main

func main() {}
