// Package parse reads the values that users write, in files, flags and the environment.
package parse

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
)

// quietNaN is the one NaN that idem stores.
const quietNaN = 0x7FF8000000000000

// printedNaN matches the NaNs of C libraries, such as -nan and nan(ind).
var printedNaN = regexp.MustCompile(`^(?i)[+-]?nan(\(\w*\))?$`)

// Real rounds a number, as C or Fortran prints it, to the nearest float64.
func Real(word []byte) (float64, error) {
	var scratch [32]byte
	value, err := strconv.ParseFloat(string(withExponentE(scratch[:0], word)), 64)
	switch {
	case err == nil && !math.IsNaN(value):
		return value, nil
	case printedNaN.Match(word):
		return math.Float64frombits(quietNaN), nil
	case errors.Is(err, strconv.ErrRange):
		return 0, fmt.Errorf("%.40q overflows float64", word)
	case bytes.ContainsRune(word, ','):
		return 0, fmt.Errorf("%.40q has a comma; write a decimal point, and only spaces between numbers", word)
	}
	return 0, fmt.Errorf("%.40q is not a number", word)
}

// withExponentE respells Fortran's exponents in scratch: 1.0D+00, and 1.0-100,
// where a third digit has pushed the letter out. Other words are returned as they are.
func withExponentE(scratch, word []byte) []byte {
	digits := len(word)
	for digits > 0 && IsDigit(word[digits-1]) {
		digits--
	}
	exponent := digits
	if exponent > 0 && IsSign(word[exponent-1]) {
		exponent--
	}
	mantissa := word[:exponent]
	if len(mantissa) == 0 {
		return word
	}
	switch last := mantissa[len(mantissa)-1]; {
	case last == 'D' || last == 'd':
		mantissa = mantissa[:len(mantissa)-1]
	case IsDigit(last) && len(word)-digits == 3 && bytes.ContainsRune(mantissa, '.'):
	default:
		return word
	}
	return append(append(append(scratch, mantissa...), 'e'), word[exponent:]...)
}

// IsDigit reports whether c is a decimal digit.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsSign reports whether c is a plus or a minus.
func IsSign(c byte) bool { return c == '+' || c == '-' }
