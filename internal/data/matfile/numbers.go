package matfile

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/idem/idem/internal/base/parse"
)

// parseInteger converts an integer that float64 holds exactly.
func parseInteger(word []byte) (float64, error) {
	value, err := parse.Real(word)
	if err != nil {
		return 0, err
	}
	digits, ok := integerDigits(word)
	if !ok && (value != math.Trunc(value) || math.Abs(value) >= 1<<53) {
		return 0, fmt.Errorf("%.40q is not written as an integer; the banner should say real", word)
	}
	if magnitude := math.Abs(value); magnitude >= 1<<53 {
		var exact [32]byte
		if !bytes.Equal(strconv.AppendFloat(exact[:0], magnitude, 'f', 0, 64), bytes.TrimLeft(digits, "0")) {
			return 0, fmt.Errorf("float64 cannot hold the integer %.40s exactly", word)
		}
	}
	return value, nil
}

// parseCount converts a size or an index, called name in errors.
func parseCount(name string, word []byte) (int, error) {
	digits, ok := integerDigits(word)
	if !ok {
		digits, ok = scientificDigits(word)
	}
	if !ok && isRoundedCount(word) {
		return 0, fmt.Errorf("%s %.40q may have lost its last digits; write them all", name, word)
	}
	if !ok || word[0] == '-' {
		return 0, fmt.Errorf("%s %.40q is not a whole number", name, word)
	}
	count, err := strconv.Atoi(string(digits))
	if err != nil {
		return 0, fmt.Errorf("%s %.40s is too large", name, word)
	}
	return count, nil
}

// integerDigits returns the digits of an integer such as 12, -12 or 12.0.
func integerDigits(word []byte) (digits []byte, ok bool) {
	if len(word) > 0 && parse.IsSign(word[0]) {
		word = word[1:]
	}
	n := 0
	for n < len(word) && parse.IsDigit(word[n]) {
		n++
	}
	digits, rest := word[:n], word[n:]
	return digits, n > 0 && (len(rest) == 0 || string(bytes.TrimRight(rest, "0")) == ".")
}

// scientificDigits returns the digits of an integer such as 1.20e+01, if it shows them all.
func scientificDigits(word []byte) (digits []byte, ok bool) {
	at := bytes.IndexAny(word, "eEdD")
	if at < 0 {
		return nil, false
	}
	exponent, err := strconv.Atoi(string(word[at+1:]))
	whole, fraction, _ := bytes.Cut(word[:at], []byte("."))
	if err != nil || exponent < 0 || exponent > len(fraction) {
		return nil, false
	}
	return integerDigits(slices.Concat(whole, fraction[:exponent], []byte("."), fraction[exponent:]))
}

func isRoundedCount(word []byte) bool {
	value, err := parse.Real(word)
	return err == nil && value >= 10 && value == math.Trunc(value) && !math.IsInf(value, 0)
}
