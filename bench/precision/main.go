// Command precision compares AMPT-GA with its baselines, and with itself less each component, on the
// programs in examples/precision. It prints the tables of docs/precision.md. Run it from the project's root:
//
//	go run ./bench/precision [flags] [EXAMPLE | CONFIG:LOOSE,MIDDLE,TIGHT]...
//
// A config of any other program is studied at the three tolerances after it, with all components.
//
// All searches advance together, in waves. Each wave builds the vectors that any search asks for
// and none has had, and then times them on an idle machine. A search is charged for every vector
// that it asks for, and sees no other. The study resumes from its folder.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// An example is studied at three tolerances, from loose to tight. The components are switched off at the middle one.
type example struct {
	name, config string // which is empty for one of the project's
	tolerances   [3]float64
}

var examples = []example{
	{"cloud", "", [3]float64{1e-3, 1e-5, 1e-6}},
	{"shock", "", [3]float64{1e-3, 1e-5, 1e-6}},
	{"particles", "", [3]float64{1e-3, 1e-5, 1e-7}},
	{"backprop", "", [3]float64{1e-3, 1e-5, 1e-7}},
}

type options struct {
	dir, step                             string
	runs, longShare, seeds, repeats, jobs int
	limit                                 time.Duration
}

// exitUnfinished is the code of a single step that leaves more to do.
const exitUnfinished = 3

func main() {
	var o options
	flag.StringVar(&o.dir, "dir", "build/precision-study", "the `folder` of the builds and measurements")
	flag.StringVar(&o.step, "step", "", "only `build` or time one wave, for a machine that must be reserved for timing; exits with 3 if there is more to do")
	flag.IntVar(&o.runs, "runs", 12, "the budget of a search")
	flag.IntVar(&o.longShare, "long", 3, "how many times that budget the naive GA and the second delta debugging have")
	flag.IntVar(&o.seeds, "seeds", 3, "the seeds of each search")
	flag.IntVar(&o.repeats, "repeats", 3, "the timings of a vector, of which the least counts")
	flag.IntVar(&o.jobs, "jobs", runtime.GOMAXPROCS(0), "the builds at once")
	flag.DurationVar(&o.limit, "limit", time.Hour, "the time after which a step leaves the rest of its wave to the next")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	finished, err := run(ctx, o, flag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "precision:", err)
		os.Exit(2)
	}
	if !finished {
		os.Exit(exitUnfinished)
	}
}

func run(ctx context.Context, o options, names []string) (finished bool, err error) {
	if !slices.Contains([]string{"", "build", "time"}, o.step) || min(o.runs, o.longShare, o.seeds, o.repeats, o.jobs) < 1 {
		return false, errors.New("the step is build or time, and the counts are at least 1")
	}
	chosen, err := choose(names)
	if err != nil {
		return false, err
	}
	var studies []*study
	for _, e := range chosen {
		s, err := openStudy(e, o)
		if err != nil {
			return false, err
		}
		studies = append(studies, s)
	}
	for again := true; again; again = !finished && o.step == "" {
		finished = true
		deadline := time.Now().Add(o.limit)
		for _, s := range studies {
			if o.step != "time" {
				err = s.build(ctx)
			}
			if o.step != "build" && err == nil {
				err = s.time(ctx, deadline)
			}
			err = errors.Join(err, s.save())
			if err != nil {
				return false, fmt.Errorf("%s: %w", s.name, err)
			}
			finished = finished && s.Finished
		}
	}
	if finished {
		printTables(os.Stdout, studies)
	}
	return finished, nil
}

func choose(names []string) (chosen []example, err error) {
	if len(names) == 0 {
		return examples, nil
	}
	for _, name := range names {
		if k := slices.IndexFunc(examples, func(e example) bool { return e.name == name }); k >= 0 {
			chosen = append(chosen, examples[k])
			continue
		}
		config, tolerances, _ := strings.Cut(name, ":")
		e := example{name: strings.TrimSuffix(filepath.Base(config), ".yaml"), config: config}
		if _, err := fmt.Sscanf(tolerances, "%g,%g,%g", &e.tolerances[0], &e.tolerances[1], &e.tolerances[2]); err != nil {
			return nil, fmt.Errorf("%q is no example, nor a config with three tolerances, as in my.yaml:1e-3,1e-5,1e-7", name)
		}
		chosen = append(chosen, e)
	}
	return chosen, nil
}
