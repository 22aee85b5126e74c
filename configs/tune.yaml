# Settings for: idem tune --config configs/tune.yaml
# These are the defaults. docs/tuning.md describes every key.
version: 1

budget: 3m          # --budget overrides it
parts: all          # or some, as in [exact-tiles, exact-lu, selector]
gemm-sizes: auto    # as large as the budget affords, or a list: [200, 600, 2000]
lu-sizes: auto
search: guided      # by the performance model; or exhaustive
seed: 0
device: cpu         # gpu also tunes the first GPU, with NVML as the meter

# A tolerance adds a precision plan to the profile. It changes bits, so only jobs with "plan: tuned" follow it.
max-error: none     # as in 1.0e-10
plan-matrix: auto   # or one like your own: gen:graded:2000

objective: time          # or energy
max-energy-ratio: none   # the most energy over the default's: 1.05, or 0.9 to save a tenth
meter: auto              # or rapl, nvml, rapl+nvml, none

# With no meter, a goal for energy needs a power model, whose figures are marked as estimates.
idle-watts: none    # of the node
core-watts: none    # more, for each busy CPU
