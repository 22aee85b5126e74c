// Package energy reads a node's energy meters, or estimates from a power model where it has none.
// The readers have run only on a fake sysfs tree and on go-nvml's mock.
package energy

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Meter counts energy from the time when it was opened. One goroutine uses it.
type Meter struct {
	Name string
	// Estimated holds for a power model, whose figures are no measurements.
	Estimated bool
	// Window is the shortest time over which a difference of readings means something.
	Window time.Duration
	// Joules returns the count so far.
	Joules func() (float64, error)
	Close  func()
}

// ErrNoMeter matches the errors of [Open] that say why there is none.
var ErrNoMeter = errors.New("no meter")

// Kinds lists what [Open] accepts. The first takes RAPL, or else NVML.
var Kinds = []string{"auto", "rapl", "nvml", "rapl+nvml", "none"}

// CheckKind refuses what is not one of the [Kinds].
func CheckKind(kind string) error {
	if !slices.Contains(Kinds, kind) {
		return fmt.Errorf("unknown meter %.40q: use one of %s", kind, strings.Join(Kinds, ", "))
	}
	return nil
}

// Open returns a meter of one of the [Kinds], whose counters it has seen to move.
func Open(kind string) (*Meter, error) {
	return sources{"rapl": func() (*Meter, error) { return openRAPL("/sys") }, "nvml": openNVML}.open(kind)
}

type sources map[string]func() (*Meter, error)

func (s sources) open(kind string) (*Meter, error) {
	names := strings.Split(kind, "+")
	switch err := CheckKind(kind); {
	case err != nil:
		return nil, err
	case kind == "none":
		return nil, fmt.Errorf("%w: the config asks for none", ErrNoMeter)
	case kind == "auto":
		names = []string{"rapl", "nvml"}
	}
	var meters []*Meter
	var faults []string
	for _, name := range names {
		meter, err := moving(s[name])
		switch {
		case err != nil:
			faults = append(faults, fmt.Sprintf("%s: %v", strings.ToUpper(name), err))
		case kind == "auto":
			return meter, nil
		default:
			meters = append(meters, meter)
		}
	}
	total := sum(meters)
	if faults != nil {
		total.Close()
		return nil, fmt.Errorf("%w (%s)", ErrNoMeter, strings.Join(faults, "; "))
	}
	return total, nil
}

// moving refuses a counter that stands still, as many in virtual machines do.
func moving(open func() (*Meter, error)) (*Meter, error) {
	meter, err := open()
	if err != nil {
		return nil, err
	}
	const polls = 20
	for range polls {
		var joules float64
		joules, err = meter.Joules()
		if joules > 0 && err == nil {
			return meter, nil
		}
		time.Sleep(2 * meter.Window / polls)
	}
	meter.Close()
	if err == nil {
		err = errors.New("the counter does not move")
	}
	return nil, err
}

func sum(meters []*Meter) *Meter {
	total := &Meter{
		Joules: func() (joules float64, err error) {
			for _, m := range meters {
				part, fault := m.Joules()
				joules, err = joules+part, errors.Join(err, fault)
			}
			return joules, err
		},
		Close: func() {
			for _, m := range meters {
				m.Close()
			}
		},
	}
	var names []string
	for _, m := range meters {
		names, total.Window = append(names, m.Name), max(total.Window, m.Window)
	}
	total.Name = strings.Join(names, " and ")
	return total
}
