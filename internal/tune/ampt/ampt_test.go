package ampt

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/idem/idem/internal/tune/rewrite"
	"github.com/idem/idem/internal/tune/search"
)

func variable(k int) rewrite.Operand { return rewrite.Operand{From: rewrite.FromVariable, Index: k} }

// assign adds the statement target = a op b, in one loop.
func assign(g *rewrite.Graph, function string, target int, kind rewrite.OpKind, a, b rewrite.Operand) {
	g.Ops = append(g.Ops,
		rewrite.Op{Kind: kind, Operands: []rewrite.Operand{a, b}, Function: function, Depth: 1},
		rewrite.Op{Kind: rewrite.Store, Operands: []rewrite.Operand{variable(target), {From: rewrite.FromOp, Index: len(g.Ops)}}, Function: function, Depth: 1})
}

// rings returns functions f0, f1, … whose variables each depend on the next two, so that lowering one alone only adds casts.
func rings(functions, size int) *rewrite.Graph {
	g := &rewrite.Graph{}
	for f := range functions {
		for k := range size {
			name, at := fmt.Sprint("f", f), func(offset int) int { return f*size + (k+offset)%size }
			g.Variables = append(g.Variables, rewrite.Variable{Name: fmt.Sprint("v", k), Function: name})
			assign(g, name, at(0), rewrite.Multiply, variable(at(1)), variable(at(2)))
		}
	}
	return g
}

func retyping(t *testing.T, g *rewrite.Graph) *Retyping {
	t.Helper()
	r, err := FromGraph(g, VectorCosts, Scope{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// simulate stands in for a program that costs what the model says, and is wrong if it lowers a sensitive parameter.
func simulate(s *Search, history []Run, sensitive ...int) []Run {
	history, _ = s.Continue(history, func(points []search.Point) (runs []Run, _ error) {
		for _, p := range points {
			r := Run{Point: p, Time: s.Model(p) / s.Model(s.Original()), Error: 1e-8}
			for _, k := range sensitive {
				r.Error += 1e-3 * float64(p[k])
			}
			runs = append(runs, r)
		}
		return runs, nil
	})
	return history
}

func newSearch(p *Problem, method Method, budget int) *Search {
	return &Search{Problem: p, Goal: search.Goal{MaxError: 1e-6}, Method: method, Seed: 1, Budget: budget}
}

func TestModelCountsOperationsAndCasts(t *testing.T) {
	// c = a / b, and then the array d = exp(c), by a function that exists only in double precision.
	g := &rewrite.Graph{Variables: []rewrite.Variable{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d", Array: true}}}
	assign(g, "", 2, rewrite.Divide, variable(0), variable(1))
	assign(g, "", 3, rewrite.Elementary, variable(2), variable(2))
	g.Ops[2].Wide = true
	r := retyping(t, g)
	for key, want := range map[string]float64{
		"0000": 10 * (10 + 30 + 2),
		"1000": 10*(10+30+2) + 1.5, // The cast of a is outside the loop.
		"1100": 10 * (3 + 1.5 + 30 + 2),
		"0010": 10 * (10 + 1.5 + 1.5 + 30 + 1.5 + 1.5 + 2),
		"1111": 10 * (3 + 1.5 + 30 + 1.5 + 1),
	} {
		p := r.Original()
		for k := range p {
			p[k] = int(key[k] - '0')
		}
		if got := r.Model(p); math.Abs(got-want) > 1e-9 {
			t.Errorf("%s costs %g, want %g", key, got, want)
		}
	}
}

func TestGroupsFollowTheCasts(t *testing.T) {
	g := rings(3, 8)
	for k := range g.Variables {
		g.Variables[k].Function = "all" // so that only the operations tell the rings apart
	}
	r := retyping(t, g)
	for ring := range slices.Chunk(indices(24), 8) {
		if !slices.ContainsFunc(r.Groups, func(group []int) bool { return slices.Equal(group, ring) }) {
			t.Errorf("%v is no group", ring)
		}
	}
	for _, group := range r.Groups {
		if group[0]/8 != group[len(group)-1]/8 {
			t.Errorf("%v joins variables that never meet", group)
		}
	}
}

func TestRunningSumsAreSuspect(t *testing.T) {
	g := rings(1, 3)
	assign(g, "f0", 1, rewrite.Add, variable(0), variable(1))
	assign(g, "f0", 2, rewrite.Multiply, variable(0), variable(2))
	if got := retyping(t, g).Risks; !slices.Equal(got, []float64{1, accumulatorRisk, 1}) {
		t.Errorf("the risks are %v", got)
	}
}

func TestScopes(t *testing.T) {
	g := rings(3, 3)
	g.Variables[8].Fixed = "it is in a common block"
	g.Finish([][2]int{{0, 3}})
	shares := map[string]float64{"f0": 10, "f1": 10, "f2": 60}
	for _, c := range []struct {
		scope Scope
		want  string
	}{
		{Scope{}, "[[0 3] [1] [2] [4] [5] [6] [7]]"},
		{Scope{Patterns: []string{"F1.*"}}, "[[0 3] [4] [5]]"},
		{Scope{Patterns: []string{"v2", "f0.v1"}}, "[[1] [2] [5]]"},
		{Scope{Shares: shares, Coverage: 0.75}, "[[6] [7]]"},
		{Scope{Shares: shares, Coverage: 0.8}, "[[0 3] [1] [2] [6] [7]]"},
		{Scope{Patterns: []string{"v1", "nope"}}, `"nope" matches no variable`},
		{Scope{Patterns: []string{"f2.v2"}}, "common block"},
		{Scope{Patterns: []string{"v["}}, "syntax error"},
	} {
		r, err := FromGraph(g, ScalarCosts, c.scope)
		got := fmt.Sprint(err)
		if err == nil {
			got, err = fmt.Sprint(r.Members), g.Check(r.Single(r.Lowest()))
			if err != nil {
				t.Error(err)
			}
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v gives %s, want %s", c.scope, got, c.want)
		}
	}
}

func TestNothingToTuneNamesItsCause(t *testing.T) {
	for want, variables := range map[string][]rewrite.Variable{"give flags": nil, "for f.t, it is a time": {{Name: "t", Function: "f", Fixed: "it is a time"}}} {
		if _, err := FromGraph(&rewrite.Graph{Variables: variables}, ScalarCosts, Scope{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestShares(t *testing.T) {
	g := &rewrite.Graph{Ops: []rewrite.Op{{Function: "step"}, {Function: "flux"}, {Function: "Net.step"}, {Function: "main"}}}
	for profile, want := range map[string]string{
		"# Overhead  Command  Shared Object  Symbol\r\n 61.50%  a.out  a.out  [.] __hydro_MOD_step._omp_fn.0\r\n 20.00%  a.out  a.out  [.] flux_\r\n 9.00% a.out libm.so.6 [.] exp\r\n": "map[flux:20 step:61.5]",
		" 99.00%  1.50%  a.out  a.out  [.] hydro_mp_step_   -   -\n":                                                          "map[step:1.5]",
		" time   seconds   seconds    calls  ms/call  ms/call  name\n 75.00 0.03 0.03 10 3.00 3.00 __hydro_MOD_flux.isra.0\n": "map[flux:75]",
		"  flat  flat%   sum%   cum   cum%\n 1.2s 40% 40% 2s 66% example.org/a/net.(*Net).step.func1\n" +
			" 0.3s 10% 50% 0.3s 10% main.flux (inline)\n 0.3s 10% 60% 3s 100% runtime.main\n": "map[Net.step:40 flux:10]",
		" 50.00% a.out a.out [.] ml::Net::step(double*, int)\n 25.00 0.03 0.03 10 3.00 3.00 flux(double, int)\n": "map[Net.step:50 flux:25]",
		"step took a while\n": "map[]",
	} {
		if got, err := Shares(profile, g); fmt.Sprint(got) != want || (err != nil) != (len(got) == 0) {
			t.Errorf("%q gives %v, %v; want %s", profile, got, err, want)
		}
	}
}

func FuzzShares(f *testing.F) {
	f.Add(" 61.50%  a.out  a.out  [.] __hydro_MOD_f0\n 1s 4% 4% 1s 4% main.(*T).f1 (inline)\n")
	f.Fuzz(func(t *testing.T, profile string) {
		shares, _ := Shares(profile, rings(2, 3))
		for name, share := range shares {
			if !(share > 0) || math.IsInf(share, 0) {
				t.Errorf("%s has a share of %g", name, share)
			}
		}
	})
}

func TestEveryMethodKeepsItsBudgetAndResumes(t *testing.T) {
	p := &retyping(t, rings(3, 4)).Problem
	var searches []*Search
	for _, method := range Methods {
		searches = append(searches, newSearch(p, method, 11))
	}
	for _, component := range Components {
		s := newSearch(p, Genetic, 11)
		s.Without, searches = []Component{component}, append(searches, s)
	}
	for _, s := range searches {
		history := simulate(s, nil, 5)
		if known := s.recall(history); len(history) == 0 || len(history) > 11 || len(known.byKey) != len(history)+1 {
			t.Errorf("%s less %v took %d runs, of %d points", s.Method, s.Without, len(history), len(known.byKey)-1)
		}
		first := len(s.Next(nil))
		if resumed := simulate(s, slices.Clone(history[:first]), 5); !reflect.DeepEqual(resumed, history) {
			t.Errorf("%s less %v took other steps when resumed", s.Method, s.Without)
		}
	}
}

func TestGeneticSearchMatchesTheExhaustive(t *testing.T) {
	p := &retyping(t, rings(3, 3)).Problem
	for sensitive := range 9 {
		all, s := newSearch(p, Exhaustive, 1000), newSearch(p, Genetic, 12)
		every := simulate(all, nil, sensitive)
		if len(every) != 1<<9-1 {
			t.Fatalf("the exhaustive search took %d runs", len(every))
		}
		s.Seed = uint64(sensitive)
		if got, want := s.Ranked(simulate(s, nil, sensitive))[0], all.Ranked(every)[0]; got.Time > want.Time {
			t.Errorf("with %d sensitive it ends on %v, and not %v", sensitive, got, want)
		}
	}
}

func TestGeneticSearchPassesTheLocalMinima(t *testing.T) {
	p := &retyping(t, rings(8, 10)).Problem
	best := func(method Method, budget int) float64 {
		s := newSearch(p, method, budget)
		return s.Ranked(simulate(s, nil, 13, 57))[0].Time
	}
	// Six rings of eight can halve their cost.
	if genetic, delta, naive := best(Genetic, 16), best(Delta, 16), best(Naive, 48); genetic > 0.7 || genetic > delta || genetic > naive {
		t.Errorf("AMPT-GA ends on %.3f, delta debugging on %.3f and the naive GA on %.3f", genetic, delta, naive)
	}
}

func TestDeltaDebuggingIsolatesTheSensitive(t *testing.T) {
	p := &retyping(t, rings(2, 8)).Problem
	s := newSearch(p, Delta, 1000)
	p.Model = (&Search{Problem: p}).estimate // by which every variable saves as much
	if got := Key(s.Ranked(simulate(s, nil, 2, 11))[0].Point); got != "1101111111101111" {
		t.Errorf("it ends on %s", got)
	}
}

func TestNoMethodGivesUp(t *testing.T) {
	// By the model, lowering a part of a ring only adds casts.
	p := &retyping(t, rings(1, 4)).Problem
	for _, method := range Methods {
		s := newSearch(p, method, 40)
		if history := simulate(s, nil, 2); len(history) != 15 {
			t.Errorf("%s stopped after %d of 15 points", method, len(history))
		}
	}
}

func TestFilterRunsFirstWhatPromisesAGain(t *testing.T) {
	s := newSearch(&retyping(t, rings(4, 5)).Problem, Genetic, 3)
	history := simulate(s, nil, 7)
	for k, r := range history {
		if best := s.Ranked(history[:k])[0]; r.Time >= best.Time {
			t.Errorf("run %d costs %g, after one of %g", k, r.Time, best.Time)
		}
	}
	if easy := simulate(s, nil); len(easy) != 1 {
		t.Errorf("it took %d runs, where the first could not be beaten", len(easy))
	}
}

func TestPenaltyOrdersTheRuns(t *testing.T) {
	s := &Search{Goal: search.Goal{MaxError: 1e-6, MaxEnergyRatio: 0.9}}
	inOrder := []Run{
		{Time: 0.5, Energy: 0.9, Error: 1e-6}, {Time: 3, Energy: 0.5}, {Time: 0.4, Energy: 1}, {Time: 0.9, Energy: 0.5, Error: 1e-5},
		{Time: 0.1, Energy: 0.5, Error: 1e-2}, {Time: 0.1, Energy: 0.5, Error: math.MaxFloat64}, {Failure: "it hung"},
	}
	for k, r := range inOrder[1:] {
		if !(s.Penalized(inOrder[k]) < s.Penalized(r)) {
			t.Errorf("%v does not come before %v", inOrder[k], r)
		}
	}
}
