package library

import (
	"encoding/json"
	"fmt"
	"slices"

	"shadercache/coordinator/wire"
	"shadercache/storage/index"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

// A draft is the next catalog, while it is being made. It must replace a job or a game, and never
// change one, since earlier catalogs share them.
type draft struct {
	snapshot
	halted    []*job        // unfinished until now
	published chan struct{} // closed once snapshots have this catalog
}

// readCatalog decodes the records that are new to the index.
func (d *draft) readCatalog() error {
	for _, kind := range []pack.Kind{pack.Fixes, pack.Renames, pack.Removals, pack.Jobs, pack.Ends} {
		for o := range d.index.Objects() {
			if o.Kind == kind {
				if err := d.readRecord(o); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (d *draft) readRecord(o *index.Object) (err error) {
	if d.catalog.read[o] {
		return nil
	}
	switch _, name, _ := pack.ParseKey(o.Key); o.Kind {
	case pack.Jobs:
		err = d.readJob(name, o.Data())
	case pack.Ends:
		j := d.catalog.jobs[name]
		if j == nil {
			return nil
		}
		err = d.readEnd(j, o.Data())
	case pack.Fixes:
		var fixes *gameFixes
		fixes, err = d.readFixes(o)
		if err == nil && fixes.lost() {
			return nil // to be read again, in case its list comes back
		}
	case pack.Renames:
		err = d.readRename(o.Data())
	case pack.Removals:
		var removal removalRecord
		err = json.Unmarshal(o.Data(), &removal)
		for _, id := range removal.Jobs {
			d.forget(id)
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", o.Key, err)
	}
	d.catalog.read[o] = true
	return nil
}

func (d *draft) readJob(id string, listing []byte) error {
	j := &job{id: id, ended: make(chan struct{})}
	if err := json.Unmarshal(listing, &j.jobRecord); err != nil || d.catalog.knows(id) {
		return err
	}
	for i, p := range j.Profiles {
		// A built-in profile means what this release says it does.
		if builtin, ok := contract.BuiltinProfile(p.Name); ok {
			j.Profiles[i] = wire.Profile{Profile: builtin}
		}
	}
	if rename := d.catalog.renamesByJob[id]; rename != nil {
		j.Game = rename.Game
	}
	d.put(j)
	d.catalog.lastNumber = max(d.catalog.lastNumber, j.Number)
	return nil
}

func (d *draft) readEnd(j *job, listing []byte) error {
	end := new(endRecord)
	if err := json.Unmarshal(listing, end); err != nil || j.end != nil {
		return err
	}
	d.halted = append(d.halted, j)
	d.put(&job{id: j.id, jobRecord: j.jobRecord, end: end, ended: j.ended})
	return nil
}

// put adds or replaces a job.
func (d *draft) put(j *job) {
	d.catalog.jobs[j.id] = j
	jobs := d.otherJobs(j)
	at, _ := slices.BinarySearchFunc(jobs, j, byNumber)
	d.putGame(j.Game, slices.Insert(jobs, at, j))
}

func (d *draft) forget(id string) {
	d.catalog.removed[id] = true
	j := d.catalog.jobs[id]
	if j == nil {
		return
	}
	if j.end == nil {
		d.halted = append(d.halted, j)
	}
	delete(d.catalog.jobs, id)
	d.putGame(j.Game, d.otherJobs(j))
}

// otherJobs returns a copy of the jobs of a job's game, without that one.
func (d *draft) otherJobs(j *job) []*job {
	g := d.catalog.games[j.Game]
	if g == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(g.jobs), func(other *job) bool { return other.id == j.id })
}

func (d *draft) putGame(name string, jobs []*job) {
	if len(jobs) == 0 {
		delete(d.catalog.games, name)
		return
	}
	d.catalog.games[name] = &game{name: name, jobs: jobs, fixes: d.catalog.fixesOf(name)}
}
