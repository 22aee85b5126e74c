package source_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/idem/idem/internal/tune/rewrite"
	"github.com/idem/idem/internal/tune/rewrite/source"
)

const (
	examples = "../../../../examples/precision/"
	classic  = "testdata/classic/classic.f"
	pool     = "testdata/classic/POOL"
	modern   = "testdata/modern/modern.F90"
	nests    = "testdata/nests/nests.f90"
	krylov   = "testdata/krylov/krylov.f90"
	gaps     = "testdata/gaps/gaps.f90"
	goGaps   = "testdata/gogaps/gaps.go"
)

// wantFixed wants just the variables whose names end in _d to be fixed.
func wantFixed(t *testing.T, program rewrite.Program, count int) {
	t.Helper()
	variables := program.Graph().Variables
	if len(variables) != count {
		t.Errorf("got %d variables, want %d: %v", len(variables), count, variables)
	}
	for _, v := range variables {
		if name, _, _ := strings.Cut(v.Name, "#"); strings.HasSuffix(name, "_d") != (v.Fixed != "") {
			t.Errorf("%s at %v is fixed because %q", v.ID(), v.Position, v.Fixed)
		}
	}
}

func TestFortranOfAllAgesIsFree(t *testing.T) {
	wantFixed(t, load(t, classic, pool), 29)
	wantFixed(t, load(t, modern), 34)
	wantFixed(t, load(t, krylov), 10)
}

// loadText tunes the first of some files, each given as its name and its text.
func loadText(t *testing.T, macros []string, files ...string) rewrite.Program {
	t.Helper()
	dir := t.TempDir()
	for pair := range slices.Chunk(files, 2) {
		must(t, os.WriteFile(filepath.Join(dir, pair[0]), []byte(pair[1]), 0o666))
	}
	program, err := source.Request{Names: []string{filepath.Join(dir, files[0])}, Macros: macros}.Load()
	must(t, err)
	return program
}

func TestWhatIsNotUnderstoodFixesOnlyWhatItTouches(t *testing.T) {
	const head = "real(8) a_d, b\n"
	const library = "subroutine s(f, x%s)\nreal(8) x%[1]s\ncall f(x%[1]s)\nend\n"
	for name, c := range map[string]struct {
		count int
		files []string
	}{
		"a strange statement":   {2, []string{"p.f90", head + "frobnicate <a_d>\nb = 1\nend"}},
		"an end too many":       {2, []string{"p.f90", "real(8) a_d\nend do\nend\nsubroutine s\nreal(8) b\nend"}},
		"an end for OpenMP":     {1, []string{"p.f90", "real(8) b\nif (b > 0) then\n!$ endif\nendif\nend"}},
		"a kind among three":    {1, []string{"p.F90", "#ifdef Q\nparameter (k = 16)\n#elif S\nparameter (k = 4)\n#else\nparameter (k = 8)\n#endif\nreal(k) b\nend"}},
		"a scratch for a clock": {2, []string{"p.f90", head + "a_d = 2 * b\nb = a_d\ncall cpu_time(a_d)\nend"}},
		"a Cray pointer":        {2, []string{"p.f90", head + "pointer (p, a_d)\nend"}},
		"a missing include":     {2, []string{"p.f90", "real(8) a_d\ninclude 'gone.h'\nend\nsubroutine s\ninclude 'mpif.h'\nreal(8) b\nend"}},
		"a split statement":     {2, []string{"p.F90", head + "a_d = 1 &\n#ifdef X\n + 1 &\n#endif\n + 2\nend"}},
		"a Hollerith constant":  {2, []string{"p.f", "      real*8 a_d, b\n      call s(2h'!, a_d)\n      end"}},
		"long lines":            {2, []string{"p.f", "      real*8 a_d, b\n      call s(1," + strings.Repeat(" ", 70) + "a_d)\n      end"}},
		"free form in .f":       {2, []string{"p.f", head + "call s(a_d)\nend"}},
		"a name real":           {2, []string{"p.f90", "double precision a_d, b\nreal = a_d\nend"}},
		"a common of others":    {2, []string{"p.f90", head + "common /c/ a_d\nend\nsubroutine s\ncommon /c/ i, j\nend"}},
		"a caller beside it":    {2, []string{"p.f90", "subroutine s(a_d)\n" + head + "end", "q.f", "      call s(1d0)\n      end"}},
		"an unseen callback":    {1, []string{"p.f90", fmt.Sprintf(library, "_d")}},
		"an unused entry":       {1, []string{"p.f90", "program p\nend\n" + fmt.Sprintf(library, "")}},
		"a pun that never runs": {1, []string{"p.f90", "program p\nend\nsubroutine s(x)\nreal(8) x(2)\ncall t(x)\nend\nsubroutine t(i)\ndimension i(4)\nend"}},
		"a module never used":   {1, []string{"p.f90", "module m\nreal(8) b\nend\nuse m\nend", "q.f90", "module n\nuse m\ncontains\nsubroutine s\nb = 1\nend\nend"}},
		"a module used by another": {1, []string{"p.f90", "module m\nreal(8) a_d\nend\ncall t\nend", "r.f90", "subroutine t\nuse n\nend",
			"q.f90", "module n\nuse m\ncontains\nsubroutine s\na_d = 1\nend\nend"}},
		"block data beside it": {1, []string{"p.f90", "real(8) a_d\ncommon /c/ a_d\nend", "q.f90", "block data\nreal(8) x\ncommon /c/ x\nend"}},
		"a constructor": {1, []string{"p.f90", "module m\ntype t\nend type\ninterface t\nmodule procedure f\nend interface\ncontains\n" +
			"type(t) function f(b)\nreal(8) b\nend\nend\nuse m\ntype(t) x\nx = t(1d0)\nend"}},
		"a macro of its own": {2, []string{"p.F90", "#define ONE 1\n" + head + "#if !defined ONE || ONE > 1\ncall s(b)\n#endif\n#if ONE && MPI\ncall s(a_d)\n#endif\nend"}},
		"a vast constant":    {2, []string{"p.f90", head + "real(8), parameter :: big = 2d0**floor(maxexponent(1d0) * 0.5)\na_d = big\nb = 2d0**(-digits(1d0))\nend"}},
		"an optional argument": {3, []string{"p.f90", "module m\ninterface norm\nmodule procedure f, g\nend interface\ncontains\nsubroutine f(a, name)\nreal(8) a\n" +
			"character name\nend\nsubroutine g(b, p)\nreal(8) b\nreal(8), optional :: p\nend\nend\nuse m\ncall norm(1d0)\nend"}},
		"a component passed on": {2, []string{"p.f90", "module m\ntype t\nprocedure(f), pointer, nopass :: p\nend type\ncontains\nsubroutine f(a_d)\nreal(8) a_d\nend\n" +
			"subroutine g(b_d)\nreal(8) b_d\nend\nend\nuse m\ntype(t) x\nx%p => g\ncall unseen(x%p)\nend"}},
		"a vast power":               {2, []string{"p.f90", head + "a_d = 2d0**min(maxexponent(1d0) - 1, 2000)\nb = 1d1**max(-6, -range(1d0))\nend"}},
		"an equivalence in a common": {2, []string{"p.f90", head + "common /c/ a_d\nequivalence (a_d, i)\nend\nsubroutine s\nreal(8) c_d\ncommon /c/ c_d\nend"}},
		"an override": {2, []string{"p.f90", "module m\ntype a\ncontains\nprocedure, nopass :: f\nend type\ntype, extends(a) :: b\ncontains\n" +
			"procedure, nopass :: f => g\nend type\ncontains\nsubroutine f(x_d)\nreal(8) x_d\nend\nsubroutine g(x_d)\nreal(8) x_d\nend\nend\nend"}},
	} {
		t.Run(name, func(t *testing.T) { wantFixed(t, loadText(t, nil, c.files...), c.count) })
	}
}

func TestNamedMacrosChooseTheBranches(t *testing.T) {
	const text = "real(8) b\n#if defined MPI || RANKS > 1\ncall reduce(b)\n#endif\nend\n"
	for macros, fixed := range map[string]bool{"": true, "RANKS=1": false, "RANKS=2": true, "MPI": true} {
		if v := loadText(t, strings.Fields(macros), "p.F90", text).Graph().Variables[0]; fixed != (v.Fixed != "") {
			t.Errorf("with %q, b is fixed because %q", macros, v.Fixed)
		}
	}
}

func TestOperandsOfEqualityChangeTogether(t *testing.T) {
	for name, want := range map[string][]string{gaps: {"fill", "missing", "sst"}, goGaps: {"missing", "sst"}} {
		program := load(t, name)
		g := program.Graph()
		if !slices.ContainsFunc(g.Tied, func(set []int) bool {
			return !slices.ContainsFunc(want, func(name string) bool {
				return !slices.ContainsFunc(set, func(k int) bool { return g.Variables[k].Name == name })
			})
		}) {
			t.Errorf("%s: %v are not tied, in %v", name, want, g.Tied)
		}
		var groups []string
		for _, knob := range program.Regions()[0].Knobs {
			groups = append(groups, knob.About)
		}
		if !slices.Contains(groups, "sst, missing") || slices.Contains(groups, "marked") {
			t.Errorf("%s has the groups %q", name, groups)
		}
	}
}

func TestNestsOfferOnlyFormsThatKeepTheirMeaning(t *testing.T) {
	var counts []int
	for _, r := range load(t, nests).Regions() {
		counts = append(counts, len(rewrite.Candidates([]rewrite.Region{r}))-1)
	}
	if !slices.Equal(counts, []int{6, 4, 2}) {
		t.Errorf("the regions have %v candidates", counts)
	}
}

func TestFlagsWidenTheDefaultReal(t *testing.T) {
	name := filepath.Join(t.TempDir(), "p.F90")
	text := "program p\nreal a\ndouble precision b\nreal(kind(1.0)) c\n#ifdef MPI\ncall reduce(a)\n#endif\na = 0.1 * c + float(i) * d\nend\n"
	must(t, os.WriteFile(name, []byte(text), 0o666))
	for flags, want := range map[string]string{
		"-O2":                                 "b",
		"-fdefault-real-8 -DSERIAL":           "a c d",
		"-fdefault-real-8 -fdefault-double-8": "b c d",
		"-real-size 64 -D SERIAL":             "a b c d",
	} {
		program, err := source.Request{Names: []string{name}, Flags: flags}.Load()
		must(t, err)
		var free []string
		var single []bool
		for _, v := range program.Graph().Variables {
			single = append(single, v.Fixed == "")
			if v.Fixed == "" {
				free = append(free, v.Name)
			}
		}
		if got := strings.Join(free, " "); got != want {
			t.Errorf("with %s, %q are free, want %q", flags, got, want)
		}
		files, err := program.Retype(single)
		must(t, err)
		if flags != "-O2" && !strings.Contains(string(files[0].Text), "0.1_4 * c + real(float(i), 4) * d") {
			t.Errorf("with %s, the constants stay wide:\n%s", flags, files[0].Text)
		}
	}
}
