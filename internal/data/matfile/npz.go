package matfile

import (
	"archive/zip"
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// SplitName parts the name of an input, such as data.npz:A, into a path and any array's name.
func SplitName(name string) (path, array string) {
	const suffix = ".npz"
	for at := len(name) - 1; at >= len(suffix) && name[at] != '/'; at-- {
		if name[at] == ':' && strings.EqualFold(name[at-len(suffix):at], suffix) {
			return name[:at], name[at+1:]
		}
	}
	return name, ""
}

// openNpz streams an array, so that its checksum is verified. Only a stack, which cannot be streamed, is read in place, if it may be.
func openNpz(file *io.SectionReader, array string, inPlace bool) (Shape, body, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return Shape{}, nil, fmt.Errorf("not a whole .npz file: %w", err)
	}
	member, err := findArray(archive, array)
	if err != nil {
		return Shape{}, nil, err
	}
	stream, err := member.Open()
	if err != nil {
		return Shape{}, nil, err
	}
	size := int64(member.UncompressedSize64)
	b, err := openNpy(bufio.NewReaderSize(stream, bufferSize), size)
	if err != nil {
		return Shape{}, nil, err
	}
	if b.shape.Stack && member.Method == zip.Store && inPlace {
		var start int64
		start, err = member.DataOffset()
		b.file = io.NewSectionReader(file, start, size)
	}
	return b.shape, b, err
}

func findArray(archive *zip.Reader, wanted string) (*zip.File, error) {
	var names []string
	var found *zip.File
	for _, member := range archive.File {
		name, isArray := strings.CutSuffix(member.Name, ".npy")
		if isArray {
			names = append(names, name)
		}
		if isArray && (name == wanted || wanted == "") {
			found = member
		}
	}
	switch list := strings.Join(names, ", "); {
	case len(names) == 0:
		return nil, errors.New("the archive has no .npy array; unpack it, or save a spreadsheet as CSV")
	case wanted == "" && slices.Contains(names, "format") && slices.Contains(names, "shape") && slices.Contains(names, "data"):
		return nil, errors.New("the file is from scipy.sparse.save_npz; save a sparse matrix with scipy.io.mmwrite")
	case found == nil:
		return nil, fmt.Errorf("there is no such array, only %.200q", list)
	case wanted == "" && len(names) > 1:
		return nil, fmt.Errorf("the file has the arrays %.200q; name one, as in FILE.npz:NAME", list)
	}
	return found, nil
}
