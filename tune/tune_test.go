package tune_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/idem/idem/tune"
)

func TestAMissedToleranceLeavesTheResult(t *testing.T) {
	folder := t.TempDir()
	config := filepath.Join(folder, "tune.yaml")
	const text = "version: 1\nparts: exact-lu\nlu-sizes: 64\nmeter: none\nidle-watts: 9\nmax-energy-ratio: 0.01\n"
	if err := os.WriteFile(config, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	result, err := tune.Node(t.Context(), tune.NodeOptions{Config: config, Budget: time.Second, Profile: folder})
	if !errors.Is(err, tune.ErrToleranceMissed) || !strings.Contains(err.Error(), "estimated energy") {
		t.Fatalf("got %v", err)
	}
	for _, path := range []string{result.Profile, result.Log, result.Report} {
		if _, err := os.Stat(path); err != nil {
			t.Error(err)
		}
	}
}

func TestBadOptions(t *testing.T) {
	_, budget := tune.Node(t.Context(), tune.NodeOptions{Budget: time.Millisecond})
	_, cpus := tune.Node(t.Context(), tune.NodeOptions{CPUs: -1})
	_, config := tune.Program(t.Context(), tune.ProgramOptions{Output: t.TempDir()})
	_, output := tune.Generate(t.Context(), tune.GenerateOptions{Sources: []string{"testdata/axpy.f90"}})
	_, sources := tune.Generate(t.Context(), tune.GenerateOptions{Output: t.TempDir()})
	for cause, err := range map[string]error{"budget": budget, "CPUs": cpus, "config": config, "output": output, "source": sources} {
		if err == nil || !strings.Contains(err.Error(), cause) || errors.Is(err, tune.ErrToleranceMissed) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
