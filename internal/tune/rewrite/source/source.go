// Package source reads a user's files from disk and hands them to the front end for their language.
package source

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/idem/idem/internal/tune/rewrite"
	"github.com/idem/idem/internal/tune/rewrite/c"
	"github.com/idem/idem/internal/tune/rewrite/fortran"
	"github.com/idem/idem/internal/tune/rewrite/golang"
)

// maxSize bounds a source file, in bytes.
const maxSize = 16 << 20

// A Request names the files to be tuned, which have one language, and says how they are compiled.
type Request struct {
	Names, Include []string
	// Macros are the definitions for the preprocessor, as NAME or NAME=VALUE.
	Macros []string
	// Flags is a line of the compiler's, with paths from the Folder, and Database a compile_commands.json.
	Flags, Folder, Database string
}

// A language is a front end, with the files that it takes.
type language struct {
	name string
	// isSource holds for a file that can be tuned, and isContext for one beside it that may matter.
	isSource, isContext func(name string) bool
	// inOneFolder says that all files lie in one, and no others are read.
	inOneFolder bool
	// takesIncluded says that the files which a source includes can be tuned too, whatever their names.
	takesIncluded bool
	load          func(tuned, context []rewrite.File, r Request) (rewrite.Program, error)
}

var languages = []language{
	{name: "Fortran", isSource: fortran.IsSource, isContext: fortran.IsSource, takesIncluded: true, load: loadFortran},
	{name: "C, C++ and CUDA", isSource: c.IsSource, isContext: c.IsSource, load: loadC},
	{name: "Go", isSource: isGo, isContext: golang.IsBuilt, inOneFolder: true, load: loadGo},
}

func loadFortran(tuned, context []rewrite.File, r Request) (rewrite.Program, error) {
	o := fortran.NewOptions(c.Words(r.Flags), r.Folder)
	o.Include, o.Macros = slices.Concat(r.Include, o.Include), slices.Concat(r.Macros, o.Macros)
	return fortran.Load(tuned, context, o)
}

func loadC(tuned, context []rewrite.File, r Request) (rewrite.Program, error) {
	flags := c.Words(r.Flags)
	for _, folder := range r.Include {
		path, err := filepath.Abs(folder)
		if err != nil {
			return nil, err
		}
		flags = append(flags, "-I", path)
	}
	for _, macro := range r.Macros {
		flags = append(flags, "-D"+macro)
	}
	read := func(name string) (rewrite.File, error) {
		f, _, err := new(reader).read(name)
		return f, err
	}
	return c.Load(tuned, context, c.Options{Flags: flags, Folder: r.Folder, Database: r.Database, Read: read})
}

func isGo(name string) bool { return filepath.Ext(name) == ".go" }

func loadGo(tuned, context []rewrite.File, _ Request) (rewrite.Program, error) {
	return golang.Load(tuned, context, golang.Importer(filepath.Dir(tuned[0].Name)))
}

func languageOf(names []string) (language, error) {
	if len(names) == 0 {
		return language{}, errors.New("no source file is named")
	}
	k := slices.IndexFunc(languages, func(l language) bool {
		return l.isSource(names[0]) || l.takesIncluded && slices.ContainsFunc(names, l.isSource)
	})
	if k < 0 {
		return language{}, fmt.Errorf("%s: want Fortran, C, C++, CUDA or Go, under a name such as .f90, .c, .cpp, .cu or .go", names[0])
	}
	l := languages[k]
	for _, name := range names {
		switch {
		case !l.isSource(name) && !l.takesIncluded:
			return l, fmt.Errorf("%s: want one language for all files, and %s is of %s", name, names[0], l.name)
		case l.inOneFolder && filepath.Dir(name) != filepath.Dir(names[0]):
			return l, fmt.Errorf("%s and %s are not in one package", names[0], name)
		}
	}
	return l, nil
}

// Load is [Request.Load], with no flags.
func Load(names, include []string) (rewrite.Program, error) {
	return Request{Names: names, Include: include}.Load()
}

// Load reads the files to be tuned. The files beside them and those in the include
// directories are read for their declarations and calls, and are never changed.
func (request Request) Load() (rewrite.Program, error) {
	l, err := languageOf(request.Names)
	if err != nil {
		return nil, err
	}
	var r reader
	var tuned []rewrite.File
	var directories []string
	for _, name := range request.Names {
		f, isNew, err := r.read(name)
		if err != nil {
			return nil, err
		}
		if !isNew {
			return nil, fmt.Errorf("%s is named twice", name)
		}
		tuned, directories = append(tuned, f), append(directories, filepath.Dir(name))
	}
	if !l.inOneFolder {
		directories = append(directories, request.Include...)
	}
	context, err := r.readAll(slices.Compact(directories), l.isContext)
	if err != nil {
		return nil, err
	}
	return l.load(tuned, context, request)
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
