// Package check proves translations by running them. It translates a case's shaders,
// binds from reflection alone, runs them on a Vulkan device and compares the results.
// docs/reference/shadercheck.md describes the case format.
package check

import (
	"errors"
	"fmt"
	"slices"

	"shadercache/translator/contract"
)

// A Case is shaders, their inputs, and what they must produce.
type Case struct {
	Name     string         `json:"name"`
	ISA      string         `json:"isa"` // picks the format of Guest; by default that of a Direct3D one is dxbc
	Stage    contract.Stage `json:"stage"`
	ReliesOn []string       `json:"relies_on,omitempty"` // for the reader only

	Dispatch      [3]uint32 `json:"dispatch,omitzero"`
	Draw          *Draw     `json:"draw,omitempty"`
	ExpectOutputs []Output  `json:"expect_outputs,omitempty"`

	Guest Guest `json:"-"`
}

// A Guest is the part of a case that depends on the instruction set: the code, and the
// resources as the guest names them. Its JSON form holds the keys that Case does not.
type Guest interface {
	// Load reads the files that the case names.
	Load(read func(name string) ([]byte, error)) error
	// Files returns what Load would need to read, by name.
	Files() map[string][]byte
	// Shaders returns the code to translate. The first is of the case's own stage.
	Shaders(c *Case) ([]contract.Shader, error)
	// Bind fills the bindings of the run's modules, other than offset blocks and tables.
	Bind(r *Run) (Inspection, error)
}

// An Inspection is called after the run. It tells the run how the resources differ from
// what the case expects, and returns a copy of the guest that expects what was found.
type Inspection func() Guest

// guestFormats gives an empty Guest for each value of a case's "isa".
var guestFormats = map[string]func() Guest{
	"dxbc": func() Guest { return new(Direct3D) },
	"dxil": func() Guest { return new(Direct3D) },
	"d3d9": func() Guest { return new(Direct3D9) },
	"gcn":  newConsole, "gfx7": newConsole, "rdna2": newConsole, "gfx1013": newConsole,
}

func newConsole() Guest { return new(Console) }

// Limits on a case, far above what a test needs.
const (
	maxCaseBytes     = 256 << 20 // in one file, and in all resources together
	maxGroups        = 65535     // along one axis
	maxViews         = 6         // which every device has
	maxVertices      = 1 << 20
	maxTargetSamples = 1 << 20
	maxArrayElements = 1 << 16
)

func (c *Case) validate() error {
	switch {
	case c.Guest == nil:
		return errors.New("the case has no shader")
	case c.Stage == contract.StageUnknown:
		return errors.New(`the case has no "stage"`)
	case c.Stage != contract.Compute && c.Draw == nil:
		return fmt.Errorf(`a %v case needs a "draw"`, c.Stage)
	case c.Stage != contract.Compute:
		return c.Draw.validate()
	case c.Draw != nil || len(c.ExpectOutputs) > 0:
		return errors.New(`a compute case has no "draw" or "expect_outputs"`)
	}
	return checkGroups("dispatch", c.Dispatch)
}

func checkGroups(key string, groups [3]uint32) error {
	if slices.Min(groups[:]) == 0 || slices.Max(groups[:]) > maxGroups {
		return fmt.Errorf("%q needs three counts from 1 to %d", key, maxGroups)
	}
	return nil
}
