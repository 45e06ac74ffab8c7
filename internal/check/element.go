package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"shadercache/translator/contract"
)

// vectorBytes is the size of a register.
const vectorBytes = 16

const componentNames = "xyzw"

// An Element is some components of an input or output register, with a row of values
// for each vertex, instance or sample.
type Element struct {
	Register   string          `json:"register"`
	Components string          `json:"components"`
	Semantic   string          `json:"semantic,omitempty"` // for the reader only
	Type       contract.Number `json:"type"`
	Values     []Row           `json:"values"`
}

// components checks the element, and returns the index of each component that it lists.
func (e *Element) components() ([]int, error) {
	var indices []int
	for _, name := range strings.ToLower(e.Components) {
		indices = append(indices, strings.IndexRune(componentNames, name))
	}
	if len(indices) == 0 || slices.Contains(indices, -1) {
		return nil, fmt.Errorf("%s: the components %q are not some of %q", e.Register, e.Components, componentNames)
	}
	if e.Type == contract.NumberNone {
		return nil, fmt.Errorf(`%s has no "type"`, e.Register)
	}
	for i, row := range e.Values {
		if row != nil && len(row) != len(indices) {
			return nil, fmt.Errorf("%s.%s: row %d has %d values", e.Register, e.Components, i, len(row))
		}
		for _, value := range row {
			if !value.fits(e.Type) {
				return nil, fmt.Errorf("%s.%s: %v in row %d is not of type %v", e.Register, e.Components, value, i, e.Type)
			}
		}
	}
	return indices, nil
}

// registerNumber reads a name such as "v3", given its prefix.
func registerNumber(name, prefix string) (uint32, bool) {
	digits, ok := strings.CutPrefix(strings.ToLower(name), prefix)
	n, err := strconv.ParseUint(digits, 10, 32)
	return uint32(n), ok && err == nil
}
