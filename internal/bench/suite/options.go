package suite

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/idem/idem/internal/base/parse"
	"github.com/idem/idem/internal/dist"
)

const (
	maxSize    = 1 << 30 // a peer's integers have 32 bits
	maxThreads = 1 << 12
)

// Options are the flags of idem bench. Zero values stand for defaults, but for Suite and Repeat.
type Options struct {
	Suite, Only string
	// These are the paths of shared libraries.
	Peer, ScaLAPACK, Loops string
	Matrices               []string
	Threads                []int
	Size, Repeat, Block    int
	Grid                   string
	JSON                   bool
}

func (o Options) check(ranks int) error {
	cluster := o.Suite == clusterSuite
	switch {
	case o.Size < 0 || o.Size > maxSize:
		return fmt.Errorf("--size must be from 1 to %d", maxSize)
	case o.Block < 0 || o.Block > maxSize:
		return fmt.Errorf("--block must be from 1 to %d", maxSize)
	case o.Repeat < 1:
		return errors.New("--repeat must be at least 1")
	case slices.ContainsFunc(o.Threads, func(t int) bool { return t < 1 || t > maxThreads }):
		return fmt.Errorf("--threads must be from 1 to %d", maxThreads)
	case cluster && ranks == 1:
		return errors.New("--suite cluster needs 2 or more ranks: start it with mpirun, mpiexec or srun")
	case !cluster && ranks > 1:
		return fmt.Errorf("--suite %s runs on one rank: use --suite cluster, or no launcher", o.Suite)
	case o.Suite != hardSuite && len(o.Matrices) > 0:
		return errors.New("--matrix needs --suite hard")
	case o.Suite != batchSuite && o.Loops != "":
		return errors.New("--loops needs --suite batch")
	case o.Suite == batchSuite && (o.Peer == "") != (o.Loops == ""):
		return errors.New("--suite batch takes --loops together with --peer, the BLAS that they call")
	case !cluster && o.ScaLAPACK != "":
		return errors.New("--scalapack needs --suite cluster")
	case cluster && (o.Peer == "") != (o.ScaLAPACK == ""):
		return errors.New("--suite cluster takes --scalapack together with --peer, the BLAS that it runs on")
	}
	return nil
}

// problems returns the suite's problems, resized and cut down to the chosen cases.
func (o Options) problems() (chosen []problem, err error) {
	suite, known := suites[o.Suite]
	if !known {
		return nil, fmt.Errorf("unknown suite %q: use node, calls, cliffs, solve, definite, blas, vectors, batch, paper, ozaki, hard or cluster", o.Suite)
	}
	pattern, err := regexp.Compile(o.Only)
	if err != nil {
		return nil, fmt.Errorf("--only: %w", err)
	}
	suite = slices.Clone(suite)
	for _, path := range o.Matrices {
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
		if o.Size > 0 {
			p.size = p.sizeFor(o.Size)
		}
		if len(p.variants) > 0 {
			chosen = append(chosen, p)
		}
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("--only %q matches none of %s", o.Only, strings.Join(skipped, ", "))
	}
	return chosen, nil
}

// gridColumns returns the width of idem's grid.
func (o Options) gridColumns(ranks int) (int, error) {
	if o.Grid == "" {
		_, cols := dist.DefaultGrid(ranks)
		return cols, nil
	}
	rows, cols, err := parse.Grid(o.Grid, ranks)
	if err != nil || rows*cols != ranks {
		return 0, fmt.Errorf("--grid %s is not PxQ with P·Q = %d, the number of ranks", o.Grid, ranks)
	}
	return cols, nil
}
