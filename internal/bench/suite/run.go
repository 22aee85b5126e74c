// Package suite times idem beside a peer library.
package suite

import (
	"io"

	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/setup/launch"
)

// Run times a suite, and prints the results. world is nil unless a launcher started the process.
func Run(o Options, world *launch.World, out io.Writer) (err error) {
	defer abort.Catch(&err)
	s, err := newSession(o, world)
	if err != nil {
		return err
	}
	defer s.close()
	if s.ranks.Rank() != 0 {
		out = io.Discard
	}
	r := s.newReport()
	if o.JSON {
		s.measure(func(row result) { r.Results = append(r.Results, row) })
		return r.writeJSON(out)
	}
	t := startTable(out, r)
	s.measure(t.add)
	if o.Suite == callsSuite || o.Suite == cliffsSuite {
		t.summarize()
	}
	return t.err
}
