package pipeline

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// StageOf records that an entry of a shader was used, with its constants at their defaults and
// the subgroup size that it prefers.
func StageOf(shader contract.ID, entry *contract.Reflection) Stage {
	assumed := entry.Plan().Assumed()
	sizes := entry.SubgroupSize
	return Stage{Stage: entry.Stage, Shader: shader, State: assumed.Facts(), SubgroupSize: sizes.Within(0, sizes.Most)}
}

// Compute returns the pipeline that an emulator makes of a compute entry if it has no choices of
// its own to add.
func Compute(shader contract.ID, entry *contract.Reflection) Pipeline {
	stage := StageOf(shader, entry)
	for _, g := range entry.Guards {
		if g.Key == console.KeyHostSubgroupSize {
			stage.SubgroupSize = g.Value
		}
	}
	return Pipeline{Stages: []Stage{stage}}
}
