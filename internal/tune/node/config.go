package node

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/idem/idem/internal/base/parse"
	"github.com/idem/idem/internal/data/config"
	"github.com/idem/idem/internal/tune/search"
)

// DefaultBudget is the time of a tuning whose config gives none.
const DefaultBudget = 3 * time.Minute

const (
	leastBudget, mostBudget = time.Second, 24 * time.Hour
	leastSize, mostSize     = 16, 1 << 16
	mostSizes               = 32
)

// Config is what the user asks of a tuning. docs/tuning.md describes its keys.
type Config struct {
	Budget time.Duration
	// Parts names the settings and stages to tune, or is nil for all.
	Parts []string
	// The sizes rise. Where they are nil, they follow the budget.
	GEMMSizes, LUSizes []int
	Exhaustive         bool
	Seed               uint64
	// GPU adds the parts that need a GPU.
	GPU bool
	search.Aim
	// MaxError is the tolerance of the precision plan, or 0 for no plan. PlanMatrix may be empty.
	MaxError   float64
	PlanMatrix string
}

var configKeys = map[string]func(c *Config, text string) error{
	"budget":      (*Config).parseBudget,
	"parts":       (*Config).setParts,
	"max-error":   (*Config).setMaxError,
	"plan-matrix": (*Config).setPlanMatrix,
	"gemm-sizes":  func(c *Config, text string) error { return parseSizes(&c.GEMMSizes, text) },
	"lu-sizes":    func(c *Config, text string) error { return parseSizes(&c.LUSizes, text) },
	"search": func(c *Config, text string) error {
		c.Exhaustive = text == "exhaustive"
		if !c.Exhaustive && text != "guided" {
			return fmt.Errorf("want guided or exhaustive, not %.40q", text)
		}
		return nil
	},
	"device": func(c *Config, text string) error {
		c.GPU = text == "gpu"
		if !c.GPU && text != "cpu" {
			return fmt.Errorf("want cpu or gpu, not %.40q", text)
		}
		return nil
	},
	"seed": func(c *Config, text string) (err error) {
		c.Seed, err = strconv.ParseUint(text, 10, 64)
		if err != nil {
			return fmt.Errorf("want a whole number, not %.40q", text)
		}
		return nil
	},
	"objective":        func(c *Config, text string) error { c.Objective = search.Objective(text); return c.Check() },
	"meter":            func(c *Config, text string) error { c.Meter = text; return c.Check() },
	"max-energy-ratio": func(c *Config, text string) error { return parsePositive(&c.MaxEnergyRatio, text) },
	"idle-watts":       func(c *Config, text string) error { return parsePositive(&c.IdleWatts, text) },
	"core-watts":       func(c *Config, text string) error { return parsePositive(&c.CoreWatts, text) },
}

// LoadConfig reads a config file, or returns the defaults if path is empty.
func LoadConfig(path string) (Config, error) {
	c := Config{Budget: DefaultBudget}
	if path == "" {
		return c, nil
	}
	settings, err := config.LoadEntries(path, slices.Sorted(maps.Keys(configKeys)), []string{"parts", "gemm-sizes", "lu-sizes"})
	for _, s := range settings {
		err := configKeys[s.Key](&c, strings.ToLower(strings.Join(s.Values, ",")))
		err = cmp.Or(err, c.Check())
		if err != nil {
			return c, fmt.Errorf("%s:%d: %s: %w", path, s.Line, s.Key, err)
		}
	}
	if err == nil && c.MaxError == 0 && (slices.Contains(c.Parts, planPart) || c.PlanMatrix != "") {
		err = fmt.Errorf("%s: a precision plan needs max-error", path)
	}
	if err == nil && !c.GPU && slices.ContainsFunc(c.Parts, needsGPU) {
		err = fmt.Errorf("%s: the parts for a GPU need device: gpu", path)
	}
	return c, err
}

func (c *Config) parseBudget(text string) error {
	budget, err := parse.Duration(text)
	if err != nil {
		return err
	}
	return c.SetBudget(budget)
}

// SetBudget refuses a time that no tuning can keep to.
func (c *Config) SetBudget(budget time.Duration) error {
	if budget < leastBudget || budget > mostBudget {
		return fmt.Errorf("want a time from 1s to 24h, not %v", budget)
	}
	c.Budget = budget
	return nil
}

func items(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }

func (c *Config) setParts(text string) error {
	if text == "all" {
		return nil
	}
	c.Parts = items(text)
	for _, part := range c.Parts {
		if !slices.Contains(partNames(), part) {
			return fmt.Errorf("want all, or some of %s, not %.40q", strings.Join(partNames(), ", "), part)
		}
	}
	if len(c.Parts) == 0 {
		return errors.New("the list is empty")
	}
	return nil
}

func (c *Config) wants(part string) bool {
	return (c.Parts == nil || slices.Contains(c.Parts, part)) && (part != planPart || c.MaxError > 0) && (c.GPU || !needsGPU(part))
}

func parseSizes(into *[]int, text string) error {
	if text == "auto" {
		return nil
	}
	for _, item := range items(text) {
		size, err := parse.Whole(item, leastSize, mostSize)
		if err != nil {
			return err
		}
		*into = append(*into, size)
	}
	*into = slices.Compact(slices.Sorted(slices.Values(*into)))
	if len(*into) == 0 || len(*into) > mostSizes {
		return fmt.Errorf("want from 1 to %d sizes", mostSizes)
	}
	return nil
}

func parsePositive(into *float64, text string) (err error) {
	if text == "none" {
		return nil
	}
	*into, err = parse.Real([]byte(text))
	if err == nil && !(*into > 0) {
		err = fmt.Errorf("want a number above 0, or none, not %.40q", text)
	}
	return err
}
