package cli

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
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
	// Under nohup, the children would otherwise inherit an ignored SIGHUP.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	defer signal.Reset(syscall.SIGHUP)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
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
		outcome(commtest.Reexecute(t, smallFiles, nil, args...)).wantRefusal(t, name+": a 90×90 matrix needs up to")
		wantFile(t, name, "old")
		wantFile(t, "p.npy", "old")
		wantNoTemporaries(t)
	}
	args := strings.Fields("gen normal --size 40 -o lu.mtx")
	outcome(commtest.Reexecute(t, smallFiles, nil, args...)).wantRefusal(t, "lu.mtx: file too large")
	wantFile(t, "lu.mtx", "old")
	idem("gemm gen:normal:100000000x1 gen:normal:1x100000000 -o lu.npy").wantRefusal(t, "needs up to")
	idem("batch gemm gen:normal:1000000x100000x1 gen:normal:1x100000 -o lu.npy").wantRefusal(t, "needs up to")
	wantNoTemporaries(t)
}

// The first input stays open until the second, a pipe, has a writer.
func TestInputSavedAgainIsRefused(t *testing.T) {
	for name, content := range map[string]string{"a.npy": npy("1, 1", 2), "a.mtx": market("array real general|1 1|2")} {
		inFolder(t, map[string]string{name: content})
		must(t, os.Chtimes(name, time.Time{}, time.Unix(1, 0)))
		must(t, syscall.Mkfifo("b.npy", 0o600))
		written := make(chan error, 1)
		go func() {
			pipe, err := os.OpenFile("b.npy", os.O_WRONLY, 0)
			saveErr := os.WriteFile(name, []byte(content), 0)
			_, pipeErr := pipe.WriteString(npy("1,", 1))
			written <- errors.Join(err, saveErr, pipeErr, pipe.Close())
		}()
		idem("gemm --no-output --ranks 2 "+name+" b.npy").wantRefusal(t, name+": the file changed")
		must(t, <-written)
	}
}

func TestQuestionsStartNoMPI(t *testing.T) {
	for line, want := range map[string]bool{
		"": false, "--version": false, "--help": false, "help solve": false, "solve -h": false, "batch gemm a --help": false, "info": false,
		"solve a --no-output": true, "solve -- --help": true, "solve --nonsense": true, "nonsense": true,
	} {
		if joinsJob(strings.Fields(line)) != want {
			t.Errorf("idem %s: want joinsJob to be %v", line, want)
		}
	}
	task := []string{"SLURM_PROCID=0", "SLURM_STEP_NUM_TASKS=4"}
	outcome(commtest.Reexecute(t, nil, task, "info")).want(t, exitDone, "ranks 4")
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
