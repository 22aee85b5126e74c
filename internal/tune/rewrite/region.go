package rewrite

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// A Kind is a kind of region, spelled as in its directive.
type Kind string

// The kinds of regions.
const (
	Unroll      Kind = "unroll"
	Varied      Kind = "variable"
	Select      Kind = "select"
	Variables   Kind = "variables"
	Blocks      Kind = "blocks"
	Subprogram  Kind = "subprogram"
	Fusion      Kind = "LoopFusion"
	FusionSplit Kind = "LoopFusionSplit"
)

// Mixed reports whether regions of this kind lower the precision.
func (k Kind) Mixed() bool { return k == Variables || k == Blocks || k == Subprogram }

// Fuses reports whether regions of this kind fuse or split the loops of a nest.
func (k Kind) Fuses() bool { return k == Fusion || k == FusionSplit }

// A Region is a marked part of a program, with the choices that it offers.
type Region struct {
	Name string // unique in the program, and fit for a file name
	Kind Kind
	Position
	Static bool // to be tuned at each of the user's problem sizes
	Knobs  []Knob
	// Number is its place in the order of tuning. Regions with 0 come last.
	Number int
	// Sizes are the problem sizes that the program's directives set, if any.
	Sizes []string

	fitting   *fitting
	estimates map[int]formula // by alternative
	settings  settings
}

// A Knob is one choice: the depth of a loop, the value of a variable, an
// alternative, or whether a group of variables or blocks is in single precision.
type Knob struct {
	Name   string // unique in the program, as in "matmul.i" or "cloud.block3"
	About  string // what it changes, for a report
	Values []int  // for a group, just 1: single precision
	// Meanings, if not nil, says what each of the values from 1 does.
	Meanings []string
}

// A Setting gives values to knobs, by name. An absent knob changes nothing.
type Setting map[string]int

// A Candidate is a setting under a name that is fit for a directory.
type Candidate struct {
	Name      string
	Region    string // empty for the original
	Setting   Setting
	AllDouble bool // it lowers no precision
}

// Describe tells in words what a candidate changes.
func (c Candidate) Describe(regions []Region) string {
	var changes []string
	for _, r := range regions {
		for _, knob := range r.Knobs {
			switch value, set := c.Setting[knob.Name]; {
			case !set:
			case knob.Meanings != nil:
				changes = append(changes, knob.Meanings[value-1])
			case !r.Kind.Mixed():
				changes = append(changes, fmt.Sprintf("%s is %d", knob.About, value))
			case len(c.Setting) > 1 && len(c.Setting) == len(r.Knobs):
				return "all groups in single precision"
			default:
				changes = append(changes, "in single precision: "+knob.About)
			}
		}
	}
	if changes == nil {
		return "the reference"
	}
	return strings.Join(changes, "; ")
}

// Candidates returns "original" and then the candidates of each region, with
// the other regions left alone: every combination of depths, values or
// alternatives; and each group in single precision, then all groups at once.
func Candidates(regions []Region) []Candidate {
	return candidatesOf(regions, Region.candidates)
}

func candidatesOf(regions []Region, of func(Region) []Candidate) []Candidate {
	place := func(r Region) int { return cmp.Or(r.Number, math.MaxInt) }
	ordered := slices.SortedStableFunc(slices.Values(regions), func(a, b Region) int { return cmp.Compare(place(a), place(b)) })
	all := []Candidate{{Name: "original", Setting: Setting{}, AllDouble: true}}
	for _, r := range ordered {
		all = append(all, of(r)...)
	}
	return all
}

func (r Region) candidates() []Candidate {
	if r.Kind.Mixed() {
		return r.groups()
	}
	return r.combinations()
}

func (r Region) groups() []Candidate {
	var list []Candidate
	together := Setting{}
	for _, knob := range r.Knobs {
		list = append(list, Candidate{Name: r.Name + "-" + r.short(knob), Region: r.Name, Setting: Setting{knob.Name: 1}})
		together[knob.Name] = 1
	}
	if len(list) > 1 {
		list = append(list, Candidate{Name: r.Name + "-all", Region: r.Name, Setting: together})
	}
	return list
}

func (r Region) combinations() []Candidate {
	list := []Candidate{{Name: r.Name, Setting: Setting{}}}
	for _, knob := range r.Knobs {
		var longer []Candidate
		for _, c := range list {
			for _, value := range knob.Values {
				setting := maps.Clone(c.Setting)
				setting[knob.Name] = value
				longer = append(longer, Candidate{fmt.Sprintf("%s-%s-%d", c.Name, r.short(knob), value), r.Name, setting, true})
			}
		}
		list = longer
	}
	return list
}

// short returns a knob's name without the region's.
func (r Region) short(knob Knob) string { return knob.Name[len(r.Name)+1:] }
