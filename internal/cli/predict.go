package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/host"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/data/matgen"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/job"
	"github.com/idem/idem/internal/setup/profile"
	"github.com/idem/idem/internal/tune/cost"
	"github.com/idem/idem/internal/tune/node/calibration"
	"github.com/idem/idem/internal/tune/search"
)

const predictName = "predict"

func (s *session) predictCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   predictName + " solve|lu|gemm ARGUMENTS",
		Short: "Estimate a job's time and memory, for its Slurm request",
		Long: `Estimate a job's time and memory, for its Slurm request.

Put predict before the job's own command line. It reads only the headers of the inputs, and
writes no file. Without a calibration in the profile, it times this machine for a few seconds.`,
		Example: "  idem predict solve gen:normal:100000 --ranks 64 --threads 8\n  idem predict gemm A.npy B.npy --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return fmt.Errorf("name the job; usage: %s", cmd.UseLine())
		},
	}
	for _, predicted := range []*cobra.Command{s.solveCommand(), s.luCommand(), s.gemmCommand()} {
		predicted.Short, predicted.Example = "Estimate the time and memory of idem "+predicted.Name(), ""
		predicted.Flags().Lookup("json").Usage = "print the estimate as JSON"
		cmd.AddCommand(predicted)
	}
	return cmd
}

func isPrediction(cmd *cobra.Command) bool {
	return cmd.HasParent() && cmd.Parent().Name() == predictName
}

// A predictable job knows its size from the headers of its inputs.
type predictable interface {
	Footprint(*job.Rank) job.Footprint
}

// An estimate is what predict prints with --json.
type estimate struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Ranks   int    `json:"ranks"`
	Grid    string `json:"grid"`
	Block   int    `json:"block"`
	Threads int    `json:"threads"`
	Seconds struct {
		Read    float64 `json:"read"`
		Compute float64 `json:"compute"`
		Write   float64 `json:"write"`
		Total   float64 `json:"total"`
	} `json:"estimated_seconds"`
	RankBytes float64 `json:"estimated_bytes_per_rank"`
	// Profile is empty after a quick calibration.
	Profile string   `json:"profile,omitempty"`
	Sbatch  []string `json:"sbatch"`
}

func (s *session) predict(settled *settings, work predictable, asJSON bool) error {
	alone := settled.Settings
	ranks := settled.Grid.Ranks()
	alone.Threads = cmp.Or(settled.Threads, settled.Kernels.Tuning.ThreadsFor(max(1, s.cpus()/ranks), ranks))
	footprint, err := job.FootprintOf(alone, work.Footprint)
	if err != nil {
		return err
	}
	if footprint.A.Type != matfile.Float64 {
		return fmt.Errorf("estimates cover only float64, and the matrices are %v", footprint.A.Type)
	}
	e := estimate{
		Format: "idem-estimate", Version: 1, Ranks: ranks, Grid: settled.Grid.String(), Block: footprint.Block, RankBytes: footprint.RankBytes,
		Threads: alone.Threads,
	}
	var rates *profile.Calibration
	if p := settled.tuned.Profile; p != nil && p.Calibration != nil {
		rates, e.Profile = p.Calibration, settled.tuned.Path
	} else {
		o := settled.tuned.Options
		o.Threads = min(e.Threads, s.cpus())
		disturbed := search.Disturbed(func() { rates, err = calibration.Measure(context.Background(), o, quickCalibration) })
		if err != nil {
			return err
		}
		if disturbed {
			s.tell("warning: other work on this machine disturbed the quick calibration, so the time may be far too high")
		}
	}
	seconds := describeJob(settled, work, footprint, e.Threads).Estimate(rates)
	e.Seconds.Read, e.Seconds.Compute, e.Seconds.Write, e.Seconds.Total = seconds.Read, seconds.Compute, seconds.Write, seconds.Total()
	e.Sbatch = e.request()
	if asJSON {
		encoder := json.NewEncoder(s.out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(e)
	}
	s.out.table([]string{
		fmt.Sprintf("layout\t%s as %s, block %d, %s a rank", count(ranks, "rank", "ranks"), e.Grid, e.Block, count(e.Threads, "thread", "threads")),
		fmt.Sprintf("time\t%s (estimate): read %s, compute %s, write %s",
			roughly(seconds.Total()), roughly(seconds.Read), roughly(seconds.Compute), roughly(seconds.Write)),
		fmt.Sprintf("memory\t%s a rank (estimate)", host.Format(e.RankBytes)),
		"calibration\t" + cmp.Or(e.Profile, "a quick one on this machine; idem tune stores a better one"),
		"request\tsbatch " + strings.Join(e.Sbatch, " "),
	})
	return nil
}

const quickCalibration = 2 * time.Second

func describeJob(settled *settings, work predictable, footprint job.Footprint, threads int) cost.Job {
	j := cost.Job{
		Method: costMethod(settled), Rows: footprint.A.Rows, Cols: footprint.A.Cols, Columns: footprint.Result.Cols,
		Layout: cost.Layout{GridRows: settled.Grid.Rows, GridCols: settled.Grid.Cols, Threads: threads, Block: footprint.Block},
	}
	b := matfile.Shape{Rows: footprint.A.Cols, Cols: footprint.Result.Cols}
	switch w := work.(type) {
	case job.GEMM:
		j.Operation, j.Slices = cost.Multiply, settled.Accuracy.SlicesFor(footprint.A.Cols)
		addInput(&j, w.A, footprint.A)
		addInput(&j, w.B, b)
		addInput(&j, w.C, footprint.Result)
		j.Output = storageOf(w.Output)
	case job.LU:
		j.Operation, j.Output = cost.Factor, storageOf(w.Output)
		addInput(&j, w.A, footprint.A)
	case job.Solve:
		single, arithmetic := w.First(settled.Arithmetic, false, b.Rows, b.Cols)
		j.Operation, j.Mixed, j.Refine = cost.Solve, single, w.Steps
		if arithmetic == arith.Ordered {
			j.Method = cost.Ordered
		}
		addInput(&j, w.A, footprint.A)
		addInput(&j, w.B, b)
		j.Output = storageOf(w.Output)
	}
	return j
}

func costMethod(s *settings) cost.Method {
	switch {
	case s.Arithmetic == arith.Ordered:
		return cost.Ordered
	case s.Method.IsOzaki():
		return cost.Ozaki
	case s.Method == engine.Expansions:
		return cost.Expansions
	case s.Method == engine.Superaccumulator:
		return cost.Superaccumulator
	}
	return cost.Certified
}

func addInput(j *cost.Job, name string, shape matfile.Shape) {
	if name == "" {
		return
	}
	in := cost.Input{Storage: storageOf(name), Entries: float64(shape.Rows) * float64(shape.Cols)}
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
		in.Bytes = float64(info.Size())
	}
	j.Inputs = append(j.Inputs, in)
}

func storageOf(name string) cost.Storage {
	switch lower := strings.ToLower(name); {
	case name == "" || strings.HasPrefix(name, matgen.Prefix):
		return cost.NoFile
	case strings.HasSuffix(lower, ".npy"):
		return cost.Binary
	case strings.HasSuffix(lower, ".gz"):
		return cost.CompressedText
	}
	return cost.Text
}

// request returns sbatch's flags. Its margins are for data that need more tiers or steps, and for the runtime and MPI.
func (e estimate) request() []string {
	const timeFactor, startMinutes, memoryFactor, runtimeBytes = 2, 1, 1.1, 128 << 20
	return []string{
		fmt.Sprintf("--ntasks=%d", e.Ranks), fmt.Sprintf("--cpus-per-task=%d", e.Threads),
		fmt.Sprintf("--mem-per-cpu=%.0fM", math.Ceil((memoryFactor*e.RankBytes+runtimeBytes)/float64(e.Threads)/(1<<20))),
		fmt.Sprintf("--time=%.0f", math.Ceil(timeFactor*e.Seconds.Total/60)+startMinutes),
	}
}

// roughly returns a time to three digits at most.
func roughly(seconds float64) string {
	switch {
	case seconds < 100:
		return fmt.Sprintf("%.3g s", math.Round(1000*seconds)/1000)
	case seconds < 6000:
		return fmt.Sprintf("%.3g min", seconds/60)
	}
	return fmt.Sprintf("%.3g h", seconds/3600)
}
