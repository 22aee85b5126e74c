package rewrite

import (
	"fmt"
	"math"
)

// A Graph is the floating-point work of a program in double precision.
//
// All front ends follow one rule: an operation is done in single precision if
// all its operands are single. Otherwise its single operands are cast up.
// Constants take the precision of the operation, so they are not operands.
type Graph struct {
	Variables []Variable
	// Ops come after the operations that they use.
	Ops []Op
	// Tied lists the sets of two or more variables that compile only in one
	// precision, such as an array and the argument that receives it. The sets
	// are disjoint, and the members of one are all fixed or all free.
	Tied [][]int
}

// A Variable is a scalar or an array in double precision.
type Variable struct {
	Name     string
	Function string // or the module, type or package that declares it
	Position
	Array bool
	// Fixed says why the precision cannot change, and is empty if it can.
	Fixed string
}

// ID is unique in a graph. It is "function.name", where a second variable of
// one name in a function has a Name such as "x#2".
func (v Variable) ID() string { return v.Function + "." + v.Name }

// An OpKind is a class of operations of about one cost.
type OpKind int

// The kinds of operations.
const (
	Add        OpKind = iota // also subtraction, comparison, abs, min, max and sign
	Multiply                 // also a power with an integer exponent
	Divide                   // also a remainder
	Root                     // the square root
	Elementary               // exp, log, a real power, and the like
	// Store has two operands, a destination and a value, and costs a cast if
	// their precisions differ. It stands for assignments and for arguments.
	Store
)

// An Op is one operation in the source.
type Op struct {
	Kind     OpKind
	Operands []Operand
	Function string
	Depth    int // the loops around it in its function; an array expression counts as its rank
	// Wide marks a function that exists in double precision only. If all its
	// operands are single, they are cast up and the result is cast down.
	Wide bool
}

// An Operand is a value that an operation takes.
type Operand struct {
	From  Origin
	Index int // in Variables or Ops
}

// An Origin tells where an operand comes from.
type Origin int

// The origins of operands.
const (
	FromDouble   Origin = iota // a value that stays in double precision
	FromVariable               // Variables[Index]
	FromOp                     // the result of Ops[Index]
)

// Check reports why the variables marked in single cannot be retyped, if so.
func (g *Graph) Check(single []bool) error {
	if len(single) != len(g.Variables) {
		return fmt.Errorf("got %d precisions for %d variables", len(single), len(g.Variables))
	}
	for k, v := range g.Variables {
		if single[k] && v.Fixed != "" {
			return v.Errorf("%s must stay in double precision: %s", v.Name, v.Fixed)
		}
	}
	for _, set := range g.Tied {
		for _, k := range set[1:] {
			if first := g.Variables[set[0]]; single[k] != single[set[0]] {
				return first.Errorf("%s and %s must have one precision", first.ID(), g.Variables[k].ID())
			}
		}
	}
	return nil
}

// Finish completes a graph whose variables are tied in pairs: it fills in Tied,
// fixes whatever is tied to a fixed variable, and makes the IDs unique.
func (g *Graph) Finish(pairs [][2]int) {
	seen := map[string]int{}
	for k, v := range g.Variables {
		seen[v.ID()]++
		if seen[v.ID()] > 1 {
			g.Variables[k].Name = fmt.Sprintf("%s#%d", v.Name, seen[v.ID()])
		}
	}
	partners := make([][]int, len(g.Variables))
	for _, pair := range pairs {
		partners[pair[0]] = append(partners[pair[0]], pair[1])
		partners[pair[1]] = append(partners[pair[1]], pair[0])
	}
	placed := make([]bool, len(g.Variables))
	for first := range g.Variables {
		if placed[first] {
			continue
		}
		placed[first] = true
		set := []int{first}
		for next := 0; next < len(set); next++ {
			for _, k := range partners[set[next]] {
				if !placed[k] {
					placed[k], set = true, append(set, k)
				}
			}
		}
		if len(set) > 1 {
			g.fixTogether(set)
			g.Tied = append(g.Tied, set)
		}
	}
}

func (g *Graph) fixTogether(set []int) {
	for _, k := range set {
		if cause := g.Variables[k]; cause.Fixed != "" {
			for _, other := range set {
				if v := &g.Variables[other]; v.Fixed == "" {
					v.Fixed = fmt.Sprintf("it shares its type with %s, and %s", cause.ID(), cause.Fixed)
				}
			}
			return
		}
	}
}

// FitsSingle reports whether a constant is zero or a normal number in single precision.
func FitsSingle(x float64) bool {
	return x == 0 || 0x1p-126 <= math.Abs(x) && math.Abs(x) <= math.MaxFloat32
}
