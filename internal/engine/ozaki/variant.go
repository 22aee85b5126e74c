package ozaki

// Variant is a way to form the products of slices. It cannot change a bit.
type Variant int

// The variants. Those named for CRS or ELL keep the sparse slices in that format.
const (
	Auto Variant = iota
	Dense
	CRSInner
	CRSOuter
	CRSMulti
	CRSBlocked
	ELLInner
	ELLOuter
	ELLMulti
	ELLBlocked
	Batched
	GPUBatched
	GPUDense
	GPUCRS
	GPUELL
	GPUSpMM
	// Variants is their number.
	Variants
)

// CPUVariants is the number of those that an [Engine] runs. Package gpu has the rest.
const CPUVariants = GPUBatched

// OnGPU reports whether the variant needs a GPU.
func (v Variant) OnGPU() bool { return v >= CPUVariants }

type format int

const (
	dense format = iota
	crs
	ell
)

// schedule is the order, and the sharing among threads, of a variant's products.
type schedule int

const (
	byPairs     schedule = iota // a GEMM for each pair of slices
	asBatch                     // a GEMM on the stacked slices
	innerSpMV                   // threads share the rows of each product with a vector
	outerSpMV                   // threads share the vectors
	allVectors                  // each sparse row meets all the vectors at once
	vectorBlock                 // the same, for a block of vectors that fits the cache
)

type strategy struct {
	name     string
	format   format
	schedule schedule
}

var strategies = [Variants]strategy{
	Auto:       {name: "ozaki"},
	Dense:      {"ozaki-dense", dense, byPairs},
	CRSInner:   {"ozaki-crs-inner", crs, innerSpMV},
	CRSOuter:   {"ozaki-crs-outer", crs, outerSpMV},
	CRSMulti:   {"ozaki-crs-multi", crs, allVectors},
	CRSBlocked: {"ozaki-crs-blocked", crs, vectorBlock},
	ELLInner:   {"ozaki-ell-inner", ell, innerSpMV},
	ELLOuter:   {"ozaki-ell-outer", ell, outerSpMV},
	ELLMulti:   {"ozaki-ell-multi", ell, allVectors},
	ELLBlocked: {"ozaki-ell-blocked", ell, vectorBlock},
	Batched:    {"ozaki-batched", dense, asBatch},
	GPUBatched: {name: "ozaki-gpu-batched"},
	GPUDense:   {name: "ozaki-gpu-dense"},
	GPUCRS:     {name: "ozaki-gpu-crs"},
	GPUELL:     {name: "ozaki-gpu-ell"},
	GPUSpMM:    {name: "ozaki-gpu-spmm"},
}

// String returns the variant's name as a method.
func (v Variant) String() string { return strategies[v].name }
