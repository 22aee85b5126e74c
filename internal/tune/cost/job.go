package cost

import (
	"cmp"

	"github.com/idem/idem/internal/setup/profile"
)

// Operation is what a job computes.
type Operation int

// The operations.
const (
	Multiply Operation = iota
	Factor
	Solve
)

// Method is how a job forms its sums.
type Method int

// The methods. All but the first give the exact bits.
const (
	Ordered Method = iota
	Certified
	Ozaki
	Expansions
	Superaccumulator
)

// A Job is a run of the command on a Rows×Cols matrix A, with a core for each thread.
type Job struct {
	Operation
	Method
	Layout
	Rows, Cols int
	// Columns are those of the result.
	Columns int
	// Mixed and Refine, the most steps, are a solve's. Slices, unless 0, limits an Ozaki method.
	Mixed          bool
	Refine, Slices int
	Inputs         []Input
	Output         Storage
}

// Storage is the form of a matrix's file.
type Storage int

// The forms. An input with NoFile is generated.
const (
	NoFile Storage = iota
	Binary
	Text
	CompressedText
)

// An Input is a matrix to read. Bytes is 0 if the size of its file is unknown.
type Input struct {
	Storage
	Entries, Bytes float64
}

// An Estimate has the parts of a run record's seconds.
type Estimate struct{ Read, Compute, Write float64 }

// Total returns their sum.
func (e Estimate) Total() float64 { return e.Read + e.Compute + e.Write }

// assumed has the bytes of an entry, and the bytes read and written in a second. A calibration touches no file.
var assumed = [...]struct{ entry, read, write float64 }{
	Binary: {8, 500e6, 500e6}, Text: {20, 80e6, 100e6}, CompressedText: {10, 20e6, 20e6},
}

// usualSteps is the refinement on a well-conditioned system, and usualProducts the pairs of slices of normal data.
const usualSteps, usualProducts = 3, 12

// Estimate returns the time of the job, if it records the digests of its inputs.
func (j Job) Estimate(c *profile.Calibration) Estimate {
	results := float64(j.Rows) * float64(j.Columns)
	e := Estimate{Compute: j.compute(c), Write: results * c.Digest}
	for _, in := range j.Inputs {
		e.Read += in.Entries * c.Digest
		if in.Storage == NoFile {
			e.Read += in.Entries * c.Generate / j.cores()
		} else {
			file := assumed[in.Storage]
			e.Read += cmp.Or(in.Bytes, in.Entries*file.entry) / file.read
		}
	}
	if file := assumed[j.Output]; j.Output != NoFile {
		e.Write += results * file.entry / file.write
	}
	return e
}

func (l Layout) cores() float64 {
	gridRows, gridCols, threads, _ := l.numbers()
	return gridRows * gridCols * threads
}

func (j Job) compute(c *profile.Calibration) float64 {
	rates, k := c.Exact, reference(true)
	switch {
	case j.Mixed:
		rates, k = c.Mixed, reference(false)
	case j.Method == Ordered:
		rates, k = c.Ordered, reference(false)
	}
	rows, cols, columns := float64(j.Rows), float64(j.Cols), float64(j.Columns)
	seconds, multiplyAdds := rates.Product*Nominal.GEMM(k, j.Rows, j.Cols, j.Columns, j.Layout), rows*cols*columns
	if j.Operation != Multiply {
		updates, panels := Nominal.luParts(k, rows, cols, j.Layout)
		short, long := min(rows, cols), max(rows, cols)
		seconds, multiplyAdds = rates.Product*updates+rates.Panel*panels, short*short*(long/2-short/6)
	}
	if slow := j.perMultiplyAdd(c); slow > 0 && !j.Mixed {
		seconds = multiplyAdds * slow / j.cores()
	}
	if j.Operation == Solve {
		passes := float64(1+min(j.Refine, usualSteps)) / (1 + usualSteps)
		perColumn := rates.Column + 2*usualSteps*j.perMultiplyAdd(c) // A step takes a residual and a solve.
		seconds += rows * cols * (rates.Solve + max(columns-1, 0)*passes*perColumn) / j.cores()
	}
	return seconds
}

// perMultiplyAdd returns 0 for the methods that the models cover.
func (j Job) perMultiplyAdd(c *profile.Calibration) float64 {
	switch j.Method {
	case Ozaki:
		if j.Slices > 0 {
			return c.Ozaki * min(float64(j.Slices*(j.Slices+1)/2)/usualProducts, 1)
		}
		return c.Ozaki
	case Expansions:
		return c.Expansions
	case Superaccumulator:
		return c.Superaccumulator
	}
	return 0
}
