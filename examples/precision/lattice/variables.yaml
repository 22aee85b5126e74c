# idem oat tune --config examples/precision/lattice/variables.yaml
version: 1
sources: lattice.cpp
flags: -std=c++14

build: c++ -std=c++14 -O3 -fno-math-errno lattice.cpp -o lattice
run: ./lattice "$OAT_SIZE" "$OAT_INPUT"
size: 2000
input: 0
neighbors: [1, 2]

max-error: 2.0e-6
runs: 10
