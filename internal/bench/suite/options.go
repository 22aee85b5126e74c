package suite

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/idem/idem/internal/dist"
)

const (
	maxSize    = 1 << 30 // a peer's integers have 32 bits
	maxThreads = 1 << 12
)

// options are the command's flags. Zero values stand for defaults.
type options struct {
	suite, only             string
	peerPath, scalapackPath string
	loopsPath               string
	matrices                []string
	threads                 []int
	size, repeat, block     int
	grid                    string
	json                    bool
}

func (o options) check(ranks int) error {
	cluster := o.suite == clusterSuite
	switch {
	case o.size < 0 || o.size > maxSize:
		return fmt.Errorf("--size must be from 1 to %d", maxSize)
	case o.block < 0 || o.block > maxSize:
		return fmt.Errorf("--block must be from 1 to %d", maxSize)
	case o.repeat < 1:
		return errors.New("--repeat must be at least 1")
	case slices.ContainsFunc(o.threads, func(t int) bool { return t < 1 || t > maxThreads }):
		return fmt.Errorf("--threads must be from 1 to %d", maxThreads)
	case cluster && ranks == 1:
		return errors.New("--suite cluster needs 2 or more ranks: start it with mpirun, mpiexec or srun")
	case !cluster && ranks > 1:
		return fmt.Errorf("--suite %s runs on one rank: use --suite cluster, or no launcher", o.suite)
	case o.suite != hardSuite && len(o.matrices) > 0:
		return errors.New("--matrix needs --suite hard")
	case o.suite != batchSuite && o.loopsPath != "":
		return errors.New("--loops needs --suite batch")
	case o.suite == batchSuite && (o.peerPath == "") != (o.loopsPath == ""):
		return errors.New("--suite batch takes --loops together with --peer, the BLAS that they call")
	case !cluster && o.scalapackPath != "":
		return errors.New("--scalapack needs --suite cluster")
	case cluster && (o.peerPath == "") != (o.scalapackPath == ""):
		return errors.New("--suite cluster takes --scalapack together with --peer, the BLAS that it runs on")
	}
	return nil
}

// problems returns the suite's problems, resized and cut down to the chosen cases.
func (o options) problems() (chosen []problem, err error) {
	suite, known := suites[o.suite]
	if !known {
		return nil, fmt.Errorf("unknown suite %q: use node, blas, vectors, batch, paper, ozaki, hard or cluster", o.suite)
	}
	pattern, err := regexp.Compile(o.only)
	if err != nil {
		return nil, fmt.Errorf("--only: %w", err)
	}
	suite = slices.Clone(suite)
	for _, path := range o.matrices {
		p, err := fileProblem(path)
		if err != nil {
			return nil, err
		}
		suite = append(suite, p)
	}
	var skipped []string
	for _, p := range suite {
		variants := p.variants
		p.variants = nil
		for _, v := range variants {
			if name := p.caseName(v); pattern.MatchString(name) {
				p.variants = append(p.variants, v)
			} else {
				skipped = append(skipped, name)
			}
		}
		if o.size > 0 {
			p.size = p.sizeFor(o.size)
		}
		if len(p.variants) > 0 {
			chosen = append(chosen, p)
		}
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("--only %q matches none of %s", o.only, strings.Join(skipped, ", "))
	}
	return chosen, nil
}

// gridColumns returns the width of idem's grid.
func (o options) gridColumns(ranks int) (int, error) {
	if o.grid == "" {
		_, cols := dist.DefaultGrid(ranks)
		return cols, nil
	}
	p, q, _ := strings.Cut(strings.ToLower(o.grid), "x")
	rows, rowsErr := strconv.Atoi(p)
	cols, colsErr := strconv.Atoi(q)
	if rowsErr != nil || colsErr != nil || cols < 1 || ranks%cols != 0 || rows != ranks/cols {
		return 0, fmt.Errorf("--grid %s is not PxQ with P·Q = %d, the number of ranks", o.grid, ranks)
	}
	return cols, nil
}
