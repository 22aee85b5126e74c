package tune

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/idem/idem/internal/tune/rewrite"
	"github.com/idem/idem/internal/tune/rewrite/source"
)

// GenerateOptions steer [Generate].
type GenerateOptions struct {
	// Sources are the files with directives, all in one language.
	Sources []string
	// Include lists more directories whose modules, included files and callers are read.
	Include []string
	// Flags are those with which C, C++ or CUDA is compiled, as on a command line.
	Flags string
	// Macros are the definitions for the preprocessor, as NAME or NAME=VALUE. With none, all its branches are changed.
	Macros []string
	// Output is the directory in which each candidate gets one of its own.
	Output string
}

// A Candidate is one version of the sources.
type Candidate struct {
	// Name is that of its Directory, which holds the changed files. Description says what changes.
	Name, Directory, Description string
}

// Generate writes the candidates that the sources' directives describe. docs/directives.md lists those.
func Generate(ctx context.Context, o GenerateOptions) ([]Candidate, error) {
	if o.Output == "" {
		return nil, errors.New("generating candidates needs an output directory")
	}
	program, err := source.Request{Names: o.Sources, Include: o.Include, Macros: o.Macros, Flags: o.Flags}.Load()
	if err != nil {
		return nil, err
	}
	regions := program.Regions()
	if len(regions) == 0 {
		return nil, fmt.Errorf("%s has no directive that marks a region", o.Sources[0])
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	candidates := rewrite.Candidates(regions)
	if err := source.Write(o.Output, program, candidates); err != nil {
		return nil, err
	}
	written := make([]Candidate, len(candidates))
	for k, c := range candidates {
		written[k] = Candidate{Name: c.Name, Directory: filepath.Join(o.Output, c.Name), Description: c.Describe(regions)}
	}
	return written, nil
}
