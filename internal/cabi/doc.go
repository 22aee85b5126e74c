// Package cabi holds what the C libraries have in common: settings from the environment,
// C's pointers, flags and batches as Go's, and the guard against a panic. The C that
// runs Go inside another program is in guest/, and guest.h describes it.
package cabi

//go:generate go run ./gen
