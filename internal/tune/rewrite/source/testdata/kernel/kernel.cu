#include <cstdio>
__constant__ double weights[2];
__device__ double damp(double x) { return exp(-x) * 0.5 + min(x, 1.0); }

__global__ void smooth(const double *in, double *out, double gain) {
  __shared__ double tile[32], spare[32];
  tile[threadIdx.x] = spare[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  atomicAdd(out, gain * weights[1] * damp(tile[31 - threadIdx.x]) + rsqrt(spare[0]));
}

int main() {
  double host[64] = {1}, given[2] = {1, 2}, sum, *field, *total;
  size_t bytes = 64 * sizeof(double);
  cudaMalloc((void **)&field, bytes);
  cudaMalloc(&total, sizeof(double));
  cudaMemcpy(field, host, bytes, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(weights, given, sizeof given);
  smooth<<<2,
           32>>>(field, total, 0.25);
  cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDeviceToHost);
  printf("%.17g\n", sum);
  cudaFree(field);
  cudaFree(total);
}
