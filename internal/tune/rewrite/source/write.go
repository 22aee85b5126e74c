package source

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/idem/idem/internal/base/safefile"
	"github.com/idem/idem/internal/tune/rewrite"
)

// Write saves the files of each candidate in a directory of its name. It writes
// nothing if one of them would take the place of a source file.
func Write(directory string, program rewrite.Program, candidates []rewrite.Candidate) error {
	sources, err := program.Apply(nil)
	if err != nil {
		return err
	}
	target := func(c rewrite.Candidate, f rewrite.File) string {
		return filepath.Join(directory, c.Name, filepath.Base(f.Name))
	}
	for k, f := range sources {
		for _, other := range sources[:k] {
			if filepath.Base(f.Name) == filepath.Base(other.Name) {
				return fmt.Errorf("%s and %s would be written to one file", other.Name, f.Name)
			}
		}
		for _, c := range candidates {
			if safefile.SameTarget(target(c, f), f.Name) {
				return fmt.Errorf("the candidate %s would replace %s itself; choose another directory", c.Name, f.Name)
			}
		}
	}
	for _, c := range candidates {
		changed, err := program.Apply(c.Setting)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Join(directory, c.Name), 0o777); err != nil {
			return err
		}
		for _, f := range changed {
			if err := safefile.Replace(target(c, f), func(w io.Writer) error {
				_, err := w.Write(f.Text)
				return err
			}); err != nil {
				return err
			}
		}
	}
	return nil
}
