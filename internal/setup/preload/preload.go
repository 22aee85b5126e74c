// Package preload runs an unchanged program on idem's BLAS, LAPACK and ScaLAPACK, and tells afterwards what
// reached idem and what could not.
package preload

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/setup/env"
)

var libraries = []string{"libidem_blas.so", "libidem_scalapack.so", "libidem_watch.so"}

// Program is a command line, and the streams that it gets.
type Program struct {
	Arguments      []string
	Arithmetic     arith.Arithmetic
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// StartError says why a program did not start.
type StartError struct{ error }

func (e StartError) Unwrap() error { return e.error }

// Run returns when the program has ended. Its exit code is a shell's: 128 + n after signal n.
func (p Program) Run() (exitCode int, report *Report, err error) {
	if runtime.GOOS != "linux" {
		return 0, nil, errors.New("the drop-in BLAS is only for Linux")
	}
	directory, err := os.MkdirTemp("", "idem-run-")
	if err != nil {
		return 0, nil, err
	}
	defer os.RemoveAll(directory)
	directory, err = filepath.Abs(directory)
	if err != nil {
		return 0, nil, err
	}
	preloads := strings.Fields(os.Getenv("LD_PRELOAD")) // A sanitizer must come first.
	for _, name := range libraries {
		library, err := preloadable(name, directory)
		if err != nil {
			return 0, nil, err
		}
		preloads = append(preloads, library)
	}
	if err := os.WriteFile(filepath.Join(directory, objectsFile), nil, 0o600); err != nil {
		return 0, nil, err
	}

	command := exec.Command(p.Arguments[0], p.Arguments[1:]...)
	command.Stdin, command.Stdout, command.Stderr = p.Stdin, p.Stdout, p.Stderr
	command.Env = append(os.Environ(),
		"LD_PRELOAD="+strings.Join(preloads, " "),
		string(env.Arith)+"="+p.Arithmetic.String(),
		reportVariable+"="+directory)
	exitCode, err = wait(command)
	if err != nil {
		return 0, nil, err
	}
	return exitCode, readReport(directory, command.Path), nil
}

// preloadable finds a library beside the command, as in a checkout or an installed tree, or else under
// IDEM_ROOT. LD_PRELOAD cannot hold a blank or a colon, so such a path gets a link in scratch.
func preloadable(name, scratch string) (string, error) {
	command, err := os.Executable()
	if err != nil {
		return "", err
	}
	beside := filepath.Join(filepath.Dir(command), "..", "lib", name)
	path := beside
	if root := env.Root.Text(); root != "" && !exists(path) {
		path, err = filepath.Abs(filepath.Join(root, "lib", name))
	}
	if err != nil || !exists(path) {
		return "", fmt.Errorf("there is no %s: run \"make lib\", or set %s to an installed tree", beside, env.Root)
	}
	if !strings.ContainsAny(path, " :") {
		return path, nil
	}
	link := filepath.Join(scratch, name)
	if strings.ContainsAny(link, " :") {
		return "", fmt.Errorf("LD_PRELOAD can name neither %q nor a link in %q: set TMPDIR to a path without blanks or colons", path, scratch)
	}
	return link, os.Symlink(path, link)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// wait runs a command, and passes on the signals that are meant for it.
func wait(command *exec.Cmd) (exitCode int, err error) {
	signals := make(chan os.Signal, len(passedOn))
	for _, s := range passedOn {
		if !signal.Ignored(s) { // as under nohup, which the program then inherits
			signal.Notify(signals, s)
		}
	}
	defer signal.Stop(signals)

	runtime.LockOSThread() // The program ends with the thread that started it.
	defer runtime.UnlockOSThread()
	endWithParent(command)
	if err := command.Start(); err != nil {
		return 0, StartError{err}
	}
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	for {
		select {
		case s := <-signals:
			if !cameFromTerminal(s) {
				_ = command.Process.Signal(s) // It may just have ended.
			}
		case err := <-ended:
			if command.ProcessState == nil {
				return 0, err
			}
			if status, ok := command.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
				return 128 + int(status.Signal()), nil
			}
			return command.ProcessState.ExitCode(), nil
		}
	}
}
