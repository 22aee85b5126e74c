package cli

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/idem/idem/internal/base/safefile"
)

// exitOnSignals ends the process at once on a signal to stop, even if it is
// blocked in MPI or on a pipe, and leaves no unfinished file or child behind.
func (s *session) exitOnSignals() {
	signals := make(chan os.Signal, 1)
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
	go func() { s.stop((<-signals).(syscall.Signal)) }()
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
