package accuracy

import (
	"math"
	"math/cmplx"

	"github.com/idem/idem/accum"
)

// A square is a matrix with nothing implied.
type square func(i, j int) complex128

func (p *problems) member(entries []complex128, member int) square {
	entries = entries[member*p.size*p.size:]
	return func(i, j int) complex128 {
		if p.Type.IsComplex() {
			return entries[i+j*p.size]
		}
		return complex(real(entries[i+j*p.size]), 0)
	}
}

func (s square) op(trans byte) square {
	switch trans {
	case 'T':
		return func(i, j int) complex128 { return s(j, i) }
	case 'C':
		return func(i, j int) complex128 { return cmplx.Conj(s(j, i)) }
	}
	return s
}

// norm returns ‖s‖∞, or NaN.
func (s square) norm(size int) (largest float64) {
	for i := range size {
		sum := 0.0
		for j := range size {
			sum += cmplx.Abs(s(i, j))
		}
		largest = max(largest, sum)
	}
	return largest
}

// mirror returns the flag that takes a symmetric or Hermitian matrix to itself.
func (p *problems) mirror() byte {
	if isHermitian(p.Routine) {
		return 'C'
	}
	return 'T'
}

// whole returns the symmetric, Hermitian or triangular matrix of which stored has a triangle.
func (p *problems) whole(stored square) square {
	mirrored, unit, triangular := stored.op(p.mirror()), p.flags["diag"] == 'U', p.isTriangular()
	return func(i, j int) complex128 {
		switch {
		case i == j && unit:
			return 1
		case p.stores(i, j):
			return stored(i, j)
		case triangular:
			return 0
		}
		return mirrored(i, j)
	}
}

// A product is factor·left·right.
type product struct {
	factor      complex128
	left, right square
}

// sided returns the product of a structured matrix, on its side, with another.
func (p *problems) sided(factor complex128, structured, other square) product {
	structured = p.whole(structured).op(p.transA())
	if p.flags["side"] == 'R' {
		return product{factor, other, structured}
	}
	return product{factor, structured, other}
}

// products returns the terms of a member's formula, but for β·C.
func (p *problems) products(member int) []product {
	alpha, a := p.scalars["alpha"], p.member(p.arrays["a"], member)
	b := a
	if p.arrays["b"] != nil {
		b = p.member(p.arrays["b"], member)
	}
	switch {
	case p.Function == "Gemm":
		return []product{{alpha, a.op(p.transA()), b.op(p.flags["transb"])}}
	case p.flags["side"] != 0:
		return []product{p.sided(alpha, a, b)}
	}
	a, b = a.op(p.transA()), b.op(p.transA())
	terms := []product{{alpha, a, b.op(p.mirror())}}
	if isHermitian(p.Routine) {
		alpha = cmplx.Conj(alpha)
	}
	if p.arrays["b"] != nil {
		terms = append(terms, product{alpha, b, a.op(p.mirror())})
	}
	return terms
}

// ratios returns a member's error over its bound, in each of some results.
func (p *problems) ratios(member int, results [][]complex128) (ratios []float64) {
	before := p.member(p.arrays[p.written], member)
	if p.Function == "Trsm" {
		for _, result := range results {
			product := []product{p.sided(1, p.member(p.arrays["a"], member), p.member(result, member))}
			residual, _ := exactly(p.size, product, -p.scalars["alpha"], before)
			ratios = append(ratios, residual.norm(p.size)/p.bound(product, 0, before))
		}
		return ratios
	}
	products, beta, onlyTriangle := p.products(member), p.scalars["beta"], p.flags["trans"] != 0
	head, tail := exactly(p.size, products, beta, before)
	added := before
	if onlyTriangle {
		added = p.whole(before)
	}
	bound := p.bound(products, beta, added)
	for _, result := range results {
		got := p.member(result, member)
		ratios = append(ratios, square(func(i, j int) complex128 {
			switch {
			case !onlyTriangle || p.stores(i, j):
				return (got(i, j) - head(i, j)) - tail(i, j)
			case got(i, j) != before(i, j):
				return cmplx.Inf()
			}
			return 0
		}).norm(p.size)/bound)
	}
	return ratios
}

// bound returns (N·Σ|factor|·‖left‖∞·‖right‖∞ + |β|·‖C‖∞)·ε.
func (p *problems) bound(products []product, beta complex128, c square) float64 {
	sum := cmplx.Abs(beta) * c.norm(p.size)
	for _, term := range products {
		sum += float64(p.size) * cmplx.Abs(term.factor) * term.left.norm(p.size) * term.right.norm(p.size)
	}
	if math.IsInf(sum, 0) {
		return math.NaN() // so that an infinite X passes no test
	}
	return sum * p.epsilon()
}

// exactly returns the products plus β·C: head is that rounded once, and tail is the rest, rounded once.
func exactly(size int, products []product, beta complex128, c square) (head, tail square) {
	var terms []lines
	for _, term := range products {
		terms = append(terms, linesOf(size, term))
	}
	heads, tails := make([]complex128, size*size), make([]complex128, size*size)
	var re, im, sum, scaled accum.Accumulator
	add := func(total *accum.Accumulator, factor float64) {
		if factor != 0 {
			scaled.Reset()
			scaled.Merge(&sum)
			_ = scaled.Scale(factor) // A first scaling never fails.
			total.Merge(&scaled)
		}
	}
	for k := range heads {
		i, j := k/size, k%size
		re.Reset()
		im.Reset()
		for _, term := range terms {
			for part, columns := range term.columns {
				sum.Reset()
				sum.AddDot(term.rows[i], columns[j])
				factor := term.factor
				if part == 1 {
					factor = complex(-imag(factor), real(factor))
				}
				add(&re, real(factor))
				add(&im, imag(factor))
			}
		}
		z := c(i, j)
		re.AddProduct(real(beta), real(z))
		re.AddProduct(-imag(beta), imag(z))
		im.AddProduct(real(beta), imag(z))
		im.AddProduct(imag(beta), real(z))
		heads[k] = complex(re.Float64(), im.Float64())
		re.Add(-real(heads[k]))
		im.Add(-imag(heads[k]))
		tails[k] = complex(re.Float64(), im.Float64())
	}
	return func(i, j int) complex128 { return heads[i*size+j] }, func(i, j int) complex128 { return tails[i*size+j] }
}

// lines is a product as real vectors. A row's dot product with a column of the first set is the
// real part of an entry, and with one of the second set the imaginary part. A real product has no second.
type lines struct {
	factor  complex128
	rows    [][]float64
	columns [][][]float64
}

func linesOf(size int, term product) lines {
	isComplex := false
	for k := range size * size {
		isComplex = isComplex || imag(term.left(k/size, k%size)) != 0 || imag(term.right(k/size, k%size)) != 0
	}
	split := func(s square) (vectors [][]float64) {
		for i := range size {
			vector := make([]float64, 0, 2*size)
			for j := range size {
				z := s(i, j)
				vector = append(vector, real(z))
				if isComplex {
					vector = append(vector, imag(z))
				}
			}
			vectors = append(vectors, vector)
		}
		return vectors
	}
	l := lines{term.factor, split(term.left), [][][]float64{split(term.right.op('C'))}}
	if isComplex {
		l.columns = append(l.columns, split(func(j, i int) complex128 { return complex(imag(term.right(i, j)), real(term.right(i, j))) }))
	}
	return l
}
