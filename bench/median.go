package bench

import (
	"cmp"
	"slices"
)

// Median returns the middle value, or the higher of the middle two.
func Median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }
