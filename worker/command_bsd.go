//go:build unix && !linux

package worker

func prepareToRun() error { return nil }
