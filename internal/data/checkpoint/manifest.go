package checkpoint

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
)

const (
	format  = "idem-checkpoint"
	version = 1

	manifestName = "checkpoint.json"
)

// The values of [Kind.Algorithm].
const (
	LU       = "lu"
	Cholesky = "cholesky"
)

// Kind tells the factorizations of one matrix apart.
type Kind struct {
	Algorithm  string `json:"algorithm"`
	Type       string `json:"type"`
	Arithmetic string `json:"arith"`
	// Matrix is the user's, and Input is what is being factored: the same, or a solve's scaled copy.
	Matrix fingerprint `json:"matrix"`
	Input  fingerprint `json:"input"`
}

// IsScaled reports whether the factors are not those of the matrix itself.
func (k Kind) IsScaled() bool { return k.Input != k.Matrix }

func (k Kind) folder() string {
	return fmt.Sprintf("%s-%s-%s-%s", k.Algorithm, k.Type, k.Arithmetic, k.Input)
}

var folderName = regexp.MustCompile(`^[a-z]+-[a-z]+[0-9]+-[a-z]+-[0-9a-f]{16}$`)

// A manifest describes a saved matrix. Its replacement by rename is the moment of a save.
type manifest struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Kind
	Rows int `json:"rows"`
	Cols int `json:"cols"`
	// Column counts the columns that are done.
	Column int `json:"column"`
	// Failed is the first column with no usable pivot, or −1.
	Failed int   `json:"failed"`
	Pivots []int `json:"pivots,omitempty"`
	// Entries is that of the saved matrix.
	Entries fingerprint `json:"entries"`
	// Checksum is the SHA-256 of the compact JSON of the fields above.
	Checksum string `json:"checksum,omitempty"`
}

var errNewer = errors.New("the checkpoint needs a newer idem")

func (m *manifest) order() int { return min(m.Rows, m.Cols) }

func (m *manifest) isFinished() bool { return m.Column == m.order() }

// dataName differs from save to save, so that none overwrites the one before.
func (m *manifest) dataName() string { return fmt.Sprintf("column-%d.npy", m.Column) }

func (m *manifest) checksum() string {
	fields := *m
	fields.Checksum = ""
	text, _ := json.Marshal(fields) // These types always encode.
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

func (m *manifest) encode() []byte {
	m.Checksum = m.checksum()
	text, _ := json.Marshal(m)
	return append(text, '\n')
}

func decode(text []byte) (*manifest, error) {
	m := new(manifest)
	err := json.Unmarshal(text, m)
	switch {
	case m.Format == format && m.Version > version:
		return nil, fmt.Errorf("%w: it has version %d, and this one reads version %d", errNewer, m.Version, version)
	case err != nil || m.Format != format:
		return nil, errors.New("not a checkpoint's manifest")
	case m.Checksum != m.checksum():
		return nil, errors.New("the checksum is wrong")
	}
	return m, nil
}
