package scheduler

import (
	"slices"

	"shadercache/coordinator/wire"
	"shadercache/storage/index"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

// maxShardList keeps a shard with large states within one NATS message.
const maxShardList = 256 << 10

// A Shard is some tasks whose inputs are in one pack, for one target. The shards of a plan
// that have the same target must share its pointer.
type Shard struct {
	Target *wire.Profile
	Source *index.Object

	members pack.List
	keys    []contract.ID // the build key of each member

	backlog *backlog
	careful bool
	strikes int // deaths of workers on its only member
	attempt
}

// An attempt is one trip of a shard through the queue.
type attempt struct {
	id     string
	worker string // empty until it is claimed
	token  string
	at     int // as in wire.Claim
	silent int // heartbeats since it was sent, or since its worker last named it
}

// Add appends a task: its input, and the key that its result will have.
func (sh *Shard) Add(m *pack.Member, key contract.ID) {
	if sh.Size() == cap(sh.keys) { // in a few steps, where append would take dozens
		more := min(7*sh.Size()+4, wire.MaxShardShaders-sh.Size())
		sh.keys = slices.Grow(sh.keys, max(more, 0))
		sh.members = slices.Grow(sh.members, max(more, 0)*pack.MinMemberSize)
	}
	sh.members = sh.members.Append(&pack.Member{ID: m.ID, ISA: m.ISA, Stage: m.Stage, State: m.State})
	sh.keys = append(sh.keys, key)
}

// Size counts the tasks.
func (sh *Shard) Size() int { return len(sh.keys) }

// IsFull reports whether a further task needs another shard.
func (sh *Shard) IsFull() bool {
	return sh.Size() == wire.MaxShardShaders || len(sh.members) > maxShardList
}

func (sh *Shard) run() *Run { return sh.backlog.run }

func (sh *Shard) use() sourceUse { return sourceUse{sh.Source, sh.Target.Name} }

// divide makes two shards of one.
func (sh *Shard) divide(inFirst func(i int) bool) (first, rest *Shard) {
	empty := Shard{Target: sh.Target, Source: sh.Source, backlog: sh.backlog, careful: sh.careful}
	first, rest = new(empty), new(empty)
	i := 0
	for m := range sh.members.All() {
		if inFirst(i) {
			first.Add(m, sh.keys[i])
		} else {
			rest.Add(m, sh.keys[i])
		}
		i++
	}
	return first, rest
}

// unfinished leaves out what other jobs have built since the plan. If the source pack has
// gone, it leaves out everything, and the next plan finds the inputs' new place.
func (sh *Shard) unfinished(view *index.View) *Shard {
	if !view.IsSound(sh.Source) {
		return new(Shard)
	}
	done := view.HasResults(sh.keys)
	if !slices.Contains(done, true) {
		return sh
	}
	_, left := sh.divide(func(i int) bool { return done[i] })
	return left
}

// putBack makes the shard its job's next.
func (sh *Shard) putBack() {
	if sh.Size() > 0 {
		sh.backlog.shards = slices.Insert(sh.backlog.shards, 0, sh)
	}
}
