package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"shadercache/translator"
	"shadercache/translator/container"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/statefile"
)

// Console is the Guest of a PS4 or PS5 case. All its shaders see the first one's memory.
type Console struct {
	ConsoleShader
	Linked []ConsoleShader `json:"linked,omitempty"` // the pipeline's other stage
	Tell   Telling         `json:"tell,omitzero"`

	GDS          Hex              `json:"gds,omitempty"` // padded with zeros
	ExpectGDS    Hex              `json:"expect_gds,omitempty"`
	ExpectMemory []ExpectedRegion `json:"expect_memory,omitempty"`
}

// A ConsoleShader is a shader's file and its state at the draw.
type ConsoleShader struct {
	File  string `json:"code,omitempty"` // code.bin by default
	Bytes []byte `json:"-"`              // raw code, or a container
	statefile.StateFile
}

// An ExpectedRegion is what guest memory must hold after the run.
type ExpectedRegion struct {
	statefile.Region
	Compare   Comparison `json:"compare,omitzero"`
	Tolerance float64    `json:"tolerance,omitzero"`
}

// A Telling says how much of a case's state the translator gets.
type Telling string

// The values of Telling. An empty one means TellRegisters.
const (
	TellNothing     Telling = "nothing" // but what a container holds
	TellRegisters   Telling = "registers"
	TellDescriptors Telling = "descriptors" // their layout as well
)

// UnmarshalText reads a telling's name.
func (t *Telling) UnmarshalText(text []byte) error {
	return parseName(t, text, TellNothing, TellRegisters, TellDescriptors)
}

func (g *Console) all() []*ConsoleShader {
	all := []*ConsoleShader{&g.ConsoleShader}
	for i := range g.Linked {
		all = append(all, &g.Linked[i])
	}
	return all
}

func (s *ConsoleShader) fileName() string { return cmp.Or(s.File, "code.bin") }

// Load reads the shaders.
func (g *Console) Load(read func(name string) ([]byte, error)) (err error) {
	for i, s := range g.all() {
		if i > 0 && s.File == "" {
			return errors.New(`a linked shader names no "code"`)
		}
		if s.Bytes, err = read(s.fileName()); err != nil {
			return err
		}
		s.File = savedCodeName(i)
	}
	return nil
}

func savedCodeName(shader int) string {
	if shader == 0 {
		return ""
	}
	return fmt.Sprintf("linked%d.bin", shader)
}

// Files returns the shaders.
func (g *Console) Files() map[string][]byte {
	files := map[string][]byte{}
	for _, s := range g.all() {
		files[s.fileName()] = s.Bytes
	}
	return files
}

// A drawnShader is a shader as the console would meet it.
type drawnShader struct {
	contract.Shader // with its container's state alone
	live            *console.Live
	code            statefile.Region // from the first instruction to the end of the file
}

// defaultCodeAddress is for a case that gives none. Linked shaders follow, 4 GiB apart.
const defaultCodeAddress = 0x70_0000_0000

func (g *Console) drawn(c *Case) ([]drawnShader, error) {
	var isa contract.ISA
	if err := isa.UnmarshalText([]byte(c.ISA)); err != nil {
		return nil, fmt.Errorf(`"isa": %w`, err)
	}
	var shaders []drawnShader
	for i, s := range g.all() {
		if i > 0 && len(s.Memory) > 0 {
			return nil, errors.New(`a linked shader has no "memory" of its own`)
		}
		d := drawnShader{Shader: contract.Shader{ISA: isa, Stage: s.Stage, Code: s.Bytes}}
		if i == 0 {
			d.Stage = c.Stage
		}
		d.code = statefile.Region{Name: s.fileName(), Address: cmp.Or(s.CodeAddress, defaultCodeAddress+statefile.GuestAddress(i)<<32), Hex: s.Bytes}
		for found := range container.Find(s.Bytes) {
			d.Shader, d.code.Hex = found.Shader, s.Bytes[found.Offset:]
			break
		}
		var state console.State
		file := s.StateFile
		file.CodeAddress, file.Memory = d.code.Address, append(slices.Clone(g.Memory), d.code)
		live, err := file.Live()
		if err = cmp.Or(err, state.UnmarshalBinary(d.State)); err != nil {
			return nil, err
		}
		state.Merge(&live.State)
		d.live, live.State = live, state
		shaders = append(shaders, d)
	}
	return shaders, nil
}

// Draw returns the GPU's state as the case's own shader meets it.
func (g *Console) Draw(c *Case) (*console.Live, error) {
	drawn, err := g.drawn(c)
	if err != nil {
		return nil, err
	}
	return drawn[0].live, nil
}

// Shaders returns the shader and those linked to it, with as much state as the case tells.
func (g *Console) Shaders(c *Case) ([]contract.Shader, error) {
	drawn, err := g.drawn(c)
	var shaders []contract.Shader
	for _, d := range drawn {
		if g.Tell != TellNothing {
			d.State = d.live.State.Bytes()
		}
		if g.Tell == TellDescriptors {
			new(translator.Translator).Learn(&d.Shader, d.live)
		}
		shaders = append(shaders, d.Shader)
	}
	return shaders, err
}
