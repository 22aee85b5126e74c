format: idem-profile
version: 1
hardware:
  platform: linux/amd64
  cpu: Some CPU, cpu family 25, model 1
  cpus: 64
  caches: 32K 32K 512K 32768K
  kernels: avx2
origin:
  node: n1
  date: 2026-12-01T12:00:00Z
  program: 0.1.0
  objective: time
tuning:
  ordered-tiles:
    - {from: 100, to: 900, rows: 4, cols: 12, unroll: 4, depth: 192, width: 144}
  exact-lu:
    - {from: 100, to: 900, block: 48}
  threads: 32
  parallel-work: 262144
  slice-cost: 70
signature: avx2-424f7adfb125
