package rewrite

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func parseLines(text string) ([]*Mark, error) {
	var directives []Directive
	for k, line := range strings.Split(text, "\n") {
		directives = append(directives, Directive{Position{"f", k + 1}, Span{k, k + 1}, line})
	}
	return Parse(directives)
}

func regionsOf(t *testing.T, text string) []Region {
	t.Helper()
	marks, err := parseLines(text)
	if err != nil {
		t.Fatal(err)
	}
	return Regions(marks)
}

func names(candidates []Candidate) string {
	var all []string
	for _, c := range candidates[1:] {
		all = append(all, c.Name)
	}
	return strings.Join(all, " ")
}

func TestBookkeepingSetsTheSizesAndTheOrder(t *testing.T) {
	const region = "%s unroll (i) region start\nname %s\n%s\nvaried (i)\n& from 1 to 1\ndebug (pp, bp)\n%[1]s unroll (i) region end\n"
	regions := regionsOf(t, fmt.Sprintf(region, "dynamic", "c", "parameter (in n)")+fmt.Sprintf(region, "static", "b", "number 2")+
		fmt.Sprintf(region, "install", "a", "number 1")+`call OAT_ATexec(OAT_ALL, OAT_AllRoutines)
		OAT_DynPefThis("c")
		OAT_STARTTUNESIZE = 10
		OAT_ENDTUNESIZE = 35
		OAT_SAMPDIST = 10`)
	if got := names(Candidates(regions)); got != "a-i-1 b-i-1 c-i-1" || !slices.Equal(regions[1].Sizes, []string{"10", "20", "30"}) || regions[0].Static {
		t.Errorf("got %s from %+v", got, regions)
	}
}

func TestEstimatesChooseTheAlternative(t *testing.T) {
	const text = "call OAT_BPset(\"N\")\nOAT_NUMPROCS = 4\nstatic select region start\nname s\nselect sub region start\naccording estimated %s\n" +
		"select sub region end\nselect sub region start\naccording estimated -1 + n**2 / OAT_NUMPROCS\nselect sub region end\nstatic select region end"
	for _, c := range [][3]string{
		{"2.5d0 * N * dlog(OAT_PROBSIZE)", "30", "s-sub-2"}, {"2.5d0 * N * dlog(OAT_PROBSIZE)", "40", "s-sub-1"},
		{"N", "large", "s-sub-1 s-sub-2"}, {"CacheSize * (N + 1)", "40", "s-sub-1 s-sub-2"},
	} {
		if got := names(Shortlist(regionsOf(t, fmt.Sprintf(text, c[0])), c[1])); got != c[2] {
			t.Errorf("%q: got %s", c, got)
		}
	}
}

func TestFittingFindsAValueThatWasNotSampled(t *testing.T) {
	for _, method := range []string{"least-squares 2 sampled (1-3, 16)", "least-squares 5 sampled (1, 4, 16)", "dspline"} {
		regions := regionsOf(t, "install unroll region start\nname u\nvaried (i, j) from 1 to 16\nfitting "+method+"\ninstall unroll region end")
		costs := map[string]float64{}
		for _, c := range Shortlist(regions, "")[1:] {
			i, j := c.Setting["u.i"]-6, c.Setting["u.j"]-11
			costs[c.Name] = float64(1 + i*i + j*j)
		}
		if c, found := regions[0].Fitted(costs); !found || c.Name != "u-i-6-j-11" || len(costs) > 36 {
			t.Errorf("%s: got %s after %d samples", method, c.Name, len(costs))
		}
	}
}

func TestFormsComeInTheOrderOfPpOpenAT(t *testing.T) {
	marks, err := parseLines("install LoopFusionSplit region start\nSplitPoint (K, J, I)\ninstall LoopFusionSplit region end")
	if err != nil {
		t.Fatal(err)
	}
	forms, err := marks[0].AddForms([]string{"k", "j", "i"}, 3)
	want := []Form{{Fused: 1}, {1, 1, false}, {1, 2, false}, {1, 3, false}, {Fused: 2}, {2, 1, false}, {Fused: 3}, {3, 1, false}}
	if err != nil || !slices.Equal(forms, want) {
		t.Errorf("got %v, %v", forms, err)
	}
}

func TestSentinelsTieOnlyWhatCanCarryThem(t *testing.T) {
	var s Sentinels[string]
	for line, pair := range [][2]string{{"missing", ""}, {"fill", "missing"}, {"sst", "fill"}, {"sst", "measured"}, {"shown", "sst"}} {
		s.Copy(pair[0], pair[1:], Position{"f", line + 1})
	}
	s.Test([]string{"sst"}, []string{"missing"}, Position{"f", 9})
	var tied []string
	for _, tie := range s.Ties() {
		tied = append(tied, tie.A+"="+tie.B)
	}
	slices.Sort(tied)
	if !slices.Equal(tied, []string{"fill=missing", "sst=fill", "sst=missing"}) {
		t.Errorf("got %v", tied)
	}
	ties, hazards := s.InRegion(&Mark{Region: Region{Position: Position{"f", 3}}, lastLine: 5})
	if len(ties) != 0 || len(hazards) != 2 || hazards["sst"].Line != 9 || hazards["fill"].Line != 9 {
		t.Errorf("got %v and %v", ties, hazards)
	}
}

func FuzzDirectives(f *testing.F) {
	f.Add("install unroll region start\nvaried (i) from 1 to 9\nfitting least-squares 3 sampled (1-4, 9)\ninstall unroll region end")
	f.Add("static select region start\nselect sub region start\naccording estimated 2*log(n)**2\nselect sub region end\nstatic select region end")
	f.Fuzz(func(_ *testing.T, text string) {
		marks, _ := parseLines(text)
		costs := map[string]float64{}
		for k, c := range Shortlist(Regions(marks), "8") {
			costs[c.Name] = float64(1 + k%5)
		}
		for _, m := range marks {
			m.Fitted(costs)
		}
	})
}
