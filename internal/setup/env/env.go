// Package env reads the variables by which users set idem up, so that the command, the Go packages
// and the C libraries agree on what each means.
package env

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/kernel"
)

// A Variable is the name of one.
type Variable string

// The variables.
const (
	Arith      Variable = "IDEM_ARITH"
	NumThreads Variable = "IDEM_NUM_THREADS"
	ISA        Variable = kernel.ISAVariable
	Profile    Variable = "IDEM_PROFILE"
	Root       Variable = "IDEM_ROOT"
)

// Text returns the value without the blanks around it. An empty one counts as unset.
func (v Variable) Text() string { return strings.TrimSpace(os.Getenv(string(v))) }

// MaxThreads is the most threads that one call may use.
const MaxThreads = 4096

// ParseThreads returns a count of threads, or 0 for "auto".
func ParseThreads(text string) (int, error) {
	if strings.EqualFold(text, "auto") {
		return 0, nil
	}
	threads, err := strconv.Atoi(text)
	if err != nil || threads < 1 || threads > MaxThreads {
		return 0, fmt.Errorf("want a whole number from 1 to %d, or auto, not %.40q", MaxThreads, text)
	}
	return threads, nil
}

// Threads returns what IDEM_NUM_THREADS asks for, or 0 for the default.
func Threads() (int, error) { return read(NumThreads, ParseThreads) }

// Arithmetic returns what IDEM_ARITH asks for, or the default.
func Arithmetic() (arith.Arithmetic, error) { return read(Arith, arith.ParseArithmetic) }

func read[T any](v Variable, parse func(string) (T, error)) (value T, err error) {
	text := v.Text()
	if text == "" {
		return value, nil
	}
	value, err = parse(text)
	if err != nil {
		err = fmt.Errorf("%s: %w", v, err)
	}
	return value, err
}

// OpenMPThreads returns the count that OMP_NUM_THREADS gives the outermost level, or 0.
// A bad value is for the program's OpenMP to report.
func OpenMPThreads() int {
	outermost, _, _ := strings.Cut(os.Getenv("OMP_NUM_THREADS"), ",")
	threads, _ := strconv.Atoi(strings.TrimSpace(outermost))
	return min(max(threads, 0), MaxThreads)
}

// Kernels returns the set that IDEM_ISA selects, with a warning if that is not the one it names.
func Kernels() (set *kernel.Set, warning string, err error) {
	wanted := ISA.Text()
	set, err = kernel.Select(wanted)
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", ISA, err)
	}
	if wanted != "" && !strings.EqualFold(wanted, set.Name) {
		warning = fmt.Sprintf("%s=%s cannot run here; %s gives the same bits", ISA, wanted, set.Name)
	}
	return set, warning, nil
}
