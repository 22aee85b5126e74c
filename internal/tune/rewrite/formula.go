package rewrite

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// A formula is the cost of an alternative, as in "according estimated". It gives NaN if it names what is not known.
type formula func(values map[string]float64) float64

var formulaWord = regexp.MustCompile(`(\d+\.?\d*|\.\d+)([ed][-+]?\d+)?(_\w+)?|\w+|\*\*|\S`)

// maxFormulaWords bounds the depth of a formula too.
const maxFormulaWords = 1000

func (m *Mark) readEstimate(r *reader) {
	if m.Kind != Select || m.openPart == nil {
		r.fail("according estimated must stand in a select sub region")
		return
	}
	r.words = formulaWord.FindAllString(strings.ToLower(r.rest()), -1)
	if len(r.words) > maxFormulaWords {
		r.fail("a formula has at most %d numbers, names and signs", maxFormulaWords)
	}
	if m.estimates == nil {
		m.estimates = map[int]formula{}
	}
	m.estimates[m.openPart.Number] = r.sum()
}

func (f formula) with(g formula, operation func(a, b float64) float64) formula {
	return func(values map[string]float64) float64 { return operation(f(values), g(values)) }
}

func constant(x float64) formula { return func(map[string]float64) float64 { return x } }

func (r *reader) sum() formula {
	f := constant(0)
	if len(r.words) == 0 || r.words[0] != "+" && r.words[0] != "-" {
		f = r.product()
	}
	for {
		switch {
		case r.take("+"):
			f = f.with(r.product(), func(a, b float64) float64 { return a + b })
		case r.take("-"):
			f = f.with(r.product(), func(a, b float64) float64 { return a - b })
		default:
			return f
		}
	}
}

func (r *reader) product() formula {
	for f := r.power(); ; {
		switch {
		case r.take("*"):
			f = f.with(r.power(), func(a, b float64) float64 { return a * b })
		case r.take("/"):
			f = f.with(r.power(), func(a, b float64) float64 { return a / b })
		default:
			return f
		}
	}
}

func (r *reader) power() formula {
	f := r.factor()
	if r.take("**") {
		return f.with(r.power(), math.Pow)
	}
	return f
}

var formulaFunctions = map[string]func(float64) float64{
	"log": math.Log, "dlog": math.Log, "log10": math.Log10, "dlog10": math.Log10, "log2": math.Log2,
	"sqrt": math.Sqrt, "dsqrt": math.Sqrt, "exp": math.Exp, "dexp": math.Exp, "abs": math.Abs, "dabs": math.Abs,
	"dble": func(x float64) float64 { return x },
}

func (r *reader) factor() formula {
	if r.take("(") {
		defer r.expect(")")
		return r.sum()
	}
	if len(r.words) > 0 && !namePattern.MatchString(r.words[0]) {
		digits, _, _ := strings.Cut(r.words[0], "_")
		x, err := strconv.ParseFloat(strings.Replace(digits, "d", "e", 1), 64)
		if err == nil {
			r.words = r.words[1:]
			return constant(x)
		}
	}
	name := r.name()
	if len(r.words) > 0 && r.words[0] == "(" {
		arguments, function := list(r, r.sum), formulaFunctions[name]
		if function == nil || len(arguments) > 1 {
			return constant(math.NaN())
		}
		return func(values map[string]float64) float64 { return function(arguments[0](values)) }
	}
	return func(values map[string]float64) float64 {
		if x, known := values[name]; known {
			return x
		}
		return math.NaN()
	}
}

// cheapest returns the alternative with the least estimate at a size, if all have one.
func (r Region) cheapest(size string) (alternative int, found bool) {
	values, least := r.settings.at(size), math.Inf(1)
	for _, number := range r.Knobs[0].Values {
		estimate := r.estimates[number]
		if estimate == nil || math.IsNaN(estimate(values)) {
			return 0, false
		}
		if cost := estimate(values); cost < least {
			alternative, least = number, cost
		}
	}
	return alternative, alternative > 0
}
