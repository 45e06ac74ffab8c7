package worker

import "golang.org/x/sys/unix"

// prepareToRun hides the worker's variables and memory from its commands, which run as the same
// user and could otherwise read the credentials there through /proc.
func prepareToRun() error { return unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0) }
