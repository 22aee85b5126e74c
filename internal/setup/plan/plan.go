// Package plan defines a precision plan: the choices for idem's own stages that trade accuracy for time.
// Unlike the rest of a profile it changes bits, so a job follows one only when asked.
package plan

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/parse"
	"github.com/idem/idem/internal/linalg/solve"
)

// MostSteps bounds refinement.
const MostSteps = 1000

// A Plan has a text like Example, which profiles and run records hold.
type Plan struct {
	// With Mixed precision, Factors and Solves are equal, and serve only a fallback to float64.
	Precision       solve.Precision
	Factors, Solves arith.Arithmetic
	Refine          int
	// FewestSlices has a product keep only as many Ozaki slices as MaxError needs.
	FewestSlices bool
	// MaxError bounds a solve's forward error, and a product's error bound.
	MaxError float64
}

// Example is the text of a plan.
const Example = "factors=ordered,solves=exact,refine=1,slices=all,max-error=1e-10"

const auto, single, all, fewest = "auto", "single", "all", "fewest"

// Default returns the plan that gives the default bits.
func Default(maxError float64) Plan {
	return Plan{Precision: solve.Auto, Factors: arith.Exact, Solves: arith.Exact, Refine: solve.DefaultSteps, MaxError: maxError}
}

func (p Plan) String() string {
	factors, slices := p.Factors.String(), all
	switch p.Precision {
	case solve.Mixed:
		factors = single
	case solve.Auto:
		factors = auto
	}
	if p.FewestSlices {
		slices = fewest
	}
	return fmt.Sprintf("factors=%s,solves=%v,refine=%d,slices=%s,max-error=%v", factors, p.Solves, p.Refine, slices, p.MaxError)
}

// Parse reads a plan's text. A stage that it leaves out has the default, but the tolerance is needed.
func Parse(text string) (Plan, error) {
	p, seen := Default(0), map[string]bool{}
	for part := range strings.SplitSeq(strings.ToLower(text), ",") {
		key, value, _ := strings.Cut(part, "=")
		key = strings.TrimSpace(key)
		if seen[key] {
			return p, fmt.Errorf("the plan sets %s twice", key)
		}
		seen[key] = true
		if !p.set(key, strings.TrimSpace(value)) {
			return p, fmt.Errorf("%.40q is no part of a plan, which is like %s", part, Example)
		}
	}
	if p.MaxError == 0 {
		return p, errors.New("a plan needs its tolerance, as in max-error=1e-10")
	}
	p.Normalize()
	return p, nil
}

// Normalize gives equal plans one text.
func (p *Plan) Normalize() {
	switch {
	case p.Precision == solve.Mixed:
		p.Factors = p.Solves
	case p.Precision == solve.Auto && p.Refine < solve.DefaultSteps:
		p.Precision = solve.Double
	}
}

// SolveOptions returns those that the plan stands for, on an engine in the arithmetic of its Factors.
// As a method it would have every package that names a Plan compile the engines again.
func SolveOptions(p *Plan) solve.Options {
	return solve.Options{Goal: solve.Goal{Steps: p.Refine}, Precision: p.Precision, ArithmeticGiven: p.Precision != solve.Auto}
}

func (p *Plan) set(key, value string) (valid bool) {
	var err error
	switch key {
	case "factors":
		switch value {
		case auto:
		case single:
			p.Precision = solve.Mixed
		default:
			p.Precision = solve.Double
			p.Factors, err = arith.ParseArithmetic(value)
		}
		return err == nil
	case "solves":
		p.Solves, err = arith.ParseArithmetic(value)
		return err == nil
	case "refine":
		p.Refine, err = strconv.Atoi(value)
		return err == nil && p.Refine >= 0 && p.Refine <= MostSteps
	case "slices":
		p.FewestSlices = value == fewest
		return p.FewestSlices || value == all
	case "max-error":
		p.MaxError, err = parse.Real([]byte(value))
		return err == nil && p.MaxError > 0 && p.MaxError <= math.MaxFloat64
	}
	return false
}

// MarshalText is String.
func (p Plan) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText is Parse.
func (p *Plan) UnmarshalText(text []byte) (err error) {
	*p, err = Parse(string(text))
	return err
}
