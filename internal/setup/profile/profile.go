// Package profile stores what tuning has found out about a node, and finds it again.
// docs/tuning.md describes the format. No profile can change a result unasked.
package profile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/idem/idem/internal/base/safefile"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/setup/plan"
	"github.com/idem/idem/internal/setup/selector"
)

const (
	format   = "idem-profile"
	version  = 1
	maxBytes = 256 << 10
)

// A Profile is the tuning of one node.
type Profile struct {
	Hardware    Hardware           `yaml:"hardware"`
	Origin      Origin             `yaml:"origin"`
	Tuning      kernel.Tuning      `yaml:"tuning"`
	Selector    *selector.Selector `yaml:"selector,omitempty"`
	GPUSelector *selector.Selector `yaml:"gpu-selector,omitempty"`
	Calibration *Calibration       `yaml:"calibration,omitempty"`
	// Plan changes results, so only a job that asks for it follows it.
	Plan *plan.Plan `yaml:"plan,omitempty"`
}

// Origin tells people where a profile comes from.
type Origin struct {
	Node      string    `yaml:"node"`
	Date      time.Time `yaml:"date"`
	Program   string    `yaml:"program"`
	Objective string    `yaml:"objective"`
}

type header struct {
	Format  string `yaml:"format"`
	Version int    `yaml:"version"`
}

// stored is a profile in a file. The signature comes last, so that a cut file lacks it.
type stored struct {
	header    `yaml:",inline"`
	Profile   `yaml:",inline"`
	Signature string `yaml:"signature"`
}

// Save writes p by rename, so that a reader sees a whole profile whoever else writes.
func (p *Profile) Save(path string) error {
	return safefile.Replace(path, func(out io.Writer) error {
		encoder := yaml.NewEncoder(out)
		encoder.SetIndent(2)
		return errors.Join(encoder.Encode(stored{header{format, version}, *p, p.Hardware.Signature()}), encoder.Close())
	})
}

// Load reads a profile from any kind of node. An error is one line, which starts with the path.
func Load(path string) (*Profile, error) {
	text, err := safefile.ReadSmall(path, maxBytes)
	if err != nil {
		return nil, err
	}
	p, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %s", path, strings.Join(strings.Fields(fmt.Sprintf("%.300s", err)), " "))
	}
	return p, nil
}

func parse(text []byte) (*Profile, error) {
	// The header comes first, because it explains the unknown keys of a newer file.
	var file stored
	switch err := yaml.Unmarshal(text, &file.header); {
	case err != nil && !isTypeError(err):
		return nil, err
	case file.Format != format:
		return nil, errors.New("this is not a profile")
	case file.Version != version:
		return nil, fmt.Errorf("the version is %d, and this idem reads %d", file.Version, version)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&file); err != nil {
		return nil, err
	}
	if file.Signature != file.Hardware.Signature() {
		return nil, errors.New("the signature is missing or does not match the hardware: the file is cut or damaged")
	}
	if file.Selector != nil && file.Selector.KnowsGPU() {
		return nil, errors.New("only the gpu-selector may have the GPU's variants")
	}
	if name := file.Tuning.GPUMethod; name != "" {
		if method, err := engine.ParseMethod(name); err != nil || !method.NeedsGPU() {
			return nil, fmt.Errorf("gpu-method: %.40q is none of the GPU's variants", name)
		}
	}
	if file.Calibration != nil {
		return &file.Profile, file.Calibration.Check()
	}
	return &file.Profile, nil
}

func isTypeError(err error) bool {
	_, is := errors.AsType[*yaml.TypeError](err)
	return is
}
