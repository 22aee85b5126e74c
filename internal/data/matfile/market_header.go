package matfile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"
)

const marketComments = "%"

// isMarketBanner allows for one lost percent sign.
func isMarketBanner(line []byte) bool { return marketBanner.Match(line) }

var marketBanner = regexp.MustCompile(`^(?i)%%?matrixmarket(\s|$)`)

type field int

const (
	fieldReal field = iota
	fieldInteger
	fieldPattern
	fieldComplex
)

type symmetry int

const (
	general symmetry = iota
	symmetric
	skewSymmetric
	hermitian
)

var (
	fields = map[string]field{
		"real": fieldReal, "double": fieldReal,
		"integer": fieldInteger, "unsigned-integer": fieldInteger,
		"pattern": fieldPattern, "complex": fieldComplex,
	}
	symmetries = map[string]symmetry{
		"general": general, "symmetric": symmetric, "hermitian": hermitian, "skew-symmetric": skewSymmetric,
	}
)

// ofPart returns the symmetry of the real parts, which are part 0, or of the imaginary ones.
func (s symmetry) ofPart(part int) symmetry {
	if s == hermitian {
		return [...]symmetry{symmetric, skewSymmetric}[part]
	}
	return s
}

// mirror returns entry (j, i) given entry (i, j). Negation makes neither a −0 nor a second NaN.
func (s symmetry) mirror(value float64) float64 {
	switch {
	case s != skewSymmetric || math.IsNaN(value):
		return value
	case value == 0:
		return 0
	}
	return -value
}

// marketHeader is what the banner and the size line of a Matrix Market file say.
type marketHeader struct {
	coordinate bool
	field      field
	symmetry   symmetry
	shape      Shape
	entries    int // that follow
}

func readMarketHeader(lines *lineScanner) (marketHeader, error) {
	var h marketHeader
	if err := lines.next(); err == io.EOF {
		return h, errors.New("the file is blank")
	} else if err != nil {
		return h, err
	}
	if err := h.parseBanner(lines); err != nil {
		return h, lines.fault(err)
	}
	if err := lines.nextData(marketComments); err == io.EOF {
		return h, lines.fault(errors.New("the file ends before its size line"))
	} else if err != nil {
		return h, err
	}
	if err := h.parseSize(lines); err != nil {
		return h, lines.fault(err)
	}
	return h, nil
}

func (h *marketHeader) parseBanner(lines *lineScanner) error {
	form := []string{"%%MatrixMarket", "matrix", "FORMAT", "FIELD", "SYMMETRY"}
	lines.take(len(form) + 1)
	if !isMarketBanner(lines.words[0]) {
		return fmt.Errorf("not a Matrix Market file: it starts with %.20q, not %%%%MatrixMarket", lines.words[0])
	}
	if err := lines.expectWords(form); err != nil {
		return err
	}
	word := func(k int) string { return strings.ToLower(string(lines.words[k])) }
	var knownField, knownSymmetry bool
	h.coordinate = word(2) == "coordinate"
	h.field, knownField = fields[word(3)]
	h.symmetry, knownSymmetry = symmetries[word(4)]
	switch {
	case word(1) != "matrix":
		return fmt.Errorf("the object %.40q is not supported, only matrix", word(1))
	case !h.coordinate && word(2) != "array":
		return fmt.Errorf("unknown format %.40q: expected array or coordinate", word(2))
	case !knownField:
		return fmt.Errorf("unknown field %.40q: expected real, complex, integer or pattern", word(3))
	case !knownSymmetry:
		return fmt.Errorf("unknown symmetry %.40q: expected general, symmetric, skew-symmetric or hermitian", word(4))
	case h.field == fieldPattern && !h.coordinate:
		return errors.New("a pattern matrix needs the coordinate format")
	case h.field == fieldPattern && h.symmetry == skewSymmetric:
		return errors.New("a pattern matrix cannot be skew-symmetric")
	}
	return nil
}

func (h *marketHeader) parseSize(lines *lineScanner) (err error) {
	form := []string{"ROWS", "COLUMNS"}
	if h.coordinate {
		form = append(form, "ENTRIES")
	}
	lines.take(len(form) + 1)
	if err := lines.expectWords(form); err != nil {
		return err
	}
	var sizes [3]int
	for k, word := range lines.words {
		sizes[k], err = parseCount("the size", word)
		if err != nil {
			return err
		}
	}
	rows, cols := sizes[0], sizes[1]
	h.shape = Shape{Rows: rows, Cols: cols, Type: typeWith(h.field == fieldComplex, false)}
	if err := h.shape.Validate(); err != nil {
		return err
	}
	switch {
	case h.symmetry != general && rows != cols:
		return fmt.Errorf("a matrix with a symmetry must be square, not %d×%d", rows, cols)
	case h.coordinate:
		h.entries = sizes[2]
	case h.symmetry == symmetric || h.symmetry == hermitian:
		h.entries = rows * (rows + 1) / 2
	case h.symmetry == skewSymmetric:
		h.entries = rows * (rows - 1) / 2
	default:
		h.entries = rows * cols
	}
	return nil
}

// entryForm names the words of an entry.
func (h *marketHeader) entryForm() (form []string) {
	if h.coordinate {
		form = []string{"ROW", "COLUMN"}
	}
	switch h.field {
	case fieldPattern:
		return form
	case fieldComplex:
		return append(form, "REAL", "IMAGINARY")
	}
	return append(form, "VALUE")
}
