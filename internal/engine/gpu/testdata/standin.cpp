// A stand-in for the CUDA driver, NVRTC, cuBLAS and cuSPARSE, for tests. It is built against the real
// headers, and runs kernels.cu on the host. A stream does nothing until it is awaited, new memory holds
// junk, and what is left when the last context goes is an error. The environment sets it up:
//
//   STANDIN_GPUS=N      how many GPUs there are (1)
//   STANDIN_MEMORY=N    their bytes (1 GiB)
//   STANDIN_FAIL=NAME   a function that fails
//   STANDIN_FLUSH=1     kernels flush subnormal results to zero, as a faulty GPU might
#undef _FORTIFY_SOURCE // It forbids a jump to another stack.
#include <cublas_v2.h>
#include <cuda.h>
#include <cusparse.h>
#include <nvrtc.h>

#include <cmath>
#include <csetjmp>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <ucontext.h>
#include <vector>
#include <xmmintrin.h>

// ---- The threads of a block, which take turns between barriers ----

namespace device {
constexpr int THREADS = 256;
struct { unsigned x, y; } threadIdx, blockIdx;
jmp_buf scheduler;
std::function<void()> body;
struct Fiber {
	jmp_buf state;
	bool started, done;
	char stack[32 << 10];
} fibers[THREADS];

void __syncthreads() {
	if (!_setjmp(fibers[threadIdx.x].state)) _longjmp(scheduler, 1);
}

void serve() {
	for (;;) {
		body();
		fibers[threadIdx.x].done = true;
		__syncthreads();
	}
}

void resume(Fiber &fiber) {
	if (_setjmp(scheduler)) return;
	if (fiber.started) _longjmp(fiber.state, 1);
	ucontext_t context;
	getcontext(&context);
	context.uc_stack = {fiber.stack, 0, sizeof fiber.stack};
	makecontext(&context, serve, 0);
	fiber.started = true;
	setcontext(&context);
}

// runBlock aborts if some threads end while others wait at a barrier.
void runBlock() {
	for (int done = 0; done < THREADS;) {
		for (threadIdx.x = 0; threadIdx.x < THREADS; threadIdx.x++) {
			fibers[threadIdx.x].done = false;
			resume(fibers[threadIdx.x]);
			done += fibers[threadIdx.x].done;
		}
		if (done % THREADS != 0) abort();
	}
}

long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return (unsigned __int128)x * y >> 64; }

#undef __global__
#undef __device__
#undef __shared__
#undef __forceinline__
#undef __launch_bounds__
#define __global__
#define __device__
#define __shared__ static
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(threads)
#include "../kernels.cu"
#undef __noinline__

// A Kernel takes its arguments, and returns the call.
using Kernel = std::function<std::function<void()>(void **)>;

template <class... A> Kernel bind(void (*kernel)(A...)) {
	static_assert(((sizeof(A) == 8) && ...));
	return [=](void **next) { return std::function<void()>([=, values = std::tuple<A...>{*(A *)*next++...}] { std::apply(kernel, values); }); };
}

#define NAMED(kernel) {#kernel, bind(kernel)}
std::map<std::string, Kernel> kernels = {NAMED(chains), NAMED(norms), NAMED(certified), NAMED(finishWords), NAMED(members),
	NAMED(planLines), NAMED(cut), NAMED(compress), NAMED(ellProducts), NAMED(finishSlices)};
} // namespace GPU

// ---- Bookkeeping ----

struct CUstream_st { std::vector<std::function<void()>> queue; };
struct cublasContext { CUstream stream; bool native; };
struct cusparseContext { CUstream stream; };
struct cusparseSpMatDescr { int64_t rows, cols, nonzeros; int *starts, *columns; double *values; };
struct cusparseDnMatDescr { int64_t rows, cols, ld; double *values; };
struct cusparseDnVecDescr : cusparseDnMatDescr {};

namespace {
std::mutex turn;
thread_local int pushed;
int contexts, objects;
std::map<char *, size_t> allocations;
size_t allocated;

long setting(const char *name, long fallback) { return getenv(name) ? atol(getenv(name)) : fallback; }
size_t capacity() { return setting("STANDIN_MEMORY", 1 << 30); }
bool toldToFail(const char *name) { return getenv("STANDIN_FAIL") && !strcmp(getenv("STANDIN_FAIL"), name); }

bool onGPU(const void *start, size_t bytes) {
	auto after = allocations.upper_bound((char *)start);
	return after != allocations.begin() && (char *)start + bytes <= std::prev(after)->first + std::prev(after)->second;
}

bool onGPU(const cusparseDnMatDescr &m) { return m.rows > 0 && m.cols > 0 && m.ld >= m.rows && onGPU(m.values, 8 * (m.ld * (m.cols - 1) + m.rows)); }

template <class T> T *make(T value) { return objects++, new T(value); }
template <class T> void drop(T *object) { objects--, delete object; }
} // namespace

// Each library takes 0 for success, and 1 for some failure.
#define FUNCTION(Status, name, parameters, valid, ...) \
	extern "C" Status name parameters { \
		std::lock_guard<std::mutex> lock(turn); \
		if (toldToFail(#name) || !(valid)) return Status(1); \
		__VA_ARGS__; \
		return Status(0); \
	}
#define DRIVER(...) FUNCTION(CUresult, __VA_ARGS__)
#define NVRTC(...) FUNCTION(nvrtcResult, __VA_ARGS__)
#define BLAS(...) FUNCTION(cublasStatus_t, __VA_ARGS__)
#define SPARSE(...) FUNCTION(cusparseStatus_t, __VA_ARGS__)

// ---- The driver and the compiler ----

DRIVER(cuInit, (unsigned flags), flags == 0)
DRIVER(cuDriverGetVersion, (int *version), true, *version = CUDA_VERSION)
DRIVER(cuGetErrorName, (CUresult, const char **name), true, *name = "CUDA_ERROR_INVALID_VALUE")
DRIVER(cuDeviceGetCount, (int *count), true, *count = setting("STANDIN_GPUS", 1))
DRIVER(cuDeviceGet, (CUdevice *device, int ordinal), ordinal < setting("STANDIN_GPUS", 1), *device = ordinal)
DRIVER(cuDeviceGetName, (char *name, int length, CUdevice device), true, snprintf(name, length, "stand-in %d", device))
DRIVER(cuDeviceGetAttribute, (int *value, CUdevice_attribute which, CUdevice), true, *value = which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 9 : 0)
DRIVER(cuDevicePrimaryCtxRetain, (CUcontext *context, CUdevice), true, contexts++, *context = CUcontext(&contexts))
DRIVER(cuDevicePrimaryCtxRelease_v2, (CUdevice), --contexts > 0 || (objects == 0 && allocations.empty()))
DRIVER(cuCtxPushCurrent_v2, (CUcontext context), context == CUcontext(&contexts) && contexts > 0, pushed++)
DRIVER(cuCtxPopCurrent_v2, (CUcontext *), pushed, pushed--)
DRIVER(cuMemGetInfo_v2, (size_t *free, size_t *total), pushed, *total = capacity(), *free = capacity() - allocated)
DRIVER(cuMemAlloc_v2, (CUdeviceptr *address, size_t bytes), pushed && bytes > 0 && allocated + bytes <= capacity(),
	char *memory = (char *)memset(aligned_alloc(256, bytes + 256 - bytes % 256), 0x7B, bytes);
	allocations[memory] = bytes, allocated += bytes, *address = CUdeviceptr(memory))
DRIVER(cuMemFree_v2, (CUdeviceptr address), pushed && allocations.count((char *)address),
	allocated -= allocations[(char *)address], allocations.erase((char *)address), free((char *)address))
DRIVER(cuMemAllocHost_v2, (void **memory, size_t bytes), pushed, objects++, *memory = memset(malloc(bytes), 0x7B, bytes))
DRIVER(cuMemFreeHost, (void *memory), pushed, objects--, free(memory))
DRIVER(cuStreamCreate, (CUstream *stream, unsigned), pushed, *stream = make(CUstream_st{}))
DRIVER(cuStreamDestroy_v2, (CUstream stream), pushed && stream->queue.empty(), drop(stream))
DRIVER(cuStreamSynchronize, (CUstream stream), pushed, for (auto &step : stream->queue) step(); stream->queue.clear())
DRIVER(cuMemsetD8Async, (CUdeviceptr to, unsigned char with, size_t bytes, CUstream stream), pushed && onGPU((void *)to, bytes),
	stream->queue.push_back([=] { memset((void *)to, with, bytes); }))
DRIVER(cuMemcpyHtoDAsync_v2, (CUdeviceptr to, const void *from, size_t bytes, CUstream stream), pushed && onGPU((void *)to, bytes),
	stream->queue.push_back([=] { memcpy((void *)to, from, bytes); }))
DRIVER(cuMemcpyDtoHAsync_v2, (void *to, CUdeviceptr from, size_t bytes, CUstream stream), pushed && onGPU((void *)from, bytes),
	stream->queue.push_back([=] { memcpy(to, (void *)from, bytes); }))
DRIVER(cuModuleLoadData, (CUmodule *module, const void *image), pushed && !strcmp((const char *)image, "binary"), objects++, *module = CUmodule(&objects))
DRIVER(cuModuleUnload, (CUmodule), pushed, objects--)
DRIVER(cuModuleGetFunction, (CUfunction *function, CUmodule, const char *name), pushed && device::kernels.count(name), *function = CUfunction(&device::kernels[name]))

static void runGrid(std::function<void()> call, unsigned across, unsigned down) {
	unsigned mode = _mm_getcsr();
	_MM_SET_FLUSH_ZERO_MODE(setting("STANDIN_FLUSH", 0) ? _MM_FLUSH_ZERO_ON : _MM_FLUSH_ZERO_OFF);
	device::body = call;
	for (device::blockIdx.y = 0; device::blockIdx.y < down; device::blockIdx.y++) {
		for (device::blockIdx.x = 0; device::blockIdx.x < across; device::blockIdx.x++) device::runBlock();
	}
	_mm_setcsr(mode);
}

DRIVER(cuLaunchKernel, (CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX, unsigned blockY, unsigned blockZ,
		unsigned shared, CUstream stream, void **arguments, void **extra),
	pushed && gridX > 0 && gridY > 0 && gridY < 65536 && gridZ == 1 && blockX == device::THREADS && blockY * blockZ == 1 && !shared && !extra,
	stream->queue.push_back([=, call = (*(device::Kernel *)function)(arguments)] { runGrid(call, gridX, gridY); }))

static bool forbidsFusing(int count, const char *const *options) {
	return count > 0 && (!strcmp(*options, "--fmad=false") || forbidsFusing(count - 1, options + 1));
}

NVRTC(nvrtcCreateProgram, (nvrtcProgram *, const char *, const char *, int, const char *const *, const char *const *), true)
NVRTC(nvrtcDestroyProgram, (nvrtcProgram *), true)
NVRTC(nvrtcCompileProgram, (nvrtcProgram, int count, const char *const *options), forbidsFusing(count, options))
NVRTC(nvrtcGetProgramLogSize, (nvrtcProgram, size_t *bytes), true, *bytes = sizeof "the log")
NVRTC(nvrtcGetProgramLog, (nvrtcProgram, char *log), true, strcpy(log, "the log"))
NVRTC(nvrtcGetCUBINSize, (nvrtcProgram, size_t *bytes), true, *bytes = sizeof "binary")
NVRTC(nvrtcGetCUBIN, (nvrtcProgram, char *binary), true, strcpy(binary, "binary"))

// ---- cuBLAS, for Aᵀ·B with alpha 1 and beta 0. It sums backwards, since no order may matter. ----

BLAS(cublasCreate_v2, (cublasHandle_t *blas), pushed, *blas = make(cublasContext{}))
BLAS(cublasDestroy_v2, (cublasHandle_t blas), pushed, drop(blas))
BLAS(cublasSetStream_v2, (cublasHandle_t blas, cudaStream_t stream), pushed, blas->stream = stream)
BLAS(cublasSetMathMode, (cublasHandle_t blas, cublasMath_t mode), pushed,
	blas->native = mode == CUBLAS_DEFAULT_MATH && setting("CUBLAS_EMULATE_DOUBLE_PRECISION", 1) == 0)

static bool queueGemm(cublasHandle_t blas, cusparseDnMatDescr a, cusparseDnMatDescr b, cusparseDnMatDescr c) {
	blas->stream->queue.push_back([=] {
		for (int64_t j = 0; j < c.cols; j++) {
			for (int64_t i = 0; i < c.rows; i++) {
				double sum = 0;
				for (int64_t p = a.rows - 1; p >= 0; p--) sum += a.values[i * a.ld + p] * b.values[j * b.ld + p];
				c.values[j * c.ld + i] = sum;
			}
		}
	});
	return blas->native && onGPU(a) && onGPU(b) && onGPU(c);
}

#define PLAIN_PRODUCT pushed && transA == CUBLAS_OP_T && transB == CUBLAS_OP_N && *alpha == 1 && *beta == 0

BLAS(cublasDgemm_v2, (cublasHandle_t blas, cublasOperation_t transA, cublasOperation_t transB, int m, int n, int k,
		const double *alpha, const double *a, int lda, const double *b, int ldb, const double *beta, double *c, int ldc),
	PLAIN_PRODUCT && queueGemm(blas, {k, m, lda, (double *)a}, {k, n, ldb, (double *)b}, {m, n, ldc, c}))
BLAS(cublasDgemmStridedBatched, (cublasHandle_t blas, cublasOperation_t transA, cublasOperation_t transB, int m, int n, int k,
		const double *alpha, const double *a, int lda, long long aStride, const double *b, int ldb, long long bStride,
		const double *beta, double *c, int ldc, long long cStride, int count), PLAIN_PRODUCT,
	for (int i = 0; i < count; i++) {
		if (!queueGemm(blas, {k, m, lda, (double *)a + i * aStride}, {k, n, ldb, (double *)b + i * bStride}, {m, n, ldc, c + i * cStride})) return CUBLAS_STATUS_INVALID_VALUE;
	})

// ---- cuSPARSE. It multiplies the old result by beta, even by 0. ----

SPARSE(cusparseCreate, (cusparseHandle_t *sparse), pushed, *sparse = make(cusparseContext{}))
SPARSE(cusparseDestroy, (cusparseHandle_t sparse), pushed, drop(sparse))
SPARSE(cusparseSetStream, (cusparseHandle_t sparse, cudaStream_t stream), pushed, sparse->stream = stream)
SPARSE(cusparseCreateCsr, (cusparseSpMatDescr_t *crs, int64_t rows, int64_t cols, int64_t nonzeros, void *starts, void *columns, void *values,
		cusparseIndexType_t startType, cusparseIndexType_t columnType, cusparseIndexBase_t base, cudaDataType type),
	startType == CUSPARSE_INDEX_32I && columnType == CUSPARSE_INDEX_32I && base == CUSPARSE_INDEX_BASE_ZERO && type == CUDA_R_64F && nonzeros > 0,
	*crs = make(cusparseSpMatDescr{rows, cols, nonzeros, (int *)starts, (int *)columns, (double *)values}))
SPARSE(cusparseDestroySpMat, (cusparseConstSpMatDescr_t crs), true, drop(crs))
SPARSE(cusparseCreateDnVec, (cusparseDnVecDescr_t *vector, int64_t length, void *values, cudaDataType type), type == CUDA_R_64F,
	*vector = make(cusparseDnVecDescr{{length, 1, length, (double *)values}}))
SPARSE(cusparseDnVecSetValues, (cusparseDnVecDescr_t vector, void *values), true, vector->values = (double *)values)
SPARSE(cusparseDestroyDnVec, (cusparseConstDnVecDescr_t vector), true, drop(vector))
SPARSE(cusparseCreateDnMat, (cusparseDnMatDescr_t *matrix, int64_t rows, int64_t cols, int64_t ld, void *values, cudaDataType type, cusparseOrder_t order),
	type == CUDA_R_64F && order == CUSPARSE_ORDER_COL, *matrix = make(cusparseDnMatDescr{rows, cols, ld, (double *)values}))
SPARSE(cusparseDestroyDnMat, (cusparseConstDnMatDescr_t matrix), true, drop(matrix))

static bool queueSparse(cusparseHandle_t sparse, double alpha, cusparseSpMatDescr a, cusparseDnMatDescr b, double beta, cusparseDnMatDescr c, void *space) {
	sparse->stream->queue.push_back([=] {
		if (a.starts[a.rows] != a.nonzeros) abort();
		if (c.cols > 65535 * 16) return; // as cuSPARSE does before CUDA 13.2, with no error
		for (int64_t j = 0; j < c.cols; j++) {
			for (int64_t i = 0; i < c.rows; i++) {
				double sum = 0;
				for (int at = a.starts[i]; at < a.starts[i + 1]; at++) sum += a.values[at] * b.values[j * b.ld + a.columns[at]];
				c.values[j * c.ld + i] = alpha * sum + beta * c.values[j * c.ld + i];
			}
		}
	});
	bool aligned = (uintptr_t(b.values) | uintptr_t(c.values)) % 16 == 0;
	return pushed && aligned && a.rows == c.rows && a.cols == b.rows && b.cols == c.cols && onGPU(b) && onGPU(c) && onGPU(space, a.rows);
}

#define OPERANDS(Dense, Result) const void *alpha, cusparseConstSpMatDescr_t a, Dense b, const void *beta, Result c, cudaDataType type
#define SPMV_PARAMETERS cusparseHandle_t sparse, cusparseOperation_t transA, OPERANDS(cusparseConstDnVecDescr_t, cusparseDnVecDescr_t), cusparseSpMVAlg_t
#define SPMM_PARAMETERS cusparseHandle_t sparse, cusparseOperation_t transA, cusparseOperation_t transB, \
	OPERANDS(cusparseConstDnMatDescr_t, cusparseDnMatDescr_t), cusparseSpMMAlg_t
#define SPARSE_PRODUCT transA == CUSPARSE_OPERATION_NON_TRANSPOSE && type == CUDA_R_64F && queueSparse(sparse, *(double *)alpha, *a, *b, *(double *)beta, *c, space)

SPARSE(cusparseSpMV_bufferSize, (SPMV_PARAMETERS, size_t *bytes), pushed, *bytes = a->rows)
SPARSE(cusparseSpMV, (SPMV_PARAMETERS, void *space), SPARSE_PRODUCT)
SPARSE(cusparseSpMM_bufferSize, (SPMM_PARAMETERS, size_t *bytes), pushed, *bytes = a->rows)
SPARSE(cusparseSpMM, (SPMM_PARAMETERS, void *space), transB == CUSPARSE_OPERATION_NON_TRANSPOSE && SPARSE_PRODUCT)
