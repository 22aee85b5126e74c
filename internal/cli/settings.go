package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/data/config"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/job"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/setup/env"
	"github.com/idem/idem/internal/setup/profile"
)

// settings are the values of a command's options.
type settings struct {
	job.Settings
	solve   job.Solve
	ranks   int // as given; Grid has the last word
	tuned   profile.InForce
	sources map[string]source
}

// A source is one place that gives an option's value.
type source struct {
	precedence
	place, text string
}

type precedence int

const (
	byDefault precedence = iota
	byConfig
	byEnvironment
	byFlag
)

// noOption marks a flag that only shares its name with an option, so that no config sets it.
const noOption = "no option"

// addOptions gives cmd the named options, and --config.
func addOptions(cmd *cobra.Command, names ...string) {
	cmd.Flags().SortFlags = false
	for _, o := range options {
		switch {
		case !slices.Contains(names, o.name):
		case slices.Contains(switches, o.name):
			cmd.Flags().Bool(o.name, false, o.usage)
		default:
			cmd.Flags().String(o.name, o.fallback, o.usage)
		}
	}
	cmd.Flags().Var(new(fileName), "config", "read settings from a YAML `file`")
}

// settle resolves cmd's options, and leaves the outcome in its flags too.
func (s *session) settle(cmd *cobra.Command) (*settings, error) {
	fromConfig, err := loadConfig(cmd)
	if err != nil {
		return nil, err
	}
	settled := &settings{sources: map[string]source{}}
	for _, o := range options {
		if err := settled.resolve(cmd, o, fromConfig); err != nil {
			return nil, err
		}
	}
	settled.solve.ArithmeticGiven = settled.sources["arith"].precedence > byDefault
	if err := settled.settleOzaki(cmd); err != nil {
		return nil, err
	}
	settled.tuned, err = s.inForce()
	if err != nil {
		return nil, err
	}
	settled.Kernels, settled.Selector, settled.Profile = settled.tuned.Options.Kernels, settled.tuned.Options.Selector, settled.tuned.Path
	settled.GPUSelector = settled.tuned.Options.GPUSelector
	tasks := s.tasks()
	if isPrediction(cmd) {
		tasks = anyTasks
	}
	if err := settled.chooseGrid(tasks); err != nil {
		return nil, err
	}
	if cmd.Flags().Lookup("grid") != nil {
		_ = cmd.Flags().Set("grid", settled.Grid.String()) // a string flag takes any value
		_ = cmd.Flags().Set("ranks", strconv.Itoa(settled.Grid.Ranks()))
	}
	return settled, nil
}

func loadConfig(cmd *cobra.Command) (map[string]source, error) {
	if !cmd.Flags().Changed("config") {
		return nil, nil
	}
	path := cmd.Flag("config").Value.String()
	var keys []string
	for _, o := range options {
		keys = append(keys, o.name)
	}
	list, err := config.Load(path, keys)
	sources := map[string]source{}
	for _, setting := range list {
		sources[setting.Key] = source{byConfig, fmt.Sprintf("%s:%d: %s", path, setting.Line, setting.Key), setting.Value}
	}
	return sources, err
}

// resolve parses each of an option's sources, the strongest last. One config may
// serve all commands, so an option that cmd lacks is checked and then dropped.
func (s *settings) resolve(cmd *cobra.Command, o option, fromConfig map[string]source) error {
	fallback := source{byDefault, "--" + o.name, o.fallback}
	sources := []source{fallback, cmp.Or(fromConfig[o.name], fallback)}
	flag := cmd.Flags().Lookup(o.name)
	if flag != nil && flag.Annotations[noOption] != nil {
		flag = nil
	}
	switch text := o.env.Text(); {
	case flag == nil:
		sources = append(sources, fallback)
	case flag.Changed:
		sources = append(sources, source{byFlag, fallback.place, flag.Value.String()})
	case text != "":
		sources = append(sources, source{byEnvironment, string(o.env), text})
	}
	for _, from := range sources {
		from.text = strings.ToLower(strings.TrimSpace(from.text))
		if err := o.parse(s, from.text); err != nil {
			return fmt.Errorf("%s: %w", from.place, err)
		}
		s.sources[o.name] = from
	}
	if flag == nil {
		return nil
	}
	if slices.Contains(switches, o.name) {
		var on bool
		_ = parseSwitch(&on, s.sources[o.name].text) // It has passed above.
		return flag.Value.Set(strconv.FormatBool(on))
	}
	return flag.Value.Set(s.sources[o.name].text)
}

func (s *session) chooseKernels() (*kernel.Set, error) {
	set, warning, err := env.Kernels()
	if warning != "" {
		s.tell("warning: " + warning)
	}
	return set, err
}

// anyTasks stands for a launcher that is yet to start the job.
const anyTasks = 0

// chooseGrid reconciles the ranks, the grid and the launcher's tasks. Of the first
// two, the one from the stronger source wins.
func (s *settings) chooseGrid(tasks int) error {
	ranksFrom, gridFrom := s.sources["ranks"], s.sources["grid"]
	ranks, from := s.ranks, ranksFrom
	switch gridRanks := s.Grid.Ranks(); {
	case gridRanks == 0:
	case ranks == 0, ranks == gridRanks, gridFrom.precedence > ranksFrom.precedence:
		ranks, from = gridRanks, gridFrom
	case gridFrom.precedence == ranksFrom.precedence:
		return fmt.Errorf("%s: a %v grid does not fit %s", gridFrom.place, s.Grid, count(ranks, "rank", "ranks"))
	}
	switch ranks = cmp.Or(ranks, tasks, 1); {
	case tasks > 1 && ranks != tasks:
		return fmt.Errorf("%s: %s asks for %s, but the launcher started %d", from.place, from.text, count(ranks, "rank", "ranks"), tasks)
	case tasks == 1 && ranks > maxLocalRanks:
		return fmt.Errorf("%s: one process runs at most %d ranks, not %d; use mpirun or srun for more", from.place, maxLocalRanks, ranks)
	case tasks == 1 && ranks*s.Threads > maxLocalThreads:
		return fmt.Errorf("one process runs at most %d threads, not %d on each of %d ranks", maxLocalThreads, s.Threads, ranks)
	}
	if s.Grid.Ranks() != ranks {
		s.Grid.Rows, s.Grid.Cols = dist.DefaultGrid(ranks)
	}
	return nil
}

// cpus returns how many CPUs this process may keep busy.
func (s *session) cpus() int {
	if s.world != nil {
		return s.world.Threads
	}
	return runtime.GOMAXPROCS(0)
}
