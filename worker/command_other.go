//go:build !unix

package worker

import (
	"context"
	"errors"
)

var errNoLimits = errors.New("external translators run only on Linux, macOS and other Unix systems")

func prepareToRun() error { return errNoLimits }

func isFull(string) bool { return false }

func (*process) run(context.Context) error { return errNoLimits }
