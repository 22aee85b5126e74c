package digests

import (
	"crypto/sha256"
	"encoding/binary"
	"flag"
	"fmt"
	"hash"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/data/record"
)

const recordedPath = "testdata/digests.txt"

var recordNew = flag.Bool("record", false, "add the digests of new cases to "+recordedPath)

// results gathers what one case computes.
type results struct {
	*testing.T
	hash hash.Hash
}

func note[T view.Number](r results, values ...T) {
	r.hash.Write(matfile.LittleEndian(values))
}

func (r results) noteIndices(indices ...int) {
	for _, index := range indices {
		r.hash.Write(binary.LittleEndian.AppendUint64(nil, uint64(index)))
	}
}

func (r results) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// A table holds cases by name.
type table map[string]func(results)

// alike returns a case that is computed in several ways, which must all give the same bits.
func alike[Way any](ways []Way, compute func(results, Way)) func(results) {
	return func(r results) {
		compute(r, ways[0])
		for _, way := range ways[1:] {
			other := results{r.T, sha256.New()}
			compute(other, way)
			if !slices.Equal(other.hash.Sum(nil), r.hash.Sum(nil)) {
				r.Errorf("%+v gives other bits than %+v", way, ways[0])
			}
		}
	}
}

func TestDigests(t *testing.T) {
	cases, recorded := table{}, readRecorded(t)
	cases.addSolvers()
	cases.addRoutines()
	cases.addBatches()
	cases.addProducts()
	cases.addGrids()
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		t.Run(name, func(t *testing.T) {
			r := results{t, sha256.New()}
			cases[name](r)
			got := record.Abbreviate(fmt.Sprintf("%x", r.hash.Sum(nil)))
			if recorded[name] == "" && *recordNew {
				recorded[name] = got
			}
			if got != recorded[name] {
				t.Errorf("the digest is %s, but %q is recorded", got, recorded[name])
			}
		})
	}
	var text []byte
	for _, name := range slices.Sorted(maps.Keys(recorded)) {
		text = fmt.Appendln(text, recorded[name], name)
		if cases[name] == nil {
			t.Errorf("the recorded case %s is gone", name)
		}
	}
	if *recordNew {
		results{T: t}.must(os.WriteFile(recordedPath, text, 0o644))
	}
}

func readRecorded(t *testing.T) map[string]string {
	text, err := os.ReadFile(recordedPath)
	results{T: t}.must(err)
	recorded := map[string]string{}
	for line := range strings.Lines(string(text)) {
		digest, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		recorded[name] = digest
	}
	return recorded
}
