//go:build compilers

package source_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/idem/idem/internal/tune/rewrite"
	"github.com/idem/idem/internal/tune/rewrite/source"
)

const ledger, beam, loops, kernel = "testdata/ledger/ledger.c", "testdata/beam/beam.cpp", "testdata/loops/loops.c", "testdata/kernel/kernel.cu"

const orbit = "testdata/orbit/orbit.c"

// wantKept checks that just the variables whose names begin with kept_, and some others, are fixed.
func wantKept(t *testing.T, g *rewrite.Graph, others ...string) {
	t.Helper()
	if len(g.Variables) == 0 {
		t.Error("there is no variable")
	}
	for _, v := range g.Variables {
		if kept := strings.HasPrefix(v.Name, "kept_") || slices.Contains(others, v.ID()); kept != (v.Fixed != "") {
			t.Errorf("%v: %s is fixed because %q", v.Position, v.ID(), v.Fixed)
		}
	}
}

func wantTied(t *testing.T, g *rewrite.Graph, want bool, a, b string) {
	t.Helper()
	has := func(set []int, id string) bool {
		return slices.ContainsFunc(set, func(k int) bool { return g.Variables[k].ID() == id })
	}
	if slices.ContainsFunc(g.Tied, func(set []int) bool { return has(set, a) && has(set, b) }) != want {
		t.Errorf("whether %s and %s are tied is not %v", a, b, want)
	}
}

func allSingle(t *testing.T, program rewrite.Program) []rewrite.File {
	t.Helper()
	files, err := program.Retype(drawPrecisions(program.Graph(), rand.New(rand.NewPCG(0, 0)), 1))
	must(t, err)
	return files
}

func wantText(t *testing.T, f rewrite.File, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(string(f.Text), part) {
			t.Errorf("%s lacks %q:\n%s", f.Name, part, f.Text)
		}
	}
}

func TestWhatCKeepsAndTies(t *testing.T) {
	t.Parallel()
	program := load(t, ledger)
	g := program.Graph()
	wantKept(t, g)
	wantTied(t, g, true, "main.a", "scale.values")
	wantTied(t, g, true, "main.masked", "main.missing")
	wantTied(t, g, false, "main.a", "main.grid")
	files := allSingle(t, program)
	wantText(t, files[0], "sqrtf(fabsf(values[i] * by)) / 3.0f", "kept_tiny = 1e-300; float read_in", "memcpy(b, a, (bytes) / 2)", "NEW(float, n)")
	wantText(t, files[1], "typedef double Real_t;", "void scale(float *values, size_t n, float by);")
}

func TestWhatCxxKeepsAndTies(t *testing.T) {
	t.Parallel()
	g := load(t, beam).Graph()
	wantKept(t, g, "root.result", "main.operator().result")
	wantTied(t, g, true, "Load.at.place", "Wave.at.x")
	wantTied(t, g, true, "Beam.sag_", "Beam.sag.result")
	wantTied(t, g, false, "main.left", "main.right")
}

// CUDA_HOME must lead to the toolkit's headers.
func TestCUDATiesHostAndDevice(t *testing.T) {
	t.Parallel()
	program := load(t, kernel)
	wantKept(t, program.Graph())
	wantTied(t, program.Graph(), true, "main.host", "smooth.in")
	wantTied(t, program.Graph(), true, "main.sum", "smooth.out")
	wantTied(t, program.Graph(), true, "main.given", "kernel.weights")
	wantText(t, allSingle(t, program)[0], "expf(-x) * 0.5f", "rsqrtf(", "(bytes) / 2, cudaMemcpyHost", "32>>>(field, total, 0.25f)")
	single := make([]bool, len(program.Graph().Variables))
	single[slices.IndexFunc(program.Graph().Variables, func(v rewrite.Variable) bool { return v.Name == "spare" })] = true
	files, err := program.Retype(single)
	must(t, err)
	wantText(t, files[0], "__shared__ double tile[32]; __shared__ float spare[32];")
}

func inFolder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(strings.ReplaceAll(text, "$DIR", dir)), 0o666))
	}
	return dir
}

// Each case tunes its file a.c or a.cpp, beside its others.
func TestSmallCasesOfC(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"a caller that is not tuned": {
			"a.c": "#include \"f.h\"\nvoid f(double *kept_p, double x) { *kept_p = x; }", "f.h": "void f(double *, double);",
			"b.c": "#include \"f.h\"\nvoid g(void) { double y; f(&y, 1); }",
		},
		"a neighbour that clang refuses": {"a.c": "double kept_g; void h(double x) { kept_g = x; }", "b.c": "#include <absent.h>\nextern double kept_g; int x;"},
		"another program":                {"a.c": "double g;\nint main() { g = 1; }", "b.c": "extern double g;\nint main() { g = 2; }"},
		"MPI":                            {"a.c": "int MPI_Send(const void *, int);\nvoid f(void) { double kept_b[4], c[4] = {0}; kept_b[0] = c[0]; MPI_Send(kept_b, 4); }"},
		"no prototype":                   {"a.c": "void f();\nvoid g(double y) { f(y); }\nvoid f(double kept_x) {}"},
		"no declaration":                 {"a.c": "main() { double y[2]; f(y); }\nf(double *x) { *x = 1; }"},
		"CRLF and a BOM":                 {"a.c": "\ufeffdouble a,\r\n  b;\r\n/* double */ void f(void) { a = b; }\r\n"},
		"a database": {
			"a.c": "#include \"r.h\"\nR x = N;", "inc/r.h": "typedef double R;",
			"build/compile_commands.json": `[{"directory": "$DIR/build", "file": "../a.c", "command": "cc -I ../inc '-DN=(1 + 2)' -fnot-clangs -o a.o -c ../a.c"}]`,
		},
		"a clock in an array": {"a.c": "#include <time.h>\nvoid f(void) { double kept_s[2], kept_t, x; kept_s[0] = clock(); kept_t = kept_s[0]; x = kept_s[1]; }"},
		"inheritance in C": {
			"a.c": "struct A { double r; }; struct B { double r, more, *p; };\nvoid f(struct A *a) { ((struct B *)a)->more = a->r; }",
		},
		"a template that needs doubles": {
			"a.cpp": "void lib(double *);\ntemplate <class T> void f(T *p) { lib(p); }\nvoid g() { double kept_a[2]; f(kept_a); }",
		},
		"an implicit copy": {"a.cpp": "struct V { double e[3]; };\nstruct W { V v; double f[2]; W() {} W(const W &) = default; };\nvoid g(W a) { W b = a; a = b; }"},
		"a template with a specialization": {
			"a.cpp": "template <int N> void f(double kept_x) { f<N - 1>(kept_x); }\ntemplate <> void f<0>(double kept_y) {}\nvoid g(double z) { f<1>(z); }",
		},
		"typeof":    {"a.c": "void f(double y) { double kept_x, kept_a[2]; __typeof__(kept_x) *p = kept_a; }"},
		"decltype":  {"a.cpp": "double kept_x, y;\ntypedef decltype(kept_x) T;"},
		"a handler": {"a.cpp": "void f(double x) { try { throw x; } catch (double kept_e) {} }"},
		"a reference to one of two": {
			"a.cpp": "const double &max(const double &, const double &);\nvoid f(double kept_a) { double kept_b = 1e-300; const double &kept_c = max(kept_a, kept_b); }",
		},
		"a constructor that nothing calls": {"a.cpp": "struct A { double *p; A(double *q) : p(q) {} };"},
		"a constructor that a library calls too": {
			"a.cpp": "template <class T, class... A> T *make_unique(A &&...);\nstruct B { B(double *kept_p, double x) {} };\n" +
				"void f(double *kept_a, double *kept_b) { B b(kept_a, 1); make_unique<B>(kept_b, 1); }",
		},
		"a callback for a library":    {"a.c": "void lib(void (*)(double));\nvoid f(double kept_x) {}\nvoid g(void) { lib(f); }"},
		"a callback from a library":   {"a.c": "void lib(double *);\nvoid f(double *kept_p) {}\nvoid g(int k, double *kept_a) { void (*h)(double *) = k ? f : lib; h(kept_a); }"},
		"a callback that is cast":     {"a.c": "void f(double kept_x) {}\nvoid *g(void) { return (void *)f; }"},
		"a callback of no prototype":  {"a.c": "void f(double *kept_p) {}\nvoid g(double *kept_a) { void (*h)(); h = f; h(kept_a); }"},
		"a callback that is a lambda": {"a.cpp": "void f(double *kept_p) {}\nvoid g() { void (*h)(double *) = f; h = [](double *kept_q) {}; }"},
		"a specialization":            {"a.cpp": "template <class T> void f(T *);\ntemplate <> void f(double *kept_p) {}\nvoid g() { double kept_a[2]; f(kept_a); }"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tuned, _ := filepath.Glob(filepath.Join(inFolder(t, files), "a.c*"))
			program := load(t, tuned[0])
			wantKept(t, program.Graph())
			for _, f := range allSingle(t, program) {
				must(t, os.WriteFile(f.Name, f.Text, 0o666))
			}
			for _, v := range load(t, tuned[0]).Graph().Variables {
				if !strings.HasPrefix(v.Name, "kept_") {
					t.Errorf("%s is still double", v.ID())
				}
			}
		})
	}
}

func TestDeadCodeHoldsNothingBack(t *testing.T) {
	dir := inFolder(t, map[string]string{"a.c": "#include <stdio.h>\ndouble x[2];\nvoid save(FILE *f) { fwrite(x, 8, 2, f); }\nint main() { return x[0]; }"})
	wantText(t, allSingle(t, load(t, filepath.Join(dir, "a.c")))[0], "float x[2]", "{ __builtin_trap();")
}

func TestAllocationsStayLargeEnough(t *testing.T) {
	dir := inFolder(t, map[string]string{"a.c": `#include <stdlib.h>
struct P { double x, y; };
void f(int n) {
	double **rows = malloc(n * sizeof(double)), **more;
	posix_memalign((void **)&more, 64, 2 * n * sizeof(double));
	rows[0] = malloc(3 * sizeof(double));
	double *pairs = malloc(n * sizeof(struct P));
}`})
	program := load(t, filepath.Join(dir, "a.c"))
	wantText(t, allSingle(t, program)[0], "float **rows = malloc(n * sizeof(double))", "2 * n * sizeof(double)", "3 * sizeof(float)")
	wantTied(t, program.Graph(), true, "f.pairs", "P.y")
}

func TestCallbacksChangeTogether(t *testing.T) {
	t.Parallel()
	g := load(t, orbit).Graph()
	wantKept(t, g)
	wantTied(t, g, true, "spring.y", "drag.y")
	wantTied(t, g, true, "spring.y", "main.state")
	wantTied(t, g, true, "square.result", "cube.result")
	wantTied(t, g, false, "square.x", "square.result")
}

func TestRefusalsOfC(t *testing.T) {
	const unroll = "void f(int n, double *a) {\n#pragma OAT install unroll (i) region start\n#pragma OAT varied (i) from 1 to 2\n%s\n#pragma OAT install unroll (i) region end\n}"
	for text, want := range map[string]string{
		"#include \"absent.h\"": "a.c:1:10: fatal error: 'absent.h' file not found; if your build",
		fmt.Sprintf(unroll, "for (int i = 0; i < n; i++) if (a[i]) break;"): "a.c:4: the loop of line 4 cannot change",
		fmt.Sprintf(unroll, "for (int i = 0; i < n; i++) n--;"):             "its bound may change",
		fmt.Sprintf(unroll, "for (int i = n; i > 0; i--) a[i]++;"):          "want a loop such as",
		fmt.Sprintf(unroll, "a[0]++; { a[1]++;") + "}":                      "whole statements",
	} {
		if _, err := source.Load([]string{filepath.Join(inFolder(t, map[string]string{"a.c": text}), "a.c")}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
