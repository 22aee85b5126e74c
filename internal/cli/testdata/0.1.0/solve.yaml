# Settings for: idem solve A B -o X --config configs/solve.yaml
# Flags and IDEM_* variables override them. docs/command.md lists every key.
version: 1

# These define the bits of the result.
arith: exact        # or ordered, at the speed and accuracy of an ordinary BLAS
precision: double   # or mixed: float32 factors where the data allow, refined to the same accuracy
refine: 30          # the most steps of refinement; 0 turns it off

# A solution that misses a tolerance is written, and the exit code is 3.
max-backward-error: 1.0e-15   # |b - A x| / (|A| |x| + |b|), in the infinity norm
max-forward-error: 1.0e-12    # the estimated relative error of x

# These change only the speed.
method: auto        # or certified, fpe, superacc
ranks: auto         # the launcher's tasks, or 1
grid: auto          # as square as the ranks allow, or rows by columns: 2x4
block: auto
threads: auto       # on each rank
