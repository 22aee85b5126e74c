package cli

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/idem/idem/internal/data/record"
)

// savedFiles lists the matrices in the folder state, with any that are being written.
func savedFiles(t *testing.T) []string {
	t.Helper()
	whole, err := filepath.Glob("state/*/*.npy")
	must(t, err)
	partial, err := filepath.Glob("state/*/.idem-*")
	must(t, err)
	return append(whole, partial...)
}

// interrupt runs a command line as a process, and signals it once it has changed the saved files so many times.
func interrupt(t *testing.T, line string, changes int, signal syscall.Signal) outcome {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	var out, errOut strings.Builder
	cmd := exec.CommandContext(t.Context(), self, strings.Fields(line)...)
	cmd.Stdout, cmd.Stderr = &out, &errOut
	seen := savedFiles(t)
	must(t, cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for changes > 0 && len(ended) == 0 {
		time.Sleep(200 * time.Microsecond)
		if now := savedFiles(t); !slices.Equal(now, seen) {
			seen, changes = now, changes-1
		}
	}
	_ = cmd.Process.Signal(signal) // It may have ended.
	<-ended
	return outcome{cmd.ProcessState.ExitCode(), out.String(), errOut.String()}
}

// With this interval, a job spends most of its time in saves.
const savingAlways = " --checkpoint state --checkpoint-interval 1ns"

func TestKilledJobsGoOnToTheSameBitsOnAnyGrid(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	layout := func() string {
		return fmt.Sprintf(" --grid %dx%d --block %d --threads 1", 1+random.IntN(2), 1+random.IntN(3), 2+random.IntN(6))
	}
	for _, command := range []string{
		"lu gen:normal:90x80:complex64",
		"lu gen:graded:80x90 --arith ordered",
		"cholesky gen:definite:90",
		"cholesky gen:definite:90:float32 --arith ordered",
		"solve gen:ill-conditioned:50 --precision mixed",
	} {
		inFolder(t, nil)
		command += " --no-output --json"
		want := idem(command).want(t, exitDone).record(t)
		for range 4 {
			killed := interrupt(t, command+layout()+savingAlways, 1+random.IntN(8), syscall.SIGKILL)
			if killed.ExitCode > 0 {
				t.Fatalf("%s: exit %d: %s", command, killed.ExitCode, killed.Stderr)
			}
		}
		for turn := range 2 {
			got := idem(command+layout()+" --checkpoint state").want(t, exitDone).record(t)
			if !record.Compare(want, got).Agree() || (turn == 1 && got.ResumedAt == nil) {
				t.Errorf("%s: got %+v, want %+v", command, got, want)
			}
		}
	}
}

// Two ranks in steps of one column need far longer than a signal does.
func TestSignalsSaveAndStop(t *testing.T) {
	const command = "lu gen:normal:400 --no-output --json"
	want := idem(command).record(t)
	inFolder(t, nil)
	for _, signal := range []syscall.Signal{syscall.SIGUSR1, syscall.SIGTERM} {
		interrupt(t, command+" --ranks 2 --block 1"+savingAlways, 6, signal).want(t, exitBySignal+int(signal), "of 400 columns saved in state")
	}
	got := idem(command+" --checkpoint state").want(t, exitDone).record(t)
	if got.Digest != want.Digest || got.ResumedAt == nil || *got.ResumedAt == 0 || *got.ResumedAt == 400 || len(savedFiles(t)) != 1 {
		t.Errorf("got %+v, and the files %v", got, savedFiles(t))
	}
}

func TestOneJobSavesAtATime(t *testing.T) {
	inFolder(t, nil)
	const command = "lu gen:normal:9 --no-output --checkpoint state"
	idem(command).want(t, exitDone)
	folder := filepath.Dir(savedFiles(t)[0])
	lock, err := os.Open(filepath.Join(folder, "lock"))
	must(t, err)
	defer func() { must(t, lock.Close()) }()
	must(t, syscall.Flock(int(lock.Fd()), syscall.LOCK_EX))
	idem(command).want(t, exitDone, "resumed at column 9")
	must(t, os.Remove(filepath.Join(folder, "checkpoint.json")))
	idem(command).wantRefusal(t, "another job is saving")
}
