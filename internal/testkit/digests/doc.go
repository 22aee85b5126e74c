// Package digests holds only a test: the results of a fixed set of calls must have the digests
// in testdata, on every CPU and in every release. CI also runs it on emulated CPUs.
//
// Whether those bits are the right ones is for the other tests to say, against package oracle.
// After adding a case, record it with go test -record. That never changes a recorded digest.
package digests
