package cli

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/idem/idem/internal/kernel"
)

func wantSettings(t *testing.T, flags, want string) {
	t.Helper()
	s := idem("solve gen:normal:9 --no-output --json "+flags).want(t, exitDone).record(t).Settings
	if got := fmt.Sprintf("%s %s on %d as %s, block %d, threads %d, refine %d",
		s.Arith, s.Method, s.Ranks, s.Grid, s.Block, s.Threads, *s.Refine); !strings.Contains(got, want) {
		t.Errorf("%q gave %q, want %q", flags, got, want)
	}
}

func TestFlagsBeatEnvironmentBeatsConfig(t *testing.T) {
	const config = "--config testdata/version1.yaml"
	wantSettings(t, config, "ordered fpe on 6 as 3x2, block 4, threads 3, refine 2")
	wantSettings(t, config+" --ranks 4", "on 4 as 2x2")
	wantSettings(t, config+" --grid 2X1", "on 2 as 2x1")
	wantSettings(t, config+" --grid auto", "on 6 as 2x3")
	idem("gemm gen:normal:3 gen:normal:3 --no-output "+config).want(t, exitDone, "arithmetic ordered")
	t.Setenv("IDEM_ARITH", "Exact")
	t.Setenv("IDEM_NUM_THREADS", "2")
	wantSettings(t, config, "exact fpe on 6 as 3x2, block 4, threads 2")
	wantSettings(t, config+" --arith ordered --threads 1", "ordered fpe on 6 as 3x2, block 4, threads 1")
	t.Setenv("IDEM_NUM_THREADS", "lots")
	idem("lu gen:normal:3 --no-output").wantRefusal(t, "IDEM_NUM_THREADS: want a whole number")
}

func TestRanksShareTheCPUs(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(6))
	for flags, want := range map[string]string{"": "threads 6,", "--ranks 3": "threads 2,", "--grid 4x2": "threads 1,"} {
		wantSettings(t, flags, want)
	}
}

func TestInstructionSets(t *testing.T) {
	for _, name := range []string{"generic", "avx2", "avx512", "neon"} {
		t.Setenv("IDEM_ISA", name)
		if slices.ContainsFunc(kernel.Available(), func(set *kernel.Set) bool { return set.Name == name }) {
			idem("info").want(t, exitDone, "kernels "+name)
		} else {
			idem("lu gen:normal:3 --no-output").want(t, exitDone, "warning: IDEM_ISA="+name)
		}
	}
	t.Setenv("IDEM_ISA", "sse")
	idem("lu gen:normal:3 --no-output").wantRefusal(t, "IDEM_ISA: unknown instruction set")
}

func TestShippedConfigs(t *testing.T) {
	for _, name := range []string{"solve", "gemm", "fast", "repro"} {
		idem("solve gen:normal:60 --no-output --config", filepath.Join("..", "..", "configs", name+".yaml")).want(t, exitDone)
	}
}

func FuzzOptions(f *testing.F) {
	for _, text := range []string{"2x3", "auto", "none", "1.0d-12", "-0", "1048576x1048576", "exact", "7"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, o := range options {
			var s settings
			if err := o.parse(&s, text); err != nil {
				if strings.Contains(err.Error(), "\n") {
					t.Fatalf("%s: not one line: %q", o.name, err)
				}
			} else if min(s.Grid.Rows, s.Grid.Cols, s.ranks, s.Block, s.Threads, s.solve.Steps) < 0 || max(s.Grid.Ranks(), s.ranks) > maxRanks {
				t.Fatalf("%s: %q gave %+v", o.name, text, s)
			}
		}
	})
}
