# Settings for: idem gemm A B -o OUT --config configs/ozaki.yaml
# Flags and IDEM_* variables override them. docs/ozaki.md defines the tolerance.
version: 1

# This defines the bits: each sum may lose this much, relative to the largest
# entry of its row of A times the largest of its column of B.
max-product-error: 1.0e-12    # or, in its place, slices: 3

# This changes only the speed.
method: ozaki
