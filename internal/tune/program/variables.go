package program

import (
	"context"
	"path/filepath"

	"github.com/idem/idem/internal/base/safefile"
	"github.com/idem/idem/internal/tune/ampt"
	"github.com/idem/idem/internal/tune/rewrite"
	"github.com/idem/idem/internal/tune/search"
)

// mostSource bounds a file that is read whole.
const mostSource = 64 << 20

// Retyping returns the problem of the variables that the config chooses.
func (c *Config) Retyping(g *rewrite.Graph) (*ampt.Retyping, error) {
	scope, costs := ampt.Scope{Patterns: c.Variables, Coverage: c.Coverage}, ampt.VectorCosts
	if filepath.Ext(c.Sources[0]) == ".go" {
		costs = ampt.ScalarCosts
	}
	if c.Profile != "" {
		text, err := safefile.ReadSmall(c.Paths(c.Profile)[0], mostSource)
		if err == nil {
			scope.Shares, err = ampt.Shares(string(text), g)
		}
		if err != nil {
			return nil, c.fault("profile", err)
		}
	}
	retyping, err := ampt.FromGraph(g, costs, scope)
	if err != nil {
		return nil, c.fault("variables", err)
	}
	return retyping, nil
}

func (c *campaign) tuneVariables(ctx context.Context, retyping *ampt.Retyping) ([]*Pass, error) {
	variables := c.program.Graph().Variables
	f := family{
		name: Variables, space: retyping.Space,
		source: func(p search.Point) ([]rewrite.File, error) { return c.program.Retype(retyping.Single(p)) },
		describe: func(p search.Point) (lowered []string) {
			for k, single := range retyping.Single(p) {
				if single {
					lowered = append(lowered, variables[k].ID())
				}
			}
			return lowered
		},
	}
	reference, err := c.Neighborhood(ctx, c.Case)
	if err != nil {
		return nil, err
	}
	pass := &Pass{Name: winnerName, Size: c.Size, Varied: Variables}
	winner, err := c.search(ctx, f, &retyping.Problem, reference, pass, nil)
	if err != nil {
		return nil, err
	}
	free, single := retyping.Single(retyping.Lowest()), retyping.Single(winner)
	for k, v := range variables {
		described := Variable{Name: v.ID(), Place: v.String(), Precision: "double", Fixed: v.Fixed}
		if single[k] {
			described.Precision = "single"
		} else if !free[k] && v.Fixed == "" {
			described.Fixed = "the config does not choose it"
		}
		if free[k] {
			pass.Free++
		}
		pass.Variables = append(pass.Variables, described)
	}
	return []*Pass{pass}, nil
}
