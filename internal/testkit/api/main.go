// Command api prints what programs may rely on, one fact to a line, for .ci/api to compare with a release's.
// It leaves out what can change freely, such as the names of parameters and of internal packages.
//
// usage: go list -export -deps -f '{{.ImportPath}} {{.Export}}' PACKAGE... | api [OBJECT]
//
// OBJECT is C code with debugging information, whose constants and structures are printed too.
package main

import (
	"bufio"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"log"
	"os"
	"strings"
)

const module = "github.com/idem/idem/"

func main() {
	log.SetFlags(0)
	packages, err := loadPublic(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	printGo(packages)
	for _, object := range os.Args[1:] {
		if err := printC(object); err != nil {
			log.Fatal(err)
		}
	}
}

func isInternal(path string) bool { return strings.Contains(path+"/", "/internal/") }

// loadPublic reads lines with the path of a package and that of its export data.
func loadPublic(list io.Reader) (packages []*types.Package, err error) {
	exports := map[string]string{}
	lines := bufio.NewScanner(list)
	for lines.Scan() {
		path, file, _ := strings.Cut(lines.Text(), " ")
		exports[path] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for path := range exports {
		if strings.HasPrefix(path, module) && !isInternal(path) {
			p, err := compiled.Import(path)
			if err != nil {
				return nil, err
			}
			packages = append(packages, p)
		}
	}
	return packages, lines.Err()
}
