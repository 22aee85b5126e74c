//go:build unix

package program

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A script is a program for sh, whose candidates append lines that change the seconds t and the result x that it prints.
type script struct {
	path    string
	regions []rewrite.Region
	lines   map[string]string // by "knob=value", or by variable
}

const scriptText = "t=100 x=1000000\n"

func (s *script) Regions() []rewrite.Region { return s.regions }

func (s *script) with(changes []string) ([]rewrite.File, error) {
	text := scriptText
	for _, change := range changes {
		text += s.lines[change] + "\n"
	}
	return []rewrite.File{{Name: s.path, Text: []byte(text)}}, nil
}

func (s *script) Apply(setting rewrite.Setting) ([]rewrite.File, error) {
	var changes []string
	for _, knob := range slices.Sorted(maps.Keys(setting)) {
		changes = append(changes, fmt.Sprint(knob, "=", setting[knob]))
	}
	return s.with(changes)
}

func (s *script) Graph() *rewrite.Graph {
	g := &rewrite.Graph{}
	for k, name := range slices.Sorted(maps.Keys(s.lines)) {
		g.Variables = append(g.Variables, rewrite.Variable{Name: name, Function: "f"})
		g.Ops = append(g.Ops, rewrite.Op{Kind: rewrite.Root, Operands: []rewrite.Operand{{From: rewrite.FromVariable, Index: k}}, Function: "f"})
	}
	return g
}

func (s *script) Retype(single []bool) ([]rewrite.File, error) {
	var changes []string
	for k, v := range s.Graph().Variables {
		if single[k] {
			changes = append(changes, v.Name)
		}
	}
	return s.with(changes)
}

func region(name string, kind rewrite.Kind, values []int, knobs ...string) rewrite.Region {
	r := rewrite.Region{Name: name, Kind: kind}
	for _, knob := range knobs {
		r.Knobs = append(r.Knobs, rewrite.Knob{Name: name + "." + knob, About: "about <" + knob + ">", Values: values})
	}
	return r
}

const baseConfig = `version: 1
sources: src/my kernel.sh
build: sh -n 'src/my kernel.sh' && cat src/link >built && echo spoiled >>data
run: input=${OAT_INPUT:-0}; . ./built; echo "x = $x" $OAT_INPUT; echo "seconds $t" >&2
repeats: 1
meter: none
`

// A project is a tree with its results inside, as users will have it.
type project struct {
	*testing.T
	root, output string
	program      *script
	told         []string
	onTell       func()
}

func newProject(t *testing.T, program *script) *project {
	p := &project{T: t, root: t.TempDir(), program: program, onTell: func() {}}
	p.output, program.path = filepath.Join(p.root, "results"), filepath.Join(p.root, "src", "my kernel.sh")
	if err := errors.Join(write(program.path, []byte(scriptText)), write(filepath.Join(p.root, "src", "data"), []byte("data")),
		os.Symlink(program.path, filepath.Join(p.root, "src", "link")), os.Symlink(filepath.Join(p.root, "src", "data"), filepath.Join(p.root, "data"))); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p *project) snapshot() (tree string) {
	_ = filepath.WalkDir(p.root, func(path string, _ fs.DirEntry, _ error) error {
		if path == p.output {
			return fs.SkipDir
		}
		text, _ := os.ReadFile(path)
		tree += fmt.Sprintf("%s %q\n", path, text)
		return nil
	})
	return tree
}

// tune also checks that the tree is unchanged, and that no scratch is left.
func (p *project) tune(ctx context.Context, configText string) (*Report, error) {
	path, scratch := filepath.Join(p.root, "tune.yaml"), p.TempDir()
	p.Setenv("TMPDIR", scratch)
	if err := write(path, []byte(configText)); err != nil {
		p.Fatal(err)
	}
	config, err := LoadConfig(path)
	if err != nil {
		return nil, err
	}
	before := p.snapshot()
	report, err := Tune(ctx, config, p.program, p.output, func(line string) { p.told = append(p.told, line); p.onTell() })
	if left, _ := os.ReadDir(scratch); p.snapshot() != before || len(left) > 0 {
		p.Errorf("scratch holds %v, and the tree\n%swhich was\n%s", left, p.snapshot(), before)
	}
	return report, err
}

func (p *project) mustTune(more string) *Report {
	p.Helper()
	report, err := p.tune(p.Context(), baseConfig+more)
	if err != nil {
		p.Fatal(err)
	}
	return report
}

func (p *project) result(name string) string {
	text, _ := os.ReadFile(filepath.Join(p.output, name))
	return string(text)
}

func wantWinner(t *testing.T, pass *Pass, speedUp float64, changes ...string) {
	t.Helper()
	if w := pass.Winner; w == nil || !slices.Equal(w.Changes, changes) || fmt.Sprintf("%.6f", w.SpeedUp) != fmt.Sprintf("%.6f", speedUp) {
		t.Errorf("%s is %s with %+v, want %v at %g", pass.Name, pass.Status, w, changes, speedUp)
	}
}

func TestRegionsCombineAndFailuresAreRecorded(t *testing.T) {
	p := newProject(t, &script{
		regions: []rewrite.Region{region("u", rewrite.Unroll, []int{1, 2, 3, 4, 5, 6, 7, 8}, "i"), region("b", rewrite.Blocks, []int{1}, "1", "2", "3")},
		lines: map[string]string{
			"u.i=1": "t=$((t-5))", "u.i=2": "t=$((t-20))", "u.i=3": "if then", "u.i=4": "kill -9 $$", "u.i=5": "sleep 60 & sleep 60",
			"u.i=6": "t=1 x=NaN", "u.i=7": "t=1 x=", "u.i=8": "t=0",
			"b.1=1": "t=$((t-10)) x=$((x+1))", "b.2=1": "t=$((t-30)) x=$((x+500))", "b.3=1": "t=$((t-20)) x=$((x+input))",
		},
	})
	report := p.mustTune("max-error: 1e-5\ntimeout: 1s\ninput: 2\nneighbors: [3, 5]\n")
	pass := report.Passes[0]
	wantWinner(t, pass, 2, "u-i-2", "b-1", "b-3")
	for k, want := range []string{"build failed", "killed", "hung", "NaN", "1 results", "0 seconds"} {
		if got := pass.History[k+2].Failure; !strings.Contains(got, want) {
			t.Errorf("depth %d failed with %q, want %q", k+3, got, want)
		}
	}
	if block := pass.History[9]; block.Feasible || block.Error != 5e-4 || block.SpeedUp != 1/0.7 || pass.Winner.Error != 6e-6 {
		t.Errorf("the second block is %+v, and the winner %+v", block, pass.Winner)
	}
	if n := pass.Neighbors; len(n) != 2 || n[0].Error != 4e-6 || !n[1].Kept || pass.Winner.Worst != `on input 5, result 1 is 1000006 for 1000000, in the line "x = 1000000 5"` {
		t.Errorf("the neighbours are %v, and the worst result %s", n, pass.Winner.Worst)
	}
	var saved Report
	if err := json.Unmarshal([]byte(p.result("report.json")), &saved); err != nil || len(saved.Passes[0].History) != len(p.told) {
		t.Errorf("the saved report: %v", err)
	}
	for name, want := range map[string]string{
		"winner/src/my kernel.sh": "x+input", "winner.patch": "+t=$((t-20))\n", "report.html": "b-2: about &lt;2&gt;",
	} {
		if !strings.Contains(p.result(name), want) {
			t.Errorf("%s lacks %q", name, want)
		}
	}
}

func TestStaticRegionsWinAtEachSize(t *testing.T) {
	static := region("s", rewrite.Select, []int{1, 2}, "way")
	static.Static = true
	p := newProject(t, &script{
		regions: []rewrite.Region{region("u", rewrite.Unroll, []int{2}, "i"), static},
		lines:   map[string]string{"u.i=2": "t=$((t-20))", "s.way=1": "t=$((t-OAT_SIZE))", "s.way=2": "t=$((t-30))"},
	})
	passes := p.mustTune("max-error: 0\nsizes: [10, 60]\n").Passes
	wantWinner(t, passes[0], 1.25, "u-i-2")
	wantWinner(t, passes[1], 2, "s-way-2", "the install regions' winner")
	wantWinner(t, passes[2], 5, "s-way-1", "the install regions' winner")
	if !strings.Contains(p.result("winner-size-60.patch"), "OAT_SIZE") {
		t.Error("the larger size lacks its patch")
	}
}

func TestDirectivesSetTheSizesAndFitTheDepth(t *testing.T) {
	var directives []rewrite.Directive
	for line := range strings.Lines("OAT_STARTTUNESIZE = 3\nOAT_ENDTUNESIZE = 6\nOAT_SAMPDIST = 3\nstatic unroll region start\nname u\n" +
		"varied (i) from 1 to 8\nfitting least-squares 2 sampled (1-2, 8)\nstatic unroll region end") {
		directives = append(directives, rewrite.Directive{Text: line})
	}
	marks, err := rewrite.Parse(directives)
	if err != nil {
		t.Fatal(err)
	}
	lines := map[string]string{}
	for i := 1; i <= 8; i++ {
		lines[fmt.Sprint("u.i=", i)] = fmt.Sprintf("t=$((50+(%d-OAT_SIZE)*(%[1]d-OAT_SIZE)))", i)
	}
	passes := newProject(t, &script{regions: rewrite.Regions(marks), lines: lines}).mustTune("max-error: 0\n").Passes
	wantWinner(t, passes[0], 2, "u-i-3")
	wantWinner(t, passes[1], 2, "u-i-6")
	if passes[1].Alone != 4 {
		t.Errorf("%d depths were measured", passes[1].Alone)
	}
}

func threeVariables() *script {
	return &script{lines: map[string]string{"a": "t=$((t-10)) x=$((x+1))", "b": "t=$((t-30)) x=$((x+500))", "c": "t=$((t-10)) x=$((x+2))"}}
}

func TestVariablesUnderEachMetric(t *testing.T) {
	p := newProject(t, threeVariables())
	for _, more := range []string{
		"max-error: 1.0D-5\n", "max-error: 1e-5\nmetric: Normwise\nsearch: exhaustive\n", "min-digits: 6\nsearch: delta\n",
		"max-error: 3\ncompare: read _ _ a <\"$OAT_RESULTS\"; read _ _ b <\"$OAT_REFERENCE\"; echo off by $((a-b))\nvariables: [a, B, f.c]\n",
	} {
		wantWinner(t, p.mustTune(more).Passes[0], 1.25, "f.a", "f.c")
	}
	if report := p.mustTune("max-error: 1e-9\n"); report.Feasible() || p.result("winner.patch")+p.result("winner/src/my kernel.sh") != "" {
		t.Errorf("with no feasible candidate there is %+v, or an old winner", report.Passes[0])
	}
	p.program.lines = map[string]string{"a": "t=101"}
	if report := p.mustTune("max-error: 0\n"); report.Passes[0].Status != NoneBetter || !report.Feasible() {
		t.Errorf("a slower candidate gives %+v", report.Passes[0])
	}
}

func TestNeighborsDecideFeasibility(t *testing.T) {
	p := newProject(t, &script{lines: map[string]string{"a": "t=$((t-10))", "b": "t=$((t-30)) x=$((x+input))", "c": "t=$((t-30)); test $input != 3 || exit"}})
	pass := p.mustTune("max-error: 1e-5\ninput: 1\nneighbors: [3, 500]\n").Passes[0]
	wantWinner(t, pass, 1/0.9, "f.a")
	for _, want := range []string{"on input 500, result 1 is 1000500", "on input 3, the run failed", "Free variables: 3 of 3", "could not be checked", "./built"} {
		if len(pass.History) != 7 || !strings.Contains(p.result("report.html"), want) {
			t.Errorf("after %d runs the report lacks %q", len(pass.History), want)
		}
	}
}

func TestEnergyTolerance(t *testing.T) {
	// The power model charges for the wall time, which only b saves, whatever the seconds say.
	p := newProject(t, &script{lines: map[string]string{"a": "t=50", "b": "t=120 nap=0"}})
	config := strings.Replace(baseConfig, "./built;", "./built; sleep ${nap:-0.05};", 1) + "max-error: 0\nidle-watts: 10\nsearch: exhaustive\nvariables: b\n"
	report, err := p.tune(t.Context(), config+"max-energy-ratio: 0.8\n")
	if err != nil || !strings.Contains(p.result("report.html"), "× (estimated)") {
		t.Fatalf("got %v, or no estimate", err)
	}
	wantWinner(t, report.Passes[0], 1/1.2, "f.b")
	report, err = p.tune(t.Context(), config+"max-energy-ratio: 1e-6\n")
	if err != nil || report.Feasible() {
		t.Errorf("an impossible saving gives %v, %v", report, err)
	}
}

func TestResumes(t *testing.T) {
	p := newProject(t, threeVariables())
	builds := filepath.Join(t.TempDir(), "builds")
	t.Setenv("BUILDS", builds)
	config := strings.Replace(baseConfig, "build: ", `build: echo >>"$BUILDS"; `, 1) + "max-error: 1e-9\n"
	ctx, stop := context.WithCancel(t.Context())
	p.onTell = func() {
		if len(p.told) == 2 {
			stop()
		}
	}
	if _, err := p.tune(ctx, config); !errors.Is(err, context.Canceled) {
		t.Fatalf("a stopped campaign gives %v", err)
	}
	report, err := p.tune(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	// Only the original is built twice.
	if text, _ := os.ReadFile(builds); len(text) != len(report.Passes[0].History)+2 || !strings.HasPrefix(p.told[2], "resuming") || p.told[3] != p.told[0] {
		t.Errorf("after %d builds it told %q", len(text), p.told)
	}
}

func TestSourcesMayBePatterns(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"src/a.c": "", "src/b.c": "", "src/._a.c": "", "src/a.h": "", "tune.yaml": "version: 1\nsources: [src/b.c, src/*.c]\nrun: x\nmax-error: 0\n",
	} {
		if err := write(filepath.Join(dir, name), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	config, err := LoadConfig(filepath.Join(dir, "tune.yaml"))
	if err != nil || !slices.Equal(config.Sources, []string{filepath.Join("src", "b.c"), filepath.Join("src", "a.c")}) {
		t.Errorf("got %+v, %v", config, err)
	}
}

func TestRefusals(t *testing.T) {
	p := newProject(t, threeVariables())
	good := baseConfig + "max-error: 1e-5\n"
	for config, want := range map[string]string{
		baseConfig:                                   "the tolerance is missing",
		good + "min-digits: 3\n":                     "tune.yaml:8: min-digits: it cannot go with max-error, on line 7",
		good + "runs: many\n":                        "tune.yaml:8: runs: want a whole number",
		good + "budget: 60\n":                        "budget: want a time",
		good + "neighbors: [[1]]\n":                  "each item of neighbors takes one value",
		good + "seed: [1]\n":                         "seed takes one value",
		good + "sizes: [1, 2]\n":                     "for static regions",
		good + "sizes: ../up\n":                      "they name files",
		good + "vary: directives\n":                  "no directives",
		good + "variables: [z]\n":                    `tune.yaml:8: variables: "z" matches no variable`,
		good + "profile: data\n":                     "no function of the sources has time",
		good + "max-energy-ratio: 0.9\n":             "no meter",
		good + "results: out.txt\n":                  "did not write out.txt",
		good + "setup: echo no; false\n":             "the setup failed (exit status 1): no",
		good + "input: 1\nneighbors: [2, 01]\n":      "neighbors: on input 01 the results are the same",
		strings.Replace(good, "x = $x", "2.345", 1):  "4 digits cannot show an error of 1e-05",
		strings.Replace(good, "x = $x", "1 ****", 1): "overflowed its format",
		good + "compare: echo fine\n":                "must print a finite error",

		strings.Replace(good, "src/my", "../my", 1):                 "not a path from the root",
		strings.Replace(good, "src/my", "src/*.c my", 1):            "matches no file",
		strings.Replace(good, "sh -n", "false", 1):                  "tune.yaml:3: build: with the original source, the build failed",
		strings.Replace(good, "x = $x", "done", 1):                  "the results hold no number",
		strings.Replace(good, "x = $x", "$(echo >>n; wc -l <n)", 1): "the original itself",
	} {
		if _, err := p.tune(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q, for\n%s", err, want, config)
		}
	}
	p.output = filepath.Dir(p.root)
	if _, err := p.tune(t.Context(), good); err == nil || !strings.Contains(err.Error(), "a folder of their own") {
		t.Errorf("results around the tree give %v", err)
	}
}
