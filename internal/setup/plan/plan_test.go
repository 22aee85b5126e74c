package plan

import (
	"fmt"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		Example: Example,
		"Max-Error = 1.0D-8, FACTORS=single , slices=fewest": "factors=single,solves=exact,refine=30,slices=fewest,max-error=1e-08",
		"factors=ordered":               "needs its tolerance",
		"refine=1,refine=2":             "sets refine twice",
		"refine=-1,max-error=1":         `"refine=-1" is no part`,
		"solves=single,max-error=1":     `"solves=single" is no part`,
		"max-error=nan":                 "is no part",
		"max-error=1,tolerance=1e-3,,,": `"tolerance=1e-3" is no part`,
	} {
		p, err := Parse(text)
		got := p.String()
		if err != nil {
			got = fmt.Sprint(err)
		}
		if !strings.Contains(got, want) || (err == nil) != strings.HasPrefix(want, "factors=") {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func FuzzTextRoundTrips(f *testing.F) {
	f.Add(Example)
	f.Add("solves=ordered,factors=single,max-error=0.30000000000000004")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := Parse(text)
		if again, _ := Parse(p.String()); err == nil && again != p {
			t.Errorf("%q gives %+v, and then %+v", text, p, again)
		}
	})
}
