package ampt

import (
	"math"

	"github.com/idem/idem/internal/tune/rewrite"
	"github.com/idem/idem/internal/tune/search"
)

// Costs are the throughput costs of operations in double and then single precision, in units of a double addition.
type Costs struct {
	Ops [rewrite.Store + 1][2]float64
	// Element is the cost of reaching an array's element.
	Element [2]float64
	Cast    float64
}

// These are rough figures for x86-64. They have only to rank points.
var (
	// VectorCosts suit a compiler that vectorizes loops, so that a register holds twice as many singles.
	VectorCosts = Costs{
		Ops:     [...][2]float64{rewrite.Add: {1, 0.5}, rewrite.Multiply: {1, 0.5}, rewrite.Divide: {10, 3}, rewrite.Root: {16, 5}, rewrite.Elementary: {30, 10}, rewrite.Store: {}},
		Element: [2]float64{2, 1}, Cast: 1.5,
	}
	// ScalarCosts suit one that does not.
	ScalarCosts = Costs{
		Ops:     [...][2]float64{rewrite.Add: {1, 1}, rewrite.Multiply: {1, 1}, rewrite.Divide: {10, 6}, rewrite.Root: {16, 10}, rewrite.Elementary: {40, 30}, rewrite.Store: {}},
		Element: [2]float64{3, 1.5}, Cast: 1,
	}
)

// Each loop is taken to run tripCount times, to a depth of mostDepth.
const tripCount, mostDepth = 10, 8

// A staticModel counts the operations and casts that a point leaves, without running it.
type staticModel struct {
	Costs
	graph *rewrite.Graph
	// parameter gives each variable's place in a point, or -1 if it stays double.
	parameter []int
	weights   []float64 // of the operations
	// A compiler loads or casts a variable once in a loop's body, however often it is used there.
	uses  []use
	useOf [][]int // for each operand that is a variable
}

// A use is a variable in the loops of one depth in one function.
type use struct {
	variable int
	weight   float64
}

// newStaticModel scales each function's operations to its share of the time, if there are shares.
func newStaticModel(g *rewrite.Graph, costs Costs, parameter []int, shares map[string]float64) *staticModel {
	m := &staticModel{Costs: costs, graph: g, parameter: parameter, weights: make([]float64, len(g.Ops)), useOf: make([][]int, len(g.Ops))}
	type site struct {
		variable, depth int
		function        string
	}
	totals, deepestStore := map[string]float64{}, map[site]int{}
	for _, op := range g.Ops {
		totals[op.Function] += trips(op.Depth) * max(1, costs.Ops[op.Kind][0])
		if op.Kind == rewrite.Store && op.Operands[0].From == rewrite.FromVariable {
			at := site{variable: op.Operands[0].Index, function: op.Function}
			deepestStore[at] = max(deepestStore[at], op.Depth)
		}
	}
	places := map[site]int{}
	for k, op := range g.Ops {
		scale := 1.0
		if shares != nil {
			scale = shares[op.Function] / totals[op.Function]
		}
		m.weights[k], m.useOf[k] = scale*trips(op.Depth), make([]int, len(op.Operands))
		for j, operand := range op.Operands {
			if operand.From != rewrite.FromVariable {
				continue
			}
			at := site{operand.Index, op.Depth, op.Function}
			if !g.Variables[at.variable].Array { // A scalar is cast outside the loops that do not set it.
				at.depth = min(at.depth, deepestStore[site{variable: at.variable, function: at.function}])
			}
			if _, found := places[at]; !found {
				places[at], m.uses = len(m.uses), append(m.uses, use{at.variable, scale * trips(at.depth)})
			}
			m.useOf[k][j] = places[at]
		}
	}
	return m
}

func trips(depth int) float64 { return math.Pow(tripCount, float64(min(depth, mostDepth))) }

// cost works with levels: 0 for double, and 1 for single.
func (m *staticModel) cost(p search.Point) (total float64) {
	results, isCast := make([]int8, len(m.graph.Ops)), make([]bool, len(m.uses))
	level := func(operand rewrite.Operand) int8 {
		switch {
		case operand.From == rewrite.FromOp:
			return results[operand.Index]
		case operand.From == rewrite.FromVariable && m.parameter[operand.Index] >= 0:
			return int8(p[m.parameter[operand.Index]])
		}
		return 0
	}
	for k := range m.graph.Ops {
		op, result := &m.graph.Ops[k], int8(1)
		for _, operand := range op.Operands {
			result &= level(operand)
		}
		if op.Kind == rewrite.Store {
			result = level(op.Operands[0])
		}
		results[k] = result
		if op.Wide && result == 1 {
			total, result = total+m.weights[k]*m.Cast, 0
		}
		total += m.weights[k] * m.Ops[op.Kind][result]
		for j, operand := range op.Operands {
			switch {
			case level(operand) == result:
			case operand.From == rewrite.FromVariable:
				isCast[m.useOf[k][j]] = true
			default:
				total += m.weights[k] * m.Cast
			}
		}
	}
	for k, u := range m.uses {
		if isCast[k] {
			total += u.weight * m.Cast
		}
		if m.graph.Variables[u.variable].Array {
			total += u.weight * m.Element[level(rewrite.Operand{From: rewrite.FromVariable, Index: u.variable})]
		}
	}
	return total
}
