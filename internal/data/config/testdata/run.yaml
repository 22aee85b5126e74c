version: 1
# Four ranks in a square.
arith: exact
ranks: 4
grid: 2x2
