/* What a CUDA compiler declares by itself, so that clang can read CUDA as C++, with any version of the toolkit's headers. */
#if !__has_include(<cuda_runtime.h>)
#error "reading CUDA needs the toolkit's cuda_runtime.h: set CUDA_HOME, or name its folder in include"
#endif
#pragma clang system_header
#include <cuda_runtime.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#undef __global__
#undef __device__
#undef __host__
#undef __shared__
#undef __constant__
#undef __managed__
#undef __launch_bounds__
#define __global__
#define __device__
#define __host__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)

extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
extern const int warpSize;
void __syncthreads(), __syncwarp(unsigned = 0), __threadfence(), __threadfence_block();
int __syncthreads_or(int), __syncthreads_and(int), __syncthreads_count(int);
int __mul24(int, int), __popc(unsigned), __ffs(int), __clz(int), __all_sync(unsigned, int), __any_sync(unsigned, int);
unsigned __umul24(unsigned, unsigned), __ballot_sync(unsigned, int), __activemask();
long long clock64(), __double_as_longlong(double);
double __longlong_as_double(long long), __hiloint2double(int, int);
int __double2hiint(double), __double2loint(double);
double __dadd_rn(double, double), __dmul_rn(double, double), __ddiv_rn(double, double), __drcp_rn(double), __dsqrt_rn(double);
float __fdividef(float, float), __saturatef(float), __fmul_rn(float, float), __fadd_rn(float, float);
extern "C" {
double rsqrt(double) noexcept;
float rsqrtf(float) noexcept;
}
template <class A, class B> auto min(A a, B b) -> decltype(a + b);
template <class A, class B> auto max(A a, B b) -> decltype(a + b);
template <class T> T __ldg(const T *);
template <class T> T __shfl_sync(unsigned, T, int, int = 32);
template <class T> T __shfl_up_sync(unsigned, T, unsigned, int = 32);
template <class T> T __shfl_down_sync(unsigned, T, unsigned, int = 32);
template <class T> T __shfl_xor_sync(unsigned, T, int, int = 32);
template <class T, class U> T atomicAdd(T *, U);
template <class T, class U> T atomicSub(T *, U);
template <class T, class U> T atomicMin(T *, U);
template <class T, class U> T atomicMax(T *, U);
template <class T, class U> T atomicInc(T *, U);
template <class T, class U> T atomicOr(T *, U);
template <class T, class U> T atomicAnd(T *, U);
template <class T, class U> T atomicExch(T *, U);
template <class T, class U, class V> T atomicCAS(T *, U, V);
