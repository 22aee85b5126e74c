package main

import "fmt"

func main() {
	grid := make([][]float64, 5)
	for i := range grid {
		for j := range 11 {
			grid[i] = append(grid[i], 1+0.1*float64(i)+1/float64(3+j))
		}
	}
	fmt.Println(advance(grid, 0.1), grid)
}
