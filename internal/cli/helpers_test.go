package cli

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/testkit/commtest"
)

// TestMain acts as idem when the first argument is a command, not a test flag.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-") {
		Main()
	}
	for _, name := range []string{"IDEM_ARITH", "IDEM_NUM_THREADS"} {
		_ = os.Unsetenv(name)
	}
	_ = os.Setenv("IDEM_PROFILE", "none")
	m.Run()
}

type outcome commtest.Outcome

// idem runs a command line, whose words hold no spaces, in this process.
func idem(line string, more ...string) outcome {
	var out, errOut strings.Builder
	// Cobra takes nil arguments for a request to read the process's own.
	code := newSession(nil, &out, &errOut).execute(append(append([]string{}, strings.Fields(line)...), more...))
	return outcome{code, out.String(), errOut.String()}
}

// want checks the exit code, and that each text is in the output.
func (o outcome) want(t *testing.T, code int, texts ...string) outcome {
	t.Helper()
	output := strings.Join(strings.Fields(o.Stdout+" "+o.Stderr), " ")
	if o.ExitCode != code || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(output, text) }) {
		t.Fatalf("want exit %d and %q, got exit %d:\n%s%s", code, texts, o.ExitCode, o.Stdout, o.Stderr)
	}
	return o
}

// wantRefusal checks for exit 2 with one line that names the cause.
func (o outcome) wantRefusal(t *testing.T, cause string) {
	t.Helper()
	o.want(t, exitBadInput, cause)
	if o.Stdout != "" || !strings.HasPrefix(o.Stderr, "idem: ") || strings.Count(o.Stderr, "\n") != 1 {
		t.Errorf("want one line on stderr, got %q and %q", o.Stdout, o.Stderr)
	}
}

func (o outcome) record(t *testing.T) *record.Record {
	t.Helper()
	run, err := record.Read(strings.NewReader(o.Stdout))
	if err != nil {
		t.Fatalf("%v:\n%s%s", err, o.Stdout, o.Stderr)
	}
	return run
}

// inFolder moves the test to a new folder that holds the given files.
func inFolder(t *testing.T, contents map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range contents {
		save(t, name, content)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, name, content string) {
	t.Helper()
	must(t, os.WriteFile(name, []byte(content), 0o644))
}

func wantFile(t *testing.T, name, want string) {
	t.Helper()
	if got := contents(t, name); got != want {
		t.Errorf("%s holds %.300q, want %.300q", name, got, want)
	}
}

func contents(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	must(t, err)
	return string(content)
}

func temporaries(t *testing.T) []string {
	t.Helper()
	names, err := filepath.Glob(".idem-*")
	must(t, err)
	return names
}

func wantNoTemporaries(t *testing.T) {
	t.Helper()
	if names := temporaries(t); len(names) > 0 {
		t.Errorf("left behind: %v", names)
	}
}

func littleEndian[T view.Number | int64](values ...T) string {
	raw, _ := binary.Append(nil, binary.LittleEndian, values)
	return string(raw)
}

func digestOf(raw string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(raw))) }

const npyHeaderBytes = 128

func npyFile(descr, fortranOrder, shape, data string) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }", descr, fortranOrder, shape)
	return fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n%s", header, data)
}

// npy returns the file of an array as NumPy writes it.
func npy(shape string, values ...float64) string {
	return npyFile("<f8", "False", shape, littleEndian(values...))
}

// market returns a Matrix Market file, given | for each line end.
func market(text string) string {
	return "%%MatrixMarket matrix " + strings.ReplaceAll(text, "|", "\n") + "\n"
}
