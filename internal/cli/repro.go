package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/base/safefile"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/job"
)

const defaultSystem = "gen:normal:1000"

// reproOptions are those that stay fixed while the layout varies.
var reproOptions = []string{"arith", "method", "threads", "refine", "precision"}

// A layout is one way to deal a system over ranks.
type layout struct {
	grid  job.Grid
	block int
}

// A trial is a solve on one layout. Its plain digest may be missing.
type trial struct {
	run         *record.Record
	plainDigest string
}

func (s *session) reproCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "repro [A [B]]",
		Short: "Solve one system on several layouts, and check that the bits agree",
		Example: `  idem repro
  idem repro A.npy b.npy --launcher 'mpirun -n {ranks}' --rank-counts 1,4,16
  idem repro --compare laptop.json cluster.json`,
	}
	rankCounts := cmd.Flags().String("rank-counts", "1,2,3,4", "a `list` of the numbers of ranks to try")
	launcher := cmd.Flags().String("launcher", "", "start each run by this `command`, with {ranks} for their number")
	compare := cmd.Flags().Bool("compare", false, "compare the records in the given files, saved from --json")
	addOptions(cmd, reproOptions...)
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		switch {
		case !*compare:
			return arguments(0, 2)(cmd, args)
		case len(args) < 2 || cmd.Flags().NFlag() > 1:
			return errors.New("--compare takes two or more records, and no other flag")
		}
		return arguments(2, math.MaxInt)(cmd, args)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case s.tasks() > 1:
			return errors.New("repro starts its own ranks: run it once, with --launcher 'mpirun -n {ranks}'")
		case *compare:
			return s.compareRecords(args)
		}
		return s.repro(cmd, args, *rankCounts, *launcher)
	}
	return cmd
}

func (s *session) repro(cmd *cobra.Command, args []string, rankCounts, launcher string) error {
	settled, err := s.settle(cmd)
	if err != nil {
		return err
	}
	solve := settled.solve
	solve.A, solve.B = cmp.Or(optional(args, 0), defaultSystem), optional(args, 1)
	mostRanks := min(maxLocalRanks, maxLocalThreads/max(settled.Threads, 1))
	try := func(l layout) (t trial, err error) {
		settings := settled.Settings
		settings.Grid, settings.Block = l.grid, l.block
		err = s.run(cmd, settings, func(r *job.Rank, first bool) {
			if run, plainDigest := solve.RunBesidePlain(r); first {
				t = trial{run, plainDigest}
			}
		})
		return t, err
	}
	if cmd.Flags().Changed("launcher") {
		if !strings.Contains(launcher, ranksField) {
			return fmt.Errorf("--launcher: want a command with %s in it, as in 'mpirun -n %[1]s'", ranksField)
		}
		mostRanks = maxRanks
		try = func(l layout) (trial, error) { return s.launch(launcher, l, solveArguments(cmd, solve, l)) }
	}
	counts, err := parseRankCounts(rankCounts, mostRanks)
	if err != nil {
		return err
	}
	for _, name := range args {
		if _, isPipe := statPipe(name); isPipe {
			return fmt.Errorf("%s is a pipe, and repro reads its inputs many times; save it as a file", name)
		}
		if name == ":" {
			return errors.New(`a launcher would take ":" for its own; write "./:"`)
		}
	}
	checkUnchanged := watch(args)
	var order int
	if err := s.run(cmd, settled.Settings, func(r *job.Rank, _ bool) { order = solve.Order(r) }); err != nil {
		return err
	}
	var trials []trial
	for _, l := range layouts(counts, order) {
		t, err := try(l)
		err = cmp.Or(checkUnchanged(), err)
		if err != nil {
			return err
		}
		if t.run.Status == record.Singular {
			return verdict{exitUntrusted, t.run.Message}
		}
		trials = append(trials, t)
		s.presentTrial(trials)
	}
	return s.presentVerdict(trials)
}

// watch returns a function that fails once any of the files has been saved again.
func watch(paths []string) (checkUnchanged func() error) {
	versions := map[string]os.FileInfo{}
	for _, path := range paths {
		if info, err := matfile.Stat(path); err == nil {
			versions[path] = info
		}
	}
	return func() error {
		for path, before := range versions {
			if now, err := matfile.Stat(path); err != nil || !safefile.SameVersion(before, now) {
				return safefile.Locate(path, safefile.ErrChanged)
			}
		}
		return nil
	}
}

func parseRankCounts(list string, most int) (counts []int, err error) {
	for word := range strings.SplitSeq(list, ",") {
		var ranks int
		if err := parseWhole(&ranks, strings.TrimSpace(word), 1, most); err != nil {
			return nil, fmt.Errorf("--rank-counts: %w", err)
		}
		counts = append(counts, ranks)
	}
	return counts, nil
}

// layouts returns two for each number of ranks: the default grid and a column,
// with block sizes that leave every rank a share of a system of the given order.
func layouts(rankCounts []int, order int) (list []layout) {
	blocks := []int{128, 37, 64, 100, 48, 17, 32, 75}
	for _, ranks := range rankCounts {
		rows, cols := dist.DefaultGrid(ranks)
		for _, grid := range []job.Grid{{Rows: rows, Cols: cols}, {Rows: ranks, Cols: 1}} {
			widest := max(1, order/(2*max(grid.Rows, grid.Cols)))
			list = append(list, layout{grid, 1 + (blocks[len(list)%len(blocks)]-1)%widest})
		}
	}
	return list
}

// presentTrial prints the latest trial at once, since the next may take long.
func (s *session) presentTrial(trials []trial) {
	row := func(ranks, grid, block, digest, plain string) {
		s.out.line(strings.TrimRight(fmt.Sprintf("%7s  %-6s %5s   %-16s   %s", ranks, grid, block, digest, plain), " "))
	}
	t := trials[len(trials)-1]
	settings := t.run.Settings
	if len(trials) == 1 {
		a := t.run.Inputs[0]
		s.out.line(fmt.Sprintf("Solving A·x = b for %s (%d×%d), in %s arithmetic.\n", a.Name, a.Rows, a.Cols, settings.Arith))
		plainTitle := ""
		if t.plainDigest != "" {
			plainTitle = "plain Aᵀ·(A·x)"
		}
		row("ranks", "grid", "block", "idem's x", plainTitle)
	}
	row(strconv.Itoa(settings.Ranks), settings.Grid, strconv.Itoa(settings.Block), record.Abbreviate(t.run.Digest), record.Abbreviate(t.plainDigest))
}

func (s *session) presentVerdict(trials []trial) error {
	digests, plainDigests := map[string]bool{}, map[string]bool{}
	for _, t := range trials {
		digests[t.run.Digest], plainDigests[t.plainDigest] = true, true
	}
	tally := func(distinct map[string]bool) string {
		if len(distinct) == 1 {
			return fmt.Sprintf("the same bits on all %d layouts", len(trials))
		}
		return fmt.Sprintf("%d different results", len(distinct))
	}
	rows := []string{"", "idem:\t" + tally(digests)}
	if trials[0].plainDigest != "" {
		rows = append(rows, "plain floating point:\t"+tally(plainDigests))
	}
	s.out.table(rows)
	if message := trials[0].run.Message; message != "" {
		s.tell("warning: " + message)
	}
	if len(digests) > 1 {
		return errDiffers
	}
	return nil
}
