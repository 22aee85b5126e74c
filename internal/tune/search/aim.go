package search

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/idem/idem/internal/tune/energy"
)

// An Aim is what a config says of the objective and of energy. The zero Aim is for time, with any meter.
type Aim struct {
	Objective      Objective `yaml:"objective"`
	MaxEnergyRatio float64   `yaml:"max-energy-ratio"`
	// Meter is one of [energy.Kinds]. Where it is missing, the watts stand in as an [energy.PowerModel].
	Meter     string  `yaml:"meter"`
	IdleWatts float64 `yaml:"idle-watts"`
	CoreWatts float64 `yaml:"core-watts"`
}

// Check refuses values that mean nothing.
func (a Aim) Check() error {
	if objective := a.goal().Objective; objective != Time && objective != Energy {
		return fmt.Errorf("the objective is %s or %s, not %.40q", Time, Energy, objective)
	}
	for _, x := range []float64{a.MaxEnergyRatio, a.IdleWatts, a.CoreWatts} {
		if !(x >= 0 && x <= math.MaxFloat32) {
			return fmt.Errorf("watts and ratios of energy are positive and finite, and %g is not", x)
		}
	}
	return energy.CheckKind(a.kind())
}

func (a Aim) goal() Goal {
	return Goal{Objective: cmp.Or(Objective(strings.ToLower(string(a.Objective))), Time), MaxEnergyRatio: a.MaxEnergyRatio}
}

func (a Aim) kind() string { return cmp.Or(strings.ToLower(a.Meter), "auto") }

// NewBench returns a bench that observes load and energy. The caller gives it a Log and any
// MaxError, only lengthens its Window, and closes it.
func (a Aim) NewBench() (*Bench, error) {
	if err := a.Check(); err != nil {
		return nil, err
	}
	b := &Bench{Goal: a.goal(), Observers: []Observer{Load}}
	meter, err := energy.Open(a.kind())
	switch {
	case err == nil:
		b.EnergySource = "measured by " + meter.Name
	case !errors.Is(err, energy.ErrNoMeter):
		return nil, err
	case a.IdleWatts+a.CoreWatts > 0:
		meter = energy.PowerModel{IdleWatts: a.IdleWatts, CoreWatts: a.CoreWatts}.Meter(CPUTime)
		b.EnergySource = fmt.Sprintf("estimated by %s, since there is %v", meter.Name, err)
	case b.NeedsEnergy():
		return nil, fmt.Errorf("the config sets a goal for energy, but there is %w; give idle-watts and core-watts to use estimates", err)
	default:
		b.EnergySource = fmt.Sprintf("not known, since there is %v", err)
		return b, nil
	}
	b.meter, b.Observers = meter, append(b.Observers, Metered(meter))
	if b.NeedsEnergy() {
		b.Window = meter.Window
	}
	return b, nil
}

// Estimated reports whether the bench's energies come from a power model.
func (b *Bench) Estimated() bool { return b.meter != nil && b.meter.Estimated }

// Close releases the meter.
func (b *Bench) Close() {
	if b.meter != nil {
		b.meter.Close()
	}
}
