package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"github.com/idem/idem/internal/job"
)

const (
	progressDelay = time.Second // shorter work shows no bar
	progressTick  = 200 * time.Millisecond
	progressWidth = 40
	eraseLine     = "\r\x1b[K"
)

// A bar draws from a goroutine of its own, so that the workers only count.
type bar struct {
	out   io.Writer
	delay time.Duration
	done  atomic.Int64
	stop  atomic.Pointer[func()]
}

// progressOn returns nil unless out is a terminal.
func progressOn(out io.Writer) job.Progress {
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return &bar{out: out, delay: progressDelay}
	}
	return nil
}

func (b *bar) Start(step string, work float64) {
	b.done.Store(0)
	stopping := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { b.draw(step, work, stopping) })
	b.stop.Store(new(sync.OnceFunc(func() {
		close(stopping)
		drawing.Wait()
	})))
}

func (b *bar) Add(work int) { b.done.Add(int64(work)) }

func (b *bar) Stop() {
	if stop := b.stop.Load(); stop != nil {
		(*stop)()
	}
}

// draw ignores errors: a lost terminal is no reason to lose the result.
func (b *bar) draw(step string, work float64, stopping <-chan struct{}) {
	start := time.Now()
	select {
	case <-stopping:
		return
	case <-time.After(b.delay):
	}
	for {
		// The work is an estimate, so the bar stops short of its end.
		percent := int(min(100*float64(b.done.Load())/max(work, 1), 99))
		filled := strings.Repeat("█", percent*progressWidth/100)
		_, _ = fmt.Fprintf(b.out, "%s%s %3d%% |%-*s| %v", eraseLine, step, percent, progressWidth, filled, time.Since(start).Round(time.Second))
		select {
		case <-stopping:
			_, _ = io.WriteString(b.out, eraseLine)
			return
		case <-time.After(progressTick):
		}
	}
}
