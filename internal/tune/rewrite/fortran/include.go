package fortran

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/idem/idem/internal/base/safefile"
	"github.com/idem/idem/internal/tune/rewrite"
)

const (
	maxIncluded = 16 << 20
	// maxWork bounds the bytes that are read, counting each inclusion and each use of a macro.
	maxWork = 256 << 20
	// costOfStep is what an inclusion or the use of a macro counts beside its bytes.
	costOfStep = 256
)

// libraryHeaders declare only names that a program's own variables do not have.
var libraryHeaders = setOf("mpif.h omp_lib.h oat.h fftw3.f fftw3.f03 netcdf.inc")

// spend counts some work, and reports whether reading may go on.
func (r *reader) spend(bytes int) bool {
	r.work += bytes
	if r.work > maxWork && r.err == nil {
		r.err = rewrite.Position{File: r.top.Name, Line: 1}.Errorf("with its included files and macros, the program is larger than %d MiB", maxWork>>20)
	}
	return r.err == nil
}

// include reads the file that a statement names in quotes or angle brackets.
func (r *reader) include(st *statement, quotedName string) {
	name := strings.Trim(quotedName, `"'<> `)
	if libraryHeaders[strings.ToLower(filepath.Base(name))] {
		return
	}
	f := r.find(name, st.file)
	if f == nil || f.checkIsText() != nil {
		st.kind, r.scope.lacksInclude = including, true
		return
	}
	isOpen := f == st.file || slices.ContainsFunc(r.includes, func(outer *statement) bool { return outer.file == f })
	if isOpen || !r.spend(len(f.Text)+costOfStep) {
		return
	}
	f.included, f.columns = true, 0
	if st.file.columns > 0 {
		f.columns = f.fixedWidth()
	}
	r.includes = append(r.includes, st)
	r.scan(f)
	r.includes = r.includes[:len(r.includes)-1]
}

// find returns a file beside the one that includes it, or in one of the program's folders, or nil.
func (r *reader) find(name string, from *file) *file {
	folders := append([]string{filepath.Dir(from.Name), filepath.Dir(r.top.Name)}, r.folders...)
	for _, relative := range []string{name, filepath.Base(name)} {
		for _, folder := range folders {
			if f := r.fileAt(filepath.Join(folder, relative)); f != nil {
				return f
			}
		}
	}
	return nil
}

// fileAt returns the one file that a path leads to, or nil.
func (p *program) fileAt(path string) *file {
	key := realPath(path)
	if f, tried := p.files[key]; tried {
		return f
	}
	p.files[key] = nil
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	text, err := safefile.ReadSmall(path, maxIncluded)
	if err == nil {
		p.files[key] = newFile(rewrite.File{Name: path, Text: text}, false)
	}
	return p.files[key]
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}
