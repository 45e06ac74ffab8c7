package pipeline

import (
	"cmp"
	"slices"

	"shadercache/translator/contract"
)

// A SetLayout is a VkDescriptorSetLayoutCreateInfo.
type SetLayout struct {
	Flags    uint32
	Bindings []SetBinding // in order of their numbers
}

// A SetBinding is a VkDescriptorSetLayoutBinding.
type SetBinding struct {
	Binding       uint32
	Type          contract.DescriptorType
	Count, Stages uint32
}

// A PushRange is a VkPushConstantRange.
type PushRange struct{ Stages, Offset, Size uint32 }

// Derive returns the pipeline layout for the stages' entries, which must Fit.
// Each binding is visible to its own stage alone.
func (l *Layout) Derive(entries []*contract.Reflection) (sets []SetLayout, push []PushRange) {
	const pushDescriptors = 1
	sets = make([]SetLayout, max(l.Sets, l.PushSet))
	var all uint32
	for _, entry := range entries {
		stage := StageBit(entry.Stage)
		all |= stage
		for _, b := range entry.Bindings {
			for len(sets) <= int(b.Set) {
				sets = append(sets, SetLayout{})
			}
			set := &sets[b.Set]
			set.Bindings = append(set.Bindings, SetBinding{b.Binding, b.Type, cmp.Or(b.Count, l.Unbounded, 1), stage})
		}
		if own := entry.PushConstants; own.Size > 0 {
			push = append(push, PushRange{stage, own.Offset, own.Size})
		}
	}
	for _, set := range sets {
		slices.SortFunc(set.Bindings, func(a, b SetBinding) int { return cmp.Compare(a.Binding, b.Binding) })
	}
	if l.PushSet > 0 {
		sets[l.PushSet-1].Flags = pushDescriptors
	}
	if l.PushBytes > 0 {
		push = []PushRange{{all, 0, l.PushBytes}}
	}
	return sets, push
}
