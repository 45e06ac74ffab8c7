package pipeline

import "shadercache/translator/contract"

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
