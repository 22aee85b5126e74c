// Package source reads a user's files from disk and hands them to the front end for their language.
package source

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/idem/idem/internal/tune/rewrite"
	"github.com/idem/idem/internal/tune/rewrite/fortran"
	"github.com/idem/idem/internal/tune/rewrite/golang"
)

// maxSize bounds a source file, in bytes.
const maxSize = 16 << 20

// Load reads the files to be tuned, which have one language. The files beside
// them and, for Fortran, those in the include directories are read for their
// declarations and calls, and are never changed.
func Load(names, include []string) (rewrite.Program, error) {
	if len(names) == 0 {
		return nil, errors.New("no source file is named")
	}
	isGo := filepath.Ext(names[0]) == ".go"
	var r reader
	var tuned []rewrite.File
	var directories []string
	for _, name := range names {
		switch {
		case isGo && filepath.Ext(name) == ".go":
			if filepath.Dir(name) != filepath.Dir(names[0]) {
				return nil, fmt.Errorf("%s and %s are not in one package", names[0], name)
			}
		case fortran.IsFixedForm(name):
			return nil, fmt.Errorf("%s: fixed-form Fortran cannot be tuned", name)
		case isGo || !fortran.IsFreeForm(name):
			return nil, fmt.Errorf("%s: want free-form Fortran (.f90 and later) or Go, and one language for all files", name)
		}
		f, isNew, err := r.read(name)
		if err != nil {
			return nil, err
		}
		if !isNew {
			return nil, fmt.Errorf("%s is named twice", name)
		}
		tuned, directories = append(tuned, f), append(directories, filepath.Dir(name))
	}
	if isGo {
		context, err := r.readAll(directories[:1], golang.IsBuilt)
		if err != nil {
			return nil, err
		}
		return golang.Load(tuned, context, golang.Importer(directories[0]))
	}
	context, err := r.readAll(slices.Compact(append(directories, include...)), fortran.IsContext)
	if err != nil {
		return nil, err
	}
	return fortran.Load(tuned, context)
}

// A reader reads each file once, under whatever name.
type reader struct{ seen []os.FileInfo }

func (r *reader) read(name string) (f rewrite.File, isNew bool, err error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return f, false, err
	case !info.Mode().IsRegular():
		return f, false, fmt.Errorf("%s is not a regular file", name)
	case info.Size() > maxSize:
		return f, false, fmt.Errorf("%s is larger than %d MiB", name, maxSize>>20)
	case slices.ContainsFunc(r.seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }):
		return f, false, nil
	}
	r.seen = append(r.seen, info)
	text, err := os.ReadFile(name)
	return rewrite.File{Name: name, Text: text}, true, err
}

// readAll reads the wanted files of some directories, but for those read before.
func (r *reader) readAll(directories []string, wanted func(name string) bool) ([]rewrite.File, error) {
	var files []rewrite.File
	for _, directory := range directories {
		entries, err := os.ReadDir(directory)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			name := filepath.Join(directory, entry.Name())
			if entry.IsDir() || entry.Name()[0] == '.' || !wanted(name) {
				continue
			}
			f, isNew, err := r.read(name)
			if err != nil {
				return nil, err
			}
			if isNew {
				files = append(files, f)
			}
		}
	}
	return files, nil
}
