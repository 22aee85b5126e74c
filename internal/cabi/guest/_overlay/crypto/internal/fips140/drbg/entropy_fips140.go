package drbg

// Go's own file reserves 32 MiB, in every process that loads the library, for a mode that start.c never sets.
func getEntropy() *[SeedSize]byte { panic("idem's libraries do not run in FIPS 140 mode") }
