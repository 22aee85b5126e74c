package matgen

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// The defaults of the families' parameters, and the largest Φ.
const (
	DefaultPhi      = 30
	DefaultSparsity = 0.9
	maxPhi          = 300
)

// parameters shape the three families on which the Ozaki variants are compared.
type parameters struct {
	phi      int     // powers of ten run from 10^0 to 10^(phi−1)
	sparsity float64 // the chance that an entry keeps its background value
}

// parseParameters reads a list of NAME=VALUE for a kind.
func parseParameters(k kind, list []string) (parameters, error) {
	p := parameters{DefaultPhi, DefaultSparsity}
	for _, item := range list {
		var err error
		switch name, text, _ := strings.Cut(strings.ToLower(item), "="); {
		case !slices.Contains(k.parameters, name):
			return p, fmt.Errorf("%s has no parameter %.40q", k.name, name)
		case name == "phi":
			p.phi, err = strconv.Atoi(text)
			if err != nil || p.phi < 1 || p.phi > maxPhi {
				return p, fmt.Errorf("phi must be a whole number from 1 to %d, not %.40q", maxPhi, text)
			}
		default:
			p.sparsity, err = strconv.ParseFloat(text, 64)
			if err != nil || !(p.sparsity >= 0 && p.sparsity <= 1) {
				return p, fmt.Errorf("sparsity must be a number from 0 to 1, not %.40q", text)
			}
		}
	}
	return p, nil
}

// scatter replaces each entry of background, with a chance of 1 − sparsity, by a value.
func (p parameters) scatter(random source, background entryFunc, value func(source) float64) entryFunc {
	return func(i, j int) float64 {
		if entry := random.entry(i, j); fraction(entry.child(0)) > p.sparsity {
			return value(entry.child(1))
		}
		return background(i, j)
	}
}

// fraction returns an odd multiple of 2^-53 in (0, 1).
func fraction(s source) float64 { return math.Abs(s.uniform()) }

func (p parameters) powerOfTen() func(source) float64 {
	powers := make([]float64, p.phi)
	for exponent := range powers {
		// Parsing rounds once, which math.Pow10 does not promise.
		powers[exponent], _ = strconv.ParseFloat("1e"+strconv.Itoa(exponent), 64)
	}
	return func(s source) float64 { return powers[s.below(p.phi)] }
}

func family1(_ int, p parameters, random source) entryFunc {
	return p.scatter(random, func(i, j int) float64 { return fraction(random.entry(i, j)) }, p.powerOfTen())
}

func family2(_ int, p parameters, random source) entryFunc {
	return p.scatter(random, func(int, int) float64 { return 0 }, fraction)
}

func family3(_ int, p parameters, random source) entryFunc {
	identity := func(i, j int) float64 {
		if i == j {
			return 1
		}
		return 0
	}
	return p.scatter(random, identity, p.powerOfTen())
}
