package main

import "math"

type cell struct{ mass, heat float64 }

var drag = 0.25

// advance has every kind of region.
func advance(grid [][]float64, dt float64) (total float64) {
	var weights [3]float64
	flux, c := make([]float64, len(grid[0])), cell{2, 1.5}
	//OAT:MixedPrecision Variables, ChangeVariables(flux, weights), &
	//oat:  ChangeVariables(grid), ChangePrecision(float64, float32)
	//oat:name limiter
	weights = [3]float64{0.25, 0.5, 0.25}
	for _, row := range grid {
		for j := 1; j < len(row)-1; j++ {
			slope := weights[0]*row[j-1] + weights[1]*row[j] + weights[2]*row[j+1]
			flux[j] += math.Copysign(min(math.Abs(slope), dt, 1e3), slope) * c.mass
			row[j] -= drag * flux[j] / 16
		}
	}
	//oat:end MixedPrecision variables

	//oat:MixedPrecision blocks, ChangePrecision(DP, SP)
	//oat:name fall
	for j := range flux {
		//oat:MixedPrecision block <1>
		flux[j] = math.Sqrt(flux[j]+1) * math.Exp(-dt)
		//oat:end MixedPrecision block <1>
		//oat:MixedPrecision block <2>
		if grid[0][j] > flux[j] {
			total += grid[0][j] / c.heat
		}
		//oat:end MixedPrecision block <2>
	}
	//oat:end MixedPrecision blocks

	n := len(flux)
	//oat:install unroll (i, j) region start
	//oat:name sweep
	//oat:varied (i, j) from 1 to 3
	for i, row := range grid {
		for j := 1; j <= n-1; j += 2 {
			share := row[j-1] * float64(i)
			row[j] += share / 8
		}
	}
	//oat:install unroll (i, j) region end

	//oat:MixedPrecision subprogram, caller(1), ChangePrecision(DP, SP)
	//oat:name relax
	total += relax(flux, 2*dt)
	//oat:end MixedPrecision subprogram

	strip := 1
	//oat:install variable (strip) region start
	//oat:name strips
	//oat:varied (strip) from 2 to 4 stride 2
	//oat:install select region start
	//oat:name summing
	//oat:select sub region start
	for from := 0; from < n; from += strip {
		for _, x := range flux[from:min(from+strip, n)] {
			total += x
		}
	}
	//oat:select sub region end
	//oat:select sub region start
	for _, x := range flux {
		total += x
	}
	//oat:select sub region end
	//oat:install select region end
	//oat:install variable (strip) region end
	return total
}

// oat:MixedPrecision subprogram, callee(1), ChangePrecision(DP, SP)

func relax(field []float64, rate float64) float64 {
	mean := 0.0
	for _, x := range field {
		mean += x / float64(len(field))
	}
	for j := range field {
		field[j] += min(rate, 1) * (mean - field[j])
	}
	return mean
}

// oat:end MixedPrecision subprogram
