// Values that a region must leave alone: untouched elements and sentinels.
package main

import (
	"fmt"
	"math"
)

const flag = -999.9

func main() {
	q := [][]float64{{1.1, 1.2}, {0.1, 1e-50, 1e40, math.Float64frombits(0x7ff0000000000001)}}
	before := fmt.Sprintf("%x", q[1])
	cleared := []float64{1e-300, math.Copysign(0, -1)}
	missing := flag
	sst, marked := []float64{280.1, missing, 290.1}, []float64{1}
	mean, n := 0.0, 0
	//oat:MixedPrecision variables
	for i := range q[0] {
		q[0][i] *= 2.1
		cleared[i] = 0
	}
	for i := range sst {
		if sst[i] != missing {
			mean += sst[i]
			n++
		}
	}
	marked[0] = flag
	//oat:end MixedPrecision variables
	if fmt.Sprintf("%x", q[1]) != before || fmt.Sprint(cleared) != "[0 0]" || n != 2 || marked[0] != flag {
		panic("the meaning has changed")
	}
	fmt.Println(q[0][0], q[0][1], mean)
}
