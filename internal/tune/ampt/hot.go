package ampt

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// Shares reads a flat profile, as perf report --stdio, gprof or go tool pprof -top print it,
// and returns the percentage of the time that each of the graph's functions took itself.
func Shares(profile string, g *rewrite.Graph) (map[string]float64, error) {
	functions, shares := map[string]bool{}, map[string]float64{}
	for _, op := range g.Ops {
		functions[op.Function] = true
	}
	for line := range strings.Lines(profile) {
		fields := strings.Fields(strings.NewReplacer("(inline)", "", "(partial-inline)", "", "(inlined)", "").Replace(line))
		percent := ownPercent(fields)
		if !(percent > 0 && percent <= 100) {
			continue
		}
		// perf may add columns after the symbol, which follows its "[.]".
		symbol := fields[len(fields)-1]
		if k := slices.Index(fields[:len(fields)-1], "[.]"); k >= 0 {
			symbol = fields[k+1]
		} else if k := slices.IndexFunc(fields, func(field string) bool { return strings.Contains(field, "(") }); k >= 0 {
			symbol = fields[k] // C++'s parameters have blanks.
		}
		names := namesOf(symbol)
		if k := slices.IndexFunc(names, func(name string) bool { return functions[name] }); k >= 0 {
			shares[names[k]] += percent
		}
	}
	if len(shares) == 0 {
		return nil, errors.New("no function of the sources has time in this profile; want the text of perf report --stdio, gprof or go tool pprof -top")
	}
	return shares, nil
}

// ownPercent returns 0 for a line that is no row of a flat profile.
func ownPercent(fields []string) (percent float64) {
	if len(fields) < 2 {
		return 0
	}
	// pprof's own time is its second column, and so is perf's if the first counts the children.
	own := fields[0]
	if strings.HasSuffix(fields[1], "%") {
		own = fields[1]
	}
	if number, isPercent := strings.CutSuffix(own, "%"); isPercent || strings.Contains(own, ".") {
		percent, _ = strconv.ParseFloat(number, 64)
	}
	return percent
}

var (
	// fortranPrefix is how gfortran and ifort put a module before a procedure.
	fortranPrefix = regexp.MustCompile(`^(__\w+_MOD_|\w+_mp_)`)
	goDecoration  = regexp.MustCompile(`\[.*\]|[(*)]|(\.(func)?\d+)+$`)
)

// namesOf lists what a symbol may be called in its source. Compilers add suffixes to the copies that they make.
func namesOf(symbol string) []string {
	fortran, _, _ := strings.Cut(fortranPrefix.ReplaceAllString(symbol, ""), ".")
	bare := goDecoration.ReplaceAllString(symbol, "")
	_, inPackage, _ := strings.Cut(bare[strings.LastIndex(bare, "/")+1:], ".")
	if strings.HasPrefix(bare, "runtime.") {
		return nil
	}
	// C++ has its scopes before a name, and its parameters after it.
	cxx, _, _ := strings.Cut(symbol, "(")
	scopes := strings.Split(cxx, "::")
	return []string{inPackage, fortran, strings.TrimSuffix(fortran, "_"), strings.Join(scopes[max(0, len(scopes)-2):], "."), scopes[len(scopes)-1]}
}

// hottest takes functions, from the longest running down, until they cover a part of the shares' sum.
func hottest(shares map[string]float64, coverage float64) map[string]bool {
	names := slices.SortedFunc(maps.Keys(shares), func(a, b string) int { return cmp.Or(cmp.Compare(shares[b], shares[a]), cmp.Compare(a, b)) })
	var total, covered float64
	for _, name := range names {
		total += shares[name]
	}
	hot := map[string]bool{}
	for _, name := range names {
		if covered < coverage*total {
			hot[name], covered = true, covered+shares[name]
		}
	}
	return hot
}
