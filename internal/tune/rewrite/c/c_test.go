package c

import (
	"slices"
	"strings"
	"testing"

	"github.com/idem/idem/internal/tune/rewrite"
)

// The tests that need clang are in package source, behind the tag compilers.

func TestShapes(t *testing.T) {
	for want, types := range map[shape][]string{
		unrelated: {"int *", "long double", "double3", "std::vector<float>", "int[doubled]"},
		scalar:    {"double", "const double &"},
		holder:    {"double *__restrict", "double (*)[n]", "std::array<double, 3UL>", "const std::vector<std::vector<double>> &"},
		opaque:    {"double (double)", "double (*)(int)", "_Complex double", "std::map<int, double>", "Matrix<double>"},
	} {
		for _, text := range types {
			if got := classify(text); got != want {
				t.Errorf("%s has shape %d, want %d", text, got, want)
			}
		}
	}
}

func TestFlags(t *testing.T) {
	got := readingFlags(Words(`g++ -O3 -I inc -isystem/opt/x "-DNAME=\"a b\"" -D N='1 + 2' -Xcompiler -fopenmp -fplugin=x -o a.o -c a.cc`), "/absent")
	if want := []string{"-I", "/absent/inc", "-isystem", "/opt/x", `-DNAME="a b"`, "-DN=1 + 2", "-D_OPENMP=201511"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzText(f *testing.F) {
	f.Add("\ufeff#pragma OAT name x /* a\n*/\ndouble a = 1e-3, b; // \\\n\"'\n")
	f.Add("    {\n      \"loc\": {\n        \"offset\": 1,\n        \"file\": \"a\"\n      },\n      \"range\": {}\n    }\n")
	f.Fuzz(func(t *testing.T, text string) {
		source, end := newFile(rewrite.File{Text: []byte(text)}, true), 0
		for _, token := range source.tokens {
			if token.Start < end || text[token.Start:token.End] != token.text {
				t.Errorf("%v is misplaced", token)
			}
			end = token.End
		}
		source.oatDirectives()
		readingFlags(Words(text), "")
		_, _ = (&dumpReader{open: func(string) *file { return source }}).read(strings.NewReader(text))
	})
}
