package coordinator

import (
	"bytes"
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

// verify reads every object and checks every game. With repair, it also mends what it
// found, and starts jobs for the modules that went with it.
func (c *Coordinator) verify(ctx context.Context, repair bool) (wire.Verified, error) {
	c.upkeep.Lock()
	defer c.upkeep.Unlock()
	result := wire.Verified{Problems: []wire.Problem{}}
	if err := c.sync(ctx); err != nil {
		return result, err
	}
	c.mu.Lock()
	objects, unreadable := slices.Collect(c.index.Objects()), c.unreadable
	c.mu.Unlock()
	faults := maps.Clone(unreadable)
	result.Objects = len(objects) + len(faults)

	errs := make([]error, len(objects))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(parallelRequests / 2)
	for i, o := range objects {
		result.Bytes += o.Size
		group.Go(func() error {
			if errs[i] = c.checkObject(groupCtx, o); pack.IsLost(errs[i]) {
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
	c.mu.Lock()
	err := c.index.Apply(index.Change{Mark: marks})
	gaps, _ := c.findGaps()
	c.mu.Unlock()
	result.Problems = append(result.Problems, gaps...)
	if err == nil && repair && len(result.Problems) > 0 {
		result.Jobs, err = c.repair(ctx)
	}
	return result, err
}

// fetchObject reads an object and makes sure that it is the one in the index.
func (c *Coordinator) fetchObject(ctx context.Context, o *index.Object) ([]byte, error) {
	data, err := c.store.Get(ctx, o.Key)
	if err != nil {
		return nil, err
	}
	listing, err := pack.Unseal(data)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if int64(len(data)) != o.Size || c.index.Object(o.Key) == o && !bytes.Equal(listing, c.index.Data(o)) {
		return nil, fmt.Errorf("%w: it is not the object that was stored under this key", pack.ErrDamaged)
	}
	return data, nil
}

func (c *Coordinator) checkObject(ctx context.Context, o *index.Object) error {
	data, err := c.fetchObject(ctx, o)
	if err != nil || !o.Kind.IsPack() {
		return err
	}
	r, err := pack.NewReader(data)
	if err != nil {
		return err
	}
	defer r.Close()
	return r.Check(o.Kind)
}

// listlessJobs returns the submissions whose list is in neither the store nor the index.
func (c *Coordinator) listlessJobs() []*job {
	return slices.DeleteFunc(c.catalog.inOrder(), func(j *job) bool {
		return j.List == "" || !j.counts() || c.index.Object(j.List) != nil
	})
}

// findGaps returns what games lack, and the rebuilds that would supply the modules.
func (c *Coordinator) findGaps() (problems []wire.Problem, rebuilds []jobRecord) {
	lacks := func(name, format string, args ...any) {
		problems = append(problems, wire.Problem{Game: name, What: fmt.Sprintf(format, args...)})
	}
	for _, id := range c.lostJobs() {
		problems = append(problems, wire.Problem{Object: pack.Jobs.Key(id), What: fmt.Sprintf(lostJobAdvice, id)})
	}
	for _, j := range c.listlessJobs() {
		lacks(j.Game, "the list of job %s is lost; submit its dump again", j.id)
		problems[len(problems)-1].Final = true
	}
	for _, j := range c.jobsWithLostPlays() {
		lacks(j.Game, "the pipelines of job %s are lost; submit its play logs again", j.id)
		problems[len(problems)-1].Final = true
	}
	for _, g := range c.catalog.library() {
		if g.fixes.lost() {
			lacks(g.name, lostFixesAdvice)
		}
		if n := c.countLacking(c.lists(g.submissions()...)); n > 0 {
			lacks(g.name, "%d shaders have lost their source; submit its dumps again", n)
		}
		if slices.ContainsFunc(g.jobs, func(j *job) bool { return j.end == nil }) {
			continue // an unfinished job is expected to lack modules
		}
		rebuild := jobRecord{Game: g.name}
		for _, counts := range c.describeGame(g).Profiles {
			if p, _ := g.profile(counts.Profile); counts.Unbuilt > 0 && c.owed(g, &p) > 0 {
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
func (c *Coordinator) repair(ctx context.Context) ([]wire.Job, error) {
	c.mu.Lock()
	lost := slices.DeleteFunc(slices.Collect(c.index.Objects()), isSound)
	doomed := slices.Collect(maps.Keys(c.unreadable))
	c.mu.Unlock()

	change := index.Change{Mark: map[*index.Object]index.Condition{}}
	for _, o := range lost {
		c.mu.Lock()
		listing := bytes.Clone(c.index.Data(o))
		c.mu.Unlock()
		if !o.Kind.IsPack() {
			if err := c.store.Put(ctx, o.Key, pack.SealAs(c.lease.Format(), nil, listing)); err != nil {
				return nil, err
			}
			change.Mark[o] = index.Sound
			continue
		}
		saved, err := c.salvage(ctx, o, pack.ViewListing(listing))
		if err != nil {
			return nil, err
		}
		if saved != nil {
			change.Add = append(change.Add, *saved)
		}
		change.Drop, doomed = append(change.Drop, o), append(doomed, o.Key)
	}
	c.mu.Lock()
	err := c.index.Apply(change)
	c.mu.Unlock()
	if err = cmp.Or(err, ctx.Err()); err == nil {
		err = c.destroy(ctx, doomed)
	}
	if err != nil {
		return nil, err
	}

	c.recording.Lock()
	defer c.recording.Unlock()
	c.mu.Lock()
	c.unreadable = nil
	listless := jobIDs(c.listlessJobs())
	c.mu.Unlock()
	if len(listless) > 0 {
		if err := record(ctx, c, pack.Removals.Key(pack.NewName()), removalRecord{Jobs: listless}); err != nil {
			return nil, err
		}
	}
	c.mu.Lock()
	_, rebuilds := c.findGaps()
	playless := c.jobsWithLostPlays()
	c.mu.Unlock()
	for _, j := range playless { // it keeps its shaders, and has empty plays from now on
		if err := c.storeListing(ctx, j.Plays, nil); err != nil {
			return nil, err
		}
	}
	return c.addJobs(ctx, rebuilds)
}

// salvage returns nil if nothing of the pack can be read.
func (c *Coordinator) salvage(ctx context.Context, o *index.Object, listing pack.Listing) (*index.Record, error) {
	data, err := c.store.Get(ctx, o.Key)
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
	return c.storePack(ctx, o.Kind, &b, r.Job())
}
