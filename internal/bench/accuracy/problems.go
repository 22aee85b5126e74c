package accuracy

import (
	"fmt"
	"maps"
	"math"
	"math/cmplx"
	"slices"
	"strings"

	"github.com/idem/idem/internal/blas/signatures"
	"github.com/idem/idem/internal/data/matgen"
)

// flags holds Fortran's letters, by the name of the parameter.
type flags map[string]byte

func (f flags) String() string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(f)) {
		words = append(words, fmt.Sprintf("%s=%c", name, f[name]))
	}
	return strings.Join(words, " ")
}

// transA is the flag that transposes A, which is 0 for a routine with none.
func (f flags) transA() byte { return f["trans"] | f["transa"] }

func isHermitian(r signatures.Routine) bool { return strings.HasPrefix(r.Function, "He") }

// flagChoices returns every combination of a routine's flags that means something else.
func flagChoices(r signatures.Routine) []flags {
	choices := []flags{{}}
	for _, p := range r.Parameters {
		letters := map[signatures.Kind]string{signatures.Side: "LR", signatures.Uplo: "UL", signatures.Diag: "NU", signatures.Transpose: "NT"}[p.Kind]
		switch {
		case letters == "":
			continue
		case p.Name == "trans" && isHermitian(r):
			letters = "NC"
		case p.Kind == signatures.Transpose && p.Name != "trans" && r.Type.IsComplex():
			letters = "NTC"
		}
		var longer []flags
		for _, choice := range choices {
			for _, letter := range []byte(letters) {
				choice = maps.Clone(choice)
				choice[p.Name] = letter
				longer = append(longer, choice)
			}
		}
		choices = longer
	}
	return choices
}

// problems are a fixed batch of square, column-major matrices. Their entries fit the routine's type.
type problems struct {
	signatures.Routine
	flags
	size, members int
	scalars       map[string]complex128
	arrays        map[string][]complex128
	written       string // the array that holds the result
}

func (p *problems) epsilon() float64 {
	if p.Type.Real() == signatures.Float32 {
		return 0x1p-23
	}
	return 0x1p-52
}

func (p *problems) isTriangular() bool { return p.flags["diag"] != 0 }

// stores reports whether an entry lies in the triangle that uplo names.
func (p *problems) stores(i, j int) bool { return i == j || (i < j) == (p.flags["uplo"] == 'U') }

func newProblems(r signatures.Routine, f flags, size, members int, seed uint64) *problems {
	p := &problems{Routine: r, flags: f, size: size, members: members, scalars: map[string]complex128{}, arrays: map[string][]complex128{}}
	normal, _ := matgen.New("normal", 1, seed) // It fails only for a bad kind or size.
	for place, parameter := range r.Parameters {
		draw := func(k int, isComplex bool) complex128 {
			if !isComplex {
				return complex(normal.At(2*place, k), 0)
			}
			return complex(normal.At(2*place, k), normal.At(2*place+1, k))
		}
		switch parameter.Kind {
		case signatures.Scalar, signatures.RealScalar:
			p.scalars[parameter.Name] = p.rounded(draw(size, r.Type.IsComplex() && parameter.Kind == signatures.Scalar))
		case signatures.Array:
			entries := make([]complex128, members*size*size)
			for k := range entries {
				entries[k] = p.rounded(p.fitted(parameter.Name, k%size, k/size%size, draw(k, r.Type.IsComplex())))
			}
			p.arrays[parameter.Name] = entries
			if parameter.Written {
				p.written = parameter.Name
			}
		}
	}
	return p
}

func (p *problems) rounded(z complex128) complex128 {
	if p.Type.Real() == signatures.Float32 {
		return complex128(complex64(z))
	}
	return z
}

// fitted adapts a random number to its place in an array. What the routine must not read is NaN.
func (p *problems) fitted(array string, i, j int, z complex128) complex128 {
	structured := array == "a" && p.flags["side"] != 0
	switch {
	case structured && (!p.stores(i, j) || i == j && p.flags["diag"] == 'U'):
		return cmplx.NaN()
	case isHermitian(p.Routine) && i == j && (structured || array == "c" && p.flags["side"] == 0):
		return complex(real(z), 0)
	case !structured || p.Function != "Trsm":
		return z
	case i == j: // A random triangle's inverse grows exponentially, and this one's does not.
		return complex(real(z)+math.Copysign(1, real(z)), imag(z))
	}
	return complex(real(z)/float64(p.size), imag(z)/float64(p.size))
}
