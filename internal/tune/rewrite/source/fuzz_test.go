package source_test

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"math/rand/v2"
	"testing"

	"github.com/idem/idem/internal/tune/rewrite"
	"github.com/idem/idem/internal/tune/rewrite/fortran"
	"github.com/idem/idem/internal/tune/rewrite/golang"
)

// eachVersion visits the first candidates of a program, and two retypings.
func eachVersion(t *testing.T, program rewrite.Program, visit func([]rewrite.File)) {
	candidates := rewrite.Candidates(program.Regions())
	for _, c := range candidates[:min(len(candidates), 24)] {
		files, err := program.Apply(c.Setting)
		must(t, err)
		visit(files)
	}
	for _, share := range []float64{0.5, 1} {
		files, err := program.Retype(drawPrecisions(program.Graph(), rand.New(rand.NewPCG(1, 0)), share))
		must(t, err)
		visit(files)
	}
}

func FuzzFortran(f *testing.F) {
	for _, name := range []string{weather, classic, modern, nests, gaps} {
		f.Add(read(f, name), name == classic)
	}
	f.Add([]byte("real(8) a(3), b\n!oat$ MixedPrecision variables\nwhere (a > b) a = a ** 2; if (b < 1d0) b = sum(a)\n!oat$ end MixedPrecision variables\nend\n"), false)
	context := []rewrite.File{{Name: "kinds.F90", Text: read(f, "testdata/weather/kinds.F90")}}
	f.Fuzz(func(t *testing.T, text []byte, fixed bool) {
		name := map[bool]string{false: "testdata/classic/f.F90", true: "testdata/classic/f.F"}[fixed]
		if program, err := fortran.Load([]rewrite.File{{Name: name, Text: text}}, context, fortran.Options{}); err == nil {
			eachVersion(t, program, func([]rewrite.File) {})
		}
	})
}

// onlyMath runs no go command while fuzzing.
type onlyMath struct{ math *types.Package }

func (m onlyMath) Import(path string) (*types.Package, error) {
	if path != "math" {
		return nil, errors.New("no such package")
	}
	return m.math, nil
}

// FuzzGo also wants each version to pass the type checker.
func FuzzGo(f *testing.F) {
	f.Add(read(f, fields))
	f.Add([]byte("package p\nfunc f(a []float64) (s float64) {\n//oat:MixedPrecision variables\nfor _, x := range a { s += x * 2 }\n//oat:end MixedPrecision variables\nreturn }\n"))
	math, err := golang.Importer(".").Import("math")
	must(f, err)
	f.Fuzz(func(t *testing.T, text []byte) {
		if program, err := golang.Load([]rewrite.File{{Name: "f.go", Text: text}}, nil, onlyMath{math}); err == nil {
			eachVersion(t, program, func(files []rewrite.File) { must(t, typeCheck(files[0], onlyMath{math})) })
		}
	})
}

func typeCheck(f rewrite.File, imports types.Importer) error {
	set := token.NewFileSet()
	syntax, err := parser.ParseFile(set, f.Name, f.Text, 0)
	if err == nil {
		_, err = (&types.Config{Importer: imports}).Check("", set, []*ast.File{syntax}, nil)
	}
	if err != nil {
		return fmt.Errorf("%w, in\n%s", err, f.Text)
	}
	return nil
}
