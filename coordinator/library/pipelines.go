package library

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"shadercache/coordinator/wire"
	"shadercache/storage/plays"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/pipeline"
)

// maxPipelineBytes bounds what logs can add to every player's cache. It is room for over half a
// million pipelines; those of the lowest ranks are left out.
const maxPipelineBytes = 256 << 20

// A ranker makes the pipelines of one export, from the game's logs and the entries that go by. It is
// shown each submission's plays, then the entries, and then the plays again, and keeps no description
// in memory.
type ranker struct {
	foreign     bool
	entries     map[contract.ID][]*candidate // of each shader that a log names
	reflections map[contract.ID]*candidate   // those candidates, which shaders often share
	compute     map[string]computeEntry      // by the pipeline that needs no log
	scratch     contract.Reflection

	choosers map[contract.ID]*pipeline.Chooser // among each shader's entries, once all have come
	tally    plays.Tally                       // of the spool's tickets
	spool    spool
	used     map[computeEntry]bool
}

type candidate struct {
	contract.Reflection
	id contract.ID // of its binary form
}

type computeEntry struct {
	shader contract.ID
	guards console.GuardHash
}

func newRanker(tempDir string, foreign bool) *ranker {
	return &ranker{
		foreign: foreign, spool: spool{dir: tempDir},
		entries: map[contract.ID][]*candidate{}, reflections: map[contract.ID]*candidate{},
		compute: map[string]computeEntry{}, used: map[computeEntry]bool{},
	}
}

func (r *ranker) close() { r.spool.close() }

// expect notes the shaders whose entries will be needed.
func (r *ranker) expect(p *plays.Plays) error {
	var shaders []contract.ID
	for _, description := range p.Descriptions {
		shaders = pipeline.AppendShaders(shaders[:0], description)
		for _, shader := range shaders {
			r.entries[shader] = nil
		}
	}
	return nil
}

// note is given each entry, and whether its shader came with state.
func (r *ranker) note(e *wire.Entry, supplied bool) error {
	others, logged := r.entries[e.Shader]
	if r.foreign {
		if logged {
			r.entries[e.Shader] = []*candidate{{}}
		}
		return nil
	}
	reflection := &r.scratch
	if logged {
		id := contract.Sum(e.Detail)
		if r.reflections[id] == nil {
			r.reflections[id] = &candidate{id: id}
		}
		reflection = &r.reflections[id].Reflection
		r.entries[e.Shader] = append(others, r.reflections[id])
	}
	if err := reflection.UnmarshalBinary(e.Detail); err != nil {
		return wire.Errorf(wire.Broken, "shader %v: %v", e.Shader, err)
	}
	// An entry that is all guesses is unlikely to be the one that a game needs.
	if reflection.Stage == contract.Compute && (supplied || len(reflection.Guards) == 0) {
		p := pipeline.Compute(e.Shader, reflection)
		p.Normalize()
		if p.Validate() == nil {
			r.compute[string(p.Append(nil))] = computeEntry{e.Shader, reflection.Plan().GuardHash()}
		}
	}
	return nil
}

// settle follows the last entry.
func (r *ranker) settle() {
	r.choosers = make(map[contract.ID]*pipeline.Chooser, len(r.entries))
	shared := map[string]*pipeline.Chooser{} // by the ids of its candidates
	var ids []byte
	for shader, candidates := range r.entries { // as in the cache file, where many states share an entry
		slices.SortFunc(candidates, func(a, b *candidate) int {
			return cmp.Or(cmp.Compare(len(b.Guards), len(a.Guards)), bytes.Compare(a.id[:], b.id[:]))
		})
		candidates = slices.Compact(candidates)
		ids = ids[:0]
		for _, c := range candidates {
			ids = append(ids, c.id[:]...)
		}
		if shared[string(ids)] == nil {
			shared[string(ids)] = r.newChooser(candidates)
		}
		r.entries[shader] = candidates
		r.choosers[shader] = shared[string(ids)]
	}
}

func (r *ranker) newChooser(candidates []*candidate) *pipeline.Chooser {
	chooser := new(pipeline.Chooser)
	for _, c := range candidates {
		if !r.foreign {
			chooser.Add(&c.Reflection)
		}
	}
	return chooser
}

// add counts the uses of the pipelines that this export can build. Those that resolve alike are one.
// It overwrites the descriptions.
func (r *ranker) add(logged *plays.Plays) (err error) {
	var resolved []byte
	for i, description := range logged.Descriptions {
		logged.Descriptions[i] = nil
		p, entries := r.resolve(description)
		if p == nil {
			continue
		}
		if p.IsCompute() && !r.foreign {
			r.used[computeEntry{p.Stages[0].Shader, entries[0].Plan().GuardHash()}] = true
		}
		resolved = p.Append(resolved[:0])
		logged.Descriptions[i], err = r.spool.add(resolved)
		if err != nil {
			return err
		}
	}
	r.tally.Add(logged)
	return nil
}

// rank emits the logged pipelines, and then a pipeline for each compute entry that none of them uses.
func (r *ranker) rank(emit func(description []byte) error) error {
	if err := r.spool.seal(); err != nil {
		return err
	}
	size := 0
	for _, ticket := range r.tally.Rank(func(a, b string) int { return bytes.Compare(r.spool.get(a), r.spool.get(b)) }) {
		description := r.spool.get(ticket)
		size += len(description)
		if size > maxPipelineBytes {
			break
		}
		if err := emit(description); err != nil {
			return err
		}
	}
	for _, description := range slices.Sorted(maps.Keys(r.compute)) {
		if r.used[r.compute[description]] {
			continue
		}
		if err := emit([]byte(description)); err != nil {
			return err
		}
	}
	return nil
}

// resolve replaces the state that each stage recorded with what this build's entry assumes. It
// returns nil if a stage has no entry, or the whole would not be fit to give to a driver.
func (r *ranker) resolve(description []byte) (p *pipeline.Pipeline, chosen []*contract.Reflection) {
	p = new(pipeline.Pipeline)
	if p.UnmarshalBinary(description) != nil {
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
		stage.State = pipeline.StageOf(stage.Shader, &entries[n].Reflection).State
		chosen = append(chosen, &entries[n].Reflection)
	}
	if p.Validate() != nil || !r.foreign && p.Fit(chosen) != nil {
		return nil, nil
	}
	return p, chosen
}
