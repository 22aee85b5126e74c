package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCommittedFilesAreCurrent(t *testing.T) {
	const root = "../../.."
	files, err := generate(root)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range files {
		got, err := os.ReadFile(filepath.Join(root, f.path))
		if err != nil || string(got) != f.text {
			t.Errorf("%s is out of date (%v): run go generate in internal/cabi", f.path, err)
		}
	}
}
