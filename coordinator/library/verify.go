package library

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"shadercache/coordinator/wire"
	"shadercache/storage/blob"
	"shadercache/storage/index"
	"shadercache/storage/pack"
)

// Verify reads every object and checks every game. With repair, it also mends what it
// found, and starts jobs for the modules that went with it.
func (l *Library) Verify(ctx context.Context, repair bool) (wire.Verified, error) {
	l.upkeep.Lock()
	defer l.upkeep.Unlock()
	result := wire.Verified{Problems: []wire.Problem{}}
	if err := l.sync(ctx); err != nil {
		return result, err
	}
	s := l.snapshot()
	objects, unreadable := slices.Collect(s.index.Objects()), s.catalog.unreadable
	faults := maps.Clone(unreadable)
	result.Objects = len(objects) + len(faults)

	errs := make([]error, len(objects))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(parallelRequests / 2)
	for i, o := range objects {
		result.Bytes += o.Size
		group.Go(func() error {
			if errs[i] = o.Verify(groupCtx, l.store); pack.IsLost(errs[i]) {
				return nil
			}
			return errs[i]
		})
	}
	if err := group.Wait(); err != nil {
		return result, err
	}
	marks := map[*index.Object]index.Condition{}
	for i, o := range objects {
		switch {
		case errs[i] == nil:
			marks[o] = index.Sound
		case errors.Is(errs[i], blob.ErrNotFound):
			marks[o], faults[o.Key] = index.Missing, errors.New("missing")
		default:
			marks[o], faults[o.Key] = index.Damaged, errs[i]
		}
	}
	for _, key := range slices.Sorted(maps.Keys(faults)) {
		kind, _, _ := pack.ParseKey(key)
		final := unreadable[key] != nil && !kind.IsPack()
		result.Problems = append(result.Problems, wire.Problem{Object: key, What: faults[key].Error(), Final: final})
	}
	err := l.index.Apply(index.Change{Mark: marks})
	gaps, _ := l.snapshot().findGaps()
	result.Problems = append(result.Problems, gaps...)
	if err == nil && repair && len(result.Problems) > 0 {
		result.Jobs, err = l.repair(ctx)
	}
	return result, err
}

// listlessJobs returns the submissions whose list is in neither the store nor the index.
func (s snapshot) listlessJobs() []*job {
	return slices.DeleteFunc(s.catalog.inOrder(), func(j *job) bool {
		return j.List == "" || !j.counts() || s.index.Object(j.List) != nil
	})
}

// findGaps returns what games lack, and the rebuilds that would supply the modules.
func (s snapshot) findGaps() (problems []wire.Problem, rebuilds []jobRecord) {
	lacks := func(name, format string, args ...any) {
		problems = append(problems, wire.Problem{Game: name, What: fmt.Sprintf(format, args...)})
	}
	for _, id := range s.lostJobs() {
		problems = append(problems, wire.Problem{Object: pack.Jobs.Key(id), What: fmt.Sprintf(lostJobAdvice, id)})
	}
	for _, j := range s.listlessJobs() {
		lacks(j.Game, "the list of job %s is lost; submit its dump again", j.id)
		problems[len(problems)-1].Final = true
	}
	for _, j := range s.jobsWithLostPlays() {
		lacks(j.Game, "the pipelines of job %s are lost; submit its play logs again", j.id)
		problems[len(problems)-1].Final = true
	}
	for _, g := range s.catalog.library() {
		if g.fixes.lost() {
			lacks(g.name, lostFixesAdvice)
		}
		if n := s.countLacking(s.members(g.submissions())); n > 0 {
			lacks(g.name, "%d shaders have lost their source; submit its dumps again", n)
		}
		for _, gap := range s.compileGaps(g) {
			lacks(g.name, "%s", gap)
		}
		if slices.ContainsFunc(g.jobs, func(j *job) bool { return j.end == nil && j.Compile == nil }) {
			continue // an unfinished job is expected to lack modules
		}
		rebuild := jobRecord{Game: g.name}
		for _, counts := range s.describeGame(g).Profiles {
			if p, _ := g.profile(counts.Profile); counts.Unbuilt > 0 && s.owed(g, &p) > 0 {
				lacks(g.name, "%d shaders are not built for %s", counts.Unbuilt, p.Name)
				rebuild.Profiles = append(rebuild.Profiles, p)
			}
		}
		if len(rebuild.Profiles) > 0 {
			rebuilds = append(rebuilds, rebuild)
		}
	}
	return problems, rebuilds
}

// repair writes records again from the index, saves the sound blocks of damaged packs,
// and deletes the rest.
func (l *Library) repair(ctx context.Context) ([]wire.Job, error) {
	s := l.snapshot()
	lost := slices.DeleteFunc(slices.Collect(s.index.Objects()), s.index.IsSound)
	doomed := slices.Collect(maps.Keys(s.catalog.unreadable))

	change := index.Change{Mark: map[*index.Object]index.Condition{}}
	for _, o := range lost {
		listing, err := l.index.Read(o)
		if err != nil {
			return nil, err
		}
		if !o.Kind.IsPack() {
			if err := l.store.Put(ctx, o.Key, pack.SealAs(l.lease.Format(), nil, listing)); err != nil {
				return nil, err
			}
			change.Mark[o] = index.Sound
			continue
		}
		saved, err := l.salvage(ctx, o, pack.ViewListing(listing))
		if err != nil {
			return nil, err
		}
		if saved != nil {
			change.Add = append(change.Add, *saved)
		}
		change.Drop, doomed = append(change.Drop, o), append(doomed, o.Key)
	}
	err := l.index.Apply(change)
	if err = cmp.Or(err, ctx.Err()); err == nil {
		err = l.destroy(ctx, doomed)
	}
	if err != nil {
		return nil, err
	}
	if err := l.giveUpLostParts(ctx); err != nil {
		return nil, err
	}
	return l.addJobs(ctx, func(s snapshot) ([]jobRecord, error) {
		_, rebuilds := s.findGaps()
		return rebuilds, nil
	})
}

// giveUpLostParts removes the jobs whose list is lost. One whose plays are lost keeps its shaders,
// and has empty plays from now on.
func (l *Library) giveUpLostParts(ctx context.Context) error {
	l.recording.Lock()
	defer l.recording.Unlock()
	l.update(func(d *draft) { d.catalog.unreadable = nil })
	if listless := jobIDs(l.snapshot().listlessJobs()); len(listless) > 0 {
		if err := record(ctx, l, pack.Removals.Key(pack.NewName()), removalRecord{Jobs: listless}); err != nil {
			return err
		}
	}
	for _, j := range l.snapshot().jobsWithLostPlays() {
		if err := l.storeListing(ctx, j.Plays, nil); err != nil {
			return err
		}
	}
	return nil
}

// salvage returns nil if nothing of the pack can be read.
func (l *Library) salvage(ctx context.Context, o *index.Object, listing pack.Listing) (*index.Record, error) {
	data, err := l.store.Get(ctx, o.Key)
	if err != nil && !errors.Is(err, blob.ErrNotFound) {
		return nil, err
	}
	r := pack.Salvage(data, listing)
	defer r.Close()
	var b pack.Builder
	all := func(int) bool { return true }
	_ = r.CopyTo(&b, o.Kind, all, all) // the damage is known
	if b.Rows() == 0 {
		return nil, nil
	}
	return l.storePack(ctx, o.Kind, &b, r.Job())
}
