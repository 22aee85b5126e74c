package search

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"testing"
)

func openLog(t *testing.T, path, identity string) *Log {
	t.Helper()
	log, err := OpenLog(path, identity)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = log.Close() }) // Most are closed by then.
	return log
}

func mustWrite(t *testing.T, path string, text []byte) {
	t.Helper()
	if err := os.WriteFile(path, text, 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestACutLogResumes(t *testing.T) {
	path, runs := filepath.Join(t.TempDir(), "log"), 0
	s := &simulation{seconds: bowl, onRun: func(Point) error { runs++; return nil }}
	want := s.search(t, Bench{Log: openLog(t, path, "same")}, Strategy{})
	whole, _ := os.ReadFile(path)
	all := runs
	for _, text := range [][]byte{whole[:len(whole)/7], whole[:len(whole)/2], whole[:len(whole)-1], bytes.ReplaceAll(whole, []byte("\n"), []byte("\r\n"))} {
		cut := filepath.Join(t.TempDir(), "log")
		mustWrite(t, cut, text)
		runs = 0
		got := s.search(t, Bench{Log: openLog(t, cut, "same")}, Strategy{})
		after, _ := os.ReadFile(cut)
		kept := bytes.Count(text, []byte("\n")) - 1
		got.Duel.Wall, got.Duel.Share = want.Duel.Wall, want.Duel.Share // The wall clock is not simulated.
		if !reflect.DeepEqual(got, want) || runs != all-kept || bytes.Count(after, []byte("\n")) != all+1 {
			t.Errorf("with %d of %d entries kept: %d runs, and %v won for %v", kept, all, runs, got.Winner, want.Winner)
		}
	}
}

func TestWhatALogRecalls(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	for _, step := range []struct {
		identity string
		pending  int
		finish   bool
	}{{"a", 0, false}, {"a", 1, false}, {"b", 0, true}, {"b", 0, false}} {
		log := openLog(t, path, step.identity)
		if log.Pending() != step.pending {
			t.Errorf("%+v: %d pending", step, log.Pending())
		}
		if _, err := OpenLog(path, step.identity); err == nil && runtime.GOOS != "windows" {
			t.Error("two searches share a log")
		}
		if log.Append(Entry{Note: "note"}) != nil || (step.finish && log.Finish() != nil) || log.Close() != nil {
			t.Fatal("cannot write the log")
		}
	}
}

func TestAnotherFileIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "thesis")
	mustWrite(t, path, []byte("Chapter 1\n"))
	_, err := OpenLog(path, "")
	if text, _ := os.ReadFile(path); err == nil || string(text) != "Chapter 1\n" {
		t.Errorf("%v, and the file holds %q", err, text)
	}
}

func FuzzLog(f *testing.F) {
	f.Add([]byte(`{"problem":"p","seconds":1,"spent":2}` + "\n"))
	f.Fuzz(func(t *testing.T, entries []byte) {
		path := filepath.Join(t.TempDir(), "log")
		mustWrite(t, path, append([]byte(`{"format":"idem-search-log","version":1,"identity":""}`+"\n"), entries...))
		log := openLog(t, path, "")
		for log.Pending() > 0 {
			log.Recall(log.pending[0].Key)
		}
		if !(log.Spent() >= 0) {
			t.Errorf("the clock reads %g", log.Spent())
		}
	})
}
