package matfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

const (
	npyMagic          = "\x93NUMPY"
	maxNpyHeaderBytes = 64 << 10
)

// npyHeader is what precedes the data in a .npy file.
type npyHeader struct {
	dtype        dtype
	fortranOrder bool
	shape        Shape
	size         int64 // in bytes, from the start of the file
}

func readNpyHeader(in io.Reader) (npyHeader, error) {
	var h npyHeader
	read := func(p []byte) error {
		n, err := io.ReadFull(in, p)
		h.size += int64(n)
		if isEnd(err) {
			return errors.New("the file ends inside its .npy header")
		}
		return err
	}
	var start [len(npyMagic) + 2]byte
	if err := read(start[:]); err != nil {
		return h, err
	}
	if magic := start[:len(npyMagic)]; string(magic) != npyMagic {
		return h, fmt.Errorf("not a .npy file: it starts with %q, not %q", magic, npyMagic)
	}
	major, minor := start[len(npyMagic)], start[len(npyMagic)+1]
	if major < 1 || major > 3 || minor != 0 {
		return h, fmt.Errorf(".npy version %d.%d is not supported, only 1.0, 2.0 and 3.0", major, minor)
	}
	var lengthField [4]byte // version 1 has only the low two bytes
	if err := read(lengthField[:min(2*major, 4)]); err != nil {
		return h, err
	}
	length := binary.LittleEndian.Uint32(lengthField[:])
	if length > maxNpyHeaderBytes {
		return h, fmt.Errorf("the .npy header claims %d bytes, and the limit is %d KiB", length, maxNpyHeaderBytes>>10)
	}
	text := make([]byte, length)
	if err := read(text); err != nil {
		return h, err
	}
	err := h.parseDictionary(string(text))
	return h, err
}

func isEnd(err error) bool {
	return err == io.EOF || err == io.ErrUnexpectedEOF
}

// npyItem matches one item of the header's Python dictionary, with its comma.
// The value is a string, a word, a flat tuple, or the list of a structured dtype.
var npyItem = regexp.MustCompile(`^\s*['"](\w+)['"]\s*:\s*('[^']*'|"[^"]*"|\w+|\([^()]*\)|\[.*\])\s*(?:,\s*|$)`)

func (h *npyHeader) parseDictionary(text string) (err error) {
	text = strings.TrimSpace(text)
	malformed := fmt.Errorf("malformed .npy header %.100q", text)
	rest, ok := cutBrackets(text, "{", "}")
	if !ok {
		return malformed
	}
	items := map[string]string{}
	for rest != "" {
		item := npyItem.FindStringSubmatch(rest)
		if item == nil || items[item[1]] != "" || len(items) == 3 {
			return malformed
		}
		items[item[1]], rest = item[2], rest[len(item[0]):]
	}
	descr, order := items["descr"], items["fortran_order"]
	sizes, isTuple := cutBrackets(items["shape"], "(", ")")
	if descr == "" || !isTuple || order != "True" && order != "False" {
		return malformed
	}
	h.fortranOrder = order == "True"
	h.dtype, err = parseDtype(strings.Trim(descr, `'"`))
	if err != nil {
		return err
	}
	h.shape, err = parseNpyShape(sizes, h.dtype.numberType())
	return err
}

func cutBrackets(text, opening, closing string) (inside string, ok bool) {
	inside, opened := strings.CutPrefix(text, opening)
	inside, closed := strings.CutSuffix(inside, closing)
	return strings.TrimSpace(inside), opened && closed
}

func parseNpyShape(tuple string, t Type) (Shape, error) {
	var words []string
	if tuple != "" {
		words = strings.Split(strings.TrimSuffix(tuple, ","), ",")
	}
	if len(words) < 1 || len(words) > 3 {
		return Shape{}, fmt.Errorf("the array has %d dimensions; a matrix has 1 or 2, and a stack of them 3", len(words))
	}
	sizes := [3]int{1, 1}
	for k, word := range words {
		// Python 2 ends its long integers with L.
		size, err := parseCount("the size", []byte(strings.TrimSuffix(strings.TrimSpace(word), "L")))
		if err != nil {
			return Shape{}, err
		}
		sizes[k] = size
	}
	shape := Shape{Rows: sizes[0], Cols: sizes[1], Vector: len(words) == 1, Type: t}
	if len(words) == 3 {
		shape = Shape{Stack: true, Members: sizes[0], Rows: sizes[1], Cols: sizes[2], Type: t}
	}
	return shape, shape.Validate()
}
