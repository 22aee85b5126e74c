package parse

import (
	"fmt"
	"slices"
	"strings"
)

// Choice returns the place of a name, in any letter case, among the names of some kind of thing.
func Choice[C ~int](kind, name string, names []string) (C, error) {
	i := slices.Index(names, strings.ToLower(name))
	if i < 0 {
		return 0, fmt.Errorf("unknown %s %q: use one of %s", kind, name, strings.Join(names, ", "))
	}
	return C(i), nil
}
