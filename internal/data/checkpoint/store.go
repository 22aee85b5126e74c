// Package checkpoint lets a factorization stop at any column, and go on from there on any layout. Its state
// is the matrix as it stands, in a .npy file of which each rank writes its share, and a small manifest.
// docs/checkpoints.md has the format. All calls are collective, but those of an [Interrupt].
package checkpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/base/safefile"
	"github.com/idem/idem/internal/base/team"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/data/distio"
	"github.com/idem/idem/internal/dist"
)

// Options say where and when to save.
type Options struct {
	// Dir is empty for no checkpoints.
	Dir string
	// Interval is the time between saves, or 0 for one that keeps their cost small.
	Interval time.Duration
	// Interrupt may be nil.
	Interrupt *Interrupt
}

// A Store is the folder of one matrix's factorizations. A nil Store saves nothing.
type Store struct {
	Options
	io     distio.IO
	matrix fingerprint

	// Finished lists the factorizations that were complete when the Store was opened.
	Finished []Kind
	// ResumedAt is the number of columns that the latest resumed factorization had done. It is nil if none was resumed.
	ResumedAt *int
	// Spent is the time in all saves and loads.
	Spent time.Duration
}

// Open returns the Store for a, or nil if the options name no folder. It refuses a folder that has the state of another matrix.
func Open[T view.Number](o Options, io distio.IO, threads *team.Team, a dist.Matrix[T]) *Store {
	if o.Dir == "" {
		return nil
	}
	start := time.Now()
	s := &Store{Options: o, io: io, matrix: fingerprintOf(threads, a)}
	if s.Interrupt == nil {
		s.Interrupt = new(Interrupt)
	}
	s.survey()
	s.Spent = time.Since(start)
	return s
}

func (s *Store) all() *collective.Group { return s.io.Grid.All }

// onRoot runs a step on rank 0, and fails on all ranks if it does.
func (s *Store) onRoot(step func() error) {
	var err error
	if s.all().Rank() == 0 {
		err = step()
	}
	agree.On(s.all(), err)
}

// survey reads every manifest in the folder.
func (s *Store) survey() {
	var entries []os.DirEntry
	s.onRoot(func() (err error) {
		err = os.MkdirAll(s.Dir, 0o777)
		if err == nil {
			entries, err = os.ReadDir(s.Dir)
		}
		if err != nil {
			return fmt.Errorf("cannot keep checkpoints in %s: %w", s.Dir, errors.Unwrap(err))
		}
		return nil
	})
	for i := range collective.Max(s.all(), len(entries)) {
		var name string
		if i < len(entries) {
			name = entries[i].Name()
		}
		name = agree.Text(s.all(), name, 0)
		if !folderName.MatchString(name) {
			continue
		}
		m := s.readManifest(filepath.Join(s.Dir, name))
		if m != nil && m.isFinished() && m.Failed < 0 {
			s.Finished = append(s.Finished, m.Kind)
		}
	}
}

// readManifest returns nil if a factorization's folder has none.
func (s *Store) readManifest(folder string) *manifest {
	const longest = 1 << 27
	path := filepath.Join(folder, manifestName)
	var text []byte
	var found int
	s.onRoot(func() error {
		_, err := os.Stat(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		found = 1
		text, err = safefile.ReadSmall(path, longest)
		return err
	})
	if collective.Max(s.all(), found) == 0 {
		return nil
	}
	m, err := decode([]byte(agree.Text(s.all(), string(text), 0)))
	switch {
	case errors.Is(err, errNewer):
		refuse("%s: %v", path, err)
	case err != nil:
		refuseDamaged(folder, fmt.Errorf("%s: %w", path, err))
	case m.Matrix != s.matrix:
		refuse("%s has the checkpoint of another matrix (%d×%d); name another folder, or remove this one", s.Dir, m.Rows, m.Cols)
	}
	return m
}

// refuse fails for a cause that every rank sees.
func refuse(format string, arguments ...any) {
	abort.Fail(agree.Error(fmt.Sprintf(format, arguments...)))
}

func refuseDamaged(folder string, cause error) {
	refuse("the checkpoint is damaged: %v; remove %s to start again", cause, folder)
}

// attempt returns the failure of a step, if all ranks agree on it.
func attempt(step func()) error {
	err := func() (err error) {
		defer abort.Catch(&err)
		step()
		return nil
	}()
	if _, agreed := errors.AsType[agree.Error](err); err != nil && !agreed {
		abort.Fail(err)
	}
	return err
}
