package cli

import (
	"errors"
	"fmt"
	"io"
	"syscall"
	"text/tabwriter"
)

// A printer remembers its first failed write, so that a record lost to a full
// disk fails the command.
type printer struct {
	to  io.Writer
	err error

	onClosedPipe func() // may be nil
}

func (p *printer) Write(text []byte) (int, error) {
	n, err := p.to.Write(text)
	if p.err == nil {
		p.err = err
	}
	if errors.Is(err, syscall.EPIPE) && p.onClosedPipe != nil {
		p.onClosedPipe()
	}
	return n, err
}

func (p *printer) line(text string) { _, _ = io.WriteString(p, text+"\n") }

// table aligns the tab-separated cells of its rows.
func (p *printer) table(rows []string) {
	aligned := tabwriter.NewWriter(p, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintln(aligned, row)
	}
	_ = aligned.Flush()
}

// count returns a number with its noun.
func count[N int | uint64](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
