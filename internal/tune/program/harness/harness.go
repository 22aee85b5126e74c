// Package harness builds and runs a user's program, with the user's commands, in copies of its tree.
package harness

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/idem/idem/internal/base/parse"
	"github.com/idem/idem/internal/base/safefile"
	"github.com/idem/idem/internal/tune/program/metric"
	"github.com/idem/idem/internal/tune/rewrite"
)

// Commands are lines for sh. Only Run is needed.
type Commands struct {
	// Setup runs once, in the copy from which each candidate's is made.
	Setup, Build, Run string
	// Compare prints the error of the file $OAT_RESULTS, given the original's in $OAT_REFERENCE.
	Compare string
	// Results is the file that Run writes, or is empty for its standard output.
	Results string
}

// A Harness keeps each build in a folder of Dir, under a name of the caller's. Builds may go on at once.
type Harness struct {
	Commands
	Dir string
}

// A Case is what a run is told, in $OAT_SIZE and $OAT_INPUT.
type Case struct{ Size, Input string }

func (c Case) environment() []string { return []string{"OAT_SIZE=" + c.Size, "OAT_INPUT=" + c.Input} }

// An Output is what a run left.
type Output struct {
	Results []byte
	// Seconds is the time that the program reported, or else its Wall time.
	Seconds float64
	Wall    time.Duration
}

func (h *Harness) template() string         { return filepath.Join(h.Dir, "template") }
func (h *Harness) place(name string) string { return filepath.Join(h.Dir, "build-"+name) }

// Adopt copies the user's tree, less some folders in it, and sets the copy up.
func (h *Harness) Adopt(ctx context.Context, root string, leftOut ...string) error {
	if err := copyTree(ctx, h.template(), root, append(leftOut, h.Dir)); err != nil {
		return err
	}
	_, err := command{"setup", h.Setup, h.template(), nil}.run(ctx, 0)
	return err
}

// Build makes a fresh copy with some files replaced, and builds there. A limit of 0 is none.
func (h *Harness) Build(ctx context.Context, name string, sources []rewrite.File, limit time.Duration) error {
	if err := errors.Join(h.Remove(name), copyTree(ctx, h.place(name), h.template(), nil)); err != nil {
		return err
	}
	// A root lets no link lead a write out of the copy.
	root, err := os.OpenRoot(h.place(name))
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range sources {
		if err := errors.Join(root.Remove(file.Name), root.WriteFile(file.Name, file.Text, 0o666)); err != nil {
			return err
		}
	}
	_, err = command{"build", h.Commands.Build, h.place(name), nil}.run(ctx, limit)
	return err
}

// Remove deletes a build.
func (h *Harness) Remove(name string) error { return os.RemoveAll(h.place(name)) }

var secondsLine = regexp.MustCompile(`(?im)^[ \t]*seconds[ \t:=]+(\S+)[ \t\r]*$`)

// Run runs a build once. A limit of 0 is none.
func (h *Harness) Run(ctx context.Context, name string, c Case, limit time.Duration) (Output, error) {
	if err := h.removeResults(name); err != nil {
		return Output{}, err
	}
	done, err := command{"run", h.Commands.Run, h.place(name), c.environment()}.run(ctx, limit)
	if err != nil {
		return Output{}, err
	}
	out := Output{Results: secondsLine.ReplaceAll(done.stdout, nil), Wall: done.wall}
	reports := secondsLine.FindAllSubmatch(bytes.Join([][]byte{done.stdout, done.stderr}, []byte("\n")), -1)
	for _, report := range reports {
		seconds, err := parse.Real(report[1])
		if err != nil {
			return out, fmt.Errorf("its seconds: %w", err)
		}
		out.Seconds += seconds
	}
	if reports == nil {
		out.Seconds = done.wall.Seconds()
	} else if !(out.Seconds > 0 && out.Seconds < 1e9) {
		return out, fmt.Errorf("it reports %g seconds; give it enough work for its clock", out.Seconds)
	}
	if h.Results != "" {
		out.Results, err = safefile.ReadSmall(filepath.Join(h.place(name), h.Results), mostOutput)
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("the run did not write %s", h.Results)
		}
	}
	return out, err
}

// removeResults keeps an earlier run's results from passing for the next one's.
func (h *Harness) removeResults(name string) error {
	if h.Results == "" {
		return nil
	}
	root, err := os.OpenRoot(h.place(name))
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.Remove(h.Results); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Compare returns the last number that the user's command prints of a build's results.
func (h *Harness) Compare(ctx context.Context, name string, c Case, results, reference []byte, limit time.Duration) (float64, error) {
	environment := c.environment()
	for variable, text := range map[string][]byte{"OAT_RESULTS": results, "OAT_REFERENCE": reference} {
		path := filepath.Join(h.place(name), "."+variable)
		if err := os.WriteFile(path, text, 0o666); err != nil {
			return 0, err
		}
		environment = append(environment, variable+"="+path)
	}
	done, err := command{"comparison", h.Commands.Compare, h.place(name), environment}.run(ctx, limit)
	if err != nil {
		return 0, err
	}
	printed, err := metric.Read(done.stdout)
	numbers := metric.Values(printed)
	if err != nil || len(numbers) == 0 || numbers[len(numbers)-1] < 0 {
		return 0, fmt.Errorf("the comparison must print a finite error of at least 0, not %.60q", done.stdout)
	}
	return numbers[len(numbers)-1], nil
}
