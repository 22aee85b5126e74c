package solve

import (
	"cmp"
	"fmt"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/parse"
	"github.com/idem/idem/internal/linalg"
	"github.com/idem/idem/internal/linalg/certify"
	"github.com/idem/idem/internal/linalg/lu"
)

// DefaultSteps is the least cap on refinement that asks for the true solution, rounded once.
// A smaller cap asks for the steps themselves.
const DefaultSteps = 30

// Precision names the type of a solve's first factors.
type Precision int

const (
	// Double starts with float64 parts.
	Double Precision = iota
	// Mixed starts with float32 parts.
	Mixed
	// Auto is Mixed for a large matrix with few right-hand sides, and otherwise Double.
	Auto
)

var precisionNames = []string{"double", "mixed", "auto"}

func (p Precision) String() string { return precisionNames[p] }

// ParsePrecision is the inverse of String, in any letter case.
func ParsePrecision(name string) (Precision, error) {
	return parse.Choice[Precision]("precision", name, precisionNames)
}

// Goal is what a solve is to reach.
type Goal struct {
	// Steps caps the corrections, if it is below DefaultSteps.
	Steps int
	// Prove asks for a proof in place of the probes.
	Prove bool
	// Single rounds to float32 parts. It needs DefaultSteps.
	Single bool
}

// IsCapped reports whether the goal is the steps themselves, and not the rounded solution.
func (g Goal) IsCapped() bool { return g.Steps < DefaultSteps }

func (g Goal) format() *certify.Format {
	if g.Single {
		return certify.Float32
	}
	return certify.Float64
}

// Options say how to factor. Beside them, the engine's arithmetic is that of a capped solve.
type Options struct {
	Goal
	Precision Precision
	// ArithmeticGiven holds if the user chose the engine's arithmetic, which then is that of the first float64 factors.
	ArithmeticGiven bool
	// Algorithm is LU if it is nil.
	Algorithm *linalg.Algorithm
	// Unscaled, if set, starts the solve with the float64 factors of A itself in that arithmetic.
	Unscaled *arith.Arithmetic
}

// IsHermitian reports whether the options are only for Hermitian positive definite matrices.
func (o Options) IsHermitian() bool { return o.Algorithm != nil && o.Algorithm.Hermitian }

// Facts lists what all ranks must agree on.
func (o Options) Facts() []string {
	return []string{
		fmt.Sprint("precision ", o.Precision), fmt.Sprint("refine ", o.Steps),
		fmt.Sprint("prove ", o.Prove), fmt.Sprint("arithmetic given ", o.ArithmeticGiven), fmt.Sprint("positive definite ", o.IsHermitian()),
	}
}

// Defaults returns the options of a user who has given none.
func Defaults() Options { return Options{Goal: Goal{Steps: DefaultSteps}, Precision: Auto} }

// ManySides stands for a number of right-hand sides that is not known in advance.
const ManySides = 1 << 20

// A method is one way to factor.
type method struct {
	single     bool
	arithmetic arith.Arithmetic
	// unscaled factors are those of A itself, which define the steps of a capped solve.
	unscaled bool
	// proving factors are of use only if they give a proof.
	proving bool
}

var (
	singleMethod  = method{single: true, arithmetic: arith.Ordered}
	orderedMethod = method{arithmetic: arith.Ordered}
	provingMethod = method{arithmetic: arith.Ordered, proving: true}
	exactMethod   = method{arithmetic: arith.Exact}
)

func (m method) String() string {
	if m.single {
		return "single " + m.arithmetic.String()
	}
	return "double " + m.arithmetic.String()
}

// effort returns how long to go on with the method's factors, in view of those that follow them.
func (m method) effort() certify.Effort {
	switch m {
	case singleMethod:
		return certify.Brief
	case exactMethod:
		return certify.Utmost
	}
	return certify.Patient
}

// A strategy orders the methods for one matrix. It looks at no rank, thread or clock.
type strategy struct {
	algorithm  *linalg.Algorithm
	precision  Precision // as the user gave it
	arithmetic arith.Arithmetic
	// startsSingle and startsExact hold for a solve that is not capped.
	startsSingle, startsExact bool
	// provesOrdered holds if a proof is first sought from ordered factors.
	provesOrdered bool
	unscaled      *arith.Arithmetic
}

// strategy takes the order of the matrix, and whether its float64 products go to a GPU.
func (o Options) strategy(arithmetic arith.Arithmetic, order, sides int, onGPU bool) strategy {
	// Single factors save about n³/6 multiply-adds, and take some more passes over A for each right-hand side.
	const leastOrder, ordersPerSide = 1024, 384
	s := strategy{algorithm: cmp.Or(o.Algorithm, lu.Algorithm), precision: o.Precision, arithmetic: arithmetic}
	s.startsExact = o.ArithmeticGiven && arithmetic == arith.Exact
	pays := order >= leastOrder+ordersPerSide*sides && !onGPU && !s.startsExact
	s.startsSingle = o.Precision == Mixed || (o.Precision == Auto && pays)
	// Beyond this order, the error bound of a dense ordered LU is too wide for a proof.
	const mostProvedOrdered = 6144
	s.provesOrdered = order <= mostProvedOrdered && !s.startsExact
	s.unscaled = o.Unscaled
	if s.unscaled == nil && o.IsHermitian() && o.ArithmeticGiven && !s.startsSingle {
		s.unscaled = &arithmetic // Scaling does next to nothing for Cholesky's factor, and this one gives the determinant too.
	}
	return s
}

// methods lists those to try in turn. servesProof holds if a proof can use the solve's own factors.
func (s strategy) methods(g Goal, servesProof bool) []method {
	var methods []method
	if g.IsCapped() {
		if s.precision == Mixed {
			methods = append(methods, singleMethod)
		}
		return append(methods, method{arithmetic: s.arithmetic, unscaled: true}, exactMethod)
	}
	if g.Prove && servesProof && s.provesOrdered {
		return []method{provingMethod, exactMethod}
	}
	if g.Prove && servesProof {
		return []method{exactMethod}
	}
	if s.unscaled != nil {
		methods = append(methods, method{arithmetic: *s.unscaled, unscaled: true})
	}
	if s.startsSingle {
		methods = append(methods, singleMethod)
	}
	if !s.startsExact {
		methods = append(methods, orderedMethod)
	}
	return append(methods, exactMethod)
}
