package scaling

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/idem/idem/internal/data/record"
)

var someDigest = strings.Repeat("ab", 32)

// saveSolve writes the record of a solve, after the edits, and returns its path.
func saveSolve(t *testing.T, ranks, order int, seconds float64, edits ...func(*record.Record)) string {
	t.Helper()
	r := record.Record{
		Format: record.Format, Version: record.Version, Command: "solve", Status: record.OK, Digest: someDigest,
		Inputs:  []record.Matrix{{Role: "A", Rows: order, Cols: order, Digest: someDigest}},
		Outputs: []record.Matrix{{Role: "X", Rows: order, Cols: 1, Digest: someDigest}},
		Seconds: record.Seconds{Compute: seconds},
	}
	r.Settings.Arith = "exact"
	r.Settings.Execution = record.Execution{Ranks: ranks, Grid: fmt.Sprint("1x", ranks), Block: 64, Threads: 1}
	for _, edit := range edits {
		edit(&r)
	}
	var text bytes.Buffer
	if err := r.Write(&text); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "run.json")
	if err := os.WriteFile(path, text.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTable(t *testing.T) {
	formula := func(r *record.Record) { r.Settings.Grid += ",=1+1" }
	var got strings.Builder
	err := Write(&got, []string{saveSolve(t, 8, 6000, 4), saveSolve(t, 8, 3000, 1, formula), saveSolve(t, 2, 3000, 2)}, "")
	want := strings.ReplaceAll(`series,ranks,grid,block,threads,order,seconds,gflops,speedup,efficiency,digest
strong,2,1x2,64,1,3000,2,9.009,1.000,1.000,#
strong,8,1x8,64,1,3000,1,18.018,2.000,0.500,#
weak,2,1x2,64,1,3000,2,9.009,1.000,1.000,#
weak,8,1x8,64,1,6000,4,36.018,3.998,1.000,#
`, "#", someDigest)
	if err != nil || got.String() != want {
		t.Errorf("got %v and\n%swant\n%s", err, &got, want)
	}
}

func TestPlotFormats(t *testing.T) {
	for name, mark := range map[string]string{"a.svg": "strong, order 100", "a.PNG": "\x89PNG", "a.pdf": "%PDF"} {
		path := filepath.Join(t.TempDir(), name)
		if err := Write(io.Discard, []string{saveSolve(t, 1, 100, 2), saveSolve(t, 4, 100, 1)}, path); err != nil {
			t.Fatal(err)
		}
		if picture, err := os.ReadFile(path); err != nil || !bytes.Contains(picture, []byte(mark)) {
			t.Errorf("%s lacks %q: %v", name, mark, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for cause, records := range map[string][]string{
		"no such file":     {"absent.json"},
		"two rank counts":  {saveSolve(t, 1, 200, 1)},
		"its time":         {saveSolve(t, 2, 100, 0)},
		"its ranks":        {saveSolve(t, 0, 100, 1)},
		"finished solve":   {saveSolve(t, 2, 100, 1, func(r *record.Record) { r.Command = "lu" })},
		"their arithmetic": {saveSolve(t, 2, 100, 1, func(r *record.Record) { r.Settings.Arith = "ordered" })},
		"want a .svg":      {saveSolve(t, 2, 100, 1)},
	} {
		if err := Write(io.Discard, append(records, saveSolve(t, 1, 100, 1)), "plot.gif"); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
