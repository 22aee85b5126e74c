package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/idem/idem/internal/base/safefile"
	"github.com/idem/idem/internal/tune/ampt"
	"github.com/idem/idem/internal/tune/program"
	"github.com/idem/idem/internal/tune/program/harness"
	"github.com/idem/idem/internal/tune/rewrite"
	"github.com/idem/idem/internal/tune/search"
)

const (
	stateVersion = 1
	// freshShare is how many times as often a winner is timed.
	freshShare = 3
)

// state is what a study stores. Vectors go by their [ampt.Key].
type state struct {
	Version int
	// Asked lists the vectors of each search, of which the last may not have been measured yet.
	Asked map[string][]string
	Over  map[string]bool
	// Measured has every vector's one measurement, and Fresh the winners' second, from a new build.
	Measured, Fresh map[string]ampt.Run
	// NeighborsKept counts the neighbouring inputs on which a winner keeps to each tolerance.
	NeighborsKept map[string][3]int
	// Built lists the vectors that wait to be timed, afresh if Confirming.
	Built                []string
	Confirming, Finished bool
}

type study struct {
	example
	options
	state
	*program.Workshop
	program  rewrite.Program
	retyping *ampt.Retyping
}

func openStudy(e example, o options) (*study, error) {
	config, err := program.LoadConfig(cmp.Or(e.config, filepath.Join("examples", "precision", e.name, "variables.yaml")))
	if err != nil {
		return nil, err
	}
	scratch, err := filepath.Abs(filepath.Join(o.dir, e.name))
	if err != nil {
		return nil, err
	}
	s := &study{example: e, options: o, Workshop: config.Workshop(scratch)}
	s.state = state{Asked: map[string][]string{}, Over: map[string]bool{}, Measured: map[string]ampt.Run{}, Fresh: map[string]ampt.Run{}, NeighborsKept: map[string][3]int{}}
	s.program, err = config.Read()
	if err != nil {
		return nil, err
	}
	s.retyping, err = config.Retyping(s.program.Graph())
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(s.statePath())
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	err = errors.Join(err, json.Unmarshal(text, &s.state))
	if err != nil || s.Version != stateVersion {
		return nil, errors.Join(fmt.Errorf("%s is not of this study; remove its folder", s.statePath()), err)
	}
	return s, nil
}

func (s *study) statePath() string { return filepath.Join(s.Harness.Dir, "study.json") }

func (s *study) save() error {
	if s.Version == 0 {
		return nil
	}
	return safefile.Replace(s.statePath(), func(out io.Writer) error { return json.NewEncoder(out).Encode(s.state) })
}

// An entrant is a method, less at most one component.
type entrant struct {
	method  ampt.Method
	without ampt.Component
	long    bool
}

var contestants = []entrant{{method: ampt.Genetic}, {method: ampt.Delta}, {method: ampt.Naive, long: true}, {method: ampt.Delta, long: true}}

// searches returns one for each seed.
func (s *study) searches(e entrant, tolerance float64) (list []*ampt.Search) {
	budget := s.runs
	if e.long {
		budget *= s.longShare
	}
	for seed := range uint64(s.seeds) {
		list = append(list, &ampt.Search{
			Problem: &s.retyping.Problem, Goal: search.Goal{Objective: search.Time, MaxError: tolerance},
			Method: e.method, Without: []ampt.Component{e.without}, Seed: seed + 1, Budget: budget,
		})
	}
	return list
}

func (s *study) allSearches() (list []*ampt.Search) {
	for _, tolerance := range s.tolerances {
		for _, e := range contestants {
			list = append(list, s.searches(e, tolerance)...)
		}
	}
	if s.config != "" {
		return list
	}
	for _, component := range ampt.Components {
		list = append(list, s.searches(entrant{method: ampt.Genetic, without: component}, s.tolerances[1])...)
	}
	return list
}

func idOf(s *ampt.Search) string {
	return fmt.Sprint(s.Method, s.Without, s.MaxError, s.Seed, s.Budget)
}

func pointOf(key string) (p search.Point) {
	for _, level := range key {
		p = append(p, int(level-'0'))
	}
	return p
}

func buildName(key string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(key))) }

// history returns a search's runs, and the vectors that it waits for.
func (s *study) history(of *ampt.Search) (runs []ampt.Run, missing []string) {
	for _, key := range s.Asked[idOf(of)] {
		if r, found := s.Measured[key]; found {
			r.Point = pointOf(key)
			runs = append(runs, r)
		} else {
			missing = append(missing, key)
		}
	}
	return runs, missing
}

func (s *study) winner(of *ampt.Search) string {
	runs, _ := s.history(of)
	return ampt.Key(of.Ranked(runs)[0].Point)
}

// advance takes a search as far as the measurements go.
func (s *study) advance(of *ampt.Search) (missing []string) {
	for id := idOf(of); !s.Over[id]; {
		runs, missing := s.history(of)
		if missing != nil {
			return missing
		}
		points := of.Next(runs)
		for _, p := range points {
			s.Asked[id] = append(s.Asked[id], ampt.Key(p))
		}
		s.Over[id] = len(points) == 0
	}
	return nil
}

// wanted returns the next wave: the searches' vectors, and when they are over, their winners and the lowest.
func (s *study) wanted() []string {
	wave := map[string]bool{}
	for _, of := range s.allSearches() {
		for _, key := range s.advance(of) {
			wave[key] = true
		}
	}
	s.Confirming = len(wave) == 0
	if s.Confirming {
		s.Fresh[ampt.Key(s.retyping.Original())] = ampt.Run{Time: 1}
		wave[ampt.Key(s.retyping.Lowest())] = true
		for _, of := range s.allSearches() {
			wave[s.winner(of)] = true
		}
		maps.DeleteFunc(wave, func(key string, _ bool) bool { _, timed := s.Fresh[key]; return timed })
	}
	return slices.Sorted(maps.Keys(wave))
}

func (s *study) results() map[string]ampt.Run {
	if s.Confirming {
		return s.Fresh
	}
	return s.Measured
}

func (s *study) build(ctx context.Context) error {
	if s.Version == 0 {
		original, err := s.program.Apply(nil)
		err = errors.Join(err, os.RemoveAll(s.Harness.Dir))
		if err == nil {
			err = s.Open(ctx, original)
		}
		if err != nil {
			return err
		}
		s.Version = stateVersion
	}
	if len(s.Built) > 0 {
		return nil
	}
	wave := s.wanted()
	failures, turns := make([]error, len(wave)), make(chan struct{}, s.jobs)
	var builders sync.WaitGroup
	for k, key := range wave {
		turns <- struct{}{}
		builders.Go(func() {
			sources, err := s.program.Retype(s.retyping.Single(pointOf(key)))
			if err == nil {
				err = s.Make(ctx, buildName(key), sources)
			}
			failures[k] = err
			<-turns
		})
	}
	builders.Wait()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for k, key := range wave {
		if failures[k] != nil {
			s.results()[key] = ampt.Run{Failure: failures[k].Error()}
		} else {
			s.Built = append(s.Built, key)
		}
	}
	s.Finished = len(wave) == 0
	fmt.Fprintf(os.Stderr, "%s: built %d vectors of %d, after %d\n", s.name, len(s.Built), len(wave), len(s.Measured))
	return s.checkNeighbors(ctx)
}

// checkNeighbors runs the winners of the whole AMPT-GA on the config's other inputs.
func (s *study) checkNeighbors(ctx context.Context) error {
	if !s.Confirming || s.Finished {
		return nil
	}
	winners := map[string]bool{}
	for _, tolerance := range s.tolerances {
		for _, of := range s.searches(contestants[0], tolerance) {
			winners[s.winner(of)] = true
		}
	}
	for _, input := range s.Neighbors {
		reference, err := s.Reference(ctx, harness.Case{Size: s.Size, Input: input})
		if err != nil {
			return err
		}
		for _, key := range s.Built {
			if !winners[key] {
				continue
			}
			n, kept := reference.Check(ctx, buildName(key)), s.NeighborsKept[key]
			for k, tolerance := range s.tolerances {
				if n.Failure == "" && n.Error <= tolerance {
					kept[k]++
				}
			}
			s.NeighborsKept[key] = kept
		}
	}
	return nil
}

func (s *study) time(ctx context.Context, deadline time.Time) error {
	if len(s.Built) == 0 {
		return nil
	}
	reference, err := s.Reference(ctx, s.Case)
	if err != nil {
		return err
	}
	prepare := func(ctx context.Context, p search.Point) (search.Trial, error) {
		if slices.Max(p) == 0 {
			return reference.Trial(ctx, program.Original), nil
		}
		return reference.Trial(ctx, buildName(ampt.Key(p))), nil
	}
	track := &ampt.Track{
		Bench: &search.Bench{Log: new(search.Log)}, Repeats: s.repeats, Deadline: time.Until(deadline).Seconds(),
		Problem: &search.Problem{Space: s.retyping.Space, Baseline: s.retyping.Original(), Prepare: prepare},
	}
	if s.Confirming {
		track.Repeats *= freshShare
	}
	var points []search.Point
	for _, key := range s.Built {
		points = append(points, pointOf(key))
	}
	runs, err := track.Measure(ctx, points)
	for k, r := range runs {
		r.Point = nil
		s.results()[s.Built[k]] = r
		err = errors.Join(err, s.Harness.Remove(buildName(s.Built[k])))
	}
	s.Built = s.Built[len(runs):]
	return err
}
