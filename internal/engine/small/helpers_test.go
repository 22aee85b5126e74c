package small

import "flag"

var effort = flag.Int("effort", 1, "multiplies the number of random trials")

func trials(n int) int { return n * *effort }
