package program

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/idem/idem/internal/tune/program/harness"
	"github.com/idem/idem/internal/tune/rewrite"
)

// Original names the build of the program as it was written.
const Original = "original"

const (
	// A command hangs if it takes patience times as long as the original's, and its grace.
	patience             = 20
	runGrace, buildGrace = 5 * time.Second, 2 * time.Minute
	// keptBuilds is more than race at once.
	keptBuilds = 12
)

// A Workshop builds candidates, and judges their runs by the original's.
type Workshop struct {
	*Config
	Harness   *harness.Harness
	buildTime time.Duration
	recent    []string // the builds that [Workshop.Provide] keeps, the oldest first
}

// Workshop returns one that works in a scratch folder.
func (c *Config) Workshop(scratch string) *Workshop {
	return &Workshop{Config: c, Harness: &harness.Harness{Commands: c.Commands, Dir: scratch}}
}

// Open copies the tree, less some folders, and builds the original.
func (w *Workshop) Open(ctx context.Context, original []rewrite.File, leftOut ...string) error {
	if err := w.Harness.Adopt(ctx, w.Root, leftOut...); err != nil {
		return err
	}
	start := time.Now()
	if err := w.Harness.Build(ctx, Original, w.fromRoot(original), 0); err != nil {
		return w.fault("build", fmt.Errorf("with the original source, %w", err))
	}
	w.buildTime = time.Since(start)
	return nil
}

// fromRoot renames the files that a front end returns.
func (c *Config) fromRoot(sources []rewrite.File) []rewrite.File {
	renamed := slices.Clone(sources)
	for k, file := range sources {
		renamed[k].Name, _ = filepath.Rel(c.Root, file.Name) // It was joined to the root.
	}
	return renamed
}

// Make builds a candidate under a name.
func (w *Workshop) Make(ctx context.Context, name string, sources []rewrite.File) error {
	return w.Harness.Build(ctx, name, w.fromRoot(sources), buildGrace+patience*w.buildTime)
}

// Provide returns the name of a build of the sources, which lasts while a few others are provided.
func (w *Workshop) Provide(ctx context.Context, sources []rewrite.File) (string, error) {
	name := digestOf(sources)[:16]
	if k := slices.Index(w.recent, name); k >= 0 {
		w.recent = slices.Delete(w.recent, k, k+1)
	} else if err := w.Make(ctx, name, sources); err != nil {
		return "", errors.Join(err, w.Harness.Remove(name))
	}
	w.recent = append(w.recent, name)
	if len(w.recent) <= keptBuilds {
		return name, nil
	}
	oldest := w.recent[0]
	w.recent = w.recent[1:]
	return name, w.Harness.Remove(oldest)
}

func digestOf(sources []rewrite.File) string {
	hash := sha256.New()
	for _, file := range sources {
		_, _ = fmt.Fprintf(hash, "%q %d\n%s", filepath.Base(file.Name), len(file.Text), file.Text) // A hash takes all.
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}
