package kernel_test

import (
	"strings"
	"testing"

	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

func TestSelect(t *testing.T) {
	sets := oracle.Sets(t)
	fastest := sets[len(sets)-1]
	want := map[string]*kernel.Set{"": fastest, "avx512": fastest, "neon": fastest}
	for _, set := range sets {
		want[set.Name], want[" "+strings.ToUpper(set.Name)] = set, set
	}
	for name, set := range want {
		if got, err := kernel.Select(name); got != set || err != nil {
			t.Errorf("Select(%q) = %s, %v; want %s", name, got.Name, err, set.Name)
		}
	}
	if got, err := kernel.Select("sse9"); got != fastest || err == nil || !strings.Contains(err.Error(), "sse9") {
		t.Errorf("Select of an unknown name = %s, %v; want the fastest set and an error", got.Name, err)
	}
}
