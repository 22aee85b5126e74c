package profile

import (
	"fmt"
)

// CalibrationVersion is that of the stored form, and of the models to which its factors refer.
const CalibrationVersion = 1

// A Calibration fits the models of package cost to one node, with so many Threads busy. Its times are core-seconds.
type Calibration struct {
	Version int `yaml:"version"`
	Threads int `yaml:"threads"`
	// Mixed is for float32 factors.
	Exact   Rates `yaml:"exact,flow"`
	Ordered Rates `yaml:"ordered,flow"`
	Mixed   Rates `yaml:"mixed,flow"`
	// These methods take so long for each multiply-add.
	Ozaki            float64 `yaml:"ozaki"`
	Expansions       float64 `yaml:"fpe"`
	Superaccumulator float64 `yaml:"superacc"`
	// Generate and Digest are the times to make an entry and to hash it.
	Generate float64 `yaml:"generate"`
	Digest   float64 `yaml:"digest"`
}

// Rates are those of one arithmetic.
type Rates struct {
	// Product and Panel scale the two parts of the models of a nominal core.
	Product float64 `yaml:"product"`
	Panel   float64 `yaml:"panel"`
	// Solve is what a refined solve adds to LU for each entry of A, and Column what each further right-hand side does.
	Solve  float64 `yaml:"solve"`
	Column float64 `yaml:"column"`
}

// Check refuses what no measurement gives.
func (c *Calibration) Check() error {
	if c.Version != CalibrationVersion {
		return fmt.Errorf("calibration: the version is %d, and this idem reads %d", c.Version, CalibrationVersion)
	}
	figures := []float64{float64(c.Threads), c.Ozaki, c.Expansions, c.Superaccumulator, c.Generate, c.Digest}
	for _, r := range []Rates{c.Exact, c.Ordered, c.Mixed} {
		figures = append(figures, r.Product, r.Panel, r.Solve, r.Column)
	}
	const most = 1e6
	for _, figure := range figures {
		if !(figure > 0 && figure < most) {
			return fmt.Errorf("calibration: want every figure above 0 and below %g, not %g", most, figure)
		}
	}
	return nil
}
