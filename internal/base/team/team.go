// Package team runs parallel loops whose bodies may be only microseconds long.
package team

import (
	"runtime"
	"sync/atomic"
	"time"
)

// patience is how long a helper polls for another loop before it exits.
const patience = 2 * time.Millisecond

// busyWait is how long a caller polls without yielding. One that came from C is locked to its thread, and yields by going to sleep.
const busyWait = 100 * time.Microsecond

// Team is the calling goroutine, which is worker 0, and helpers that start on
// demand and exit when idle. One goroutine uses it at a time.
type Team struct {
	current atomic.Pointer[loop]
	running []atomic.Bool // by worker
}

type loop struct {
	body           func(worker, task int)
	tasks          int64
	next, finished atomic.Int64
	failure        atomic.Pointer[failure]
}

// failure carries a panic to the goroutine that started the loop.
type failure struct{ repanic func() }

// New returns a team of size workers.
func New(size int) *Team { return &Team{running: make([]atomic.Bool, max(size, 1))} }

// Size returns the number of workers.
func (t *Team) Size() int { return len(t.running) }

// For calls body for each task from 0 to tasks−1, handing them out in order. A
// panic in body abandons the tasks not yet begun and resumes in the caller.
func (t *Team) For(tasks int, body func(worker, task int)) { t.ForAlongside(nil, tasks, body) }

// ForAlongside is For, except that the caller runs lead, unless it is nil,
// before it joins the helpers.
func (t *Team) ForAlongside(lead func(), tasks int, body func(worker, task int)) {
	if t.Size() == 1 || tasks == 0 || (tasks == 1 && lead == nil) {
		if lead != nil {
			lead()
		}
		for task := range tasks {
			body(0, task)
		}
		return
	}
	l := &loop{body: body, tasks: int64(tasks)}
	t.current.Store(l)
	for worker := 1; worker < min(t.Size(), tasks+1); worker++ {
		if t.running[worker].CompareAndSwap(false, true) {
			go t.help(worker)
		}
	}
	if lead != nil {
		l.guard(lead)
	}
	l.work(0)
	l.wait()
	t.current.Store(nil)
	if f := l.failure.Load(); f != nil {
		f.repanic()
	}
}

// wait returns once the helpers have finished the tasks that they hold.
func (l *loop) wait() {
	for start := time.Now(); l.finished.Load() < l.tasks; {
		if time.Since(start) > busyWait {
			runtime.Gosched()
		}
	}
}

func (t *Team) help(worker int) {
	for idleSince := time.Now(); ; {
		if l := t.unfinished(); l != nil {
			l.work(worker)
			idleSince = time.Now()
		} else if time.Since(idleSince) < patience {
			runtime.Gosched()
		} else {
			t.running[worker].Store(false)
			// A loop that started just now counted on this helper.
			if t.unfinished() == nil || !t.running[worker].CompareAndSwap(false, true) {
				return
			}
		}
	}
}

// unfinished returns the current loop if it has tasks to hand out.
func (t *Team) unfinished() *loop {
	if l := t.current.Load(); l != nil && l.next.Load() < l.tasks {
		return l
	}
	return nil
}

func (l *loop) work(worker int) {
	for task := l.next.Add(1) - 1; task < l.tasks; task = l.next.Add(1) - 1 {
		if l.failure.Load() == nil {
			l.guard(func() { l.body(worker, int(task)) })
		}
		l.finished.Add(1)
	}
}

func (l *loop) guard(f func()) {
	defer func() {
		if cause := recover(); cause != nil {
			l.failure.CompareAndSwap(nil, &failure{func() { panic(cause) }})
		}
	}()
	f()
}

// ForRanges cuts 0 to n−1 into ranges of grain and calls body for each.
func (t *Team) ForRanges(n, grain int, body func(worker, from, to int)) {
	t.For((n+grain-1)/grain, func(worker, task int) {
		body(worker, task*grain, min(n, (task+1)*grain))
	})
}
