package matfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/idem/idem/internal/base/safefile"
)

const maxLineBytes = 64 << 20

// A lineScanner splits text into lines and words without allocating.
type lineScanner struct {
	scanner  *bufio.Scanner
	searched int      // bytes of the next line that hold no line end
	line     int      // the number of the current line, from 1
	rest     []byte   // of the current line, from its next word on
	words    [][]byte // those last taken; valid until the next line is read
	unended  bool     // whether the file ends with the current line's last word
	warning  error
}

func newLineScanner(in io.Reader) *lineScanner {
	s := &lineScanner{scanner: bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))}
	s.scanner.Buffer(make([]byte, bufferSize), maxLineBytes)
	s.scanner.Split(s.split)
	return s
}

// split is bufio.ScanLines, except that a lone CR ends a line too, and that it reads a long line only once.
func (s *lineScanner) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := s.searched
	for end < len(data) && data[end] != '\n' && data[end] != '\r' {
		end++
	}
	switch tail := data[end:]; {
	case len(data) == 0, !atEOF && (len(tail) == 0 || string(tail) == "\r"):
		s.searched = end
		return 0, nil, nil
	case bytes.HasPrefix(tail, []byte("\r\n")):
		advance = end + 2
	default:
		advance = min(end+1, len(data))
	}
	s.searched, s.unended = 0, !isSpace(data[advance-1])
	return advance, data[:end], nil
}

// next moves to the next line that is not blank. At the end it returns io.EOF.
func (s *lineScanner) next() error {
	for s.rest = nil; len(s.rest) == 0; s.rest = trimSpace(s.scanner.Bytes()) {
		more := s.scanner.Scan()
		// A failed read comes first: the line that it cut off would only mislead.
		switch err := s.scanner.Err(); {
		case errors.Is(err, bufio.ErrTooLong):
			return safefile.OnLine(s.line+1, fmt.Errorf("the line is longer than %d MiB", maxLineBytes>>20))
		case err != nil:
			return err
		case !more:
			return io.EOF
		}
		s.line++
	}
	return nil
}

// nextData is like next, but leaves out comments, which run from a word that starts with one of the marks to the end of the line.
func (s *lineScanner) nextData(marks string) error {
	for s.rest = nil; len(s.rest) == 0; s.dropComment(marks) {
		if err := s.next(); err != nil {
			return err
		}
	}
	return nil
}

func (s *lineScanner) dropComment(marks string) {
	for _, mark := range []byte(marks) {
		at := bytes.IndexByte(s.rest, mark)
		if at == 0 || at > 0 && isSpace(s.rest[at-1]) {
			s.rest, s.unended = trimSpace(s.rest[:at]), false
		}
	}
	if s.unended {
		s.warn("the last line has no end, so its last number may be cut short")
	}
}

// take moves at most so many words from the rest of the line to words.
func (s *lineScanner) take(most int) {
	for s.words = s.words[:0]; len(s.words) < most && len(s.rest) > 0; {
		end := 0
		for end < len(s.rest) && !isSpace(s.rest[end]) {
			end++
		}
		s.words, s.rest = append(s.words, s.rest[:end]), trimSpace(s.rest[end:])
	}
}

// fault ties err to the current line.
func (s *lineScanner) fault(err error) error { return safefile.OnLine(s.line, err) }

// warn keeps the first doubt.
func (s *lineScanner) warn(message string) {
	if s.warning == nil {
		s.warning = s.fault(errors.New(message))
	}
}

// expectWords checks that as many words were taken as the given form has.
func (s *lineScanner) expectWords(form []string) error {
	if len(s.words) != len(form) {
		return fmt.Errorf("expected %v, found %.60q", form, s.scanner.Bytes())
	}
	return nil
}

func trimSpace(text []byte) []byte {
	for len(text) > 0 && isSpace(text[0]) {
		text = text[1:]
	}
	for len(text) > 0 && isSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

func isSpace(c byte) bool {
	return c <= ' ' && (c == ' ' || '\t' <= c && c <= '\r')
}
