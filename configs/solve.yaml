# Settings for: idem solve A B -o X --config configs/solve.yaml
# Flags and IDEM_* variables override them. docs/command.md lists every key.
version: 1

# The solution is the true one, rounded once, unless refine is below 30.
refine: 30          # below 30, the most steps of refinement; 0 turns it off
prove: false        # true asks for a proof in place of the probes, in three to five times as long

# A solution that misses a tolerance is written, and the exit code is 3.
max-backward-error: 1.0e-15   # |b - A x| / (|A| |x| + |b|), in the infinity norm
max-forward-error: 1.0e-12    # the bound on the relative error of x

# These change only the speed.
precision: auto     # of the first factors: double, or mixed for float32
method: auto        # or certified, fpe, superacc
ranks: auto         # the launcher's tasks, or 1
grid: auto          # as square as the ranks allow, or rows by columns: 2x4
block: auto
threads: auto       # on each rank
