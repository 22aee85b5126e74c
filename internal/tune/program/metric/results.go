package metric

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strings"
	"unicode"

	"github.com/idem/idem/internal/base/parse"
)

// A Result is a number in a program's output, with the word that it was read from and its line.
type Result struct {
	Value      float64
	Word, Line []byte
}

// Values returns the numbers alone.
func Values(results []Result) []float64 {
	values := make([]float64, len(results))
	for k, r := range results {
		values[k] = r.Value
	}
	return values
}

func isSeparator(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune(",;:=()[]{}\"\uFEFF", r)
}

// Read returns the numbers in a program's output, as C, Fortran or Go print them. Other words
// are labels. A NaN or an infinity is an error.
func Read(output []byte) (results []Result, err error) {
	for line := range bytes.Lines(output) {
		for word := range bytes.FieldsFuncSeq(line, isSeparator) {
			switch number, err := parse.Real(word); {
			case err != nil && looksNumeric(word):
				return nil, fmt.Errorf("result %d: %w", len(results)+1, err)
			case err != nil:
			case math.IsNaN(number) || math.IsInf(number, 0):
				return nil, fmt.Errorf("result %d is %v", len(results)+1, number)
			default:
				results = append(results, Result{number, word, line})
			}
		}
	}
	return results, nil
}

// abutting matches numbers that filled their fields, and not a version or a date.
var abutting = regexp.MustCompile(`\.\d{4,}\.\d`)

// looksNumeric holds for what must not pass for a label: two numbers run together, or one out of range.
func looksNumeric(word []byte) bool {
	return len(bytes.Trim(word, "0123456789.+-eEdD")) == 0 && bytes.ContainsAny(word, "0123456789") &&
		bytes.ContainsAny(word, ".") && (bytes.ContainsAny(word, "+-") || abutting.Match(word))
}

// widestField is more than a format gives one number. A longer row of stars is a rule, unless a row of numbers is as long.
const widestField = 32

// CheckOverflow refuses the stars that Fortran prints for a number that does not fit its format.
// Stars that begin a line of words are a title's.
func CheckOverflow(output []byte) error {
	hasLetter := func(line []byte) bool {
		return bytes.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) && !strings.ContainsRune("eEdD", r) })
	}
	rowWidths := map[int]bool{}
	for line := range bytes.Lines(output) {
		if bytes.ContainsAny(line, "0123456789") && !hasLetter(line) {
			rowWidths[len(line)] = true
		}
	}
	for line := range bytes.Lines(output) {
		text := bytes.TrimSpace(line)
		isTitle := bytes.HasPrefix(text, []byte("*")) && hasLetter(text)
		isRule := len(bytes.Trim(text, "*")) == 0 && len(text) > widestField && !rowWidths[len(line)]
		if bytes.Contains(text, []byte("***")) && !isTitle && !isRule {
			return fmt.Errorf("a result overflowed its format, in the line %.80q; widen the format or, if the stars are only decoration, filter them out", text)
		}
	}
	return nil
}
