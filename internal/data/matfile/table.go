package matfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/idem/idem/internal/base/safefile"
)

// A table is text with one row of a matrix on each line. It states no size, so it is read twice.
type table struct {
	text      func() (io.Reader, error) // from the start
	firstLine int                       // of numbers
	separator separator
	naming    naming
	shape     Shape
	doubt     error
	run       [maxRun]float64
}

const tableComments = "#%"

func openTable(text func() (io.Reader, error)) (Shape, body, error) {
	t := &table{text: text}
	lines, err := t.lines()
	if err != nil {
		return Shape{}, nil, err
	}
	shortHeader, err := t.findFirstRow(lines)
	if err != nil {
		return Shape{}, nil, err
	}
	if err := t.measure(shortHeader); err != nil {
		return Shape{}, nil, err
	}
	return t.shape, t, t.shape.Validate()
}

func (t *table) lines() (*lineScanner, error) {
	in, err := t.text()
	if err != nil {
		return nil, err
	}
	return newLineScanner(in), nil
}

// fromFirstRow starts again, at that row.
func (t *table) fromFirstRow() (*lineScanner, error) {
	lines, err := t.lines()
	for err == nil && lines.line < t.firstLine {
		err = lines.next()
	}
	if err == io.EOF {
		return nil, safefile.ErrChanged
	}
	if err == nil {
		lines.dropComment(tableComments)
	}
	return lines, err
}

func (t *table) warning() error { return t.doubt }

var (
	// Octave's own text format has a table only for a full matrix.
	octaveType      = regexp.MustCompile(`^# type: (.*(?:matrix|range|string|cell|struct))$|^# (ndims): \d+$`)
	octaveFullTypes = regexp.MustCompile(`^(global )?(float |bool )?(complex )?matrix$`)
	octaveName      = []byte("# name: ")

	spreadsheetError = regexp.MustCompile(`^#(DIV/0!|N/A\b|[A-Z]+[!?])`)
)

// nextRow moves to the next line with a cell, and refuses the comments of formats that would be misread.
func (t *table) nextRow(lines *lineScanner) error {
	for {
		if err := lines.next(); err != nil {
			return err
		}
		if lines.rest[0] == '#' || lines.rest[0] == '%' {
			if err := t.checkComment(lines.rest); err != nil {
				return lines.fault(err)
			}
		}
		lines.dropComment(tableComments)
		if len(bytes.Trim(lines.rest, ",;| \t")) > 0 {
			return nil
		}
	}
}

func (t *table) checkComment(comment []byte) error {
	kind := octaveType.FindSubmatch(comment)
	switch {
	case spreadsheetError.Match(comment):
		return fmt.Errorf("%.40q is not a number", spreadsheetError.Find(comment))
	case isMarketBanner(comment):
		return errors.New("the Matrix Market banner must be the first line")
	case kind != nil && !octaveFullTypes.Match(kind[1]):
		return fmt.Errorf("%.40q marks one of Octave's own forms; save a full matrix with save -ascii -double", comment)
	case t.shape.Rows > 0 && bytes.HasPrefix(comment, octaveName):
		return errors.New("a second variable starts here; save one matrix in each file")
	}
	return nil
}

// eachNumber shows the numbers of the current row to use.
func (t *table) eachNumber(lines *lineScanner, use func(number) error) error {
	if t.naming == namedInQuotes && lines.rest[0] != '"' {
		return lines.fault(fmt.Errorf("line %d starts with a name in quotes, and this row does not", t.firstLine))
	}
	column := 0
	for cell := range t.separator.cells(lines.rest) {
		column++
		if t.naming != unnamed && column == 1 {
			continue
		}
		n, err := splitNumber(cell)
		if err == nil {
			err = use(n)
		}
		if err != nil {
			return lines.fault(fmt.Errorf("column %d: %w", column, err))
		}
	}
	return nil
}

// measure finds the shape.
func (t *table) measure(shortHeader bool) error {
	// A table in an unknown form shows in its first rows, and is better refused for a cell than for its shape.
	const checkedRows = 2
	lines, err := t.fromFirstRow()
	if err != nil {
		return err
	}
	spelling := spelling{shortHeader: shortHeader}
	if t.naming == unnamed {
		spelling.noteFirstRow(lines.rest, t.separator)
	}
	for ; err == nil; err = t.nextRow(lines) {
		spelling.noteRow(lines, t.separator)
		width := 0
		err = t.eachNumber(lines, func(n number) error {
			width = min(width+n.count, maxEntries+1)
			if n.im != nil {
				t.shape.Type = Complex128
			}
			spelling.notePart(n.re, lines.line)
			spelling.notePart(n.im, lines.line)
			return nil
		})
		if err == nil && t.shape.Rows < checkedRows {
			err = t.checkCells(lines)
		}
		if err != nil {
			return err
		}
		if t.shape.Rows > 0 && width != t.shape.Cols {
			return t.explainWidth(lines, width)
		}
		t.shape.Rows, t.shape.Cols = t.shape.Rows+1, width
	}
	if err != io.EOF {
		return err
	}
	t.shape.Vector = t.shape.Cols == 1
	t.doubt, err = spelling.judge(t.shape, t.firstLine)
	if lines.warning != nil {
		t.doubt = lines.warning
	}
	return err
}

func (t *table) checkCells(lines *lineScanner) error {
	return t.eachNumber(lines, func(n number) error {
		_, _, err := n.parse()
		return err
	})
}

// explainWidth prefers a cell that is no number, as in a footer.
func (t *table) explainWidth(lines *lineScanner, width int) error {
	err := t.checkCells(lines)
	if err != nil {
		return err
	}
	hint := "write each row on one line"
	switch {
	case t.separator == ',' && max(width, t.shape.Cols) == 2:
		hint = "write a decimal point, not a comma"
	case t.shape.Rows == 1 && t.shape.Cols <= 3:
		hint = "if that one holds sizes or a title, start it with #"
	}
	return lines.fault(fmt.Errorf("the rows differ in length: %d here, and %d on line %d; %s", width, t.shape.Cols, t.firstLine, hint))
}

func (t *table) readInto(s Sink) error {
	lines, err := t.fromFirstRow()
	for i := 0; err == nil && i < t.shape.Rows; i++ {
		err = t.readRow(lines, s, i)
		if err == nil && i+1 < t.shape.Rows {
			err = t.nextRow(lines)
		}
	}
	if err == io.EOF {
		return safefile.ErrChanged
	}
	return err
}

func (t *table) readRow(lines *lineScanner, s Sink, i int) error {
	parts, stored := t.shape.Type.Parts(), 0
	run := t.run[:0]
	flush := func() {
		s.SetRow(i, stored, run)
		stored, run = stored+len(run), run[:0]
	}
	err := t.eachNumber(lines, func(n number) error {
		re, im, err := n.parse()
		if n.count > t.shape.Cols-(stored+len(run))/parts {
			return safefile.ErrChanged
		}
		for range n.count {
			if len(run) == maxRun {
				flush()
			}
			run = append(run, []float64{re, im}[:parts]...)
		}
		return err
	})
	flush()
	return err
}
