package c

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/idem/idem/internal/tune/rewrite"
)

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, filepath.Ext(name))
}

func isUnit(name string) bool {
	return hasExtension(name, ".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".cu")
}

// IsSource reports whether a file's name is that of C, C++ or CUDA, or of a header.
func IsSource(name string) bool {
	return isUnit(name) || hasExtension(name, ".h", ".hh", ".hpp", ".hxx", ".H", ".cuh")
}

// Options say how the files are compiled.
type Options struct {
	// Flags are a compiler's, with paths from the Folder. They follow those of the Database.
	Flags  []string
	Folder string
	// Database is a compile_commands.json. If it is empty, one is looked for above the files.
	Database string
	// Read returns a file of the user's.
	Read func(name string) (rewrite.File, error)
}

// A loader finds the user's files, as clang names them.
type loader struct {
	Options
	// home is the folder that holds all files to be tuned. The headers in it are tuned with them.
	home    string
	folders []string
	files   map[string]*file // by clang's names and by absolute ones, with nil for a library's
	tuned   []*file
	err     error
	opening sync.Mutex
}

func (l *loader) open(name string) *file {
	l.opening.Lock()
	defer l.opening.Unlock()
	f, known := l.files[name]
	if known {
		return f
	}
	path := absolute(name)
	f, known = l.files[path]
	holds := func(folder string) bool { return strings.HasPrefix(path, absolute(folder)+string(filepath.Separator)) }
	if info, err := os.Stat(path); !known && err == nil && info.Mode().IsRegular() && filepath.IsAbs(name) && slices.ContainsFunc(l.folders, holds) {
		source, err := l.Read(path)
		l.err = errors.Join(l.err, err)
		f = newFile(source, holds(l.home) && !isUnit(path))
		if inside, err := filepath.Rel(absolute(l.home), path); err == nil && holds(l.home) {
			f.Name = filepath.Join(l.home, inside)
		}
	}
	l.files[name], l.files[path] = f, f
	return f
}

func commonFolder(files []rewrite.File) string {
	folder := filepath.Dir(files[0].Name)
	for _, f := range files {
		for {
			inside, err := filepath.Rel(absolute(folder), absolute(filepath.Dir(f.Name)))
			if err != nil || filepath.IsLocal(inside) {
				break
			}
			folder = filepath.Join(folder, "..")
		}
	}
	return folder
}

var (
	definesMain = regexp.MustCompile(`(?m)^(?:int\s+|void\s+)?main\s*\([^;{]*\)[^{}]*\{`)
	inclusion   = regexp.MustCompile(`(?m)^\s*#\s*include\s*"([^"\n]+)"`)
)

// Load reads the files to be tuned, and the headers that they include from the folder that holds them
// all. The context, which is never changed, has the other files that may call them.
func Load(tuned, context []rewrite.File, o Options) (rewrite.Program, error) {
	clang, err := findClang()
	if err != nil {
		return nil, err
	}
	p := newProgram()
	p.loader = loader{Options: o, home: commonFolder(tuned), files: map[string]*file{}}
	p.folders = []string{p.home}
	for _, f := range tuned {
		p.tuned = append(p.tuned, newFile(f, true))
		p.files[absolute(f.Name)] = p.tuned[len(p.tuned)-1]
	}
	commands, err := p.commands()
	if err != nil {
		return nil, err
	}
	context = p.related(tuned, context, commands)
	scratch, err := os.MkdirTemp("", "idem-clang-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	all := slices.Concat(tuned, context)
	cuda, err := p.cudaFlags(scratch, all)
	if err != nil {
		return nil, err
	}
	included := includedBy(all)
	var readings []*reading
	for k, f := range all {
		if !isUnit(f.Name) || included[absolute(f.Name)] {
			continue
		}
		c := commands[absolute(f.Name)]
		flags := append(readingFlags(c.Arguments, c.Directory), readingFlags(o.Flags, o.Folder)...)
		if hasExtension(f.Name, ".cu") {
			flags = append(flags, cuda...)
		}
		readings = append(readings, &reading{File: f, isTuned: k < len(tuned), flags: flags})
	}
	p.parseAll(clang, readings)
	for _, r := range readings {
		switch {
		case r.err == nil:
			p.readMacros(string(r.definitions))
			p.units = append(p.units, &unit{declarations: r.declarations, isC: hasExtension(r.Name, ".c"), entities: map[string]*entity{}, keys: map[string]string{}})
		case r.isTuned:
			return nil, r.err
		default:
			p.unread = append(p.unread, r.File)
		}
	}
	if p.err == nil && p.units == nil {
		p.err = fmt.Errorf("%s is a header; name a file that includes it too", tuned[0].Name)
	}
	if p.err != nil {
		return nil, p.err
	}
	p.analyze()
	return p, p.checkRegions()
}

func (l *loader) commands() (map[string]command, error) {
	if l.Database == "" {
		l.Database = findDatabase(absolute(l.home))
	}
	if l.Database == "" {
		return nil, nil
	}
	return readDatabase(l.Database)
}

// related leaves other programs out of the context. If a database says what is compiled, the context is what it has.
func (l *loader) related(tuned, context []rewrite.File, commands map[string]command) []rewrite.File {
	isCompiled := func(f rewrite.File) bool { return commands[absolute(f.Name)].File != "" }
	if slices.ContainsFunc(tuned, isCompiled) {
		context = slices.DeleteFunc(slices.Clone(context), func(f rewrite.File) bool { return isUnit(f.Name) })
		for _, name := range slices.Sorted(maps.Keys(commands)) {
			if l.files[name] != nil || !isUnit(name) {
				continue
			}
			if f, err := l.Read(name); err == nil { // Another may be one that the build makes.
				context = append(context, f)
			}
		}
	}
	hasMain := func(f rewrite.File) bool { return definesMain.Match(f.Text) }
	if slices.ContainsFunc(tuned, hasMain) {
		context = slices.DeleteFunc(slices.Clone(context), hasMain)
	}
	for _, f := range context {
		if isUnit(f.Name) {
			l.folders = append(l.folders, filepath.Dir(f.Name))
		}
	}
	l.folders = slices.Compact(l.folders)
	return context
}

// includedBy returns the files that others include, which are no translation units, whatever their names.
func includedBy(files []rewrite.File) map[string]bool {
	included := map[string]bool{}
	for _, f := range files {
		for _, match := range inclusion.FindAllSubmatch(f.Text, -1) {
			included[absolute(within(filepath.Dir(f.Name), string(match[1])))] = true
		}
	}
	return included
}
