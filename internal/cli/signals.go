package cli

import (
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/idem/idem/internal/base/safefile"
)

// exitOnSignals ends the process at once on a signal to stop, even if it is
// blocked in MPI or on a pipe, and leaves no unfinished file or child behind.
func (s *session) exitOnSignals() {
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	// SIGPIPE may come from any socket, so it counts only where a write to stdout fails.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	s.out.onClosedPipe = func() {
		s.pipeClosed.Store(true)
		select {
		case signals <- syscall.SIGPIPE:
		default:
		}
	}
	for _, warning := range warningSignals {
		signal.Notify(signals, warning)
	}
	go func() {
		for received := range signals {
			go s.heed(received.(syscall.Signal))
		}
	}()
}

// heed lets a factorization with checkpoints save on a warning or a SIGTERM. A warning alone ends nothing else.
func (s *session) heed(received syscall.Signal) {
	if slices.Contains(warningSignals, os.Signal(received)) {
		s.interrupt.Request(int(received))
		return
	}
	if received == syscall.SIGTERM {
		s.interrupt.Request(int(received))
		s.interrupt.Await()
	}
	s.stopping.Do(func() { s.stop(received) })
}

func (s *session) stop(received syscall.Signal) {
	if code := s.exitCode.Load(); code != nil {
		os.Exit(*code) // A launcher ends the slower ranks of a job that has failed.
	}
	if windDown := s.windDown.Swap(nil); windDown != nil {
		(*windDown)()
	}
	safefile.Abandon()
	if child := s.child.Load(); child != nil {
		_ = child.Signal(syscall.SIGTERM) // it may have ended
	}
	if s.progress != nil {
		s.progress.Stop()
	}
	if received != syscall.SIGPIPE {
		s.tell("stopped by a signal: " + received.String())
	}
	os.Exit(exitBySignal + int(received))
}
