package ampt

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
	"github.com/idem/idem/internal/tune/search"
)

// Precisions are the levels of a variable or a block.
var Precisions = []string{"double", "single"}

// A Scope says which variables may change. The zero Scope takes all that can.
type Scope struct {
	// Patterns, as for [path.Match], match a variable's name or its ID, in any letter case.
	Patterns []string
	// Shares are the functions' shares of the time. The hottest are taken, up to the Coverage of their sum.
	Shares   map[string]float64
	Coverage float64
}

// A Retyping is the problem of a program's declarations. A parameter is a variable with those tied to it.
type Retyping struct {
	Problem
	// Members lists each parameter's variables.
	Members [][]int
	model   *staticModel
}

// FromGraph returns the problem of the variables in the scope.
func FromGraph(g *rewrite.Graph, costs Costs, scope Scope) (*Retyping, error) {
	chosen, err := scope.choose(g)
	if err != nil {
		return nil, err
	}
	tiedTo := map[int][]int{}
	for _, set := range g.Tied {
		for _, k := range set {
			tiedTo[k] = set
		}
	}
	r, parameter := &Retyping{}, slices.Repeat([]int{-1}, len(g.Variables))
	for k, v := range g.Variables {
		if !chosen[k] || v.Fixed != "" || parameter[k] >= 0 {
			continue
		}
		members := tiedTo[k]
		if members == nil {
			members = []int{k}
		}
		for _, member := range members {
			parameter[member] = len(r.Space)
		}
		r.Space, r.Members = append(r.Space, search.Parameter{Name: v.ID(), Values: Precisions}), append(r.Members, members)
	}
	if len(r.Space) == 0 {
		return nil, noneFree(g)
	}
	r.model = newStaticModel(g, costs, parameter, scope.Shares)
	r.Model, r.Groups, r.Risks = r.model.cost, r.model.groups(len(r.Space)), r.model.risks(len(r.Space))
	return r, nil
}

// Single marks the variables of the graph that a point lowers.
func (r *Retyping) Single(p search.Point) []bool {
	single := make([]bool, len(r.model.parameter))
	for k, parameter := range r.model.parameter {
		single[k] = parameter >= 0 && p[parameter] > 0
	}
	return single
}

func (scope Scope) choose(g *rewrite.Graph) ([]bool, error) {
	chosen := slices.Repeat([]bool{scope.Patterns == nil && scope.Shares == nil}, len(g.Variables))
	for _, pattern := range scope.Patterns {
		if err := chooseMatches(g, pattern, chosen); err != nil {
			return nil, err
		}
	}
	hot := hottest(scope.Shares, scope.Coverage)
	for _, op := range g.Ops {
		for _, operand := range op.Operands {
			if operand.From == rewrite.FromVariable && hot[op.Function] {
				chosen[operand.Index] = true
			}
		}
	}
	return chosen, nil
}

// noneFree tells why a graph has nothing to tune.
func noneFree(g *rewrite.Graph) error {
	k := slices.IndexFunc(g.Variables, func(v rewrite.Variable) bool { return v.Fixed != "" })
	switch {
	case len(g.Variables) == 0:
		return errors.New("the sources have no variable in double precision; if the compiler's flags or another folder decide their kind, give flags or include")
	case k < 0:
		return errors.New("no variable in double precision is chosen")
	}
	return fmt.Errorf("no variable in double precision is free to change; for %s, %s", g.Variables[k].ID(), g.Variables[k].Fixed)
}

// chooseMatches fails unless the pattern matches a variable that can change.
func chooseMatches(g *rewrite.Graph, pattern string, chosen []bool) error {
	lower, fault := strings.ToLower(pattern), fmt.Errorf("%.60q matches no variable in double precision", pattern)
	for k, v := range g.Variables {
		byID, err := path.Match(lower, strings.ToLower(v.ID()))
		if err != nil {
			return fmt.Errorf("%.60q: %w", pattern, err)
		}
		switch byName, _ := path.Match(lower, strings.ToLower(v.Name)); {
		case !byID && !byName:
		case v.Fixed == "":
			chosen[k], fault = true, nil
		case fault != nil:
			fault = v.Errorf("%s must stay in double precision: %s", v.Name, v.Fixed)
		}
	}
	return fault
}
