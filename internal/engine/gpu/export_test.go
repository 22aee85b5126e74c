//go:build cuda && linux

package gpu

// Shrink makes a GPU seem to have room for so many float64s, and its lanes for so many each.
func (c *Device) Shrink(budget, staging int) { c.budget, c.stagingLimit = budget, staging }
