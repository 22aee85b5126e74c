package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxBytes = 1 << 20

var digestForm = regexp.MustCompile(`^[0-9a-f]{64}$`)

// Load reads the record in the file at path. An error is one line that names the path.
func Load(path string) (*Record, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }()
	r, err := Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// Read reads one record. It skips the fields that it does not know.
func Read(in io.Reader) (*Record, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxBytes {
		return nil, fmt.Errorf("not a run record: it is longer than %d MiB", maxBytes>>20)
	}
	// The version comes first, because it explains the other faults of a newer record.
	var head struct {
		Format  string  `json:"format"`
		Version float64 `json:"version"`
	}
	switch err := json.Unmarshal(text, &head); {
	case err != nil:
		return nil, explain(text, err)
	case head.Format == "idem-job":
		return nil, errors.New("this job has left no run's record; see its status and message")
	case head.Format != Format || head.Version < Version:
		return nil, fmt.Errorf(`not a run record: "format": %q and a "version" from 1 are wanted; save one with --json`, Format)
	case head.Version > Version:
		return nil, fmt.Errorf("record version %v needs a newer idem; this one reads version %d", head.Version, Version)
	}
	var r Record
	if err := json.Unmarshal(text, &r); err != nil {
		return nil, explain(text, err)
	}
	return &r, r.validate()
}

// explain restates an error in decoding text without the names of Go types.
func explain(text []byte, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("not a run record: line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("not a run record: unexpected %.40s at %q", mismatch.Value, "."+mismatch.Field)
	}
	return fmt.Errorf("not a run record: %w", err)
}

// validate refuses a record whose gaps would let a comparison pass unearned.
func (r *Record) validate() error {
	switch {
	case r.Command == "" || r.Settings.Arith == "" || len(r.Inputs) == 0:
		return errors.New("the record lacks its command, its inputs or its settings")
	case len(r.Outputs) == 0 && r.Status != Singular && r.Status != NotPositiveDefinite:
		return errors.New("the record lacks its outputs")
	case len(r.Outputs) > 0 && r.Digest != r.Outputs[0].Digest:
		return errors.New("the record's digest is not that of its first output")
	}
	roles := map[string]bool{}
	for _, m := range slices.Concat(r.Inputs, r.Outputs) {
		if !digestForm.MatchString(m.Digest) {
			return fmt.Errorf("the digest of %.40q is not 64 lower-case hex digits", m.Role)
		}
		if roles[m.Role] {
			return fmt.Errorf("the record lists %.40q twice", m.Role)
		}
		roles[m.Role] = true
	}
	return nil
}
