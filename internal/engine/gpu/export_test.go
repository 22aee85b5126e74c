//go:build cuda && linux

package gpu

// Shrink makes a card seem to have room for so many float64s, and its lanes for so many each.
func (c *Card) Shrink(budget, staging int) { c.budget, c.stagingLimit = budget, staging }
