package matgen

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/idem/idem/internal/data/matfile"
)

const (
	// Prefix starts the name of a generated matrix: gen:KIND:SIZE[:SEED][:TYPE].
	Prefix = "gen:"
	// DefaultSeed is the seed of a name that gives none.
	DefaultSeed = "1"
	// MaxSize is the most rows, and the most columns, that a name may ask for.
	MaxSize = 1_000_000_000
)

// A Matrix is the top left corner of the Generator whose size is its longer side, rounded to
// its type. A complex one is a files.Source, with two columns for each of its own. For a stack, use [Slabs].
type Matrix struct {
	*Generator
	matfile.Shape
	build  func(source) entryFunc
	random source
}

// ParseName returns the matrix named gen:KIND:SIZE[:SEED][:TYPE].
func ParseName(name string) (Matrix, error) {
	rest, prefixed := strings.CutPrefix(name, Prefix)
	words := strings.Split(rest, ":")
	t, err := matfile.ParseType(words[len(words)-1])
	if err == nil {
		words = words[:len(words)-1]
	} else if prefixed && len(words) == 4 {
		return Matrix{}, err
	}
	words = append(words, DefaultSeed)
	if !prefixed || len(words) < 3 || len(words) > 4 {
		return Matrix{}, fmt.Errorf("a generated matrix is named %sKIND:SIZE[:SEED][:TYPE]", Prefix)
	}
	return Parse(words[0], words[1], words[2], t)
}

// Parse returns the matrix of a kind, a size, which is N, ROWSxCOLS or MEMBERSxROWSxCOLS, a seed and a type.
func Parse(kind, size, seed string, t matfile.Type) (m Matrix, err error) {
	m.Shape, err = parseSize(size, t)
	if err != nil {
		return m, err
	}
	number, err := strconv.ParseUint(seed, 10, 64)
	if err != nil {
		return m, fmt.Errorf("the seed must be a whole number below 2^64, not %.40q", seed)
	}
	m.build, err = builder(kind, max(m.Rows, m.Cols))
	if err != nil {
		return m, err
	}
	m.random = newSource(number)
	entry := m.parts(m.random)
	m.Generator = (&Generator{entry})
	if t.IsSingle() {
		m.entry = func(i, j int) float64 { return float64(float32(entry(i, j))) }
	}
	return m, nil
}

func parseSize(text string, t matfile.Type) (matfile.Shape, error) {
	var sizes []int
	for word := range strings.SplitSeq(strings.ToLower(text), "x") {
		size, err := strconv.Atoi(word)
		if err != nil || size < 1 || size > MaxSize || len(sizes) == 3 {
			return matfile.Shape{}, fmt.Errorf("the size must be N or ROWSxCOLS, or MEMBERSxROWSxCOLS for a stack, each from 1 to %d, not %.40q", MaxSize, text)
		}
		sizes = append(sizes, size)
	}
	shape := matfile.Shape{Rows: sizes[0], Cols: sizes[len(sizes)-1], Type: t}
	if len(sizes) == 3 {
		shape.Stack, shape.Members, shape.Rows = true, sizes[0], sizes[1]
	}
	return shape, shape.Validate()
}
