//go:build compilers

package source_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/idem/idem/internal/tune/program/metric"
	"github.com/idem/idem/internal/tune/rewrite"
)

// A project has one file to tune. Its command builds and runs it.
type project struct {
	tuned, command string
	// tolerance is the normwise error that single precision may cause.
	tolerance float64
	// lowered is how many versions must change a result, at least.
	lowered int
}

const (
	gfortran = "gfortran -fcheck=bounds -fopenmp -o program "
	gcc      = "gcc -Werror=incompatible-pointer-types -Werror=format -fsanitize=address -fopenmp -o program "
	cxx      = "g++ -Werror=narrowing -o program "
	goRun    = "go build -trimpath -ldflags=-w -o program . && ./program "
)

var projects = []project{
	{weather, gfortran + "-std=f2008 kinds.F90 column.F90 main.F90 && ./program && " + gfortran + "-DDAMPED kinds.F90 column.F90 main.F90 && ./program", 1e-5, 6},
	{classic, gfortran + "-std=legacy -w classic.f && ./program", 1e-5, 6},
	{modern, gfortran + "modern.F90 && ./program && " + gfortran + "-DBLOCKED modern.F90 && ./program", 1e-5, 6},
	{krylov, gfortran + "krylov.f90 -llapack -lblas && ./program", 1e-5, 1},
	{nests, gfortran + "-std=f2008 nests.f90 && ./program", 1e-5, 2},
	{gaps, gfortran + "-O2 -finit-real=snan -ffpe-trap=invalid,overflow gaps.f90 && ./program", 1e-5, 5},
	{goGaps, goRun, 1e-5, 3},
	{fields, goRun, 1e-5, 6},
	{examples + "cloud/cloud.f90", gfortran + "constants.f90 cloud.f90 main.f90 && ./program 8", 1e-2, 6},
	{examples + "shock/shock.f90", gfortran + "kinds.f90 shock.f90 main.f90 && ./program 101", 1e-2, 6},
	{examples + "particles/particles.go", goRun + "31", 1e-2, 6},
	{examples + "backprop/backprop.go", goRun + "11", 1e-2, 6},
	{ledger, gcc + "ledger.c -lm && ASAN_OPTIONS=detect_leaks=0 ./program", 1e-5, 4},
	{loops, gcc + "loops.c -lm && ASAN_OPTIONS=detect_leaks=0 ./program", 1e-5, 4},
	{orbit, gcc + "orbit.c && ASAN_OPTIONS=detect_leaks=0 ./program", 1e-5, 3},
	{beam, cxx + "beam.cpp && ./program", 1e-5, 4},
}

func (p project) results(t *testing.T, sources []rewrite.File) []float64 {
	t.Helper()
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(filepath.Dir(p.tuned))))
	for _, f := range sources {
		must(t, os.WriteFile(filepath.Join(dir, filepath.Base(f.Name)), f.Text, 0o644))
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-c", "("+p.command+") >output && grep -iv '^ *seconds' output | tr '[]' '  '")
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s\n%s", err, out, sources[0].Text)
	}
	printed, err := metric.Read(out)
	must(t, err)
	return metric.Values(printed)
}

func TestCandidatesBuildAndAgree(t *testing.T) {
	fixed := project{respelled(t, weather, true, 1), gfortran + "kinds.F90 column.F main.F90 && ./program", 1e-5, 6}
	for _, p := range append(projects, fixed) {
		t.Run(filepath.Base(p.tuned), func(t *testing.T) {
			t.Parallel()
			names := []string{p.tuned}
			if p.tuned == classic {
				names = append(names, pool)
			}
			program := load(t, names...)
			original, err := program.Apply(nil)
			must(t, err)
			want, lowered := p.results(t, original), 0
			check := func(name string, sources []rewrite.File, allDouble bool) {
				got := p.results(t, sources)
				distance, _, err := metric.Normwise(0).Compare(got, want)
				if err != nil || distance > p.tolerance || allDouble && !slices.Equal(got, want) {
					t.Errorf("%s is off by %g (%v)", name, distance, err)
				}
				if distance > 0 {
					lowered++
				}
			}
			for _, c := range rewrite.Candidates(program.Regions())[1:] {
				sources, err := program.Apply(c.Setting)
				must(t, err)
				check(c.Name, sources, c.AllDouble)
			}
			for seed, share := range []float64{0, 0.3, 0.5, 0.7, 1} {
				sources, err := program.Retype(drawPrecisions(program.Graph(), rand.New(rand.NewPCG(uint64(seed), 0)), share))
				must(t, err)
				check(fmt.Sprint("a share of ", share, " retyped"), sources, share == 0)
			}
			if lowered < p.lowered {
				t.Errorf("only %d candidates changed a result", lowered)
			}
		})
	}
}
