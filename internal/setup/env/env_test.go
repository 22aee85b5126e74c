package env_test

import (
	"testing"

	"github.com/idem/idem/internal/setup/env"
)

func TestThreads(t *testing.T) {
	const refused = -1
	for text, want := range map[string]int{"": 0, " ": 0, "auto": 0, " Auto ": 0, " 3\r": 3, "4096": 4096, "4097": refused, "0": refused, "-1": refused, "many": refused} {
		t.Setenv("IDEM_NUM_THREADS", text)
		got, err := env.Threads()
		if err != nil {
			got = refused
		}
		if got != want {
			t.Errorf("%q gives %d (%v), want %d", text, got, err, want)
		}
	}
}

func TestOpenMPThreads(t *testing.T) {
	for text, want := range map[string]int{"": 0, "1": 1, "4 ,2": 4, "0": 0, "-2": 0, "all": 0, "99999": env.MaxThreads} {
		t.Setenv("OMP_NUM_THREADS", text)
		if got := env.OpenMPThreads(); got != want {
			t.Errorf("%q gives %d, want %d", text, got, want)
		}
	}
}
