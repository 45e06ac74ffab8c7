// Package e2e tests and times the whole loop with real programs, unmodified: one player plays, the
// host submits and publishes, and a second player, whose driver cache is empty, plays.
package e2e
