package config

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func Example() {
	config, err := Load("testdata/run.yaml", []string{"arith", "ranks", "grid"})
	fmt.Println(config, err)
	// Output: [{arith exact 3} {ranks 4 4} {grid 2x2 5}] <nil>
}

var settingKeys = []string{"arith", "method", "ranks", "grid", "block", "threads", "refine", "precision"}

func load(t *testing.T, text string) (Config, string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "run.yaml")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	config, err := Load(path, settingKeys)
	return config, path, err
}

const clean = "version: 1\nrefine: 0\ngrid: 2x3\n"

func TestFilesAsUsersSaveThem(t *testing.T) {
	want := Config{{"refine", "0", 2}, {"grid", "2x3", 3}}
	for name, text := range map[string]string{
		"clean":            clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":              "\uFEFF" + clean,
		"letter case":      "Version: 1\nREFINE: 0\nGrid: 2X3\n",
		"indented":         "  " + strings.ReplaceAll(clean, "\n", "\n  "),
		"no final newline": strings.TrimSpace(clean),
		"quotes":           "version: '1.0'\n\"refine\": \"0\" # none\ngrid: ' 2x3 '\n",
		"closing marker":   clean + "---\n",
		"JSON":             "{\"version\": 1,\n\"refine\": 0,\n\"grid\": \"2x3\"}",
	} {
		if got, _, err := load(t, text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestEveryKeyAndAliases(t *testing.T) {
	got, _, err := load(t, "arith: ordered\nmethod: fpe\nranks: &n 4\ngrid: 1x4\nblock: 8\nthreads: *n\nrefine: 2\nprecision: mixed\nversion: 1\n")
	if err != nil || len(got) != 8 || got[5] != (Setting{"threads", "4", 6}) {
		t.Errorf("got %v, %v", got, err)
	}
}

var badFiles = []struct{ text, want string }{
	{"", `:1: the version is missing; add the line "version: 1"`},
	{"ranks: 2\n", ":1: the version is missing"},
	{"future: 1\nversion: 2\n", ":2: version 2 needs a newer idem"},
	{"version: one\n", `:1: the version must be 1, not "one"`},
	{"version: 1\nversion: 1\n", ":2: version is already set on line 1"},
	{clean + "Grid: 1x1\n", ":4: grid is already set on line 3"},
	{clean + "\nrank: 2\n", `:5: unknown key "rank"; the keys are arith, method, ranks`},
	{clean + "ranks:\n", ":4: ranks has no value"},
	{clean + "ranks: null\n", ":4: ranks has no value"},
	{clean + "ranks: &a [*a]\n", ":4: ranks takes one value"},
	{clean + "---\nranks: 2\n", ":4: a second YAML document"},
	{clean + "ranks: 2: 3\n", ":4: invalid YAML: mapping values are not allowed"},
	{"version:1\n", `:1: expected lines of the form "key: value"`},
	{"version: \xff\n", ": invalid YAML: invalid leading UTF-8"},
}

func TestBadFiles(t *testing.T) {
	check := func(text, want string) {
		t.Helper()
		if _, path, err := load(t, text); err == nil || !strings.HasPrefix(err.Error(), path+want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
	for _, c := range badFiles {
		check(c.text, c.want)
	}
	check(clean+strings.Repeat("#", maxBytes), ": such a file may hold at most 64 KiB")
	check(strings.Repeat("[", maxBytes), ": invalid YAML: exceeded max depth")
	if _, err := Load("missing.yaml", settingKeys); err == nil || !strings.HasPrefix(err.Error(), "missing.yaml: no such file") {
		t.Errorf("a missing file gave %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(clean))
	for _, c := range badFiles {
		f.Add([]byte(c.text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		config, err := parser{"file", settingKeys}.parse(text)
		if err != nil && (!strings.HasPrefix(err.Error(), "file:") || strings.Contains(err.Error(), "\n")) {
			t.Fatalf("not one line with the path: %q", err)
		}
		for _, setting := range config {
			if !slices.Contains(settingKeys, setting.Key) || setting.Value == "" || setting.Line < 1 {
				t.Fatalf("bad setting %+v", setting)
			}
		}
	})
}
