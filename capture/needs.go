package capture

import (
	"cmp"
	"fmt"
	"math/bits"

	"shadercache/capture/schema"
)

// Needs returns the versions and extensions that a structure's chains, values and flags need of a
// device. It fails on a value that Vulkan does not have, which a driver might take for an index.
// Such a value may be only newer than the schema, so it does not make an object unsound.
func (i *Info) Needs() (needs []schema.Need, err error) {
	add := func(need schema.Need) {
		if len(need) > 0 {
			needs = append(needs, need)
		}
	}
	i.Walk(func(inner *Info) {
		add(inner.Type.Needs)
		for n := range inner.Type.Members {
			m := &inner.Type.Members[n]
			for _, value := range enumValues(inner, m) {
				need, known := m.Enum.Needs(value)
				if !known {
					err = cmp.Or(err, fmt.Errorf("%s.%s has a value that is not in %s", inner.Type.Name, m.Name, m.Enum.Name))
				}
				add(need)
			}
		}
	})
	return needs, err
}

// enumValues returns a member's values or, for masks, the positions of their bits.
func enumValues(i *Info, m *schema.Member) (values []uint32) {
	switch {
	case m.Enum == nil:
		return nil
	case !m.Enum.Mask && m.Shape == schema.Single:
		return []uint32{uint32(i.Uint(m.Name))}
	case !m.Enum.Mask:
		return i.Words(m.Name)
	}
	mask := i.Uint(m.Name)
	for _, word := range i.Words(m.Name) {
		mask |= uint64(word)
	}
	const all = 0x7fffffff // VK_SHADER_STAGE_ALL and its like have bits that stand for nothing yet
	if mask == all {
		return nil
	}
	for ; mask != 0; mask &= mask - 1 {
		values = append(values, uint32(bits.TrailingZeros64(mask)))
	}
	return values
}
