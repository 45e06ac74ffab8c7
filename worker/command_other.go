//go:build !unix

package worker

import (
	"context"
	"errors"
	"io"
)

var errNoLimits = errors.New("external translators run only on Linux, macOS and other Unix systems")

func prepareToRun() error { return errNoLimits }

func (*Command) runLimited(context.Context, []string, string, io.Writer) error { return errNoLimits }
