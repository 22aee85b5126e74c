version: 1
budget: 5s
parts: [exact-lu, selector, plan, calibration]
gemm-sizes: 100
lu-sizes: 90
meter: none
idle-watts: 20
core-watts: 5
max-error: 1.0e-10
