package matfile_test

import (
	"fmt"
	"log"

	"github.com/idem/idem/internal/data/matfile"
)

type square [2][2]float64

func (s *square) At(i, j int) float64 { return s[i][j] }

func (s *square) SetRow(i, j int, values []float64) { copy(s[i][j:], values) }

func (s *square) SetColumn(i, j int, values []float64) {
	for k, value := range values {
		s[i+k][j] = value
	}
}

func Example() {
	r, err := matfile.OpenAny("testdata/skew.mtx")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = r.Close() }()
	var a square
	err = r.ReadInto(&a)
	fmt.Println(r.Shape.Rows, r.Shape.Cols, a, err)
	// Output: 2 2 [[0 -5] [5 0]] <nil>
}
