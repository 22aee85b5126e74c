package cli

import (
	"fmt"
	"math"
	"strconv"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/parse"
	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/job"
	"github.com/idem/idem/internal/linalg/cholesky"
	"github.com/idem/idem/internal/linalg/solve"
	"github.com/idem/idem/internal/setup/env"
	"github.com/idem/idem/internal/setup/plan"
)

const (
	maxRanks        = 1 << 20
	maxLocalRanks   = 1 << 10
	maxLocalThreads = 1 << 12 // of all the ranks in one process
	maxBlock        = 1 << 24
	maxRefine       = plan.MostSteps

	automatic = "auto"
	none      = "none"

	proveOption = "prove"
	spdOption   = "spd"
)

// switches are the options whose flags take no value.
var switches = []string{proveOption, spdOption}

// An option is a flag that a config, and perhaps the environment, can set too.
type option struct {
	name            string
	env             env.Variable
	fallback, usage string
	parse           func(s *settings, text string) error
}

var options = []option{
	{"arith", env.Arith, "exact", "the `arithmetic`: exact or ordered",
		func(s *settings, text string) (err error) {
			s.Arithmetic, err = arith.ParseArithmetic(text)
			return err
		}},
	{"method", "", automatic, "the `way` to the exact bits: auto, certified, fpe, superacc or, for gemm, ozaki and its variants",
		func(s *settings, text string) (err error) {
			s.Method, err = engine.ParseMethod(text)
			return err
		}},
	{deviceOption, "", cpuDevice, "the `device` for the large products: cpu or gpu", parseDevice},
	{"ranks", "", automatic, "run `N` ranks in this process",
		func(s *settings, text string) error { return parseCountOrAuto(&s.ranks, text, maxRanks) }},
	{"grid", "", automatic, "arrange the ranks as `PxQ`, rows by columns", parseGrid},
	{"block", "", automatic, "deal matrices in blocks of `NB` rows and columns",
		func(s *settings, text string) error { return parseCountOrAuto(&s.Block, text, maxBlock) }},
	{"threads", env.NumThreads, automatic, "use `T` threads on each rank",
		func(s *settings, text string) (err error) {
			s.Threads, err = env.ParseThreads(text)
			return err
		}},
	{"refine", "", strconv.Itoa(solve.DefaultSteps), "below 30, take at most `N` steps of refinement; else refine until every bit is certain",
		func(s *settings, text string) error { return parseWhole(&s.solve.Steps, text, 0, maxRefine) }},
	{"precision", "", automatic, "the `precision` of the first factors: auto, double, or mixed for float32",
		func(s *settings, text string) (err error) {
			s.solve.Precision, err = solve.ParsePrecision(text)
			return err
		}},
	{proveOption, "", "false", "prove the solution, with no element of chance, or exit with 3",
		func(s *settings, text string) error { return parseSwitch(&s.solve.Prove, text) }},
	{spdOption, "", "false", "A is symmetric, or Hermitian, and positive definite: factor by Cholesky's method", parseSPD},
	{"max-backward-error", "", none, "exit with 3 if the backward error exceeds `E`",
		func(s *settings, text string) error { return parseTolerance(&s.solve.MaxBackwardError, text) }},
	{"max-forward-error", "", none, "exit with 3 if the bound on the forward error exceeds `E`",
		func(s *settings, text string) error { return parseTolerance(&s.solve.MaxForwardError, text) }},
	{slicesOption, "", allSlices, "trade accuracy for time: keep `D` Ozaki slices", parseSlices},
	{productErrorOption, "", none, "keep the fewest Ozaki slices whose error bound is within `E`", parseProductError},
	{planOption, "", none, "trade accuracy for time by a precision `plan`: tuned, for the profile's, or the one in a run's record", parsePlan},
}

func parseWhole(into *int, text string, least, most int) (err error) {
	*into, err = parse.Whole(text, least, most)
	return err
}

func parseSwitch(into *bool, text string) error {
	switch text {
	case "true", "yes", "on":
		*into = true
	case "false", "no", "off":
		*into = false
	default:
		return fmt.Errorf("want true or false, not %.40q", text)
	}
	return nil
}

func parseSPD(s *settings, text string) error {
	var spd bool
	err := parseSwitch(&spd, text)
	s.solve.Algorithm = nil
	if spd {
		s.solve.Algorithm = cholesky.Algorithm
	}
	return err
}

// parseCountOrAuto stores 0 for auto.
func parseCountOrAuto(into *int, text string, most int) error {
	if text == automatic {
		*into = 0
		return nil
	}
	return parseWhole(into, text, 1, most)
}

func parseGrid(s *settings, text string) (err error) {
	s.Grid = job.Grid{}
	if text != automatic {
		s.Grid.Rows, s.Grid.Cols, err = parse.Grid(text, maxRanks)
	}
	return err
}

func parseTolerance(into **record.Number, text string) error {
	*into = nil
	if text == none {
		return nil
	}
	value, err := parse.Real([]byte(text))
	if err != nil {
		return err
	}
	if !(value >= 0) || math.IsInf(value, 0) {
		return fmt.Errorf("want a finite tolerance of at least 0, or none, not %.40q", text)
	}
	*into = new(record.Number(value))
	return nil
}
