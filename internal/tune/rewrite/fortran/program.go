// Package fortran is the front end for Fortran, in free and fixed form. It changes text in place, token by token.
// Where it does not understand a use of a variable, that variable keeps its precision.
//
// A scanner joins lines into statements, and a reader parses them into scopes and constructs. Linking then
// resolves what spans files. A walker goes through the statements, to learn how they use variables or to rewrite them.
package fortran

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A program is Fortran source, read and checked.
type program struct {
	mutex      sync.Mutex // names are resolved on demand
	tuned      []*file
	files      map[string]*file // by real path; nil for one that is not there
	folders    []string
	work       int
	statements []*statement
	scopes     []*scope
	// The types that the keywords real and double precision give:
	plainReal, doublePrecision value

	modules              map[string]*scope
	externals            map[string][]*scope
	specifics            map[string][]specific // of all generic interfaces of one name
	components           map[string][]*symbol  // of all types, by name
	dummyProcedures      []*symbol
	bonds                [][2]*symbol // the variables that linking has found must change together
	hasMain, lacksModule bool

	variables [][]*symbol     // each with its twins
	index     map[*symbol]int // in variables
	graph     rewrite.Graph
	sentinels *rewrite.Sentinels[*symbol]
	marks     []*rewrite.Mark
	regions   []*region
	names     map[string]bool // every name in use
	copyNames map[*symbol]string
}

// Load reads the files to be tuned, among which may be files that the others include.
// The context, which is never changed, holds their modules and their callers.
func Load(tuned, context []rewrite.File, o Options) (rewrite.Program, error) {
	p := &program{files: map[string]*file{}, folders: slices.Clone(o.Include), index: map[*symbol]int{}, copyNames: map[*symbol]string{}}
	p.plainReal, p.doublePrecision = o.defaultTypes()
	sources := []*file{newFile(rewrite.File{Name: "intrinsic.f90", Text: []byte(intrinsicModules)}, false)}
	for k, source := range slices.Concat(tuned, context) {
		f := newFile(source, k < len(tuned))
		p.files[realPath(f.Name)], sources = f, append(sources, f)
		if folder := filepath.Dir(f.Name); f.tuned && !slices.Contains(p.folders, folder) {
			p.folders = append(p.folders, folder)
		}
	}
	p.tuned = sources[1 : 1+len(tuned)]
	if err := p.readAll(sources, o.Macros); err != nil {
		return nil, err
	}
	p.link()
	p.buildGraph()
	var directives [][]rewrite.Directive
	for _, f := range p.tuned {
		directives = append(directives, f.directives)
	}
	var err error
	p.marks, err = rewrite.Parse(directives...)
	if err != nil {
		return nil, err
	}
	if err := p.checkRegions(); err != nil {
		return nil, err
	}
	return p, nil
}

// readAll reads each source, and keeps those that belong to the program.
func (p *program) readAll(sources []*file, macros []string) error {
	var readers []*reader
	for _, f := range sources {
		r := p.newReader(f, macros)
		if r.err == nil && IsSource(f.Name) && !f.included {
			r.read()
			readers = append(readers, r)
		}
		if r.err != nil && (f.tuned || p.work > maxWork) {
			return r.err
		}
	}
	defined := map[string]bool{}
	var members []*reader
	for _, r := range readers {
		units := r.unitNames()
		isRival := !r.top.tuned && slices.ContainsFunc(units, func(unit string) bool { return defined[unit] })
		if r.top.included || r.err != nil || isRival {
			continue
		}
		for _, unit := range units {
			defined[unit] = defined[unit] || r.top.tuned
		}
		members = append(members, r)
	}
	if defined[""] {
		members = reachable(members)
	}
	for _, r := range members {
		p.statements, p.scopes = append(p.statements, r.statements...), append(p.scopes, r.scopes...)
	}
	present := map[*file]bool{}
	for k, st := range p.statements {
		st.index, present[st.file] = k, true
	}
	for _, f := range p.tuned {
		if !IsSource(f.Name) && !f.included {
			return fmt.Errorf("%s: its name is not that of Fortran, and no source includes it", f.Name)
		}
		if !present[f] {
			f.directives = nil
		}
	}
	return nil
}

// reachable leaves out the files that those being tuned, which hold the main program, never lead to.
func reachable(readers []*reader) []*reader {
	named, reached := map[string]bool{}, map[*reader]bool{}
	isNamed := func(unit string) bool { return named[unit] }
	isImplied := func(s *scope) bool { // by the linker
		return s.kind == "block data" || s.hidden == hasEntry || s.kind == "submodule" && named[strings.Split(s.ancestor, ":")[0]]
	}
	for found := true; found; {
		found = false
		for k, r := range readers {
			isRoot := r.top.tuned || k == 0 // which has the intrinsic modules
			if reached[r] || !isRoot && !slices.ContainsFunc(r.unitNames(), isNamed) && !slices.ContainsFunc(r.scopes, isImplied) {
				continue
			}
			reached[r], found = true, true
			for _, st := range r.statements {
				for _, t := range slices.Concat(st.tokens, st.macroNames) {
					named[t.text] = true
				}
			}
		}
	}
	return slices.DeleteFunc(readers, func(r *reader) bool { return !reached[r] })
}

// unitNames returns what a file defines for the linker, where all main programs have one name.
// A file that defines one of these again belongs to another program in the same folder.
func (r *reader) unitNames() (names []string) {
	for _, s := range r.scopes {
		switch {
		case s.parent == nil || s.parent.kind != "file" || s.last == nil || s.first.branch != nil && !s.first.branch.taken:
		case s.kind == "program":
			names = append(names, "")
		case s.kind != "block data":
			names = append(names, s.name)
		}
	}
	return names
}

func (p *program) newReader(f *file, macros []string) *reader {
	r := &reader{program: p, top: f, macros: map[string]*macro{}, macrosAreNamed: len(macros) > 0, err: f.checkIsText()}
	for _, given := range macros {
		name, body, hasBody := strings.Cut(given, "=")
		if !hasBody {
			body = "1"
		}
		r.define(name + " " + body)
	}
	return r
}

// Regions implements [rewrite.Program].
func (p *program) Regions() []rewrite.Region { return rewrite.Regions(p.marks) }

// Graph implements [rewrite.Program].
func (p *program) Graph() *rewrite.Graph { return &p.graph }

func (p *program) newEdits() map[*file]*rewrite.Edits {
	edits := map[*file]*rewrite.Edits{}
	for _, f := range p.tuned {
		edits[f] = f.newEdits()
	}
	return edits
}

func (p *program) render(edits map[*file]*rewrite.Edits) []rewrite.File {
	var files []rewrite.File
	for _, f := range p.tuned {
		files = append(files, rewrite.File{Name: f.Name, Text: []byte(f.foldLongLines(edits[f].String()))})
	}
	return files
}
