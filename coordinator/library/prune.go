package library

import (
	"context"
	"slices"

	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
)

// Prune removes the captures that are not recent. A job lists all that its runs used, so what a
// recent run has used stays, whichever job first brought it.
func (l *Library) Prune(ctx context.Context, what *wire.Prune) ([]wire.Pruned, error) {
	if what.Runs <= 0 && what.Since.IsZero() {
		return nil, wire.Errorf(wire.Invalid, "pruning needs a time or a number of runs to keep")
	}
	l.recording.Lock()
	defer l.recording.Unlock()
	games, err := l.catalog.Load().named(what.Games)
	captures := make([][]*job, len(games))
	for i, g := range games {
		captures[i] = g.captures()
	}
	if err != nil {
		return nil, err
	}

	results := []wire.Pruned{}
	var removal removalRecord
	for _, jobs := range captures {
		if len(jobs) == 0 {
			continue
		}
		pruned, err := l.planPrune(jobs, what)
		if err != nil {
			return nil, err
		}
		results = append(results, pruned)
		removal.Jobs = append(removal.Jobs, pruned.Jobs...)
	}
	if what.DryRun || len(removal.Jobs) == 0 {
		return results, nil
	}
	if err := record(ctx, l, pack.Removals.Key(pack.NewName()), removal); err != nil {
		return nil, err
	}
	l.log.Info("captures pruned", "jobs", len(removal.Jobs))
	return results, nil
}

// planPrune always keeps a game's last capture, so that a game which nobody has played lately keeps a cache.
func (l *Library) planPrune(captures []*job, what *wire.Prune) (wire.Pruned, error) {
	pruned := wire.Pruned{Removed: wire.Removed{Game: captures[0].Game, Jobs: []string{}}}
	usage := newUsage()
	for _, j := range slices.Backward(captures) {
		isRecent := !what.Since.IsZero() && !j.Created.Before(what.Since)
		keep := len(pruned.Jobs) == 0 && (isRecent || pruned.After.Runs < max(what.Runs, 1))
		p, err := l.indexedPlays(j)
		if err != nil {
			return pruned, err
		}
		usage.add(p)
		if keep {
			pruned.After = usage.all.counts()
		} else {
			pruned.Jobs = append(pruned.Jobs, j.id)
		}
	}
	pruned.Before = usage.all.counts()
	return pruned, nil
}
