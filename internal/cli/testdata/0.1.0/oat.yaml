# idem oat tune --config examples/precision/cloud/variables.yaml
version: 1
sources: cloud.f90
vary: variables

setup: gfortran -c constants.f90 cloud.f90 main.f90
build: >-
  gfortran -O2 -ftree-vectorize -fvect-cost-model=dynamic -march=native -ffast-math
  --param vect-epilogues-nomask=0 cloud.f90 main.o -o cloud
run: ./cloud "$OAT_SIZE" "$OAT_INPUT"
size: 256
input: 0
neighbors: [1, 2, 3, 4, 5]

max-error: 1.0e-5
floor: 1.0e-6      # mixing ratios below this count as zeros
runs: 20
