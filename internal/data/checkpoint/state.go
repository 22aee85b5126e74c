package checkpoint

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/idem/idem/internal/base/safefile"
	"github.com/idem/idem/internal/base/team"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/data/distio"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/dist"
)

const lockName = "lock"

var leftover = regexp.MustCompile(`^(column-[0-9]+\.npy|\.idem-.*\.tmp)$`)

// A state is one factorization's folder, and how far it has come in memory.
type state struct {
	*Store
	manifest
	folder string
	data   data
	lock   *os.File // on rank 0
}

// data is a matrix of any type.
type data interface {
	Shape() matfile.Shape
	Fingerprint() fingerprint
	Load(in *distio.Input)
	Write(out *distio.Output)
}

type dataOf[T view.Number] struct {
	m       dist.Matrix[T]
	threads *team.Team
}

func (d dataOf[T]) Shape() matfile.Shape {
	return matfile.Shape{Rows: d.m.Rows.Len, Cols: d.m.Cols.Len, Type: matfile.TypeOf[T]()}
}

func (d dataOf[T]) Fingerprint() fingerprint { return fingerprintOf(d.threads, d.m) }

func (d dataOf[T]) Load(in *distio.Input) { distio.LoadInto(in, d.m, d.threads) }

func (d dataOf[T]) Write(out *distio.Output) { distio.WriteMatrix(out, d.Shape(), d.m) }

// begin goes on from the saved state, if there is one. Finished factors are only read, so any number of jobs may share them.
func (s *state) begin() {
	saved := s.readManifest(s.folder)
	if saved == nil || !saved.isFinished() {
		s.onRoot(s.takeLock)
		saved = s.readManifest(s.folder)
	}
	if saved != nil {
		s.load(saved)
	}
	if saved != nil && saved.isFinished() {
		return
	}
	s.onRoot(s.tidy)
	probe := s.io.Create(filepath.Join(s.folder, "probe.npy"))
	defer probe.Discard()
	probe.RequireRoom(s.data.Shape())
}

func (s *state) takeLock() (err error) {
	err = os.MkdirAll(s.folder, 0o777)
	if err != nil {
		return err
	}
	s.lock, err = os.OpenFile(filepath.Join(s.folder, lockName), os.O_CREATE|os.O_RDWR, 0o666)
	if err == nil && isTaken(s.lock) {
		return fmt.Errorf("another job is saving to %s", s.folder)
	}
	return err
}

func (s *state) end() {
	if s.lock != nil {
		_ = s.lock.Close() // It is empty.
	}
}

func (s *state) load(saved *manifest) {
	path := filepath.Join(s.folder, saved.dataName())
	if !s.matches(saved) {
		refuseDamaged(s.folder, fmt.Errorf("%s does not fit its folder", manifestName))
	}
	err := attempt(func() {
		in := s.io.OpenAny(pathOnly(path))
		defer in.Close()
		if in.Shape != s.data.Shape() {
			refuse("%s has another shape or type", path)
		}
		s.data.Load(in)
	})
	if err != nil {
		refuseDamaged(s.folder, err)
	}
	if s.data.Fingerprint() != saved.Entries {
		refuseDamaged(s.folder, fmt.Errorf("%s does not hold the entries that were saved", path))
	}
	s.manifest, s.ResumedAt = *saved, new(saved.Column)
}

// pathOnly keeps a path from being read as the name of a generated matrix.
func pathOnly(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return "./" + path
}

// matches reports whether the factorization can go on from a manifest.
func (s *state) matches(saved *manifest) bool {
	outside := func(row int) bool { return row < 0 || row >= s.Rows }
	return saved.Kind == s.Kind && saved.Rows == s.Rows && saved.Cols == s.Cols && saved.Column >= 0 && saved.Column <= s.order() &&
		len(saved.Pivots) == len(s.Pivots) && !slices.ContainsFunc(saved.Pivots, outside)
}

// save writes the matrix under a new name, then replaces the manifest, and only then removes the earlier matrix.
func (s *state) save() error {
	return attempt(func() {
		s.Entries = s.data.Fingerprint()
		out := s.io.Create(filepath.Join(s.folder, s.dataName()))
		defer out.Discard()
		s.data.Write(out)
		out.Commit()
		s.onRoot(func() error {
			s.syncFolder()
			err := safefile.Replace(filepath.Join(s.folder, manifestName), func(w io.Writer) error {
				_, err := w.Write(s.encode())
				return err
			})
			if err != nil {
				return err
			}
			s.syncFolder()
			return s.tidy()
		})
	})
}

// syncFolder puts the renames so far on the disk, where the file system can.
func (s *state) syncFolder() {
	folder, err := os.Open(s.folder)
	if err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}

// tidy removes earlier matrices, and what killed jobs have left half written.
func (s *state) tidy() error {
	entries, err := os.ReadDir(s.folder)
	for _, entry := range entries {
		if leftover.MatchString(entry.Name()) && entry.Name() != s.dataName() {
			err = errors.Join(err, os.Remove(filepath.Join(s.folder, entry.Name())))
		}
	}
	return err
}

// timed adds the time of a step to the Store's, and returns it.
func (s *Store) timed(step func()) time.Duration {
	start := time.Now()
	step()
	took := time.Since(start)
	s.Spent += took
	return took
}
