package matfile

import (
	"bytes"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/safefile"
)

var negativeZero = math.Copysign(0, -1)

// dense is a Sink and a Source that panics on any access outside its shape.
type dense struct {
	shape  Shape
	values []float64 // in row order
}

func zeros(shape Shape) dense {
	return dense{shape, make([]float64, shape.Type.Parts()*shape.Rows*shape.Cols)}
}

func matrix(rows, cols int, values ...float64) dense {
	return dense{Shape{Rows: rows, Cols: cols}, values}
}

func complexMatrix(cols int, values ...complex128) dense {
	return dense{Shape{Rows: len(values) / cols, Cols: cols, Type: Complex128}, scalar.Reals[float64](values)}
}

func (d dense) from(i, j int) []float64 {
	width := d.shape.Type.Parts() * d.shape.Cols
	return d.values[i*width : (i+1)*width][j:]
}

func (d dense) At(i, j int) float64 { return d.from(i, j)[0] }

func (d dense) SetRow(i, j int, values []float64) {
	for k, value := range values {
		d.from(i, j+k)[0] = value
	}
}

func (d dense) SetColumn(i, j int, values []float64) {
	for k, value := range values {
		d.from(i+k, j)[0] = value
	}
}

func (d dense) Row(i, j int, dst []float64) {
	for k := range dst {
		dst[k] = d.At(i, j+k)
	}
}

func (d dense) Column(i, j int, dst []float64) {
	for k := range dst {
		dst[k] = d.At(i+k, j)
	}
}

func (d dense) equal(e dense) bool {
	return d.shape == e.shape && slices.EqualFunc(d.values, e.values, func(x, y float64) bool {
		return math.Float64bits(x) == math.Float64bits(y)
	})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func contents(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func load(path string) (dense, error) {
	r, err := OpenAny(path)
	if err != nil {
		return dense{}, err
	}
	shape, err := r.Shape.AsMatrix(r.Shape.Type.Common(Float64))
	if err != nil {
		_ = r.Close()
		return dense{}, safefile.Locate(path, err)
	}
	d := zeros(shape)
	if err := r.ReadInto(d); err != nil {
		_ = r.Close()
		return d, err
	}
	return d, r.Close()
}

func compress(t *testing.T, text string) string {
	t.Helper()
	var packed bytes.Buffer
	must(t, gzipped(func(out io.Writer) error {
		_, err := io.WriteString(out, text)
		return err
	})(&packed))
	return packed.String()
}

func wantMatrix(t *testing.T, path string, want dense) {
	t.Helper()
	got, err := load(path)
	must(t, err)
	if !got.equal(want) {
		t.Errorf("%s: got %.200v, want %.200v", filepath.Base(path), got, want)
	}
}

// wantError checks for one line that starts with path and holds fragment.
func wantError(t *testing.T, err error, path, fragment string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want %q", fragment)
	}
	message, named := strings.CutPrefix(err.Error(), path)
	if !named || !strings.Contains(message, fragment) || strings.Contains(message, "\n") {
		t.Errorf("got %q, want one line with the path and %q", err, fragment)
	}
}

func wantRefusal(t *testing.T, name, content, fragment string) {
	t.Helper()
	path := save(t, name, content)
	_, err := load(path)
	wantError(t, err, path, fragment)
}

// fuzzReader checks that no input panics, that errors are one line, that knowing
// the size changes no result, and that what is read survives a round trip.
func fuzzReader(f *testing.F, format format, write func(io.Writer, Shape, Source) error) {
	parse := func(content []byte, size int64) (dense, error) {
		var from source = regular{io.NewSectionReader(bytes.NewReader(content), 0, size)}
		if size == unknownSize {
			owner := new(Reader)
			defer owner.Close()
			from = &pipe{bytes.NewReader(content), owner}
		}
		shape, body, err := openSource(from, format, "")
		if err == nil {
			shape, err = shape.AsMatrix(shape.Type.Common(Float64))
		}
		if err != nil || shape.Rows*shape.Cols > 1<<12 {
			return dense{}, err
		}
		d := zeros(shape)
		return d, body.readInto(d)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		streamed, streamErr := parse(content, unknownSize)
		got, err := parse(content, int64(len(content)))
		if err != nil {
			wantError(t, safefile.Locate("file", err), "file", ": ")
			if streamErr == nil && streamed.values != nil {
				t.Fatalf("refused only with its size known: %v", err)
			}
			return
		}
		must(t, streamErr)
		var written bytes.Buffer
		must(t, write(&written, got.shape, got))
		again, err := parse(written.Bytes(), int64(written.Len()))
		must(t, err)
		again.shape.Vector = got.shape.Vector
		if !got.equal(streamed) || !got.equal(again) {
			t.Fatalf("read %v, streamed %v, read back %v", got, streamed, again)
		}
	})
}

func TestOpenNamesTheCause(t *testing.T) {
	for _, name := range []string{"a.mtx", "a.mtx.gz", "a.npy", "a.npz", "a.csv"} {
		wantRefusal(t, name, "", "the file is empty")
		path := filepath.Join(t.TempDir(), name)
		_, err := OpenAny(path)
		wantError(t, err, path, "no such file")
		must(t, os.Mkdir(path, 0o755))
		_, err = OpenAny(path)
		wantError(t, err, path, "is a directory")
	}
}
