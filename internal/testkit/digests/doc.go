// Package digests holds only a test: the results of a fixed set of calls must have the digests
// in testdata, on every CPU and in every release. CI also runs it on emulated CPUs.
//
// The cases reach every routine in all its types and both arithmetics: at the sizes that have routes of their
// own, on data that need each exact tier, by every method on the CPU, and on several grids of ranks.
//
// Whether those bits are the right ones is for the other tests to say, against package oracle.
// After adding a case, record it with go test -record. That never changes a recorded digest.
package digests
