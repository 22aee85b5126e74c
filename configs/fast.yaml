# A reproducible solve with the speed and accuracy of an ordinary LU, and a bound on its error:
#   idem solve A B -o X --config configs/fast.yaml
# It serves idem lu and idem gemm too, which use only the arithmetic.
version: 1

arith: ordered
refine: 0

# With no refinement the backward error grows with the order of the matrix,
# and the forward error with its condition number too.
max-backward-error: 1.0e-12
max-forward-error: 1.0e-6
