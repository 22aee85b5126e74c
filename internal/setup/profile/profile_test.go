package profile

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/idem/idem/internal/kernel"
)

var portable = kernel.Available()[0]

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// isolate hides the developer's own profiles.
func isolate(t *testing.T) {
	for name, value := range map[string]string{"HOME": t.TempDir(), "XDG_CONFIG_HOME": "", "IDEM_ROOT": "", "IDEM_PROFILE": "", "SLURMD_NODENAME": "n1"} {
		t.Setenv(name, value)
	}
}

func sample(threads int) *Profile {
	tiles := []kernel.Ranged[kernel.Blocking]{{Sizes: kernel.Sizes{To: 500}, Choice: portable.Certified.Blocking()}}
	return &Profile{Hardware: ThisHardware(portable), Tuning: kernel.Tuning{ExactTiles: tiles, Threads: threads}}
}

func saveIn(t *testing.T, place string, p *Profile) string {
	t.Helper()
	path, err := Destination(place, p.Hardware)
	must(t, err)
	must(t, p.Save(path))
	return path
}

func wantInForce(t *testing.T, threads int, warning string) {
	t.Helper()
	f := Resolve(portable)
	if f.Options.Kernels.Tuning.Threads != threads || (f.Warning == "") != (warning == "") || !strings.Contains(f.Warning, warning) || strings.Contains(f.Warning, "\n") {
		t.Errorf("got %d threads and the warning %q, want %d and %q", f.Options.Kernels.Tuning.Threads, f.Warning, threads, warning)
	}
	if threads == 0 && (f.Options.Kernels != portable || f.Profile != nil || f.Options.Selector != nil) {
		t.Errorf("want the defaults, got %+v", f)
	}
}

func TestWhereProfilesAreFound(t *testing.T) {
	isolate(t)
	wantInForce(t, 0, "")
	root := t.TempDir()
	t.Setenv("IDEM_ROOT", root)
	saveIn(t, filepath.Join(root, "share", "idem", "profiles"), sample(1))
	wantInForce(t, 1, "")
	saveIn(t, "", sample(2))
	wantInForce(t, 2, "")
	t.Setenv("IDEM_PROFILE", "None")
	wantInForce(t, 0, "")

	shared := filepath.Join(t.TempDir(), "a [directory]")
	t.Setenv("IDEM_PROFILE", shared)
	wantInForce(t, 0, "no such file")
	foreign := sample(3)
	foreign.Hardware.CPUs++
	saveIn(t, "", foreign)
	wantInForce(t, 0, "no profile for this kind of node")
	saveIn(t, "", sample(4))
	t.Setenv("SLURMD_NODENAME", "n/2")
	wantInForce(t, 4, "")
	saveIn(t, "", sample(5))
	wantInForce(t, 5, "")

	t.Setenv("IDEM_PROFILE", saveIn(t, filepath.Join(shared, "foreign.yaml"), foreign))
	wantInForce(t, 0, "another kind of node")
}

func TestDamagedProfilesGiveTheDefaults(t *testing.T) {
	isolate(t)
	path := saveIn(t, "", sample(3))
	saved, err := os.ReadFile(path)
	must(t, err)
	good := string(saved)
	edit := func(old, by string) string { return strings.Replace(good, old, by, 1) }
	for text, warning := range map[string]string{
		"":                                   "not a profile",
		"version: 1\narith: exact\n":         "not a profile",
		"\x00\xff":                           "yaml",
		good + strings.Repeat("#", maxBytes): "at most 256 KiB",
		edit("version: 1", "version: 2\nmore: 1"): "the version is 2",
		edit("threads:", "thread:"):               "thread not found",
		edit("threads: 3", "threads: many"):       "many",
		edit("depth: 256", "depth: 2048"):         "depth must be from 8 to 1024",
		edit("cpus: ", "cpus: 1"):                 "damaged",
		good + "selector: {version: 1}\n":         "selector",
	} {
		must(t, os.WriteFile(path, []byte(text), 0o644))
		wantInForce(t, 0, warning)
	}
	for cut := range len(good) - 1 {
		if _, err := parse(saved[:cut]); err == nil {
			t.Fatalf("accepted the first %d bytes", cut)
		}
	}
	must(t, os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(good, "\n", "\r\n\r\n")), 0o644))
	wantInForce(t, 3, "")
}

func TestReadersSeeWholeProfiles(t *testing.T) {
	isolate(t)
	path := saveIn(t, "", sample(1))
	var nodes sync.WaitGroup
	for node := range 8 {
		nodes.Go(func() {
			if err := sample(node + 1).Save(path); err != nil {
				t.Error(err)
			}
			if f := Resolve(portable); f.Profile == nil {
				t.Error(f.Warning)
			}
		})
	}
	nodes.Wait()
}

func TestVersion1StaysReadable(t *testing.T) {
	p, err := Load("testdata/version1.yaml")
	must(t, err)
	sizes := kernel.Sizes{From: 100, To: 900}
	want := kernel.Tuning{
		OrderedTiles: []kernel.Ranged[kernel.Blocking]{{Sizes: sizes, Choice: kernel.Blocking{Variant: kernel.Variant{Rows: 4, Cols: 12, Unroll: 4}, Depth: 192, Width: 144}}},
		ExactLU:      []kernel.Ranged[kernel.Panel]{{Sizes: sizes, Choice: kernel.Panel{Block: 48}}},
		Threads:      32, ParallelWork: 262144, SliceCost: 70,
	}
	if !reflect.DeepEqual(p.Tuning, want) {
		t.Errorf("got %+v", p.Tuning)
	}
}

func FuzzParse(f *testing.F) {
	text, err := os.ReadFile("testdata/version1.yaml")
	must(f, err)
	f.Add(text)
	set, _ := kernel.Select("")
	f.Fuzz(func(t *testing.T, text []byte) {
		p, err := parse(text)
		if err != nil {
			return
		}
		if tuned, err := set.Tuned(p.Tuning); err == nil && tuned.Certified.For(1<<24).Depth > kernel.ProvenDepth {
			t.Error("accepted a depth beyond the proof")
		}
	})
}
