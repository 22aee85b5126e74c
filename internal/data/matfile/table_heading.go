package matfile

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// naming tells whether each row of a table starts with its name, and how that is known.
type naming int

const (
	unnamed       naming = iota
	namedByHeader        // which has nothing above the first column
	namedInQuotes        // beside numbers that are not, as R's write.table has it
)

// A topRow is a line at the top of a table: a title, the names of the columns, or the first numbers.
type topRow struct {
	sighting
	separator separator
	tabbed    bool // whether a tab came before the text
	first     string
	width     int
	numbers   int // among the cells after the first
}

var (
	// meantAsNumber matches a cell that is no word of a title, if it is no number either.
	meantAsNumber = regexp.MustCompile(`^[(\[]*\s*[-+−]?[.,]?\d`)
	printedArray  = regexp.MustCompile(`^\[[\[ ]*[-+]?\.?\d`)
	// quotedCounts matches a row of whole numbers in quotes, the first of which may be missing.
	quotedCounts = regexp.MustCompile(`^"\d*"([,;|\s]+"\d+")*$`)
	// quotedName matches a row with quotes around its first cell alone.
	quotedName = regexp.MustCompile(`^"[^"]+"[^"]+$`)
)

// findFirstRow skips titles and the names of the columns. It reports whether the last of those has one cell fewer than the row.
func (t *table) findFirstRow(lines *lineScanner) (shortHeader bool, err error) {
	var title topRow // the last
	row, err := t.nextTopRow(lines)
	for err == nil && row.line > 0 {
		var below topRow
		below, err = t.nextTopRow(lines)
		if err == nil && !t.takeHeading(row, below) {
			if row.first == "" {
				return false, row.fault("starts with an empty cell, for a missing value or above names of rows; save with header=False and index=False")
			}
			t.firstLine, t.separator = row.line, row.separator
			if row.text == row.first && below.line > 0 { // One cell shows no separator.
				t.separator = below.separator
			}
			title = surveyRow(title.sighting, t.separator)
			return title.width == row.width-1, t.checkTitle(title, row.width)
		}
		title, row = row, below
	}
	return false, cmp.Or(err, t.checkTitle(title, 0), errors.New("the file has no row of numbers"))
}

// nextTopRow returns the zero row at the end of the file.
func (t *table) nextTopRow(lines *lineScanner) (topRow, error) {
	err := t.nextRow(lines)
	switch {
	case err == io.EOF:
		return topRow{}, nil
	case err != nil:
		return topRow{}, err
	case bytes.ContainsAny(lines.rest, "\x00\x1a"):
		return topRow{}, errors.New("unknown format: the file is neither text, .npy, .npz nor gzip")
	case printedArray.Match(lines.rest):
		return topRow{}, lines.fault(errors.New("an array in brackets is no table; save it with numpy.savetxt, write.csv or save -ascii -double"))
	}
	row := surveyRow(sighting{lines.line, string(lines.rest)}, separatorOf(lines.rest))
	row.tabbed = lines.scanner.Bytes()[0] == '\t'
	return row, nil
}

func surveyRow(text sighting, s separator) topRow {
	row := topRow{sighting: text, separator: s}
	for cell := range s.cells([]byte(text.text)) {
		if row.width == 0 {
			row.first = string(cell)
		} else if isNumber(cell) {
			row.numbers++
		}
		row.width++
	}
	return row
}

// takeHeading reports whether a row stands above the numbers, and notes what it tells of the names of the rows.
func (t *table) takeHeading(row, below topRow) bool {
	switch {
	case t.naming != unnamed && row.numbers > 0:
		return false
	case row.leavesCornerEmpty(below):
		t.naming = namedByHeader
		return true
	case row.hasQuotedName():
		t.naming = namedInQuotes
		return false
	}
	return row.startsWithWord() || row.numbersColumnsInQuotes(below)
}

func (r topRow) startsWithWord() bool {
	return r.first != "" && !isNumber([]byte(r.first)) && !meantAsNumber.MatchString(r.first)
}

// leavesCornerEmpty reports whether r names all columns but the first, as pandas and R do above the names of the rows.
func (r topRow) leavesCornerEmpty(below topRow) bool {
	text := []byte(r.text)
	switch {
	case r.first == "":
		_, names, _ := r.separator.cut(text)
		return r.numbers == 0 || r.separator.countsFrom(0, names) || r.numbersColumnsInQuotes(below) || below.startsWithWord()
	case r.startsWithWord():
		return r.tabbed && !below.tabbed && strings.Count(below.text, "\t") == strings.Count(r.text, "\t")+1
	}
	return below.separator == ' ' && below.width == r.width+1 && r.separator.countsFrom(0, text)
}

// numbersColumnsInQuotes reports whether r is "1","2" and so on, above a row that ends with no quote.
func (r topRow) numbersColumnsInQuotes(below topRow) bool {
	return below.line > 0 && !strings.HasSuffix(below.text, `"`) && quotedCounts.MatchString(r.text)
}

func (r topRow) hasQuotedName() bool {
	isName := r.startsWithWord() || strings.Trim(r.first, "0123456789") == ""
	return isName && r.numbers > 0 && r.numbers == r.width-1 && quotedName.MatchString(r.text)
}

// checkTitle refuses one that may be a row of the given width, or of any if that is 0, with a bad first cell.
func (t *table) checkTitle(title topRow, rowWidth int) error {
	if t.naming != unnamed || !title.startsWithWord() || title.numbers == 0 || 2*title.numbers < title.width-1 || rowWidth > 0 && title.width != rowWidth {
		return nil
	}
	return sighting{title.line, title.first}.fault("is not a number; start a title with #, and save no names of rows")
}

// countsFrom reports whether a row counts up from a number. pandas names columns so, from 0.
func (s separator) countsFrom(next int, row []byte) bool {
	for cell := range s.cells(row) {
		if string(cell) != strconv.Itoa(next) {
			return false
		}
		next++
	}
	return true
}
