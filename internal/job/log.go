package job

import (
	"cmp"
	"time"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/data/distio"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg"
)

// A log fills in a run's record while it reads, computes and writes. Only rank
// 0's record has digests.
type log struct {
	*record.Record
	rank *Rank
}

func (r *Rank) startLog(command string) log {
	return log{&record.Record{
		Format: record.Format, Version: record.Version, Command: command, Status: record.OK,
		Outputs: []record.Matrix{}, Started: time.Now(), Program: record.ThisProgram(),
	}, r}
}

func described(role, name string, shape matfile.Shape, digest string) record.Matrix {
	m := record.Matrix{Role: role, Name: name, Rows: shape.Rows, Cols: shape.Cols, Digest: digest}
	if shape.Stack {
		m.Members = &shape.Members
	}
	if shape.Type != matfile.Float64 {
		m.Type = shape.Type.String()
	}
	return m
}

func load[T view.Number](l log, role string, in *distio.Input) dist.Matrix[T] {
	m := distio.Load[T](in, l.rank.Block, l.rank.engine.Team())
	entry := described(role, in.Name, in.Shape, "")
	if l.rank.DigestInputs {
		entry.Digest = distio.Digest(l.rank.io, m)
	}
	l.Inputs = append(l.Inputs, entry)
	return m
}

// compute times a step that takes about the given multiply-adds on all ranks together.
func (l log) compute(work float64, step func()) {
	start := time.Now()
	l.rank.Progress.Start(l.Command, work/float64(l.rank.Grid.Ranks()))
	step()
	l.rank.Progress.Stop()
	l.Tiers = record.Tiers(dist.Tiers(l.rank.engine, l.rank.io.Grid))
	if device := l.rank.engine.Options().GPU; device != nil {
		work := []float64{float64(device.TakeWork())}
		collective.AllReduce(l.rank.all(), work, dist.Add)
		l.Settings.GPU, l.GPUWork = device.Name(), &work[0]
	}
	l.Seconds.Read, l.Seconds.Compute = start.Sub(l.Started).Seconds(), time.Since(start).Seconds()
}

// computeIn is compute for a step that needs an engine of T. The work counts in multiply-adds of T.
func computeIn[T view.Number](l log, work float64, step func(e engine.Engine[T])) {
	parts := float64(scalar.Width[T]())
	l.compute(parts*parts*work, func() {
		e, release := engine.Like[T](l.rank.engine, l.rank.Arithmetic)
		defer release()
		step(e)
	})
}

func (l log) noteDeterminant(d linalg.Determinant) {
	l.Determinant = &record.Determinant{Log: record.Number(d.Log), Sign: record.Number(real(d.Sign)), SignImag: record.Number(imag(d.Sign))}
}

// A result is a matrix to record, and to write unless its path is empty.
type result struct {
	record.Matrix
	write func(*distio.Output)
}

func matrixResult[T view.Number](l log, role, path string, shape matfile.Shape, m dist.Matrix[T]) result {
	return result{
		described(role, path, shape, distio.Digest(l.rank.io, m)),
		func(out *distio.Output) { distio.WriteMatrix(out, shape, m) },
	}
}

// finish writes all the results, and publishes the record, before it lets any replace a file.
func (l log) finish(results ...result) *record.Record {
	var written []*distio.Output
	for _, result := range results {
		l.Outputs, l.Digest = append(l.Outputs, result.Matrix), results[0].Digest
		if result.Name != "" {
			out := l.rank.io.Create(result.Name)
			defer out.Discard()
			result.write(out)
			written = append(written, out)
		}
	}
	s := l.rank.Settings
	l.Settings.Arith, l.Settings.Precision = s.Arithmetic.String(), cmp.Or(l.Settings.Precision, "double")
	l.Settings.Method, l.Settings.ISA, l.Settings.Threads = s.Method.String(), s.Kernels.Name, s.Threads
	l.Settings.Ranks, l.Settings.Grid, l.Settings.Block = s.Grid.Ranks(), s.Grid.String(), s.Block
	l.Settings.Profile = s.Profile
	if s.Plan != nil {
		l.Settings.Plan = s.Plan.String()
	}
	l.Seconds.Total = time.Since(l.Started).Seconds()
	l.Seconds.Write = l.Seconds.Total - l.Seconds.Read - l.Seconds.Compute
	var err error
	if s.Publish != nil && l.rank.all().Rank() == 0 {
		err = s.Publish(l.Record)
	}
	agree.On(l.rank.all(), err)
	for _, out := range written {
		out.Commit()
	}
	return l.Record
}
