package view

// ByType holds one instance of a generic type for each Number. Go compiles a generic function again in
// every package that names it, so a large algorithm is instantiated once, here, and reached by an interface.
type ByType [4]any

// Pick returns the instance that implements I.
func Pick[I any](instances ByType) I {
	for _, instance := range instances[:3] {
		if found, ok := instance.(I); ok {
			return found
		}
	}
	return instances[3].(I)
}
