package coordinator

import (
	"cmp"
	"iter"
	"slices"

	"shadercache/coordinator/wire"
	"shadercache/storage/index"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

// maxShardList keeps a shard with large states within one NATS message.
const maxShardList = 256 << 10

const sourceLost = "its source is lost from the store; submit its dump again"

// failures maps build keys to the reasons for which they have no result.
type failures map[contract.ID]string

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
	generation uint64 // of the index
	counts     wire.Counts
	profiles   []wire.ProfileCounts
	failures   failures
	shards     [][]*shard // for each profile
	tasks      int
}

func isSound(o *index.Object) bool { return o.Condition == index.Sound }

func (c *Coordinator) members(j *job) iter.Seq[*pack.Member] {
	if j.List != "" {
		return pack.Merge(c.lists(j))
	}
	return pack.Merge(c.lists(c.catalog.games[j.Game].submissions()...))
}

func (c *Coordinator) survey(j *job, known failures) *survey {
	s := &survey{
		generation: c.index.Generation(), failures: failures{},
		profiles: make([]wire.ProfileCounts, len(j.Profiles)), shards: make([][]*shard, len(j.Profiles)),
	}
	type origin struct {
		source  *index.Object
		profile int
	}
	filling := map[origin]*shard{}
	modules, allModules := make([]rowSet, len(j.Profiles)), rowSet{}
	for i, p := range j.Profiles {
		s.profiles[i].Profile, modules[i] = p.Name, rowSet{}
	}

	look := func(m *pack.Member, profile int) outcome {
		key := j.Profiles[profile].BuildKey(m)
		if result, ok := c.index.Result(key); ok {
			module, ok := c.moduleOf(result)
			if !ok {
				return refused
			}
			s.profiles[profile].Modules += modules[profile].add(module)
			s.counts.Modules += allModules.add(module)
			if c.index.Listing(result.Pack).Job() == j.id {
				return translated
			}
			return reused
		}
		source, stored := c.index.Source(m.ID)
		if reason, gaveUp := known[key]; gaveUp || !stored {
			s.failures[key] = cmp.Or(reason, sourceLost)
			return failed
		}
		sh := filling[origin{source.Pack, profile}]
		if sh == nil || sh.size == wire.MaxShardShaders || len(sh.members) > maxShardList {
			sh = &shard{job: j, profile: profile, source: source.Pack}
			filling[origin{source.Pack, profile}] = sh
			s.shards[profile] = append(s.shards[profile], sh)
		}
		sh.add(m)
		s.tasks++
		return pending
	}
	for m := range c.members(j) {
		overall, wanted := reused, false
		for i := range j.Profiles {
			if j.Profiles[i].Builds(m) {
				o := look(m, i)
				o.addTo(&s.profiles[i].Counts)
				overall, wanted = max(overall, o), true
			}
		}
		if wanted {
			overall.addTo(&s.counts)
		}
	}
	return s
}

// moduleOf finds the module of a result. It reports false for a refusal.
func (c *Coordinator) moduleOf(result index.Place) (index.Place, bool) {
	id, ok := c.index.Listing(result.Pack).ResultModule(result.Row)
	if !ok {
		return index.Place{}, false
	}
	return c.index.Module(id)
}

// A rowSet holds places in a byte each.
type rowSet map[*index.Object][]bool

// add returns 1 if the place is new to the set, else 0.
func (s rowSet) add(at index.Place) int {
	rows := s[at.Pack]
	if at.Row >= len(rows) {
		rows = slices.Grow(rows, at.Row+1-len(rows))
		rows = rows[:cap(rows)]
		s[at.Pack] = rows
	}
	if rows[at.Row] {
		return 0
	}
	rows[at.Row] = true
	return 1
}

func (s rowSet) has(at index.Place) bool {
	rows := s[at.Pack]
	return at.Row < len(rows) && rows[at.Row]
}

// rows yields the set's rows of one pack in order.
func (s rowSet) rows(o *index.Object) iter.Seq[int] {
	return func(yield func(int) bool) {
		for row, in := range s[o] {
			if in && !yield(row) {
				return
			}
		}
	}
}
