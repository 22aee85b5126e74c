// Package fortran is the front end for free-form Fortran. It changes text in
// place, token by token, and treats every branch of the preprocessor alike.
// Where it does not understand a use of a variable, that variable keeps its precision.
package fortran

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A program is Fortran source, read and checked.
type program struct {
	mutex          sync.Mutex // names are resolved on demand
	tuned, context []*file
	statements     []*statement
	inclusions     int

	modules    map[string]*scope
	externals  *scope
	interfaces map[string]bool // the names of interface bodies
	macros     map[string]bool
	// unseen holds the names in macros and, with line 0, in files that could not be read.
	unseen map[string]rewrite.Position

	variables []*symbol
	index     map[*symbol]int // in variables
	graph     rewrite.Graph
	marks     []*rewrite.Mark
	regions   []*region
	names     map[string]bool // every name in use
	copyNames map[*symbol]string
}

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
}

// IsFreeForm reports whether a file's name is that of free-form source.
func IsFreeForm(name string) bool { return hasExtension(name, ".f90", ".f95", ".f03", ".f08", ".f18") }

// IsFixedForm reports whether a file's name is that of fixed-form source.
func IsFixedForm(name string) bool { return hasExtension(name, ".f", ".for", ".ftn", ".f77") }

// IsContext reports whether a file may matter to the files beside it.
func IsContext(name string) bool {
	return IsFreeForm(name) || IsFixedForm(name) || hasExtension(name, ".h", ".inc", ".fi", ".fh", ".h90")
}

// Load reads the files to be tuned. The context, which is never changed, holds
// their modules, the files that they include, and their callers.
func Load(tuned, context []rewrite.File) (rewrite.Program, error) {
	p := &program{modules: map[string]*scope{}, externals: newScope("", "", nil), interfaces: map[string]bool{},
		macros: map[string]bool{}, unseen: map[string]rewrite.Position{}, index: map[*symbol]int{}, copyNames: map[*symbol]string{}}
	for _, f := range context {
		p.context = append(p.context, &file{File: f})
	}
	if err := p.read(&file{File: rewrite.File{Text: []byte(intrinsicModules)}}); err != nil {
		return nil, err
	}
	var directives [][]rewrite.Directive
	for _, source := range tuned {
		f := &file{File: source, tuned: true}
		if err := p.read(f); err != nil {
			return nil, err
		}
		p.tuned, directives = append(p.tuned, f), append(directives, f.directives)
	}
	for _, f := range p.context {
		if IsFixedForm(f.Name) || IsFreeForm(f.Name) && p.read(f) != nil {
			for word := range strings.FieldsFuncSeq(strings.ToLower(string(f.Text)), func(c rune) bool { return !isNamePart(byte(c)) }) {
				if _, known := p.unseen[word]; !known {
					p.unseen[word] = rewrite.Position{File: f.Name}
				}
			}
		}
	}
	p.buildGraph()
	var err error
	if p.marks, err = rewrite.Parse(directives...); err != nil {
		return nil, err
	}
	if err := p.checkRegions(); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *program) read(f *file) error {
	lines, err := f.scan()
	if err != nil {
		return err
	}
	r := reader{program: p, place: place{scope: newScope("", "", nil)}}
	if r.read(f, lines, nil); r.construct != nil {
		r.fail(r.construct.first, "this %s has no end", r.construct.kind)
	}
	return r.err
}

// Regions implements [rewrite.Program].
func (p *program) Regions() []rewrite.Region { return rewrite.Regions(p.marks) }

// Graph implements [rewrite.Program].
func (p *program) Graph() *rewrite.Graph { return &p.graph }

func (p *program) newEdits() map[*file]*rewrite.Edits {
	edits := map[*file]*rewrite.Edits{}
	for _, f := range p.tuned {
		edits[f] = rewrite.NewEdits(f.Text)
		for _, line := range f.bare {
			edits[f].Wrap(line, "!oat$ ", "")
		}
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
