// Package golang is the front end for Go. It changes text in place, guided by
// go/types. Where it does not understand a use of a variable, that variable
// keeps its precision.
package golang

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/format"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A program is the files of one package, checked.
type program struct {
	fset      *token.FileSet
	files     []*file // those being tuned come first
	tuned     []*file
	pkg       *types.Package
	info      *types.Info
	functions map[*types.Func]*ast.FuncDecl
	names     map[string]bool // every name in use

	variables  []*types.Var
	index      map[*types.Var]int // in variables
	undeclared []string           // for each variable, why its declaration cannot change
	graph      rewrite.Graph
	sentinels  *rewrite.Sentinels[*types.Var]
	marks      []*rewrite.Mark
	regions    []*region
}

type file struct {
	rewrite.File
	syntax    *ast.File
	tuned     bool
	formatted bool // as by gofmt
}

// IsBuilt reports whether a file on disk is Go that this machine would compile.
func IsBuilt(name string) bool {
	matches, err := build.Default.MatchFile(filepath.Split(name))
	return filepath.Ext(name) == ".go" && err == nil && matches
}

// Importer returns an importer that asks the go command, run in a directory, for compiled packages.
func Importer(directory string) types.Importer {
	return importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		cmd := exec.Command("go", "list", "-export", "-f", "{{.Export}}", "--", path)
		cmd.Dir = directory
		out, err := cmd.Output()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			return nil, fmt.Errorf("go list: %s", bytes.TrimSpace(exit.Stderr))
		} else if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(out)))
	})
}

// Load reads the files to be tuned. The context, which is never changed, holds the rest of their package.
func Load(tuned, context []rewrite.File, imports types.Importer) (rewrite.Program, error) {
	p := &program{fset: token.NewFileSet(), functions: map[*types.Func]*ast.FuncDecl{}, names: map[string]bool{}, index: map[*types.Var]int{}}
	var directives [][]rewrite.Directive
	for k, source := range append(tuned[:len(tuned):len(tuned)], context...) {
		syntax, err := parser.ParseFile(p.fset, source.Name, source.Text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		f := &file{File: source, syntax: syntax, tuned: k < len(tuned)}
		if f.tuned {
			found, err := p.directives(f)
			if err != nil {
				return nil, err
			}
			pretty, err := format.Source(f.Text)
			f.formatted = err == nil && bytes.Equal(pretty, f.Text)
			p.tuned, directives = append(p.tuned, f), append(directives, found)
		}
		if f.tuned || syntax.Name.Name == p.files[0].syntax.Name.Name {
			p.files = append(p.files, f)
		}
	}
	err := p.checkTypes(imports)
	if err == nil {
		p.marks, err = rewrite.Parse(directives...)
	}
	if err != nil {
		return nil, err
	}
	p.buildGraph()
	if err := p.checkRegions(); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *program) checkTypes(imports types.Importer) error {
	p.info = &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{},
		Uses: map[*ast.Ident]types.Object{}, Scopes: map[ast.Node]*types.Scope{}}
	var syntax []*ast.File
	for _, f := range p.files {
		syntax = append(syntax, f.syntax)
	}
	var err error
	p.pkg, err = (&types.Config{Importer: imports}).Check("", p.fset, syntax, p.info)
	if err != nil {
		return err
	}
	for _, f := range p.files {
		for n := range ast.Preorder(f.syntax) {
			switch n := n.(type) {
			case *ast.Ident:
				p.names[n.Name] = true
				if p.info.Defs[n] != nil && (n.Name == "float32" || n.Name == "float64") {
					return p.at(n).Errorf("%s is given another meaning, so the precision cannot be changed", n.Name)
				}
			case *ast.FuncDecl:
				if function, ok := p.info.Defs[n.Name].(*types.Func); ok && f.tuned && n.Body != nil {
					p.functions[function] = n
				}
			}
		}
	}
	return nil
}

// sentinel allows the blank that gofmt puts into the comment above a function.
var sentinel = regexp.MustCompile(`^(?i)// ?oat:`)

func (p *program) directives(f *file) ([]rewrite.Directive, error) {
	var found []rewrite.Directive
	continued := false
	for _, group := range f.syntax.Comments {
		for _, c := range group.List {
			prefix := sentinel.FindString(c.Text)
			if prefix == "" {
				continue
			}
			start := p.offset(c.Pos())
			line := rewrite.Span{Start: rewrite.LineStart(f.Text, start), End: rewrite.LineEnd(f.Text, start)}
			if len(bytes.TrimSpace(bytes.TrimPrefix(f.Text[line.Start:start], []byte("\ufeff")))) > 0 {
				return nil, p.at(c).Errorf("a directive must stand on a line of its own")
			}
			text, more := rewrite.Continued(c.Text[len(prefix):])
			if !continued {
				found = append(found, rewrite.Directive{Position: p.at(c), Span: line})
			}
			d := &found[len(found)-1]
			if continued && d.End != line.Start {
				return nil, d.Errorf("a continued directive must go on in the next line, after //oat:")
			}
			d.Text, d.End, continued = d.Text+" "+strings.TrimPrefix(text, "&"), line.End, more
		}
	}
	return found, nil
}

type positioned interface{ Pos() token.Pos }

// at ignores line directives, since the user is to look at this very file.
func (p *program) at(n positioned) rewrite.Position {
	at := p.fset.PositionFor(n.Pos(), false)
	return rewrite.Position{File: at.Filename, Line: at.Line}
}

func (p *program) offset(pos token.Pos) int { return p.fset.File(pos).Offset(pos) }

func (p *program) span(n ast.Node) rewrite.Span {
	start := p.offset(n.Pos())
	return rewrite.Span{Start: start, End: start + int(n.End()-n.Pos())}
}

func (f *file) text(s rewrite.Span) string { return string(f.Text[s.Start:s.End]) }

// freshName returns a name like the given one that the package does not have.
func (p *program) freshName(stem string) string {
	name := stem
	for k := 2; p.names[name]; k++ {
		name = fmt.Sprint(stem, k)
	}
	p.names[name] = true
	return name
}

// Regions implements [rewrite.Program].
func (p *program) Regions() []rewrite.Region { return rewrite.Regions(p.marks) }

// Graph implements [rewrite.Program].
func (p *program) Graph() *rewrite.Graph { return &p.graph }

func (p *program) newEdits() map[*file]*rewrite.Edits {
	edits := map[*file]*rewrite.Edits{}
	for _, f := range p.tuned {
		edits[f] = rewrite.NewEdits(f.Text)
	}
	return edits
}

// render makes the edits. A file that was as gofmt leaves it stays so.
func (p *program) render(edits map[*file]*rewrite.Edits) ([]rewrite.File, error) {
	var files []rewrite.File
	for _, f := range p.tuned {
		text := []byte(edits[f].String())
		if rewrite.Newline(f.Text) == "\r\n" && !bytes.Equal(text, f.Text) {
			text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\n"), []byte("\r\n"))
		}
		if f.formatted {
			var err error
			text, err = format.Source(text)
			if err != nil {
				return nil, fmt.Errorf("the changed %s is not Go: %w", f.Name, err)
			}
		}
		files = append(files, rewrite.File{Name: f.Name, Text: text})
	}
	return files, nil
}
