package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/setup/profile"
	"github.com/idem/idem/internal/tune/program"
	"github.com/idem/idem/tune"
)

// released holds files that release 0.1.0 wrote, and configs that it shipped or ran. They never change.
const released = "testdata/0.1.0/"

// wantWhole checks that a YAML or JSON text has every value of a released file, in its place.
func wantWhole(t *testing.T, name, text string) {
	t.Helper()
	var before, after any
	must(t, errors.Join(yaml.Unmarshal([]byte(contents(t, name)), &before), yaml.Unmarshal([]byte(text), &after)))
	got, want := map[string]string{}, map[string]string{}
	flatten(want, "", before)
	flatten(got, "", after)
	for place, value := range want {
		if got[place] != value {
			t.Errorf("%s: %s went from %q to %q", name, place, value, got[place])
		}
	}
}

func flatten(leaves map[string]string, place string, value any) {
	switch v := value.(type) {
	case map[string]any:
		for key, member := range v {
			flatten(leaves, place+"."+key, member)
		}
	case []any:
		for k, item := range v {
			flatten(leaves, fmt.Sprint(place, "[", k, "]"), item)
		}
	default:
		leaves[place] = fmt.Sprint(v)
	}
}

func TestReleasedRecordsOpenWholeAndReplay(t *testing.T) {
	for name, line := range map[string]string{
		"solve.json": "solve gen:normal:40 gen:normal:40x2:2 --refine 2",
		"lu.json":    "lu gen:graded:40 --arith ordered",
		"gemm.json":  "gemm gen:normal:30 gen:graded:30:2 --alpha 0.3 --slices 2",
	} {
		run, err := record.Read(strings.NewReader(contents(t, released+name)))
		must(t, err)
		var again strings.Builder
		must(t, run.Write(&again))
		wantWhole(t, released+name, again.String())

		fresh := filepath.Join(t.TempDir(), name)
		save(t, fresh, idem(line+" --no-output --json").want(t, exitDone).Stdout)
		idem("repro --compare", released+name, fresh).want(t, exitDone)
	}
}

func TestReleasedReportsKeepTheirFields(t *testing.T) {
	for name, form := range map[string]any{"estimate.json": new(estimate), "oat-report.json": new(program.Report)} {
		must(t, json.Unmarshal([]byte(contents(t, released+name)), form))
		again, err := json.Marshal(form)
		must(t, err)
		wantWhole(t, released+name, string(again))
	}
}

func TestReleasedProfilesOpenWhole(t *testing.T) {
	for _, name := range []string{"profile.yaml", "profile-every-avx2-kernel.yaml", "profile-every-avx512-kernel.yaml"} {
		p, err := profile.Load(released + name)
		must(t, err)
		again := filepath.Join(t.TempDir(), name)
		must(t, p.Save(again))
		wantWhole(t, released+name, contents(t, again))
		for _, set := range kernel.Available() {
			if _, err := set.Tuned(p.Tuning); err != nil && set.Name == p.Hardware.Kernels {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestReleasedConfigsRun(t *testing.T) {
	idem("solve gen:normal:20 --no-output --config "+released+"solve.yaml").want(t, exitDone)
	idem("gemm gen:normal:20 gen:normal:20 --no-output --config "+released+"ozaki.yaml").want(t, exitDone)
	_, err := program.LoadConfig(released + "oat.yaml")
	must(t, err)
}

// A log serves only the build and the kind of node that made it, so this one is given ours. It lacks its last line, as after a kill.
func TestAReleasedTuningLogResumes(t *testing.T) {
	set, err := kernel.Default()
	must(t, err)
	ours := fmt.Sprintf(`"identity":"%s %s `, record.ThisProgram().Version, profile.ThisHardware(set).Signature())
	log := regexp.MustCompile(`"identity":"\S+ \S+ `).ReplaceAllLiteralString(contents(t, released+"profile.jsonl"), ours)
	folder := t.TempDir()
	save(t, filepath.Join(folder, "profile.jsonl"), log)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var said []string
	_, err = tune.Node(ctx, tune.NodeOptions{
		Config: released + "tune.yaml", Profile: filepath.Join(folder, "profile.yaml"), CPUs: 2,
		Progress: func(line string) { said = append(said, line) },
	})
	want := fmt.Sprintf("resuming after %d measurements", strings.Count(log, "\n")-1)
	if !errors.Is(err, context.Canceled) || !strings.Contains(strings.Join(said, "\n"), want) {
		t.Errorf("got %v and %q, want %q", err, said, want)
	}
}
