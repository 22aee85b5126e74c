package metric

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

const (
	// fullDigits are as good as all those of a float64.
	fullDigits = 16
	// A number of at most roundDigits, less its last zeros, may be a setting that the program echoes.
	roundDigits = 3
	// blurShare is the part of the tolerance that the printing may hide. It asks for about one digit to spare.
	blurShare = 0.25
)

var decimalParts = regexp.MustCompile(`^[+-]?(\d*)(\.\d*)?(?:[eEdD]?([+-]?\d+))?$`)

// A printing is how finely a number was written.
type printing struct {
	// unit is that of the last place, or 0 for an integer and for all the digits that there are.
	unit float64
	// digits counts the significant ones, and needed those before any last zeros.
	digits, needed int
	isInteger      bool
}

func printingOf(word []byte) printing {
	parts := decimalParts.FindSubmatch(word)
	if parts == nil { // It is hexadecimal.
		return printing{digits: fullDigits}
	}
	fraction := strings.TrimPrefix(string(parts[2]), ".")
	significant := strings.TrimLeft(string(parts[1])+fraction, "0")
	p := printing{digits: len(significant), needed: len(strings.TrimRight(significant, "0")), isInteger: parts[2] == nil && parts[3] == nil}
	isExactZero := significant == "" && (parts[3] != nil || len(fraction) >= fullDigits-1)
	if !p.isInteger && !isExactZero && p.digits < fullDigits {
		exponent, _ := strconv.Atoi(string(parts[3])) // It is 0 if absent.
		p.unit = math.Pow10(exponent - len(fraction))
	}
	return p
}

// A Resolution says how well printed results can show a tolerance.
type Resolution struct {
	// Blur is the most error that their rounding may hide.
	Blur float64
	// Excused lists the results that are too short to show it, and are taken to be exact.
	Excused []int
}

// Resolve refuses results with too few digits for the tolerance. Integers are exact. Beside enough longer
// numbers, so are round ones, and the short ones of a format that drops last zeros, such as %.17g.
func (m Metric) Resolve(results []Result, tolerance float64) (Resolution, error) {
	var r Resolution
	want, units := Values(results), make([]float64, len(results))
	scale, allowed := m.scales(want), tolerance*blurShare
	if m.euclidean {
		allowed /= math.Sqrt(float64(len(want)))
	}
	fine, unround, keepsZeros := 0, []int(nil), false
	for k, result := range results {
		p := printingOf(result.Word)
		keepsZeros = keepsZeros || !p.isInteger && p.needed < p.digits
		switch {
		case p.isInteger, p.unit == 0 && result.Value == 0:
		case p.unit <= allowed*scale(k):
			fine, units[k] = fine+1, p.unit
		case p.needed <= roundDigits:
			r.Excused = append(r.Excused, k)
		default:
			r.Excused, unround = append(r.Excused, k), append(unround, k)
		}
	}
	switch {
	case unround != nil && (keepsZeros || len(unround) >= fine):
		return r, tooFewDigits(results, unround[0], tolerance)
	case r.Excused != nil && fine == 0:
		return r, tooFewDigits(results, r.Excused[0], tolerance)
	}
	r.Blur, _ = m.size(units, want)
	return r, nil
}

func tooFewDigits(results []Result, k int, tolerance float64) error {
	return fmt.Errorf("result %d is printed as %.40s, in the line %.80q: %d digits cannot show an error of %g; print it in full (es24.16, %%.17g), or filter it out if it is no result",
		k+1, results[k].Word, strings.TrimSpace(string(results[k].Line)), printingOf(results[k].Word).digits, tolerance)
}
