package record

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

const absent = "none"

// A Difference is one thing that two records state differently.
type Difference struct{ Name, First, Second string }

// A Comparison lists how two records differ.
type Comparison struct {
	Inputs   []Difference // the command is one
	Settings []Difference // that define the bits
	Results  []Difference
	Harmless []Difference // in what cannot change a bit
}

// Agree reports whether the same inputs gave the same results.
func (c Comparison) Agree() bool { return len(c.Inputs) == 0 && len(c.Results) == 0 }

// Compare returns how second differs from first. The names of files play no part.
func Compare(first, second *Record) Comparison {
	c := Comparison{
		Inputs:   compareMatrices(first.Inputs, second.Inputs),
		Settings: compareFields(first.Settings.Formula, second.Settings.Formula),
		Results:  compareMatrices(first.Outputs, second.Outputs),
		Harmless: append(compareFields(first.Settings.Execution, second.Settings.Execution), compareFields(first.Program, second.Program)...),
	}
	if first.Command != second.Command {
		c.Inputs = slices.Insert(c.Inputs, 0, Difference{"command", first.Command, second.Command})
	}
	return c
}

func compareMatrices(first, second []Matrix) []Difference {
	byRole := func(matrices []Matrix) map[string]string {
		described := map[string]string{}
		for _, m := range matrices {
			described[m.Role] = m.Digest
			described[m.Role+" shape"] = m.Shape()
		}
		return described
	}
	return compareMaps(byRole(first), byRole(second))
}

// compareFields compares by the JSON names and values, so that NaN equals NaN.
func compareFields[T Formula | Execution | Program](first, second T) []Difference {
	byName := func(value T) map[string]string {
		var fields map[string]json.RawMessage
		text, _ := json.Marshal(value) // these types always encode, as objects
		_ = json.Unmarshal(text, &fields)
		described := map[string]string{}
		for name, field := range fields {
			described[name] = strings.Trim(string(field), `"`)
		}
		return described
	}
	return compareMaps(byName(first), byName(second))
}

func compareMaps(first, second map[string]string) (differences []Difference) {
	both := maps.Clone(first)
	maps.Copy(both, second)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if first[name] != second[name] {
			differences = append(differences, Difference{name, cmp.Or(first[name], absent), cmp.Or(second[name], absent)})
		}
	}
	return differences
}
