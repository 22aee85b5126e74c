package program

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/idem/idem/internal/base/safefile"
	"github.com/idem/idem/internal/tune/ampt"
	"github.com/idem/idem/internal/tune/program/metric"
	"github.com/idem/idem/internal/tune/rewrite"
	"github.com/idem/idem/internal/tune/search"
)

const winnerName = "winner"

// A Report is the story of a campaign, and the form of report.json. Within a version, fields are only added.
type Report struct {
	Format          string           `json:"format"`
	Version         int              `json:"version"`
	Search          ampt.Method      `json:"search"`
	Seed            int              `json:"seed"`
	Objective       search.Objective `json:"objective"`
	Metric          string           `json:"metric"`
	MaxError        float64          `json:"max_error"`
	MaxEnergyRatio  float64          `json:"max_energy_ratio,omitempty"`
	Energy          string           `json:"energy"`
	EnergyEstimated bool             `json:"energy_estimated"`
	Commands        Commands         `json:"commands"`
	Passes          []*Pass          `json:"passes"`

	config *Config
}

// Commands are the config's, with the case that the run was told.
type Commands struct {
	Setup   string `json:"setup,omitempty"`
	Build   string `json:"build,omitempty"`
	Run     string `json:"run"`
	Compare string `json:"compare,omitempty"`
	Input   string `json:"input,omitempty"`
}

// A Status says how a pass ended.
type Status string

// Only Improved has a winner other than the original.
const (
	Improved     Status = "improved"
	NoneBetter   Status = "none-better"
	NoneFeasible Status = "none-feasible"
)

// A Pass is one search: of the variables, of the install regions, or of the static regions at a size.
type Pass struct {
	// Name is that of the winner's folder and patch.
	Name   string     `json:"name"`
	Varied string     `json:"varied"`
	Size   string     `json:"size,omitempty"`
	Status Status     `json:"status"`
	Winner *Candidate `json:"winner,omitempty"`
	// SpeedUpBounds hold the winner's median speed-up with 95% confidence.
	SpeedUpBounds []float64 `json:"speed_up_bounds,omitempty"`
	// Loaded says that other processes disturbed the last duel, and OutOfTime that the budget cut the search short.
	Loaded    bool       `json:"loaded,omitempty"`
	OutOfTime bool       `json:"out_of_time,omitempty"`
	Neighbors []Neighbor `json:"neighbors,omitempty"`
	Variables []Variable `json:"variables,omitempty"`
	// Free counts the Variables that the search could change.
	Free int `json:"free,omitempty"`
	// Warnings are sentences on what weakens the verdict.
	Warnings []string `json:"warnings,omitempty"`
	// History starts with the Alone candidates that change one group, block or region.
	Alone   int         `json:"alone,omitempty"`
	History []Candidate `json:"history"`

	sources []rewrite.File
}

// A Candidate is a run for the report.
type Candidate struct {
	// Changes names the directives' candidates that it joins, or its variables in single precision.
	Changes     []string `json:"changes"`
	About       string   `json:"about,omitempty"`
	SpeedUp     float64  `json:"speed_up,omitempty"`
	EnergyRatio float64  `json:"energy_ratio,omitempty"`
	Error       float64  `json:"error"`
	Worst       string   `json:"worst,omitempty"` // the result in which the error arose
	Feasible    bool     `json:"feasible"`
	Failure     string   `json:"failure,omitempty"`
}

// A Variable is as the winner declares it.
type Variable struct {
	Name      string `json:"name"`
	Place     string `json:"place"`
	Precision string `json:"precision"`
	Fixed     string `json:"fixed,omitempty"`
}

func (c *campaign) newReport() *Report {
	return &Report{
		Format: "idem-oat-report", Version: 1, Search: c.Method, Seed: c.Seed, Objective: c.bench.Objective, Metric: c.Metric, MaxError: c.MaxError,
		MaxEnergyRatio: c.MaxEnergyRatio, Energy: c.bench.EnergySource, EnergyEstimated: c.bench.Estimated(), config: c.Config,
		Commands: Commands{Setup: c.Setup, Build: c.Build, Run: c.Run, Compare: c.Compare, Input: c.Input},
	}
}

func (c *campaign) candidate(f family, r ampt.Run) Candidate {
	judge := ampt.Search{Goal: c.bench.Goal}
	described := Candidate{Changes: f.describe(r.Point), EnergyRatio: r.Energy, Error: r.Error, Worst: r.Worst, Feasible: judge.Feasible(r), Failure: r.Failure}
	if r.Failure == "" {
		described.SpeedUp = 1 / r.Time
	}
	return described
}

func (c *campaign) conclude(pass *Pass, f family, o ampt.Outcome) {
	pass.Loaded, pass.OutOfTime = o.Duel.Loaded, o.OutOfTime
	switch o.Verdict {
	case search.Replaced:
		pass.Status, pass.Winner = Improved, new(c.candidate(f, o.Winner))
		pass.SpeedUpBounds = []float64{1 / o.Duel.Time.High, 1 / o.Duel.Time.Low}
	case search.NoneFeasible, search.NoTime:
		pass.Status = NoneFeasible
	default:
		pass.Status = NoneBetter
	}
	switch d := o.Duel; {
	case o.Verdict == search.Contradicted:
		pass.warn("By the program's own seconds a candidate is faster, but the wall clock does not bear that out, so it is no winner. Does it spoil the program's clock, or move work out of the timed part?")
	case o.Verdict == search.Replaced && !d.Checkable():
		pass.warn("The program reports %.3g seconds for a run that took %.3g, so its times could not be checked. By the wall clock the speed-up is %.2f×.", d.Seconds[0], d.Seconds[0]/d.Share, 1/d.Wall.Median)
	}
	if pass.Loaded {
		pass.warn("Other processes disturbed the timing.")
	}
	if pass.OutOfTime {
		pass.warn("The budget of time cut the search short.")
	}
	failed := slices.DeleteFunc(slices.Clone(pass.History), func(c Candidate) bool { return c.Failure == "" })
	if 2*len(failed) > len(pass.History) {
		pass.warn("%d of %d candidates gave no result. Of the first, %s.", len(failed), len(pass.History), failed[0].Failure)
	}
}

func (p *Pass) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

// Feasible reports whether every pass found a candidate that keeps to the tolerances.
func (r *Report) Feasible() bool {
	return !slices.ContainsFunc(r.Passes, func(p *Pass) bool { return p.Status == NoneFeasible })
}

// formatError gives an error in the terms of the config.
func (c *Config) formatError(distance float64) string {
	switch {
	case c.Metric != digits:
		return fmt.Sprintf("%.3g", distance)
	case distance == 0:
		return "all digits agree"
	}
	return fmt.Sprintf("%.1f digits agree", max(0, metric.Digits(distance)))
}

func formatEnergy(ratio float64, estimated bool) string {
	switch {
	case ratio == 0:
		return "unknown"
	case estimated:
		return fmt.Sprintf("%.2f× (estimated)", ratio)
	}
	return fmt.Sprintf("%.2f×", ratio)
}

func (c Candidate) label() string { return someOf(c.Changes) }

func someOf(names []string) string {
	const mostNamed = 3
	if len(names) > mostNamed {
		return fmt.Sprintf("%s and %d more", names[0], len(names)-1)
	}
	return strings.Join(names, ", ")
}

func (c Candidate) outcome() string {
	switch {
	case c.Failure != "":
		return c.Failure
	case c.Feasible:
		return "feasible"
	}
	return "misses a tolerance"
}

func (c Candidate) figures(config *Config, estimated bool) string {
	text := fmt.Sprintf("speed-up %.2f×, error %s", c.SpeedUp, config.formatError(c.Error))
	if c.EnergyRatio > 0 {
		text += ", energy " + formatEnergy(c.EnergyRatio, estimated)
	}
	return text
}

func (c Candidate) line(config *Config, estimated bool) string {
	if c.Failure != "" {
		return c.label() + ": " + c.Failure
	}
	return fmt.Sprintf("%s: %s: %s", c.label(), c.figures(config, estimated), c.outcome())
}

// Summary returns a few sentences on a pass, its warnings first.
func (r *Report) Summary(p *Pass) (sentences []string) {
	for _, warning := range p.Warnings {
		sentences = append(sentences, "Warning: "+warning)
	}
	return append(sentences, r.findings(p)...)
}

func (r *Report) findings(p *Pass) (sentences []string) {
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	switch p.Status {
	case Improved:
		say("The winner of %d candidates changes %s.", len(p.History), p.Winner.label())
		say("Timed afresh: %s. The speed-up lies between %.2f× and %.2f×.", p.Winner.figures(r.config, r.EnergyEstimated), p.SpeedUpBounds[0], p.SpeedUpBounds[1])
		if p.Winner.Worst != "" {
			say("Its worst result: %s.", p.Winner.Worst)
		}
	case NoneBetter:
		say("Of %d candidates, none that keeps to the tolerances beats the original by more than the noise. Keep the original.", len(p.History))
	default:
		say("None of the %d candidates that were tried keeps to the tolerances.", len(p.History))
	}
	if p.Neighbors != nil {
		say("It keeps to the tolerance on each neighbouring input.")
	}
	if p.Variables != nil {
		say("Of %d variables in double precision, %d were free to change.", len(p.Variables), p.Free)
	}
	return sentences
}

func (r *Report) save(output string, original []rewrite.File) error {
	for _, pass := range r.Passes {
		if err := pass.saveWinner(filepath.Join(output, pass.Name), r.config, original); err != nil {
			return err
		}
	}
	return errors.Join(r.page().Save(filepath.Join(output, "report.html")), safefile.Replace(filepath.Join(output, "report.json"), func(out io.Writer) error {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(r)
	}))
}

// saveWinner removes that of an earlier campaign if there is none now.
func (p *Pass) saveWinner(folder string, config *Config, original []rewrite.File) error {
	if p.sources == nil {
		for _, file := range append(config.fromRoot(original), rewrite.File{Name: "../" + p.Name + ".patch"}) {
			if err := os.Remove(filepath.Join(folder, file.Name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		return nil
	}
	var changes []byte
	for _, file := range config.fromRoot(p.sources) {
		before, err := safefile.ReadSmall(config.Paths(file.Name)[0], mostSource)
		if err != nil {
			return err
		}
		changes = append(changes, unifiedDiff(filepath.ToSlash(file.Name), before, file.Text)...)
		if err := write(filepath.Join(folder, file.Name), file.Text); err != nil {
			return err
		}
	}
	return write(folder+".patch", changes)
}

func write(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return safefile.Replace(path, func(out io.Writer) error {
		_, err := out.Write(text)
		return err
	})
}
