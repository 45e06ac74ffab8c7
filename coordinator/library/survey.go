package library

import (
	"cmp"
	"iter"
	"slices"

	"shadercache/coordinator/scheduler"
	"shadercache/coordinator/wire"
	"shadercache/storage/index"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

const sourceLost = "its source is lost from the store; submit its dump again"

// An outcome is what a job has made of one shader for one profile. Over several profiles,
// the greatest stands for the shader.
type outcome uint8

const (
	reused outcome = iota
	translated
	refused
	failed
	pending
)

func (o outcome) addTo(counts *wire.Counts) {
	counts.Unique++
	switch o {
	case reused:
		counts.Reused++
	case translated:
		counts.Translated++
	case refused:
		counts.Refused++
	case failed:
		counts.Refused++
		counts.Failed++
	case pending:
		counts.Pending++
	}
}

// A survey compares a job with the index: what it has, and shards for what it lacks.
type survey struct {
	scheduler.Plan
	tasks    int
	failures scheduler.Failures
	losses   uint64 // of the index

	// The build keys are in the order in which they are met, so the next survey of the same lists
	// need not hash any.
	lists []*index.Object
	keys  [][]contract.ID // for each batch of members
}

// A surveyor is a survey under way.
type surveyor struct {
	*survey
	index    *index.View
	job      string
	profiles []wire.Profile
	failed   scheduler.Failures

	unmet      []contract.ID                        // the rest of the keys of this batch
	filling    []map[*index.Object]*scheduler.Shard // for each profile, by source pack
	modules    []rowSet                             // for each profile
	allModules rowSet
}

// listsOf returns a submission's list, or for a rebuild those of its game.
func (s snapshot) listsOf(j *job) []*index.Object {
	if g := s.catalog.gameOf(j.id); j.List == "" && g != nil {
		return s.listObjects(g.submissions()...)
	}
	return s.listObjects(j)
}

// survey may be given the last survey of the same job and profiles.
func (s snapshot) survey(j *job, profiles []wire.Profile, failed scheduler.Failures, last *survey) *survey {
	found := &survey{failures: scheduler.Failures{}, losses: s.index.Losses(), lists: s.listsOf(j)}
	if last != nil && slices.Equal(last.lists, found.lists) {
		found.keys = last.keys
	}
	v := surveyor{survey: found, index: s.index, job: j.id, profiles: profiles, failed: failed, allModules: rowSet{}}
	for _, p := range profiles {
		found.Profiles = append(found.Profiles, wire.ProfileCounts{Profile: p.Name})
		v.filling = append(v.filling, map[*index.Object]*scheduler.Shard{})
		v.modules = append(v.modules, rowSet{})
	}
	n := 0
	for members := range batches(merge(found.lists)) {
		if n == len(found.keys) {
			found.keys = append(found.keys, buildKeys(members, profiles))
		}
		v.prefetch(members, found.keys[n])
		v.unmet = found.keys[n]
		for i := range members {
			v.visit(&members[i])
		}
		n++
	}
	return found
}

// batches yields as many members at a time as the index can prefetch. Each batch is valid until the next.
func batches(members iter.Seq[*pack.Member]) iter.Seq[[]pack.Member] {
	return func(yield func([]pack.Member) bool) {
		var batch []pack.Member
		for m := range members {
			batch = append(batch, *m)
			if len(batch) < index.Batch {
				continue
			}
			if !yield(batch) {
				return
			}
			batch = batch[:0]
		}
		yield(batch)
	}
}

// buildKeys returns the keys of each member in turn, for the profiles that build it.
func buildKeys(members []pack.Member, profiles []wire.Profile) []contract.ID {
	keys := make([]contract.ID, 0, len(members)*len(profiles))
	for i := range members {
		for p := range profiles {
			if profiles[p].Builds(&members[i]) {
				keys = append(keys, profiles[p].BuildKey(&members[i]))
			}
		}
	}
	return keys
}

func (v *surveyor) prefetch(members []pack.Member, keys []contract.ID) {
	v.index.PrefetchResults(keys)
	if v.tasks == 0 { // then these members are unlikely to need their sources either
		return
	}
	var ids [index.Batch]contract.ID
	for i := range members {
		ids[i] = members[i].ID
	}
	v.index.PrefetchSources(ids[:len(members)])
}

func (v *surveyor) visit(m *pack.Member) {
	overall, wanted := reused, false
	for i := range v.profiles {
		if v.profiles[i].Builds(m) {
			o := v.look(m, i)
			o.addTo(&v.Profiles[i].Counts)
			overall, wanted = max(overall, o), true
		}
	}
	if wanted {
		overall.addTo(&v.Counts)
	}
}

func (v *surveyor) look(m *pack.Member, profile int) outcome {
	key := v.unmet[0]
	v.unmet = v.unmet[1:]
	if result, ok := v.index.Result(key); ok {
		return v.count(result, profile)
	}
	source, stored := v.index.Source(m.ID)
	if reason, gaveUp := v.failed[key]; gaveUp || !stored {
		v.failures[key] = cmp.Or(reason, sourceLost)
		return failed
	}
	sh := v.filling[profile][source.Pack]
	if sh == nil || sh.IsFull() {
		sh = &scheduler.Shard{Target: &v.profiles[profile], Source: source.Pack}
		v.filling[profile][source.Pack] = sh
		v.Shards = append(v.Shards, sh)
	}
	sh.Add(m, key)
	v.tasks++
	return pending
}

func (v *surveyor) count(result index.Result, profile int) outcome {
	if result.Module.Pack == nil {
		return refused
	}
	v.Profiles[profile].Modules += v.modules[profile].add(result.Module)
	v.Counts.Modules += v.allModules.add(result.Module)
	if result.Pack.Listing().Job() == v.job {
		return translated
	}
	return reused
}
