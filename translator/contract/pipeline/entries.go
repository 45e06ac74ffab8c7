package pipeline

import (
	"fmt"
	"slices"

	"shadercache/translator/contract"
)

// StageOf records that an entry of a shader was used, with its constants at their defaults.
func StageOf(shader contract.ID, entry *contract.Reflection) Stage {
	assumed := entry.Assumed()
	return Stage{Stage: entry.Stage, Shader: shader, State: assumed.Facts()}
}

// Compute returns the pipeline that an emulator makes of a compute entry if it has no choices of
// its own to add.
func Compute(shader contract.ID, entry *contract.Reflection) Pipeline {
	stage := StageOf(shader, entry)
	for _, g := range entry.Guards {
		if g.Key == contract.KeyHostSubgroupSize {
			stage.SubgroupSize = g.Value
		}
	}
	return Pipeline{Stages: []Stage{stage}}
}

// Choose returns which of the shader's entries, given in the cache's order, the stage stands
// for, or -1. That is the first whose guards the recorded state meets, as in a lookup. Another
// build or profile may guard words that were not recorded, so failing that it is the one that
// assumes least beyond the record, of those that do not contradict it.
func (s *Stage) Choose(entries []*contract.Reflection) int {
	recorded := stateOf(s.State)
	best, fewest := -1, 0
	for i, entry := range entries {
		unknown, agrees := compare(entry, &recorded)
		if agrees && entry.Stage == s.Stage && (best < 0 || unknown < fewest) {
			best, fewest = i, unknown
		}
	}
	return best
}

// compare counts the guarded words that the state does not give in full.
func compare(entry *contract.Reflection, state *contract.State) (unknown int, agrees bool) {
	assumed := entry.Assumed()
	for _, f := range assumed.Facts() {
		value, known := state.Get(f.Key, f.Index)
		if (value^f.Value)&f.Mask&known != 0 {
			return 0, false
		}
		if f.Mask&^known != 0 {
			unknown++
		}
	}
	return unknown, true
}

// Fit checks a valid record against the entry of each of its stages. Drivers trust their
// callers, so a pipeline that does not fit must never reach one.
func (p *Pipeline) Fit(entries []*contract.Reflection) error {
	for i, entry := range entries {
		if want := p.Stages[i].Stage; entry.Stage != want {
			return fmt.Errorf("the %v stage has a %v shader", want, entry.Stage)
		}
		if slices.ContainsFunc(entry.Bindings, func(b contract.Binding) bool { return b.Set >= MaxSets }) {
			return fmt.Errorf("the %v shader has a descriptor set past the limit of %d", entry.Stage, MaxSets)
		}
		if size, push := p.Layout.PushBytes, entry.PushConstants; size != 0 && push.Offset+push.Size > size {
			return fmt.Errorf("the %v shader reads past the %d bytes of push constants", entry.Stage, size)
		}
		if entry.Stage == contract.Vertex && !p.Fixed.Dynamic.Has(DynamicVertexInput) {
			if err := p.feeds(entry); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Pipeline) feeds(vertex *contract.Reflection) error {
	for _, in := range vertex.Inputs {
		fed := slices.ContainsFunc(p.Attributes, func(a Attribute) bool { return int32(a.Location) == in.Location })
		if in.Location != contract.NoLocation && !fed {
			return fmt.Errorf("no attribute feeds the vertex shader's location %d", in.Location)
		}
	}
	return nil
}
