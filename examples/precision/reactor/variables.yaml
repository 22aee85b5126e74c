# idem oat tune --config examples/precision/reactor/variables.yaml
version: 1
sources: reactor.c

build: cc -O3 -fno-math-errno reactor.c main.c -lm -o reactor
run: ./reactor "$OAT_SIZE" "$OAT_INPUT"
size: 2000
input: 0
neighbors: [1, 2]

max-error: 1.0e-5
runs: 10
