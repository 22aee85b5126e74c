package program

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/idem/idem/internal/base/parse"
	"github.com/idem/idem/internal/data/config"
	"github.com/idem/idem/internal/tune/ampt"
	"github.com/idem/idem/internal/tune/program/harness"
	"github.com/idem/idem/internal/tune/program/metric"
	"github.com/idem/idem/internal/tune/rewrite"
	"github.com/idem/idem/internal/tune/rewrite/source"
	"github.com/idem/idem/internal/tune/search"
)

// What a campaign varies.
const (
	Directives = "directives"
	Variables  = "variables"
)

// The metrics.
const (
	relative = "relative"
	normwise = "normwise"
	digits   = "digits"
	command  = "command"
)

// A Config is the file that idem oat tune reads. docs/precision.md describes its keys.
type Config struct {
	// Root is the tree that is copied. Sources, Include and Profile are named from it.
	Root             string
	Sources, Include []string
	// Flags and Database say how C is compiled.
	Flags, Database string
	// Macros are the definitions for the preprocessor, as NAME or NAME=VALUE.
	Macros []string
	harness.Commands
	harness.Case
	Sizes, Neighbors []string

	Metric          string
	MaxError, Floor float64
	search.Aim

	Vary      string // empty for Directives if there are any
	Variables []string
	Profile   string
	Coverage  float64

	Method          ampt.Method
	Runs, Repeats   int
	Seed            int
	Budget, Timeout time.Duration

	path  string
	lines map[string]int
}

// A key parses its values into a config.
type key func(values []string) error

func (c *Config) keys() map[string]key {
	return map[string]key{
		"root": text(&c.Root), "sources": list(&c.Sources), "include": list(&c.Include),
		"macros": list(&c.Macros), "flags": text(&c.Flags), "compile-commands": text(&c.Database),
		"setup": text(&c.Setup), "build": text(&c.Build), "run": text(&c.Run), "results": text(&c.Results), "timeout": duration(&c.Timeout),
		"size": text(&c.Size), "sizes": list(&c.Sizes), "input": text(&c.Input), "neighbors": list(&c.Neighbors),

		"metric": choice(&c.Metric, relative, normwise), "floor": number(&c.Floor, math.MaxFloat64), "compare": text(&c.Compare),
		"max-error": number(&c.MaxError, 1e300), "min-digits": number(&c.MaxError, 17),
		"objective": choice(&c.Objective, search.Time, search.Energy), "max-energy-ratio": number(&c.MaxEnergyRatio, 1e6),
		"meter": c.parseMeter, "idle-watts": number(&c.IdleWatts, 1e9), "core-watts": number(&c.CoreWatts, 1e9),

		"vary": choice(&c.Vary, Directives, Variables), "variables": list(&c.Variables), "profile": text(&c.Profile), "coverage": number(&c.Coverage, 1),
		"search": choice(&c.Method, ampt.Methods...), "runs": whole(&c.Runs, 1, 10_000), "repeats": whole(&c.Repeats, 1, 1000),
		"seed": whole(&c.Seed, 0, math.MaxInt32), "budget": duration(&c.Budget),
	}
}

var listKeys = []string{"sources", "include", "macros", "sizes", "neighbors", "variables"}

func text(into *string) key {
	return func(values []string) error { *into = values[0]; return nil }
}

func list(into *[]string) key {
	return func(values []string) error { *into = values; return nil }
}

func choice[T ~string](into *T, allowed ...T) key {
	return func(values []string) error {
		*into = T(strings.ToLower(values[0]))
		if !slices.Contains(allowed, *into) {
			return fmt.Errorf("want one of %v, not %.40q", allowed, values[0])
		}
		return nil
	}
}

func number(into *float64, most float64) key {
	return func(values []string) (err error) {
		*into, err = parse.Between(values[0], 0, most)
		return err
	}
}

func whole(into *int, least, most int) key {
	return func(values []string) (err error) {
		*into, err = parse.Whole(values[0], least, most)
		return err
	}
}

func duration(into *time.Duration) key {
	return func(values []string) (err error) {
		*into, err = parse.Duration(values[0])
		return err
	}
}

func (c *Config) parseMeter(values []string) error {
	c.Meter = values[0]
	return search.Aim{Meter: c.Meter}.Check()
}

// LoadConfig reads a config. An error starts with its path.
func LoadConfig(path string) (*Config, error) {
	c := &Config{Metric: relative, Coverage: 0.9, Method: ampt.Genetic, Runs: 40, Repeats: 3, Seed: 1, Budget: math.MaxInt64, path: path, lines: map[string]int{}}
	keys := c.keys()
	entries, err := config.LoadEntries(path, slices.Sorted(maps.Keys(keys)), listKeys)
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		c.lines[e.Key] = e.Line
		if err := keys[e.Key](e.Values); err != nil {
			return nil, c.fault(e.Key, err)
		}
	}
	c.Root = filepath.Clean(c.Root)
	if !filepath.IsAbs(c.Root) {
		c.Root = filepath.Join(filepath.Dir(path), c.Root)
	}
	switch {
	case c.has("compare"):
		c.Metric = command
	case c.has("min-digits"):
		c.Metric, c.MaxError = digits, metric.ForDigits(c.MaxError)
	}
	if c.has("variables") || c.has("profile") {
		c.Vary = cmp.Or(c.Vary, Variables)
	}
	return c, cmp.Or(c.checkKeys(), c.checkNames())
}

func (c *Config) has(key string) bool { return c.lines[key] > 0 }

func (c *Config) fault(key string, err error) error {
	if !c.has(key) {
		return fmt.Errorf("%s: %w", c.path, err)
	}
	return fmt.Errorf("%s:%d: %s: %w", c.path, c.lines[key], key, err)
}

func (c *Config) checkKeys() error {
	for _, key := range []string{"sources", "run"} {
		if !c.has(key) {
			return c.fault(key, fmt.Errorf("the key %s is missing", key))
		}
	}
	for _, pair := range [][2]string{{"min-digits", "max-error"}, {"min-digits", "metric"}, {"min-digits", "compare"}, {"metric", "compare"}, {"floor", "compare"}, {"variables", "profile"}} {
		if c.has(pair[0]) && c.has(pair[1]) {
			return c.fault(pair[0], fmt.Errorf("it cannot go with %s, on line %d", pair[1], c.lines[pair[1]]))
		}
	}
	switch {
	case !c.has("max-error") && !c.has("min-digits"):
		return c.fault("max-error", errors.New("the tolerance is missing: give max-error or min-digits"))
	case c.Vary == Directives && (c.has("variables") || c.has("profile")):
		return c.fault("vary", errors.New("directives say themselves what changes, so variables and profile cannot"))
	case c.Coverage == 0:
		return c.fault("coverage", errors.New("no share of the time would choose no variable"))
	case c.has("max-energy-ratio") && c.MaxEnergyRatio == 0:
		return c.fault("max-energy-ratio", errors.New("want more than 0; 0.9 asks for a tenth less energy"))
	}
	return nil
}

var sizeName = regexp.MustCompile(`^[\w.+-]{1,40}$`)

func (c *Config) checkNames() error {
	for k, name := range c.Sources {
		c.Sources[k] = filepath.Clean(name)
		if !filepath.IsLocal(name) {
			return c.fault("sources", fmt.Errorf("%.80q is not a path from the root, %s, and within it", name, c.Root))
		}
		if slices.Contains(c.Sources[:k], c.Sources[k]) {
			return c.fault("sources", fmt.Errorf("%.80q is there twice", name))
		}
	}
	if err := c.expandSources(); err != nil {
		return c.fault("sources", err)
	}
	if c.Results != "" && !filepath.IsLocal(c.Results) {
		return c.fault("results", fmt.Errorf("%.80q is not a path from the root and within it", c.Results))
	}
	for k, size := range c.Sizes {
		if !sizeName.MatchString(size) || slices.Contains(c.Sizes[:k], size) {
			return c.fault("sizes", fmt.Errorf("want different words such as 100 or 64x64, since they name files, not %.40q", size))
		}
	}
	return nil
}

// expandSources replaces each pattern, such as src/*.c, by the files that it matches and that are not yet named.
func (c *Config) expandSources() error {
	var names []string
	for _, pattern := range c.Sources {
		matches := []string{pattern}
		if strings.ContainsAny(pattern, "*?") {
			matches, _ = fs.Glob(os.DirFS(c.Root), filepath.ToSlash(pattern)) // A bad pattern matches nothing.
			matches = slices.DeleteFunc(matches, func(name string) bool { return filepath.Base(name)[0] == '.' })
		}
		if len(matches) == 0 {
			return fmt.Errorf("%.80q matches no file in %s", pattern, c.Root)
		}
		for _, name := range matches {
			name = filepath.Clean(name)
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	c.Sources = names
	return nil
}

// Read reads the sources.
func (c *Config) Read() (rewrite.Program, error) {
	request := source.Request{Names: c.Paths(c.Sources...), Include: c.Paths(c.Include...), Macros: c.Macros, Flags: c.Flags, Folder: c.Root}
	if c.Database != "" {
		request.Database = c.Paths(c.Database)[0]
	}
	return request.Load()
}

// Paths returns where names from the root lie.
func (c *Config) Paths(names ...string) (paths []string) {
	for _, name := range names {
		if !filepath.IsAbs(name) {
			name = filepath.Join(c.Root, name)
		}
		paths = append(paths, name)
	}
	return paths
}
