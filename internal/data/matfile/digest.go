package matfile

import (
	"crypto/sha256"
	"fmt"
)

// Digest returns the SHA-256, in hex, of a matrix's values, little-endian, in row order.
func Digest(shape Shape, source Source) string {
	hash := sha256.New()
	_ = writeValues(hash, shape, source) // a hash takes every write
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// DigestIndices is Digest for 64-bit integers.
func DigestIndices(values []int) string {
	return fmt.Sprintf("%x", sha256.Sum256(encodeIndices(values)))
}
