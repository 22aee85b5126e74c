package harness

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const (
	mostOutput = 64 << 20
	// lingering is how long to wait for the pipes that a command's children still hold.
	lingering = time.Second
	// mostExcerpt bounds the words of a failed command that are kept.
	mostExcerpt = 300
)

type command struct {
	role, line, dir string
	environment     []string
}

type completion struct {
	stdout, stderr []byte
	wall           time.Duration
}

// A capture ends the command that overfills it.
type capture struct {
	text []byte
	stop context.CancelCauseFunc
}

func (c *capture) Write(text []byte) (int, error) {
	if len(c.text)+len(text) > mostOutput {
		c.stop(fmt.Errorf("printed more than %d MiB", mostOutput>>20))
	} else {
		c.text = append(c.text, text...)
	}
	return len(text), nil
}

// run leaves none of the command's processes behind.
func (c command) run(ctx context.Context, limit time.Duration) (completion, error) {
	if c.line == "" {
		return completion{}, nil
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if limit > 0 {
		go watch(ctx, stop, limit)
	}
	stdout, stderr := &capture{stop: stop}, &capture{stop: stop}
	cmd := exec.CommandContext(ctx, "sh", "-c", c.line)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = c.dir, stdout, stderr, lingering
	cmd.Env = append(cmd.Environ(), c.environment...)
	wall, err := runGuarded(ctx, cmd)
	switch {
	case ctx.Err() != nil:
		err = fmt.Errorf("the %s %w", c.role, context.Cause(ctx))
	case err != nil && len(bytes.TrimSpace(stderr.text)) == 0:
		err = fmt.Errorf("the %s failed (%w)%s", c.role, err, excerpt(stdout.text))
	case err != nil:
		err = fmt.Errorf("the %s failed (%w)%s", c.role, err, excerpt(stderr.text))
	}
	return completion{stdout.text, stderr.text, wall}, err
}

func runGuarded(ctx context.Context, cmd *exec.Cmd) (wall time.Duration, err error) {
	g, err := newGuard(cmd)
	if err != nil {
		return 0, err
	}
	start := time.Now()
	if err := cmd.Start(); err != nil {
		g.end(false)
		return 0, err
	}
	g.watch(cmd)
	ended := make(chan struct{})
	spare := context.AfterFunc(ctx, func() { g.end(false); close(ended) })
	err = cmd.Wait()
	wall = time.Since(start)
	if spare() {
		g.end(err == nil)
	} else {
		<-ended
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		return wall - lingering, nil
	}
	return wall, err
}

// watch counts ticks, of which a suspended job misses most, so that a pause does not pass for a hang.
func watch(ctx context.Context, stop context.CancelCauseFunc, limit time.Duration) {
	const ticks = 20
	ticker := time.NewTicker(limit/ticks + 1)
	defer ticker.Stop()
	for range ticks {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
	stop(fmt.Errorf("hung: it was stopped after %v", limit.Round(time.Millisecond)))
}

// excerpt returns on one line the end of a message, or the part up to its first error.
func excerpt(text []byte) string {
	lines := strings.Split(string(text), "\n")
	if k := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(strings.ToLower(line), "error") }); k >= 0 {
		lines = lines[:k+1]
	}
	words := strings.Join(strings.Fields(strings.Join(lines[max(0, len(lines)-8):], " ")), " ")
	if words == "" {
		return ""
	}
	return ": " + strings.ToValidUTF8(words[max(0, len(words)-mostExcerpt):], "")
}
