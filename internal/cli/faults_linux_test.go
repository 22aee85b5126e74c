package cli

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/idem/idem/internal/testkit/commtest"
)

// smallFiles starts a command whose writes fail past a few KiB, as on a full disk.
var smallFiles = []string{"sh", "-c", `ulimit -f 8 && exec "$@"`, "sh"}

func TestSignalsLeaveNoFile(t *testing.T) {
	inFolder(t, map[string]string{"a.mtx.gz": "old"})
	self, err := os.Executable()
	must(t, err)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		cmd := exec.CommandContext(t.Context(), self, strings.Fields("gen normal --size 20000 -o a.mtx.gz")...)
		must(t, cmd.Start())
		for deadline := time.Now().Add(20 * time.Second); len(temporaries(t)) == 0 && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
		}
		must(t, cmd.Process.Signal(signal))
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 128+int(signal) {
			t.Errorf("%v: %v", signal, err)
		}
		wantFile(t, "a.mtx.gz", "old")
		wantNoTemporaries(t)
	}
}

func TestFullDiskChangesNothing(t *testing.T) {
	inFolder(t, map[string]string{"lu.npy": "old", "lu.mtx": "old", "p.npy": "old"})
	for _, name := range []string{"lu.npy", "lu.mtx"} {
		args := strings.Fields("lu gen:normal:90 --ranks 4 --pivots p.npy -o " + name)
		outcome(commtest.Reexecute(t, smallFiles, nil, args...)).wantRefusal(t, name+": file too large")
		wantFile(t, name, "old")
		wantFile(t, "p.npy", "old")
		wantNoTemporaries(t)
	}
	args := strings.Fields("gen normal --size 1000000000 -o lu.npy")
	outcome(commtest.Reexecute(t, smallFiles, nil, args...)).wantRefusal(t, "the disk has")
}

func TestPipeAsInput(t *testing.T) {
	inFolder(t, nil)
	must(t, syscall.Mkfifo("a.npy", 0o600))
	written := make(chan error, 1)
	go func() { written <- os.WriteFile("a.npy", []byte(npy("2, 2", 0, 1, 2, 0)), 0) }()
	idem("solve a.npy -o x.npy --ranks 4 --block 1").want(t, exitDone)
	must(t, <-written)
	wantFile(t, "x.npy", npy("2,", 0.5, 1))
}
