package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"shadercache/cli/node"
	"shadercache/coordinator/wire"
)

// applyFixes builds what the config's fixes change in some games, or in all if none is named.
func (a *app) applyFixes(ctx context.Context, session *node.Session, games ...string) error {
	jobs, err := a.requestFixes(ctx, session, wire.FixRequest{Games: games, Fixes: a.settings.Fixes})
	if err == nil {
		a.noteLifted(jobs...)
		err = a.await(ctx, session, jobs)
	}
	if err != nil {
		return err
	}
	for _, job := range jobs {
		a.progress.note("applied the fixes of %s: %s", printable(job.Game), describeCounts(&job.Counts))
	}
	return nil
}

// knownFixes returns the config's fixes and the library's, for a game that may have left the library.
func (a *app) knownFixes(ctx context.Context, session *node.Session, game string) (wire.Fixes, error) {
	if err := a.warnOfStrayFix(a.applyFixes(ctx, session, game)); err != nil && !wire.HasCode(err, wire.NotFound) {
		return nil, err
	}
	recorded, err := session.FixesOf(ctx, game)
	if wire.HasCode(err, wire.NotFound) {
		a.progress.note("warning: this library knows nothing of %s, so only the config's blocks hold", printable(game))
		err = nil
	}
	return append(a.settings.Fixes.For(game), recorded...), err
}

// noteLifted tells of the fixes that went when some jobs were started.
func (a *app) noteLifted(jobs ...wire.Job) {
	for _, job := range jobs {
		for _, lift := range job.Lifted {
			a.progress.note("%s", printable(fmt.Sprintf("%s: lifted %v, which the config's fixes no longer have", job.Game, lift)))
		}
	}
}

var errStrayFix = errors.New("correct the config, or submit the dump that the fix is for")

// checkFixes is applyFixes without the building, for a command that does its own.
func (a *app) checkFixes(ctx context.Context, session *node.Session, games ...string) error {
	_, err := a.requestFixes(ctx, session, wire.FixRequest{Games: games, Fixes: a.settings.Fixes, CheckOnly: true})
	return err
}

func (a *app) requestFixes(ctx context.Context, session *node.Session, what wire.FixRequest) ([]wire.Job, error) {
	fixed, err := session.Fix(ctx, what)
	for _, stray := range fixed.Strays {
		if stray.Mistake {
			err = fmt.Errorf("%s; %w", printable(stray.What), errStrayFix)
		} else {
			a.progress.note("warning: %s", printable(stray.What))
		}
	}
	return fixed.Jobs, err
}

// warnOfStrayFix is for commands that are the way to put such a fix right, and so must not fail by it.
func (a *app) warnOfStrayFix(err error) error {
	if !errors.Is(err, errStrayFix) {
		return err
	}
	a.progress.note("warning: %v", err)
	return nil
}

func describeQuirks(w io.Writer, fixes wire.Fixes) {
	for _, f := range fixes {
		var names []string
		for _, q := range f.Quirks {
			names = append(names, q.String())
		}
		switch list := strings.Join(names, ", "); {
		case f.Block: // it shows among the causes
		case len(f.Shaders) == 0:
			fmt.Fprintf(w, "  quirks\t%s for the whole game\n", list)
		default:
			fmt.Fprintf(w, "  quirks\t%s for %s\n", list, count(len(f.Shaders), "shader"))
		}
	}
}
