// Package scratch reuses slices from one shader to the next, so that a warm translator
// allocates nothing.
package scratch

import "slices"

// Resized returns s with n elements of any value, in s's memory if that is enough.
func Resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// Zeroed is Resized with every element zero.
func Zeroed[T any](s []T, n int) []T {
	s = Resized(s, n)
	clear(s)
	return s
}
