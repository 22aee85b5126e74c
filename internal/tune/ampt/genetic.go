package ampt

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/idem/idem/internal/tune/search"
)

const (
	populationSize = 8
	// Between two runs, the filter lets a brood evolve on estimates alone.
	broodSize, broodGenerations = 32, 50

	crossoverRate, groupMutationRate = 0.6, 0.7
	// mostSeeds bounds the groups that seed a population, and mostBirths the tries at a new child.
	mostSeeds, mostBirths = 32, 40 * populationSize
)

// A breeder makes one generation.
type breeder struct {
	*Search
	*rand.Rand
	known knowledge
	elite []search.Point // the best by the objective, in order
}

func (s *Search) newBreeder(known knowledge) breeder {
	b := breeder{Search: s, Rand: rand.New(rand.NewPCG(s.Seed, uint64(len(known.runs)))), known: known}
	runs := slices.Clone(known.runs)
	slices.SortStableFunc(runs, func(x, y Run) int { return cmp.Compare(s.Penalized(x), s.Penalized(y)) })
	for _, r := range runs[:min(len(runs), populationSize)] {
		b.elite = append(b.elite, r.Point)
	}
	return b
}

func (s *Search) nextGeneration(known knowledge) []search.Point {
	b := s.newBreeder(known)
	switch {
	case s.uses(Filter):
		return b.mostPromising()
	case len(known.runs) == 1:
		first := known.unknown(b.firstPopulation(populationSize))
		if s.uses(Seeding) {
			slices.SortStableFunc(first, func(x, y search.Point) int { return cmp.Compare(s.estimate(x), s.estimate(y)) })
		}
		return first[:min(len(first), populationSize)]
	}
	var children []search.Point
	for births := 0; len(children) < populationSize && births < mostBirths; births++ {
		children = known.unknown(append(children, b.child(b.choose(b.elite), b.choose(b.elite))))
	}
	return children
}

// estimate falls back on the belief that every level dropped saves as much as any other.
func (s *Search) estimate(p search.Point) float64 {
	if s.uses(StaticModel) {
		return s.Model(p)
	}
	var levels int
	for k, level := range p {
		levels += 2*s.floor(k) - level
	}
	return float64(levels)
}

// firstPopulation returns at least size points. The seeds are the lowest point, and each of the
// largest groups lowered alone and spared alone. The rest are drawn at random.
func (b breeder) firstPopulation(size int) (points []search.Point) {
	if b.uses(Seeding) {
		points = append(points, b.Lowest())
	}
	if b.uses(Seeding) && b.uses(Grouping) {
		groups := slices.SortedStableFunc(slices.Values(b.Groups), func(x, y []int) int { return len(y) - len(x) })
		for _, group := range groups[:min(len(groups), mostSeeds, size)] {
			points = append(points, b.lower(b.Original(), group), withLevel(b.Lowest(), group, 0))
		}
	}
	for len(points) < size {
		points = append(points, b.Space.Draw(b.Rand))
	}
	return points
}

func (b breeder) lower(p search.Point, group []int) search.Point {
	for _, k := range group {
		p[k] = b.floor(k)
	}
	return p
}

// choose holds a tournament of two among points that are in order.
func (b breeder) choose(ranked []search.Point) search.Point {
	return ranked[min(b.IntN(len(ranked)), b.IntN(len(ranked)))]
}

func (b breeder) child(mother, father search.Point) search.Point {
	child := slices.Clone(mother)
	if b.Float64() < crossoverRate {
		from, to := b.IntN(len(child)+1), b.IntN(len(child)+1)
		copy(child[min(from, to):max(from, to)], father[min(from, to):])
	}
	if b.uses(Grouping) && len(b.Groups) > 0 && b.Float64() < groupMutationRate {
		group := b.Groups[b.IntN(len(b.Groups))]
		if child[group[b.IntN(len(group))]] == 0 {
			return b.lower(child, group)
		}
		return withLevel(child, group, 0)
	}
	for more := true; more; more = b.IntN(2) == 0 {
		k := b.IntN(len(child))
		child[k] = (child[k] + 1 + b.IntN(max(1, b.floor(k)))) % (b.floor(k) + 1)
	}
	return child
}

// mostPromising returns the best child, if it promises a gain.
func (b breeder) mostPromising() []search.Point {
	if best, promise := b.evolve(b.newFilter(b.known, b.Rand).promise); promise > 0 {
		return best
	}
	if len(b.known.runs) == 1 {
		return b.known.unknown([]search.Point{b.Lowest()})
	}
	return nil
}

// nextLikeliest goes on where the model promises no gain, since the model may be wrong.
func (s *Search) nextLikeliest(known knowledge) []search.Point {
	b := s.newBreeder(known)
	if best, _ := b.evolve(s.newFilter(known, b.Rand).hope); best != nil {
		return best
	}
	return s.nextInOrder(known, 1)
}

// evolve breeds from the elite without running anything. It returns the new point that is judged highest, if it met any.
func (b breeder) evolve(judge func(search.Point) float64) (best []search.Point, promise float64) {
	type member struct {
		point   search.Point
		promise float64
	}
	var brood []member
	seen := map[string]bool{}
	admit := func(points []search.Point) (ranked []search.Point) {
		for _, p := range b.known.unknown(points) {
			if key := Key(p); !seen[key] {
				brood, seen[key] = append(brood, member{p, judge(p)}), true
			}
		}
		slices.SortStableFunc(brood, func(x, y member) int { return cmp.Compare(y.promise, x.promise) })
		brood = brood[:min(len(brood), broodSize)]
		for _, m := range brood {
			ranked = append(ranked, m.point)
		}
		return ranked
	}
	ranked := admit(b.firstPopulation(broodSize))
	parent := func() search.Point {
		if len(ranked) == 0 || b.IntN(4) == 0 {
			return b.choose(b.elite)
		}
		return b.choose(ranked)
	}
	for range broodGenerations {
		children := make([]search.Point, broodSize)
		for k := range children {
			children[k] = b.child(parent(), parent())
		}
		ranked = admit(children)
	}
	if len(brood) == 0 {
		return nil, 0
	}
	return ranked[:1], brood[0].promise
}
