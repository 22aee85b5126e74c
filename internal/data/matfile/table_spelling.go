package matfile

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"

	"github.com/idem/idem/internal/base/safefile"
)

// spelling gathers what tells two readings of a table apart.
type spelling struct {
	countingRow    bool // whether the first row may be pandas' names of columns
	numberedRow    bool // whether it counts up from another number, as years do
	spaced         bool // whether only spaces separate its cells
	countingColumn bool // whether the first column so far may number the rows, from 0 or 1
	risingColumn   bool // whether it holds whole numbers that rise, as what is left of an index does
	nextCount      int
	shortHeader    bool // whether that column has no name, and the others may have
	commaNumbers   bool // whether each row so far may be one number with a decimal comma

	// The first number with a point, with a comma, and with a comma that is surely decimal; and the first padded row.
	point, comma, decimalComma, padded sighting
}

type sighting struct {
	line int
	text string
}

func (s *sighting) note(text []byte, line int) {
	if s.line == 0 {
		*s = sighting{line, string(text)}
	}
}

func (s sighting) fault(cause string) error {
	return safefile.OnLine(s.line, fmt.Errorf("%.40q %s", s.text, cause))
}

// noteFirstRow is for a table whose rows are not known to have names.
func (s *spelling) noteFirstRow(row []byte, between separator) {
	s.countingRow, s.spaced = between.countsFrom(0, row), between == ' ' && bytes.IndexByte(row, '\t') < 0
	first, _, _ := between.cut(row)
	start, _ := strconv.Atoi(string(first))
	s.numberedRow = start > 0 && between.countsFrom(start, row)
	s.countingColumn, s.risingColumn, s.commaNumbers = true, true, between == ','
	if start == 1 {
		s.nextCount = 1
	}
}

func (s *spelling) noteRow(lines *lineScanner, between separator) {
	if s.risingColumn {
		first, _, _ := between.cut(lines.rest)
		count, err := strconv.Atoi(string(first))
		s.risingColumn = err == nil && count >= s.nextCount
		s.countingColumn = s.countingColumn && string(first) == strconv.Itoa(s.nextCount)
		s.nextCount = count + 1
	}
	s.commaNumbers = s.commaNumbers && commaNumber.Match(lines.rest)
	if s.commaNumbers && paddedFraction.Match(lines.rest) {
		s.padded.note(lines.rest, lines.line)
	}
}

func (s *spelling) notePart(text []byte, line int) {
	if s.point.line == 0 && bytes.IndexByte(text, '.') >= 0 {
		s.point.note(text, line)
	}
	if s.decimalComma.line == 0 && bytes.IndexByte(text, ',') >= 0 {
		s.comma.note(text, line)
		if !thousands.Match(text) {
			s.decimalComma.note(text, line)
		}
	}
}

// judge refuses a table that is ambiguous, and doubts one whose other reading is only unlikely.
func (s *spelling) judge(shape Shape, firstLine int) (doubt, err error) {
	counting := safefile.OnLine(firstLine, errors.New("the row 0, 1, … may name the columns, as pandas does; save with header=False, or write 0.0 if it is data"))
	remedy := "save with index=False or row.names=FALSE, or write 1.0 for 1 if it is data"
	if s.commaNumbers {
		remedy += "; or if its comma is a decimal one, write a point"
	}
	numbering := safefile.OnLine(firstLine, errors.New("the first column may number the rows; "+remedy))
	fractions, oblong := s.point.line+s.comma.line > 0, shape.Rows != shape.Cols
	countingRow, countingColumn := s.countingRow && shape.Cols > 1, s.countingColumn && min(shape.Rows, shape.Cols) > 1
	// Below a header, whole numbers that are many enough to tell make a square or a tall table.
	mayBeHeader := oblong && (fractions || shape.Cols > 2 && shape.Rows > shape.Cols)
	switch {
	case s.comma.line > 0 && s.point.line > 0:
		return nil, s.comma.fault(fmt.Sprintf("has a comma, and %.40q on line %d a point; write decimal points, and no separator of thousands", s.point.text, s.point.line))
	case s.comma.line > 0 && s.decimalComma.line == 0:
		return nil, s.comma.fault("may have a decimal comma or a separator of thousands; write a decimal point, or no comma")
	case s.commaNumbers && s.padded.line > 0:
		return nil, s.padded.fault("looks like one number with a decimal comma, but a comma also separates columns; write a decimal point")
	case countingRow && !s.spaced && fractions:
		return nil, counting
	case countingColumn && s.shortHeader:
		return nil, numbering
	case countingRow && !s.spaced, s.countingRow && mayBeHeader:
		return counting, nil
	case s.numberedRow && shape.Cols > 1 && mayBeHeader:
		return safefile.OnLine(firstLine, errors.New("the row counts up, and may name the columns; start it with # if it does, or write a decimal point if it is data")), nil
	case (countingColumn || s.risingColumn && shape.Cols > 1 && fractions) && oblong && shape.Rows > 2:
		return numbering, nil
	case s.commaNumbers && oblong:
		return errors.New("each line is read as two numbers; if its comma is a decimal one, write a point"), nil
	}
	return nil, nil
}
