// Package rewrite holds what the front ends for Fortran, C and Go have in common: the
// ppOpen-AT directives, the candidates that they describe, and the graph of
// floating-point operations that a precision search works on.
package rewrite

import "fmt"

// A File is a source file under the name by which the user gave it.
type File struct {
	Name string
	Text []byte
}

// A Program is source code that a front end has read. Apply and Retype return
// every file that is being tuned, changed or not, and may run concurrently.
// Of a select region that they are told nothing about, they keep the first
// alternative.
type Program interface {
	// Regions returns what the directives mark, in the order of the source.
	Regions() []Region
	// Apply returns the source with the regions' knobs set.
	Apply(Setting) ([]File, error)
	// Graph describes the variables in double precision and their use.
	Graph() *Graph
	// Retype returns the source with Graph().Variables[k] declared in single
	// precision where single[k] is true. It needs no directives.
	Retype(single []bool) ([]File, error)
}

// A Position is a line of a file, counted from 1.
type Position struct {
	File string
	Line int
}

func (p Position) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// A Reason tells why a variable cannot change its precision. It has no text if the variable can.
type Reason struct {
	Position
	Text string
}

func (r Reason) String() string { return fmt.Sprintf("%s (%v)", r.Text, r.Position) }

// Refuse returns the error for a directive that would change the variable.
func (r Reason) Refuse(variable string) error {
	return r.Errorf("%s cannot be put in single precision: %s", variable, r.Text)
}

// Errorf returns an error that begins with the position.
func (p Position) Errorf(format string, args ...any) error {
	return fmt.Errorf("%v: %s", p, fmt.Sprintf(format, args...))
}
