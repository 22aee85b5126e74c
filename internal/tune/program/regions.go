package program

import (
	"context"
	"maps"
	"slices"

	"github.com/idem/idem/internal/tune/ampt"
	"github.com/idem/idem/internal/tune/program/harness"
	"github.com/idem/idem/internal/tune/rewrite"
	"github.com/idem/idem/internal/tune/search"
)

// tuneRegions tunes the install regions, and then at each size the static ones, with what the others won as one more choice.
func (c *campaign) tuneRegions(ctx context.Context) (passes []*Pass, err error) {
	byKind := map[bool][]rewrite.Region{}
	for _, r := range c.program.Regions() {
		byKind[r.Static] = append(byKind[r.Static], r)
	}
	var installed []rewrite.Candidate
	if byKind[false] != nil {
		pass := &Pass{Name: winnerName, Size: c.Size, Varied: Directives}
		if pass.Size == "" && c.Sizes != nil {
			pass.Size = c.Sizes[0]
		}
		won, err := c.tuneCandidates(ctx, pass, byKind[false], nil)
		passes = append(passes, pass)
		if err != nil {
			return nil, err
		}
		if len(won) > 0 {
			installed = append(installed, rewrite.Candidate{Name: "the install regions' winner", Setting: won, AllDouble: true})
		}
	}
	for _, size := range c.Sizes {
		pass := &Pass{Name: winnerName + "-size-" + size, Size: size, Varied: Directives}
		if _, err := c.tuneCandidates(ctx, pass, byKind[true], installed); err != nil {
			return nil, err
		}
		passes = append(passes, pass)
	}
	return passes, nil
}

// tuneCandidates measures the candidates of some regions alone, with some more, and then searches their combinations.
func (c *campaign) tuneCandidates(ctx context.Context, pass *Pass, regions []rewrite.Region, more []rewrite.Candidate) (rewrite.Setting, error) {
	candidates := append(rewrite.Candidates(regions), more...)
	reference, err := c.Neighborhood(ctx, harness.Case{Size: pass.Size, Input: c.Input})
	if err != nil {
		return nil, err
	}
	alone := family{
		name: "alone", space: search.Space{{}},
		source:   func(p search.Point) ([]rewrite.File, error) { return c.program.Apply(candidates[p[0]].Setting) },
		describe: func(p search.Point) []string { return []string{candidates[p[0]].Name} },
	}
	for _, candidate := range candidates {
		alone.space[0].Values = append(alone.space[0].Values, candidate.Name)
	}
	runs, err := c.measureAlone(ctx, c.track(alone, reference, pass), regions, append(rewrite.Shortlist(regions, pass.Size), more...))
	if err != nil {
		return nil, err
	}
	pass.Alone = len(runs)
	measured := func() (list []rewrite.Candidate) {
		for _, r := range runs {
			list = append(list, candidates[r.Point[0]])
		}
		return list
	}
	c.explain(pass, measured())
	slices.SortFunc(runs, func(a, b ampt.Run) int { return a.Point[0] - b.Point[0] })
	m := newMixture(&ampt.Search{Goal: c.bench.Goal}, measured(), runs)
	together := family{
		name: "together", space: m.Space,
		source: func(p search.Point) ([]rewrite.File, error) { return c.program.Apply(m.setting(p)) },
		describe: func(p search.Point) (names []string) {
			for k, level := range p {
				if level > 0 {
					names = append(names, m.Space[k].Name)
				}
			}
			return names
		},
	}
	winner, err := c.search(ctx, together, &m.Problem, reference, pass, m.known)
	return m.setting(winner), err
}

// measureAlone measures a shortlist, which begins with the original, and then what the regions' fittings expect to be best.
func (c *campaign) measureAlone(ctx context.Context, track *ampt.Track, regions []rewrite.Region, shortlist []rewrite.Candidate) ([]ampt.Run, error) {
	names := track.Problem.Space[0].Values
	measure := func(candidates []rewrite.Candidate) ([]ampt.Run, error) {
		var points []search.Point
		for _, candidate := range candidates {
			points = append(points, search.Point{slices.Index(names, candidate.Name)})
		}
		return track.Measure(ctx, points)
	}
	runs, err := measure(shortlist[1:])
	if err != nil {
		return nil, err
	}
	judge, costs := &ampt.Search{Goal: c.bench.Goal}, map[string]float64{}
	for _, r := range runs {
		if r.Failure == "" {
			costs[names[r.Point[0]]] = judge.Cost(r)
		}
	}
	var fitted []rewrite.Candidate
	for _, r := range regions {
		best, found := r.Fitted(costs)
		if found && !slices.ContainsFunc(shortlist, func(listed rewrite.Candidate) bool { return listed.Name == best.Name }) {
			fitted = append(fitted, best)
		}
	}
	more, err := measure(fitted)
	return append(runs, more...), err
}

// explain says in the history what each group or block is.
func (c *campaign) explain(pass *Pass, candidates []rewrite.Candidate) {
	about := map[string]string{}
	for _, r := range c.program.Regions() {
		for _, knob := range r.Knobs {
			about[knob.Name] = knob.About
		}
	}
	for k := range pass.History {
		for knob := range candidates[k].Setting {
			if len(candidates[k].Setting) == 1 {
				pass.History[k].About = about[knob]
			}
		}
	}
}

// A mixture is the problem of combining candidates that have run alone. Its
// parameters are each group or block, and the best candidate of each other region.
type mixture struct {
	ampt.Problem
	settings []rewrite.Setting
	known    []ampt.Run
	// changes has what each parameter adds to the cost alone.
	changes   []float64
	synergies []synergy
}

// A synergy is what a region's groups, all together, add to the sum of their changes: mostly the casts that they spare each other.
type synergy struct {
	from, to int
	change   float64
}

// newMixture takes the runs of as many of the candidates as there was time for.
func newMixture(judge *ampt.Search, candidates []rewrite.Candidate, runs []ampt.Run) *mixture {
	m := &mixture{}
	var spans [][2]int // of the parameters that each known run sets
	for first, last := 0, 0; first < len(runs); first = last {
		for last < len(runs) && candidates[last].Region == candidates[first].Region {
			last++
		}
		from := len(m.Space)
		for k := first; k < last; k++ {
			candidate, r := candidates[k], runs[k]
			switch isWhole := !candidate.AllDouble && len(candidate.Setting) > 1; {
			case candidate.AllDouble && k != first+bestOf(judge, runs[first:last]):
				continue
			case isWhole:
				spans = append(spans, [2]int{from, len(m.Space)})
				m.addSynergy(from, change(judge, r))
			default:
				spans = append(spans, [2]int{len(m.Space), len(m.Space) + 1})
				m.Space = append(m.Space, search.Parameter{Name: candidate.Name, Values: []string{"off", "on"}})
				m.settings, m.changes = append(m.settings, candidate.Setting), append(m.changes, change(judge, r))
			}
			m.known = append(m.known, r)
		}
		m.addGroups(from, len(m.Space))
	}
	for k, span := range spans {
		m.known[k].Point = m.Original()
		copy(m.known[k].Point[span[0]:span[1]], m.Lowest())
	}
	m.Model = m.estimate
	return m
}

// bestOf prefers a feasible run to an accurate one, and that to any other.
func bestOf(judge *ampt.Search, runs []ampt.Run) (best int) {
	for k, r := range runs {
		if judge.Penalized(r) < judge.Penalized(runs[best]) {
			best = k
		}
	}
	return best
}

func change(judge *ampt.Search, r ampt.Run) float64 {
	if r.Failure != "" {
		return 0
	}
	return judge.Cost(r) - 1
}

func (m *mixture) addSynergy(from int, whole float64) {
	for _, alone := range m.changes[from:] {
		whole -= alone
	}
	m.synergies = append(m.synergies, synergy{from, len(m.Space), whole})
}

// addGroups takes neighbours in the source to share their variables: a range is a group, and so are its halves.
func (m *mixture) addGroups(from, to int) {
	if to-from < 2 {
		return
	}
	var group []int
	for k := from; k < to; k++ {
		group = append(group, k)
	}
	m.Groups = append(m.Groups, group)
	m.addGroups(from, (from+to)/2)
	m.addGroups((from+to)/2, to)
}

// estimate grants a synergy by the share of pairs that are on. It is exact for the known runs.
func (m *mixture) estimate(p search.Point) float64 {
	cost := 1.0
	for k, level := range p {
		cost += float64(level) * m.changes[k]
	}
	for _, s := range m.synergies {
		all := s.to - s.from
		on := len(slices.DeleteFunc(slices.Clone(p[s.from:s.to]), func(level int) bool { return level == 0 }))
		cost += s.change * float64(on*(on-1)) / float64(all*(all-1))
	}
	return max(cost, leastEstimate)
}

// leastEstimate keeps a sum of noisy savings positive.
const leastEstimate = 0.01

func (m *mixture) setting(p search.Point) rewrite.Setting {
	setting := rewrite.Setting{}
	for k, level := range p {
		if level > 0 {
			maps.Copy(setting, m.settings[k])
		}
	}
	return setting
}
