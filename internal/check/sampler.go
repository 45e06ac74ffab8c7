package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"shadercache/internal/vulkan"
)

// A Sampler is sampler state by name. An empty field means the first name in its comment.
type Sampler struct {
	Filter     string `json:"filter,omitempty"`     // point, linear
	MipFilter  string `json:"mip_filter,omitempty"` // point, linear
	Address    string `json:"address,omitempty"`    // wrap, mirror, clamp, border
	Border     string `json:"border,omitempty"`     // transparent, black, white
	Comparison string `json:"comparison,omitempty"` // none, never, less, equal, less_equal, greater, not_equal, greater_equal, always
}

// Vulkan's values for those names.
var (
	filters      = map[string]uint32{"point": 0, "linear": 1}
	addressModes = map[string]uint32{"wrap": 0, "mirror": 1, "clamp": 2, "border": 3}
	borders      = map[string]uint32{"transparent": 0, "black": 2, "white": 4}
	comparisons  = map[string]uint32{
		"none": 0, "never": 0, "less": 1, "equal": 2, "less_equal": 3,
		"greater": 4, "not_equal": 5, "greater_equal": 6, "always": 7,
	}
)

// Info returns the state in Vulkan's terms.
func (s *Sampler) Info() (info vulkan.SamplerInfo, err error) {
	lookUp := func(values map[string]uint32, name string) uint32 {
		value, ok := values[strings.ToLower(name)]
		if !ok && name != "" {
			err = cmp.Or(err, fmt.Errorf("%q is not one of %q", name, slices.Sorted(maps.Keys(values))))
		}
		return value
	}
	address := lookUp(addressModes, s.Address)
	info = vulkan.SamplerInfo{
		Filter: lookUp(filters, s.Filter), MipFilter: lookUp(filters, s.MipFilter),
		Address: [3]uint32{address, address, address}, Border: lookUp(borders, s.Border),
		Compares: s.Comparison != "" && !strings.EqualFold(s.Comparison, "none"), Comparison: lookUp(comparisons, s.Comparison),
	}
	return info, err
}
