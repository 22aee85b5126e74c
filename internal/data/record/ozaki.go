package record

// Ozaki describes a product by an Ozaki method.
type Ozaki struct {
	// ErrorBound is 0 unless products of slices are dropped. Times the largest magnitudes
	// in row i of A and in column j of B, it bounds the error of sum (i, j).
	ErrorBound Number   `json:"error_bound"`
	Features   Features `json:"features"`
}

// Features are those of docs/ozaki.md.
type Features struct {
	Size         int    `json:"size"`
	Sparsity     Number `json:"sparsity"`
	Largest      Number `json:"largest"`
	Smallest     Number `json:"smallest"`
	SparseSlices int    `json:"sparse_slices"`
	DenseSlices  int    `json:"dense_slices"`
	SlicesOfB    int    `json:"slices_of_b"`
}
