package source_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/idem/idem/internal/tune/rewrite"
	"github.com/idem/idem/internal/tune/rewrite/source"
)

const weather, fields = "testdata/weather/column.F90", "testdata/fields/fields.go"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, names ...string) rewrite.Program {
	t.Helper()
	program, err := source.Load(names, nil)
	must(t, err)
	return program
}

func read(t testing.TB, name string) []byte {
	text, err := os.ReadFile(name)
	must(t, err)
	return text
}

// drawPrecisions lowers about a share of the variables that can be.
func drawPrecisions(g *rewrite.Graph, random *rand.Rand, share float64) []bool {
	single := make([]bool, len(g.Variables))
	for k, v := range g.Variables {
		single[k] = v.Fixed == "" && random.Float64() < share
	}
	for _, set := range g.Tied {
		for _, k := range set {
			single[k] = single[set[0]]
		}
	}
	return single
}

func candidateNames(program rewrite.Program) (names []string) {
	for _, c := range rewrite.Candidates(program.Regions()) {
		names = append(names, c.Name)
	}
	return names
}

func TestBothLanguagesOfferTheSameCandidates(t *testing.T) {
	want := strings.Fields(`original limiter-group1 limiter-group2 limiter-all fall-block1 fall-block2 fall-all
		sweep-i-1-j-1 sweep-i-1-j-2 sweep-i-1-j-3 sweep-i-2-j-1 sweep-i-2-j-2 sweep-i-2-j-3 sweep-i-3-j-1 sweep-i-3-j-2 sweep-i-3-j-3
		relax-single strips-strip-2 strips-strip-4 summing-sub-1 summing-sub-2`)
	for _, name := range []string{weather, fields} {
		if got := candidateNames(load(t, name)); !slices.Equal(got, want) {
			t.Errorf("%s offers %q", name, got)
		}
	}
}

func TestWriteKeepsTheTextOutsideARegion(t *testing.T) {
	for name, heading := range map[string]string{weather: "  subroutine advance", fields: "func advance"} {
		program, dir, text := load(t, name), t.TempDir(), read(t, name)
		must(t, source.Write(dir, program, rewrite.Candidates(program.Regions())))
		got := read(t, filepath.Join(dir, "sweep-i-2-j-3", filepath.Base(name)))
		head, _, _ := bytes.Cut(text, []byte(heading))
		tail := text[bytes.LastIndex(text, []byte("region end")):]
		if !bytes.HasPrefix(got, head) || !bytes.HasSuffix(got, tail) || len(got) < len(text)+200 {
			t.Errorf("%s became\n%s", name, got)
		}
	}
}

func TestWriteNeverReplacesASource(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(filepath.Join(dir, "original"), os.DirFS(filepath.Dir(weather))))
	program := load(t, filepath.Join(dir, "original", filepath.Base(weather)))
	if err := source.Write(dir, program, rewrite.Candidates(program.Regions())); err == nil || !strings.Contains(err.Error(), "would replace") {
		t.Errorf("got %v", err)
	}
}

func TestCRLFAndBOMChangeNothingElse(t *testing.T) {
	for _, name := range []string{weather, fields} {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS(filepath.Dir(name))))
		saved := filepath.Join(dir, filepath.Base(name))
		windows := func(text []byte) []byte {
			return append([]byte("\ufeff"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))...)
		}
		must(t, os.WriteFile(saved, windows(read(t, name)), 0o644))
		clean, other := load(t, name), load(t, saved)
		for _, c := range rewrite.Candidates(clean.Regions()) {
			want, err := clean.Apply(c.Setting)
			must(t, err)
			got, err := other.Apply(c.Setting)
			must(t, err)
			// gofmt lays out only what it had laid out before.
			squeeze := func(text []byte) string {
				return strings.NewReplacer(" ", "", "\t", "", "\r\n", "").Replace(string(text))
			}
			if squeeze(got[0].Text) != squeeze(windows(want[0].Text)) {
				t.Errorf("%s of %s became\n%s", c.Name, name, got[0].Text)
			}
		}
	}
}

func TestRefusalsNameTheLine(t *testing.T) {
	const fortranHead = "subroutine s(a, n)\nimplicit none\nreal(8) :: a(n), b, c\ninteger :: n, i\nvolatile c\n"
	const goHead = "package p\n\nfunc s(a []float64, n int) {\nb := 0.5\n_ = b\n"
	const unroll, unrolled = "@install unroll (i) region start\n@varied (i) from 1 to 2\n", "@install unroll (i) region end\n"
	const lower, lowered = "@MixedPrecision variables, ChangeVariables(b), ChangePrecision(DP, SP)\n", "@end MixedPrecision variables\n"
	for _, c := range []struct{ fortran, golang, want string }{
		{"@install define (n) region start\n", "=", `:6: the directive "install define" is not supported`},
		{"", "@install LoopFusion region start\nb = 1\n@install LoopFusion region end\n", ":6: LoopFusion is not supported in Go"},
		{"@fitting least-squares 5\n", "=", ":6: fitting must stand directly in an unroll or variable region"},
		{"@install LoopFusion region start\ndo i = 1, n\nend do\n@install LoopFusion region end\n", "", ":6: no loops here can be fused"},
		{"@install LoopFusionSplit region start\n@SplitPoint (i)\n@install LoopFusionSplit region end\n", "", ":7: a SplitPoint must stand directly in a counted loop"},
		{unroll, "=", ":6: this unroll region has no end"},
		{lowered, "=", ":6: no variables region is open"},
		{"@install unroll (i) region start\n@varied (i) from 1 to 5000\n", "=", ":7: varied must give"},
		{unroll + "b = 1\n" + unrolled, "=", ":6: the region has no loop over i"},
		{unroll + "do i = 1, n\nif (a(i) > 0) cycle\nend do\n" + unrolled, unroll + "for i := range n {\nif a[i] > 0 { continue }\n}\n" + unrolled, ":9: the loop of line 8 cannot be unrolled"},
		{unroll + "do i = 1, n\nn = n - 1\nend do\n" + unrolled, unroll + "for i := 0; i < n; i++ {\nn--\n}\n" + unrolled, ":8: this loop cannot be unrolled"},
		{lower + "b = 1\nreturn\n" + lowered, "=", ":8: this statement leaves the region of line 6"},
		{strings.Replace(lower, "(b)", "(c)", 1) + "c = 1\n" + lowered, "", "c cannot be put in single precision: it has the attribute volatile"},
		{strings.Replace(lower, "(b)", "(a(1:2))", 1) + "a = 1\n" + lowered, "", ":6: only the whole of a"},
		{strings.Replace(lower, "DP, SP", "SP, DP", 1) + "b = 1\n" + lowered, "=", ":6: "},
		{lower + "call unknown(b)\n" + lowered, lower + "_ = any(&b)\n" + lowered, ":7: b cannot be put in single precision"},
		{"", "tail := a[1:]\n" + strings.Replace(lower, "(b)", "(a)", 1) + "tail[0] = 1\nb = a[1]\n" + lowered, ":6: a cannot be put in single precision"},
		{"do i = 1, n\n" + lower + "b = 1\nend do\n" + lowered, "for range n {\n" + lower + "b = 1\n}\n" + lowered, "this directive and "},
	} {
		if c.golang == "=" {
			c.golang = c.fortran
		}
		for name, text := range map[string]string{
			"s.f90": fortranHead + strings.ReplaceAll(c.fortran, "@", "!oat$ ") + "end\n",
			"s.go":  goHead + strings.ReplaceAll(c.golang, "@", "//oat:") + "}\n",
		} {
			if name == "s.go" && c.golang == "" || name == "s.f90" && c.fortran == "" {
				continue
			}
			path := filepath.Join(t.TempDir(), name)
			must(t, os.WriteFile(path, []byte(text), 0o644))
			if _, err := source.Load([]string{path}, nil); err == nil || !strings.HasPrefix(err.Error(), path+":") || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q, from\n%s", err, c.want, text)
			}
		}
	}
}

func TestGraphTiesArraysToTheirArguments(t *testing.T) {
	for name, want := range map[string][]string{weather: {"advance.q", "relax.field"}, fields: {"advance.flux", "relax.field"}} {
		g := load(t, name).Graph()
		if !slices.ContainsFunc(g.Tied, func(set []int) bool {
			has := func(id string) bool {
				return slices.ContainsFunc(set, func(k int) bool { return g.Variables[k].ID() == id })
			}
			return has(want[0]) && has(want[1])
		}) {
			t.Errorf("%s: %v are not tied, among %v", name, want, g.Variables)
		}
		single := make([]bool, len(g.Variables))
		single[g.Tied[0][0]] = true
		if g.Check(single) == nil {
			t.Errorf("%s: one of a tied set may change alone", name)
		}
	}
}

func TestWithoutClangItSaysWhatToInstall(t *testing.T) {
	t.Setenv("IDEM_CLANG", filepath.Join(t.TempDir(), "clang"))
	if _, err := source.Load([]string{"testdata/ledger/ledger.c"}, nil); err == nil || !strings.Contains(err.Error(), "apt install clang") {
		t.Errorf("got %v", err)
	}
}
