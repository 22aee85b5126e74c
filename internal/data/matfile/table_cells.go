package matfile

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"strconv"

	"github.com/idem/idem/internal/base/parse"
)

// A separator stands between the cells of a row. A space stands for any blanks.
type separator byte

// separatorOf chooses for a row. Any other separator than a comma leaves commas to the numbers.
func separatorOf(row []byte) separator {
	for _, s := range []separator{';', '|'} {
		if _, _, found := s.cut(row); found {
			return s
		}
	}
	for rest := row; ; {
		word, next, found := separator(' ').cut(rest)
		if !found {
			return ','
		}
		if word[len(word)-1] != ',' && next[0] != ',' {
			return ' '
		}
		rest = next
	}
}

// cut returns a row's first cell, and what follows its separator. Quotes and parentheses hide separators.
func (s separator) cut(row []byte) (cell, rest []byte, found bool) {
	var closing byte
	for k, c := range row {
		switch {
		case closing != 0:
			if c == closing {
				closing = 0
			}
		case c == '"':
			closing = '"'
		case c == '(':
			closing = ')'
		case c == byte(s), s == ' ' && isSpace(c):
			return trimSpace(row[:k]), trimSpace(row[k+1:]), true
		}
	}
	return row, nil, false
}

// cells yields those of a row, with no quotes. It leaves out empty ones at the end.
func (s separator) cells(row []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for rest := bytes.TrimRight(row, " \t"+string(rune(s))); len(rest) > 0; {
			var cell []byte
			cell, rest, _ = s.cut(rest)
			cell, _ = within(cell, '"', '"')
			if !yield(cell) {
				return
			}
		}
	}
}

func within(text []byte, opening, closing byte) (inside []byte, found bool) {
	if len(text) < 2 || text[0] != opening || text[len(text)-1] != closing {
		return text, false
	}
	return trimSpace(text[1 : len(text)-1]), true
}

// A number is the text of a cell, in pieces.
type number struct {
	count  int    // of Fortran's 3*1.5, else 1
	re, im []byte // im is nil in a real number
}

// splitNumber knows the complex numbers of Fortran, (1,2), of NumPy, (1+2j), and of Octave, 1+2i.
func splitNumber(cell []byte) (n number, err error) {
	n.count = 1
	if digits, value, found := bytes.Cut(cell, []byte("*")); found {
		n.count, err = strconv.Atoi(string(digits))
		if err != nil || n.count < 1 || n.count > maxEntries {
			return n, fmt.Errorf("%.40q is not a number", cell)
		}
		cell = value
	}
	if len(cell) == 0 {
		return n, errors.New("the cell is empty")
	}
	inside, enclosed := within(cell, '(', ')')
	for _, s := range []byte(";,") {
		if at := bytes.IndexByte(inside, s); enclosed && at >= 0 && !isImaginary(inside) {
			return number{n.count, trimSpace(inside[:at]), trimSpace(inside[at+1:])}, nil
		}
	}
	if !isImaginary(inside) {
		return number{n.count, cell, nil}, nil
	}
	inside = inside[:len(inside)-1]
	for at := len(inside) - 1; at > 0; at-- {
		if parse.IsSign(inside[at]) && !bytes.ContainsAny(inside[at-1:at], "eEdD") {
			// Older NumPy writes 1+-2j.
			return number{n.count, bytes.TrimSuffix(inside[:at], []byte("+")), inside[at:]}, nil
		}
	}
	return number{n.count, []byte("0"), inside}, nil
}

func isImaginary(text []byte) bool {
	return len(text) > 1 && (text[len(text)-1]|' ' == 'i' || text[len(text)-1]|' ' == 'j')
}

// parsePart also reads a decimal comma, and the missing value of Octave and R.
func parsePart(text []byte) (float64, error) {
	if string(text) == "NA" {
		return canonicalNaN, nil
	}
	if bytes.IndexByte(text, ',') < 0 {
		return parse.Real(text)
	}
	value, err := parse.Real(bytes.Replace(text, []byte(","), []byte("."), 1))
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a number; write no separator of thousands", text)
	}
	return value, nil
}

func (n number) parse() (re, im float64, err error) {
	re, err = parsePart(n.re)
	if err == nil && n.im != nil {
		im, err = parsePart(n.im)
	}
	return re, im, err
}

func isNumber(cell []byte) bool {
	n, err := splitNumber(cell)
	if err == nil {
		_, _, err = n.parse()
	}
	return err == nil
}

var (
	// thousands matches what may be a whole number with a comma in it.
	thousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)
	// commaNumber matches a row that may be one number with a decimal comma, and paddedFraction one that can hardly be two.
	commaNumber    = regexp.MustCompile(`^[-+]?\d+,\d+([eEdD][-+]?\d+)?$`)
	paddedFraction = regexp.MustCompile(`,(0\d|\d{12})`)
)
