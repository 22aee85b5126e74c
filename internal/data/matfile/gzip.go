package matfile

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
)

// gzipReader is a gzip.Reader whose errors say what is wrong with the file.
type gzipReader struct{ stream *gzip.Reader }

func gunzip(in io.Reader) (io.Reader, error) {
	stream, err := gzip.NewReader(in)
	if errors.Is(err, gzip.ErrHeader) {
		return nil, errors.New("not gzip data; if it is plain text, drop .gz from the name")
	}
	return gzipReader{stream}, explainGzip(err)
}

func (r gzipReader) Read(p []byte) (int, error) {
	n, err := r.stream.Read(p)
	return n, explainGzip(err)
}

func explainGzip(err error) error {
	switch err {
	case nil, io.EOF:
		return err
	case io.ErrUnexpectedEOF:
		return errors.New("the gzip data is cut short")
	}
	return fmt.Errorf("cannot decompress: %w", err)
}

// gzipped compresses what encode writes. The digits of floats gain little from a slower level.
func gzipped(encode func(io.Writer) error) func(io.Writer) error {
	return func(out io.Writer) error {
		stream, err := gzip.NewWriterLevel(out, gzip.BestSpeed)
		if err != nil {
			return err
		}
		if err := encode(stream); err != nil {
			return err
		}
		return stream.Close()
	}
}
