package safefile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
)

const (
	maxLinks  = 40
	unlimited = math.MaxUint64 // bytes of room
)

// A Replacement is a temporary file that takes its target's place by rename.
type Replacement struct {
	*os.File
	target string
}

// NewReplacement starts a file that will replace the one at path. The caller should defer Discard.
func NewReplacement(path string) (*Replacement, error) {
	mode, exists, err := writableMode(path)
	if err != nil {
		return nil, err
	}
	target := followLinks(path)
	dir, _ := filepath.Split(target)
	// Unlike os.CreateTemp, this leaves a new file's mode to the umask.
	file, err := OpenTemporary(dir+".idem-"+rand.Text()+".tmp", os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, fmt.Errorf("cannot create a file in %s: %w", filepath.Dir(target), errors.Unwrap(err))
	}
	if exists {
		// This undoes the umask. It may fail on a file system that has no modes.
		_ = file.Chmod(mode)
	}
	return &Replacement{file, target}, nil
}

// writableMode returns the permissions for a file at path, or the reason why none may go there.
func writableMode(path string) (mode fs.FileMode, exists bool, err error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return 0o666, false, nil
	case err != nil:
		return 0, false, err
	case info.IsDir():
		return 0, true, errors.New("is a directory")
	case !info.Mode().IsRegular():
		return 0, true, errors.New("is not a regular file")
	}
	// A rename would replace a read-only file without complaint.
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return 0, true, err
	}
	return info.Mode().Perm(), true, file.Close()
}

// followLinks returns the file that path leads to, even one that does not exist
// yet. It cleans no path, because ".." after a linked directory is not lexical.
func followLinks(path string) string {
	for range maxLinks {
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(link) {
			dir, _ := filepath.Split(path)
			link = dir + link
		}
		path = link
	}
	return path
}

// SameTarget reports whether outputs to the two paths would replace one file.
func SameTarget(a, b string) bool {
	dirA, nameA := filepath.Split(followLinks(a))
	dirB, nameB := filepath.Split(followLinks(b))
	infoA, errA := os.Stat(dirA + ".")
	infoB, errB := os.Stat(dirB + ".")
	return nameA == nameB && errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Commit closes the file and puts it in place.
func (r *Replacement) Commit() error {
	if err := r.Close(); err != nil {
		return err
	}
	return os.Rename(r.Name(), r.target)
}

// Discard removes the file, unless it was committed.
func (r *Replacement) Discard() {
	RemoveTemporary(r.File)
}
