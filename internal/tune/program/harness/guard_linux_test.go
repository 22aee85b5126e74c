package harness

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// endless leaves the number of a process that timeout has put in a group of its own.
const endless = `timeout 60 sh -c 'echo $$ >next; mv next pid; exec sleep 60'; true`

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("still waiting for", what)
		}
	}
}

func startedIn(t *testing.T, dir string) (hasEnded func() bool) {
	t.Helper()
	var pid []byte
	eventually(t, "the start", func() bool {
		pid, _ = os.ReadFile(filepath.Join(dir, "pid"))
		return pid != nil
	})
	return func() bool {
		stat, err := os.ReadFile(filepath.Join("/proc", string(bytes.TrimSpace(pid)), "stat"))
		return err != nil || bytes.Contains(stat, []byte(") Z "))
	}
}

func TestAHungCommandEndsWithItsChildren(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	_, err := command{"run", endless, dir, nil}.run(t.Context(), time.Second)
	if err == nil || !strings.Contains(err.Error(), "hung") {
		t.Fatal(err)
	}
	eventually(t, "the end", startedIn(t, dir))
}

func TestACommandEndsWithAKilledTuner(t *testing.T) {
	if dir := os.Getenv("IDEM_TEST_TUNER"); dir != "" {
		_, err := command{"run", endless, dir, nil}.run(t.Context(), 0)
		t.Fatal("the tuner was not killed:", err)
	}
	t.Parallel()
	dir := t.TempDir()
	tuner := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
	tuner.Env = append(tuner.Environ(), "IDEM_TEST_TUNER="+dir)
	if err := tuner.Start(); err != nil {
		t.Fatal(err)
	}
	hasEnded := startedIn(t, dir)
	if err := tuner.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = tuner.Wait()
	eventually(t, "the end", hasEnded)
}
