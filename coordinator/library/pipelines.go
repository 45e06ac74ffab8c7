package library

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"

	"shadercache/coordinator/wire"
	"shadercache/storage/blob"
	"shadercache/storage/index"
	"shadercache/storage/plays"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/pipeline"
)

// maxPipelineBytes bounds what logs can add to every player's cache. It is room for over half a
// million pipelines; those of the lowest ranks are left out.
const maxPipelineBytes = 256 << 20

// A ranker makes the pipelines of one export, from the game's logs and the entries that go by.
type ranker struct {
	tally    plays.Tally
	foreign  bool
	entries  map[contract.ID][]candidate       // of each shader that a log names
	choosers map[contract.ID]*pipeline.Chooser // among those entries, once all have come
	compute  map[string]computeEntry           // by the pipeline that needs no log
	scratch  contract.Reflection
}

type candidate struct {
	*contract.Reflection
	id contract.ID // of its binary form
}

type computeEntry struct {
	shader contract.ID
	guards console.GuardHash
}

// newRanker reads one submission's plays at a time.
func newRanker(ctx context.Context, store blob.Store, objects []*index.Object, foreign bool) (*ranker, error) {
	r := &ranker{foreign: foreign, entries: map[contract.ID][]candidate{}, compute: map[string]computeEntry{}}
	for _, o := range objects {
		p, err := fetchPlays(ctx, store, o)
		if err != nil {
			return nil, err
		}
		r.tally.Add(p)
	}
	for description := range r.tally.Descriptions() {
		var p pipeline.Pipeline
		if p.UnmarshalBinary([]byte(description)) == nil {
			for i := range p.Stages {
				r.entries[p.Stages[i].Shader] = nil
			}
		}
	}
	return r, nil
}

// note is given each entry, and whether its shader came with state.
func (r *ranker) note(e *wire.Entry, supplied bool) error {
	others, logged := r.entries[e.Shader]
	if r.foreign {
		if logged {
			r.entries[e.Shader] = []candidate{{}}
		}
		return nil
	}
	reflection := &r.scratch
	if logged {
		reflection = new(contract.Reflection)
		r.entries[e.Shader] = append(others, candidate{reflection, contract.Sum(e.Detail)})
	}
	if err := reflection.UnmarshalBinary(e.Detail); err != nil {
		return wire.Errorf(wire.Broken, "shader %v: %v", e.Shader, err)
	}
	// An entry that is all guesses is unlikely to be the one that a game needs.
	if reflection.Stage == contract.Compute && (supplied || len(reflection.Guards) == 0) {
		p := pipeline.Compute(e.Shader, reflection)
		if p.Normalize(); p.Validate() == nil {
			r.compute[string(p.Append(nil))] = computeEntry{e.Shader, reflection.Plan().GuardHash()}
		}
	}
	return nil
}

// rank returns the logged pipelines that this export can build, and then a pipeline for each
// compute entry that none of them uses.
func (r *ranker) rank() []string {
	r.choosers = make(map[contract.ID]*pipeline.Chooser, len(r.entries))
	for shader, candidates := range r.entries { // as in the cache file, where many states share an entry
		slices.SortFunc(candidates, func(a, b candidate) int {
			return cmp.Or(cmp.Compare(len(b.Guards), len(a.Guards)), bytes.Compare(a.id[:], b.id[:]))
		})
		r.entries[shader] = slices.CompactFunc(candidates, func(a, b candidate) bool { return a.id == b.id })
		r.choosers[shader] = new(pipeline.Chooser)
		for _, c := range r.entries[shader] {
			if !r.foreign {
				r.choosers[shader].Add(c.Reflection)
			}
		}
	}
	used := map[computeEntry]bool{}
	ranked := r.tally.Rank(func(description string) string {
		p, entries := r.resolve(description)
		if p == nil {
			return ""
		}
		if p.IsCompute() && !r.foreign {
			used[computeEntry{p.Stages[0].Shader, entries[0].Plan().GuardHash()}] = true
		}
		return string(p.Append(nil))
	})
	size := 0
	for i, description := range ranked {
		if size += len(description); size > maxPipelineBytes {
			ranked = ranked[:i]
			break
		}
	}
	for _, description := range slices.Sorted(maps.Keys(r.compute)) {
		if !used[r.compute[description]] {
			ranked = append(ranked, description)
		}
	}
	return ranked
}

// resolve replaces the state that each stage recorded with what this build's entry assumes. It
// returns nil if a stage has no entry, or the whole would not be fit to give to a driver.
func (r *ranker) resolve(description string) (p *pipeline.Pipeline, chosen []*contract.Reflection) {
	if p = new(pipeline.Pipeline); p.UnmarshalBinary([]byte(description)) != nil {
		return nil, nil
	}
	for i := range p.Stages {
		stage := &p.Stages[i]
		entries := r.entries[stage.Shader]
		if r.foreign && len(entries) > 0 {
			continue // it has no reflection to check
		}
		n, _ := r.choosers[stage.Shader].Choose(stage)
		if n < 0 {
			return nil, nil
		}
		stage.State = pipeline.StageOf(stage.Shader, entries[n].Reflection).State
		chosen = append(chosen, entries[n].Reflection)
	}
	if p.Validate() != nil || !r.foreign && p.Fit(chosen) != nil {
		return nil, nil
	}
	return p, chosen
}
