// Package deployments has no code. Its tests check each way of deploying with that way's own
// tool, and then run its commands and variables as real processes.
package deployments
