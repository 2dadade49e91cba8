//go:build !linux

package software

// TextureBudget returns 0, for no budget: the driver reports an allocation that fails.
func TextureBudget() int { return 0 }
