package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/comm/local"
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/data/checkpoint"
	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/job"
	"github.com/idem/idem/internal/setup/launch"
)

// A session is one process's part in a command.
type session struct {
	world     *launch.World // nil with no launcher
	out       *printer      // prints only on rank 0, as errOut does
	errOut    io.Writer
	progress  job.Progress
	met       bool   // whether meet was called
	warning   string // about the profile, until the tasks meet
	child     atomic.Pointer[os.Process]
	interrupt checkpoint.Interrupt
	stopping  sync.Once
	windDown  atomic.Pointer[func()] // what a signal must finish first
	exitCode  atomic.Pointer[int]    // once the command has ended

	pipeClosed atomic.Bool // whether stdout has lost its reader
}

func newSession(world *launch.World, out, errOut io.Writer) *session {
	if world != nil && world.Comm.Rank() > 0 {
		out, errOut = io.Discard, io.Discard
	}
	return &session{world: world, out: &printer{to: out}, errOut: errOut, progress: progressOn(errOut)}
}

// tasks returns the number of processes that run the command.
func (s *session) tasks() int {
	if s.world == nil {
		return 1
	}
	return s.world.Comm.Size()
}

// nodeTasks returns how many of them run on this node.
func (s *session) nodeTasks() int {
	if s.world == nil {
		return 1
	}
	return s.world.NodeRanks
}

func (s *session) tell(message string) { _, _ = fmt.Fprintln(s.errOut, "idem: "+message) }

func (s *session) warn(message string) { s.tell("warning: " + message) }

// meet is every task's first exchange, whatever its command line. It fails on all
// of them if any has an error, or states other facts than rank 0.
func (s *session) meet(facts []string, mine error) (err error) {
	s.met = true
	if s.tasks() == 1 {
		return mine
	}
	defer abort.Catch(&err)
	all := collective.NewGroup(s.world.Comm)
	agree.On(all, mine)
	agree.Same(all, append([]string{"idem " + record.ThisProgram().Version}, facts...))
	s.shareWarning(all)
	return nil
}

// nameOf returns the words after idem that name a command.
func nameOf(cmd *cobra.Command) string { return strings.TrimPrefix(cmd.CommandPath(), "idem ") }

// facts lists what all tasks must have in common, once the flags hold the settled values.
func facts(cmd *cobra.Command) []string {
	list := []string{fmt.Sprintf("%s %q", nameOf(cmd), cmd.Flags().Args())}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Name != "threads" && flag.Name != "config" {
			list = append(list, fmt.Sprintf("--%s=%s", flag.Name, flag.Value))
		}
	})
	return list
}

// run calls body on each of this process's ranks. first holds on only one of them.
func (s *session) run(cmd *cobra.Command, settings job.Settings, body func(r *job.Rank, first bool)) error {
	if err := s.meet(facts(cmd), nil); err != nil {
		return err
	}
	settings.Progress, settings.Warn = s.progress, s.warn
	settings.NodeRanks = settings.Grid.Ranks()
	if s.tasks() > 1 {
		settings.NodeRanks, settings.NodeRank = s.nodeTasks(), s.world.NodeRank
	}
	cpus := max(1, s.cpus()*s.tasks()/settings.Grid.Ranks())
	settings.Threads = cmp.Or(settings.Threads, settings.Kernels.Tuning.ThreadsFor(cpus, settings.NodeRanks))
	if s.tasks() == 1 {
		err := local.Run(context.Background(), settings.NodeRanks, func(ctx context.Context, c comm.Comm) error {
			mine := settings
			mine.NodeRank = c.Rank()
			return job.Run(ctx, c, mine, func(r *job.Rank) { body(r, c.Rank() == 0) })
		})
		if isCrash(err) {
			return verdict{exitCrashed, err.Error()}
		}
		return err
	}
	err := job.Run(context.Background(), s.world.Comm, settings, func(r *job.Rank) { body(r, true) })
	if isCrash(err) {
		s.world.Abort(exitCrashed, fmt.Sprintf("idem: rank %d: %v", s.world.Comm.Rank(), err))
	}
	return err
}

// isCrash reports whether a job failed without its ranks agreeing why.
func isCrash(err error) bool {
	_, agreed := errors.AsType[agree.Error](err)
	return err != nil && !agreed
}
