// Package record defines the JSON record of a run, and compares records.
//
// Within a version, fields may be added but never renamed, removed or given a new meaning.
package record

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"
)

// The values of Record.Format and Record.Version that this package writes.
const (
	Format  = "idem-run"
	Version = 1
)

// A Status says how a run ended.
type Status string

// Only OK leaves Record.Message empty.
const (
	OK                  Status = "ok"
	Singular            Status = "singular"
	NotPositiveDefinite Status = "not-positive-definite"
	Untrusted           Status = "untrusted"
	Unproved            Status = "unproved"
	ToleranceMissed     Status = "tolerance-missed"
)

// A Record describes one run of solve, lu, cholesky, gemm or batch.
type Record struct {
	Format      string       `json:"format"`
	Version     int          `json:"version"`
	Command     string       `json:"command"`
	Status      Status       `json:"status"`
	Message     string       `json:"message,omitempty"`
	Digest      string       `json:"digest,omitempty"` // of the first output
	Inputs      []Matrix     `json:"inputs"`
	Outputs     []Matrix     `json:"outputs"`
	Settings    Settings     `json:"settings"`
	Accuracy    *Accuracy    `json:"accuracy,omitempty"`
	Determinant *Determinant `json:"determinant,omitempty"`
	Ozaki       *Ozaki       `json:"ozaki,omitempty"`
	Singular    *MemberList  `json:"singular_members,omitempty"`
	Untrusted   *MemberList  `json:"untrusted_members,omitempty"`
	ResumedAt   *int         `json:"resumed_at,omitempty"` // the columns that a checkpoint had done
	Tiers       Tiers        `json:"tiers"`
	GPUWork     *float64     `json:"gpu_multiply_adds,omitempty"`
	Seconds     Seconds      `json:"seconds"`
	Started     time.Time    `json:"started"`
	Program     Program      `json:"program"`
}

// A Matrix is an input or an output.
type Matrix struct {
	Role    string `json:"role"`
	Name    string `json:"name,omitempty"`
	Type    string `json:"type,omitempty"`    // absent for float64
	Members *int   `json:"members,omitempty"` // of a stack
	Rows    int    `json:"rows"`
	Cols    int    `json:"cols"`
	Digest  string `json:"digest"`
}

// Shape returns the sizes as in 3×4 or 10×3×4, and then any type but float64.
func (m Matrix) Shape() string {
	shape := fmt.Sprintf("%d×%d", m.Rows, m.Cols)
	if m.Members != nil {
		shape = fmt.Sprintf("%d×%s", *m.Members, shape)
	}
	return strings.TrimSpace(shape + " " + m.Type)
}

// Settings are all of a run's choices, with the defaults filled in.
type Settings struct {
	Formula
	Execution
}

// Formula holds the settings that define the bits of a result.
type Formula struct {
	Arith     string  `json:"arith"`
	Precision string  `json:"precision"`
	SPD       bool    `json:"spd,omitempty"`
	Refine    *int    `json:"refine,omitempty"`
	Alpha     *Number `json:"alpha,omitempty"`
	Beta      *Number `json:"beta,omitempty"`
	// The imaginary parts are absent if they are 0.
	AlphaImag Number `json:"alpha_imag,omitempty"`
	BetaImag  Number `json:"beta_imag,omitempty"`
	// These are absent unless a product's operand is transposed.
	TransA string `json:"trans_a,omitempty"`
	TransB string `json:"trans_b,omitempty"`
	// These describe a triangular solve, in the words of its flags.
	Side  string `json:"side,omitempty"`
	Uplo  string `json:"uplo,omitempty"`
	Trans string `json:"trans,omitempty"`
	Diag  string `json:"diag,omitempty"`
	// Slices is 0 unless products of slices are dropped. MaxProductError, if not 0, chose it.
	Slices          int    `json:"slices,omitempty"`
	MaxProductError Number `json:"max_product_error,omitempty"`
	// Plan is the text of the precision plan, as --plan takes it.
	Plan string `json:"plan,omitempty"`
}

// Execution holds the settings that cannot change a bit. Threads, ISA and Profile are rank 0's.
type Execution struct {
	Method           string  `json:"method"`
	Ranks            int     `json:"ranks"`
	Transport        string  `json:"transport"`
	Grid             string  `json:"grid"`
	Block            int     `json:"block"`
	Threads          int     `json:"threads"`
	ISA              string  `json:"isa"`
	GPU              string  `json:"gpu,omitempty"`
	Profile          string  `json:"profile,omitempty"`
	Prove            bool    `json:"prove,omitempty"`
	MaxBackwardError *Number `json:"max_backward_error,omitempty"`
	MaxForwardError  *Number `json:"max_forward_error,omitempty"`
}

// The values of Execution.Transport.
const (
	InProcess = "local"
	OverMPI   = "mpi"
)

// Accuracy describes a solution. Condition is an estimate, and so is ForwardError in a record with no Certificate field.
type Accuracy struct {
	// Certificate is "proof", "probes" or "none".
	Certificate string `json:"certificate,omitempty"`
	// Rounded holds if x is the true solution, rounded once.
	Rounded       bool   `json:"rounded_once,omitempty"`
	AssumedTies   int    `json:"assumed_ties,omitempty"`
	Factors       string `json:"factors,omitempty"`
	Steps         int    `json:"refinement_steps"`
	Converged     bool   `json:"converged"`
	BackwardError Number `json:"backward_error"`
	ForwardError  Number `json:"forward_error"`
	PivotGrowth   Number `json:"pivot_growth"`
	Condition     Number `json:"condition"`
	// Fallback says why the first factors gave way to better ones, if they did.
	Fallback string `json:"fallback,omitempty"`
}

// A Determinant is its sign times e^Log. SignImag is absent if it is 0.
type Determinant struct {
	Log      Number `json:"log"`
	Sign     Number `json:"sign"`
	SignImag Number `json:"sign_imag,omitempty"`
}

// A MemberList counts some members of a batch, and lists the first of them, counting from 1.
type MemberList struct {
	Count int   `json:"count"`
	First []int `json:"first"`
}

// Tiers counts the exact entries that each tier settled.
type Tiers struct {
	Certified        int64 `json:"certified"`
	ThreeWord        int64 `json:"three_word,omitempty"`
	Slices           int64 `json:"slices,omitempty"`
	Expansion        int64 `json:"expansion"`
	Superaccumulator int64 `json:"superaccumulator"`
}

// Seconds are wall-clock times. Read and Write include the digests.
type Seconds struct {
	Read    float64 `json:"read"`
	Compute float64 `json:"compute"`
	Write   float64 `json:"write"`
	Total   float64 `json:"total"`
	// Checkpoint is the part of Compute that went to saving and loading.
	Checkpoint float64 `json:"checkpoint,omitempty"`
}

// Write prints r as one JSON object.
func (r *Record) Write(out io.Writer) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r)
}

// Abbreviate returns as much of a digest as people need to tell results apart.
func Abbreviate(digest string) string { return digest[:min(len(digest), 16)] }
