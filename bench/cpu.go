//go:build unix

package bench

import (
	"syscall"
	"time"
)

// CPUTime returns what this process has used so far, on all its threads.
func CPUTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
