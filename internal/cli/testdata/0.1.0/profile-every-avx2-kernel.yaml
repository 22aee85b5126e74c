format: idem-profile
version: 1
hardware:
  platform: linux/amd64
  cpu: AMD EPYC, cpu family 25, model 17
  cpus: 2
  caches: 32K 32K 1024K 32768K
  kernels: avx2
origin:
  node: node1
  date: 2026-12-31T07:28:47Z
  program: 0.1.0
  objective: time
tuning:
  exact-tiles:
    - from: 0
      to: 100
      rows: 2
      cols: 12
      unroll: 8
      depth: 8
      width: 4096
    - from: 100
      to: 200
      rows: 2
      cols: 12
      unroll: 4
      depth: 1024
      width: 1
    - from: 200
      to: 300
      rows: 2
      cols: 12
      unroll: 16
      depth: 192
      width: 96
  ordered-tiles:
    - from: 0
      to: 100
      rows: 6
      cols: 8
      unroll: 8
      depth: 8
      width: 4096
    - from: 100
      to: 200
      rows: 6
      cols: 8
      unroll: 4
      depth: 1024
      width: 1
    - from: 200
      to: 300
      rows: 4
      cols: 12
      unroll: 8
      depth: 192
      width: 96
    - from: 300
      to: 400
      rows: 4
      cols: 12
      unroll: 4
      depth: 8
      width: 4096
  float32-tiles:
    - from: 0
      to: 100
      rows: 6
      cols: 16
      unroll: 8
      depth: 8
      width: 4096
    - from: 100
      to: 200
      rows: 6
      cols: 16
      unroll: 4
      depth: 1024
      width: 1
    - from: 200
      to: 300
      rows: 4
      cols: 24
      unroll: 8
      depth: 192
      width: 96
    - from: 300
      to: 400
      rows: 4
      cols: 24
      unroll: 4
      depth: 8
      width: 4096
  exact-lu:
    - from: 64
      to: 128
      block: 48
  ordered-lu:
    - from: 64
      to: 128
      block: 48
  exact-grid-lu:
    - from: 64
      to: 128
      block: 48
  ordered-grid-lu:
    - from: 64
      to: 128
      block: 48
  threads: 2
  parallel-work: 65536
  slice-cost: 70
  gpu-method: ozaki-gpu-batched
signature: avx2-f3d8f0735e0c
