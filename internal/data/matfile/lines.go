package matfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/idem/idem/internal/base/safefile"
)

const maxLineBytes = 1 << 20

// A lineScanner splits Matrix Market text into lines and words without allocating.
type lineScanner struct {
	scanner *bufio.Scanner
	line    int      // the number of the current line, from 1
	words   [][]byte // of the current line; valid until the next is read
	unended bool     // whether the file ends with the current line's last word
	warning error
}

func newLineScanner(in io.Reader) *lineScanner {
	scanner := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	scanner.Buffer(make([]byte, bufferSize), maxLineBytes)
	s := &lineScanner{scanner: scanner}
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, line, err := splitLines(data, atEOF)
		s.unended = advance > 0 && !isSpace(data[advance-1])
		return advance, line, err
	})
	return s
}

// splitLines is bufio.ScanLines, except that a lone CR ends a line too.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := slices.IndexFunc(data, func(c byte) bool { return c == '\n' || c == '\r' })
	if end >= 0 && data[end] == '\r' && end+1 < len(data) && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// next moves to the next line that is not blank. At the end it returns io.EOF.
func (s *lineScanner) next() error {
	for {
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
		if s.words = appendWords(s.words[:0], s.scanner.Bytes()); len(s.words) > 0 {
			return nil
		}
	}
}

// nextData is like next, but leaves out comments, which run from a word that
// starts with % to the end of the line.
func (s *lineScanner) nextData() error {
	for {
		if err := s.next(); err != nil {
			return err
		}
		for k, word := range s.words {
			if word[0] == '%' {
				s.words, s.unended = s.words[:k], false
				break
			}
		}
		if s.unended {
			s.warning = s.fault(errors.New("the last line has no end, so its last number may be cut short"))
		}
		if len(s.words) > 0 {
			return nil
		}
	}
}

// fault ties err to the current line.
func (s *lineScanner) fault(err error) error {
	return safefile.OnLine(s.line, err)
}

// expectWords checks that the current line has as many words as the given form.
func (s *lineScanner) expectWords(form []string) error {
	if len(s.words) != len(form) {
		return fmt.Errorf("expected %v, found %.60q", form, s.scanner.Bytes())
	}
	return nil
}

func appendWords(words [][]byte, line []byte) [][]byte {
	for end := 0; end < len(line); end++ {
		start := end
		for end < len(line) && !isSpace(line[end]) {
			end++
		}
		if end > start {
			words = append(words, line[start:end])
		}
	}
	return words
}

func isSpace(c byte) bool {
	return c <= ' ' && (c == ' ' || '\t' <= c && c <= '\r')
}
