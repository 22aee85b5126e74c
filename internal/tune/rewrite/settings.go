package rewrite

import (
	"slices"
	"strconv"
	"strings"
)

// maxSizes bounds the problem sizes that directives can set.
const maxSizes = 64

// settings holds what ppOpen-AT's bookkeeping lines set, by name in lower case.
type settings map[string]setting

type setting struct {
	Position
	value  int
	isSize bool // the name stands for the problem size
}

// read takes a bookkeeping line. Most of them steer ppOpen-AT's own runtime, and have nothing to do here.
func (s settings) read(r *reader) bool {
	switch {
	case r.take("call", "OAT_BPset", "("):
		s[strings.ToLower(strings.Trim(r.rest(), `"'“”);`))] = setting{isSize: true}
	case r.take("debug"), r.take("parameter"), r.take("allocate"), r.take("prepro", "sub"), r.take("postpro", "sub"):
		r.rest()
	case len(r.words) > 1 && strings.EqualFold(r.words[0], "call") && isReserved(r.words[1]):
		r.rest()
	case len(r.words) > 1 && isReserved(r.words[0]):
		s.readAssignment(r)
	default:
		return false
	}
	return true
}

func isReserved(name string) bool { return strings.HasPrefix(strings.ToLower(name), "oat_") }

var sizeSettings = []string{"oat_starttunesize", "oat_endtunesize", "oat_sampdist"}

func (s settings) readAssignment(r *reader) {
	name := r.name()
	if !r.take("=") {
		r.rest() // a call, as of OAT_DynPefThis
		return
	}
	value, err := strconv.ParseInt(strings.TrimSuffix(r.rest(), ";"), 10, 32)
	key := strings.ToLower(name)
	switch {
	case err == nil:
		s[key] = setting{Position: r.Position, value: int(value)}
	case slices.Contains(sizeSettings, key):
		r.fail("%s must be given a whole number", name)
	}
}

// sizes returns the problem sizes from OAT_STARTTUNESIZE to OAT_ENDTUNESIZE, in steps of OAT_SAMPDIST.
func (s settings) sizes() ([]string, error) {
	first, hasFirst := s[sizeSettings[0]]
	last, hasLast := s[sizeSettings[1]]
	step, hasStep := s[sizeSettings[2]]
	if !hasFirst || !hasLast || !hasStep {
		return nil, nil
	}
	if step.value < 1 || last.value < first.value || (last.value-first.value)/step.value >= maxSizes {
		return nil, step.Errorf("OAT_STARTTUNESIZE, OAT_ENDTUNESIZE and OAT_SAMPDIST must give from 1 to %d sizes", maxSizes)
	}
	var sizes []string
	for size := first.value; size <= last.value; size += step.value {
		sizes = append(sizes, strconv.Itoa(size))
	}
	return sizes, nil
}

// at returns the values that a formula may name, at a problem size.
func (s settings) at(size string) map[string]float64 {
	values := map[string]float64{}
	n, err := strconv.ParseFloat(size, 64)
	if err == nil {
		values["oat_probsize"] = n
	}
	for name, given := range s {
		if !given.isSize {
			values[name] = float64(given.value)
		} else if err == nil {
			values[name] = n
		}
	}
	return values
}
