// Package cuda binds the CUDA driver, NVRTC, cuBLAS and cuSPARSE, which it loads at run time.
//
// Each function is the C one that its tag names, less the status. Any status but success
// unwinds as an [Error] to [collective.Catch], so that none can go unchecked.
package cuda

import (
	"fmt"
	"unsafe"
)

type (
	// A Handle is an opaque pointer of a library's.
	Handle uintptr
	// An Address is in a GPU's memory.
	Address uint64
)

// API is the four libraries.
type API struct {
	Driver
	NVRTC
	BLAS
	Sparse
}

// Driver is libcuda.
type Driver struct {
	Init            func(flags uint32)                                       `c:"cuInit"`
	DriverVersion   func(version *int32)                                     `c:"cuDriverGetVersion"`
	ErrorName       func(status int32, name **byte)                          `c:"cuGetErrorName"`
	DeviceCount     func(count *int32)                                       `c:"cuDeviceGetCount"`
	Device          func(device *int32, ordinal int32)                       `c:"cuDeviceGet"`
	DeviceName      func(name *byte, length, device int32)                   `c:"cuDeviceGetName"`
	DeviceAttribute func(value *int32, attribute, device int32)              `c:"cuDeviceGetAttribute"`
	RetainContext   func(context *Handle, device int32)                      `c:"cuDevicePrimaryCtxRetain"`
	ReleaseContext  func(device int32)                                       `c:"cuDevicePrimaryCtxRelease_v2"`
	PushContext     func(context Handle)                                     `c:"cuCtxPushCurrent_v2"`
	PopContext      func(context *Handle)                                    `c:"cuCtxPopCurrent_v2"`
	MemoryInfo      func(free, total *uint64)                                `c:"cuMemGetInfo_v2"`
	Allocate        func(address *Address, bytes uint64)                     `c:"cuMemAlloc_v2"`
	Free            func(address Address)                                    `c:"cuMemFree_v2"`
	AllocatePinned  func(memory *unsafe.Pointer, bytes uint64)               `c:"cuMemAllocHost_v2"`
	FreePinned      func(memory unsafe.Pointer)                              `c:"cuMemFreeHost"`
	Fill            func(to Address, with byte, bytes uint64, stream Handle) `c:"cuMemsetD8Async"`
	CreateStream    func(stream *Handle, flags uint32)                       `c:"cuStreamCreate"`
	DestroyStream   func(stream Handle)                                      `c:"cuStreamDestroy_v2"`
	AwaitStream     func(stream Handle)                                      `c:"cuStreamSynchronize"`
	LoadModule      func(module *Handle, image *byte)                        `c:"cuModuleLoadData"`
	UnloadModule    func(module Handle)                                      `c:"cuModuleUnload"`
	Function        func(function *Handle, module Handle, name string)       `c:"cuModuleGetFunction"`

	Upload   func(to Address, from unsafe.Pointer, bytes uint64, stream Handle) `c:"cuMemcpyHtoDAsync_v2"`
	Download func(to unsafe.Pointer, from Address, bytes uint64, stream Handle) `c:"cuMemcpyDtoHAsync_v2"`

	Launch func(function Handle, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes uint32,
		stream Handle, arguments, extra **uint64) `c:"cuLaunchKernel"`
}

// NVRTC is libnvrtc.
type NVRTC struct {
	CreateProgram  func(program *Handle, source, name string, headers int32, texts, names **byte) `c:"nvrtcCreateProgram"`
	DestroyProgram func(program *Handle)                                                          `c:"nvrtcDestroyProgram"`
	CompileProgram func(program Handle, count int32, options **byte)                              `c:"nvrtcCompileProgram"`
	LogSize        func(program Handle, bytes *uint64)                                            `c:"nvrtcGetProgramLogSize"`
	Log            func(program Handle, log *byte)                                                `c:"nvrtcGetProgramLog"`
	BinarySize     func(program Handle, bytes *uint64)                                            `c:"nvrtcGetCUBINSize"`
	Binary         func(program Handle, binary *byte)                                             `c:"nvrtcGetCUBIN"`
}

// BLAS is libcublas. Its matrices are column-major.
type BLAS struct {
	CreateBLAS    func(blas *Handle)            `c:"cublasCreate_v2"`
	DestroyBLAS   func(blas Handle)             `c:"cublasDestroy_v2"`
	SetBLASStream func(blas, stream Handle)     `c:"cublasSetStream_v2"`
	SetMathMode   func(blas Handle, mode int32) `c:"cublasSetMathMode"`

	Gemm func(blas Handle, transA, transB, m, n, k int32, alpha *float64, a Address, lda int32,
		b Address, ldb int32, beta *float64, c Address, ldc int32) `c:"cublasDgemm_v2"`
	Gemms func(blas Handle, transA, transB, m, n, k int32, alpha *float64, a Address, lda int32, aStride int64,
		b Address, ldb int32, bStride int64, beta *float64, c Address, ldc int32, cStride int64, count int32) `c:"cublasDgemmStridedBatched"`
}

// Sparse is libcusparse.
type Sparse struct {
	CreateSparse    func(sparse *Handle)        `c:"cusparseCreate"`
	DestroySparse   func(sparse Handle)         `c:"cusparseDestroy"`
	SetSparseStream func(sparse, stream Handle) `c:"cusparseSetStream"`

	CreateCRS func(crs *Handle, rows, cols, nonzeros int64, starts, columns, values Address,
		startType, columnType, base, valueType int32) `c:"cusparseCreateCsr"`
	DestroyCRS func(crs Handle) `c:"cusparseDestroySpMat"`

	CreateVector  func(vector *Handle, length int64, values Address, valueType int32)                `c:"cusparseCreateDnVec"`
	MoveVector    func(vector Handle, values Address)                                                `c:"cusparseDnVecSetValues"`
	DestroyVector func(vector Handle)                                                                `c:"cusparseDestroyDnVec"`
	CreateMatrix  func(matrix *Handle, rows, cols, ld int64, values Address, valueType, order int32) `c:"cusparseCreateDnMat"`
	DestroyMatrix func(matrix Handle)                                                                `c:"cusparseDestroyDnMat"`

	SpMVSpace func(sparse Handle, transA int32, alpha *float64, a, x Handle, beta *float64, y Handle,
		valueType, algorithm int32, bytes *uint64) `c:"cusparseSpMV_bufferSize"`
	SpMV func(sparse Handle, transA int32, alpha *float64, a, x Handle, beta *float64, y Handle,
		valueType, algorithm int32, space Address) `c:"cusparseSpMV"`
	SpMMSpace func(sparse Handle, transA, transB int32, alpha *float64, a, b Handle, beta *float64, c Handle,
		valueType, algorithm int32, bytes *uint64) `c:"cusparseSpMM_bufferSize"`
	SpMM func(sparse Handle, transA, transB int32, alpha *float64, a, b Handle, beta *float64, c Handle,
		valueType, algorithm int32, space Address) `c:"cusparseSpMM"`
}

// Each constant is the C one in its comment, as a test checks.
const (
	MajorCapability = 75 // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
	MinorCapability = 76 // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR
	NonBlocking     = 1  // CU_STREAM_NON_BLOCKING
	NativeMath      = 0  // CUBLAS_DEFAULT_MATH
	Plain           = 0  // CUBLAS_OP_N
	Transposed      = 1  // CUBLAS_OP_T
	SparsePlain     = 0  // CUSPARSE_OPERATION_NON_TRANSPOSE
	Int32           = 2  // CUSPARSE_INDEX_32I
	FromZero        = 0  // CUSPARSE_INDEX_BASE_ZERO
	Float64         = 1  // CUDA_R_64F
	ColumnMajor     = 1  // CUSPARSE_ORDER_COL
	AnySpMV         = 0  // CUSPARSE_SPMV_ALG_DEFAULT
	AnySpMM         = 0  // CUSPARSE_SPMM_ALG_DEFAULT
)

// An Error is a call that failed. Only the driver's statuses have a Name.
type Error struct {
	Function string
	Status   int
	Name     string
}

func (e *Error) Error() string {
	if e.Name != "" {
		return fmt.Sprintf("%s failed with %s", e.Function, e.Name)
	}
	return fmt.Sprintf("%s failed with status %d", e.Function, e.Status)
}
