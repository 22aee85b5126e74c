// Package gpu opens NVIDIA GPUs for the other packages, whose option On takes one. A GPU
// changes no bit of any result. docs/gpu.md tells which work it takes.
//
// It works on Linux, in a program built with the tag cuda. That loads the CUDA driver, NVRTC, cuBLAS
// and cuSPARSE of CUDA 12 or 13 when a GPU is opened, and needs none of them before.
//
// This package has run against a stand-in for those libraries, and not yet on a GPU.
package gpu

import "github.com/idem/idem/solvers/internal/call"

// A Card has the methods Name and Close. Any number of goroutines may use it at once, and take turns.
type Card = call.Card

// Open returns the GPU with an index, from 0, if it reproduces the CPU's bits in a short test.
// It compiles the kernels, which takes a few seconds. The GPU then takes up to three quarters of its free memory, as it needs it.
func Open(index int) (*Card, error) { return call.OpenGPU(index) }
