package helper

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"shadercache/translator/contract"
)

// A Port is an output variable: a built-in, or else the vector or scalar that starts at a location's component.
type Port struct {
	Builtin             contract.Builtin
	Location, Component uint32
}

func (p Port) String() string {
	if p.Builtin != contract.NoBuiltin {
		return "built-in " + p.Builtin.String()
	}
	return fmt.Sprintf("location %d, component %d", p.Location, p.Component)
}

// A Layout says where ports lie in a captured vertex, in 32-bit words.
type Layout struct {
	Stride       int
	Start, Words map[Port]int
}

var capturedBuiltins = map[uint32]contract.Builtin{
	builtInPosition: contract.Position, builtInClipDistance: contract.ClipDistance,
	builtInCullDistance: contract.CullDistance, builtInLayer: contract.Layer,
	builtInViewportIndex: contract.ViewportIndex, builtInPrimitiveID: contract.PrimitiveID,
}

// CanCapture reports whether Capture knows a built-in.
func CanCapture(builtin contract.Builtin) bool {
	for _, known := range capturedBuiltins {
		if known == builtin {
			return true
		}
	}
	return false
}

// A survey is what Capture needs to know of a module.
type survey struct {
	entry                       id
	afterEntry, firstDecoration int
	outputs                     map[Port]id
	words                       map[id]int // of a type or a variable; the value of a constant
}

func surveyModule(code []uint32) (*survey, error) {
	s := &survey{outputs: map[Port]id{}, words: map[id]int{}}
	ports, components := map[id]Port{}, map[id]uint32{}
	for at := headerWords; at < len(code); {
		length := int(code[at] >> 16)
		if length == 0 || at+length > len(code) {
			return nil, fmt.Errorf("the instruction at word %d has a wrong length", at)
		}
		var x [3]uint32
		copy(x[:], code[at+1:at+length])
		switch opcode(code[at] & 0xffff) {
		case opEntryPoint:
			s.entry, s.afterEntry = x[1], at+length
		case opDecorate:
			if s.firstDecoration == 0 {
				s.firstDecoration = at
			}
			if builtin, ok := capturedBuiltins[x[2]]; ok && x[1] == decorationBuiltIn {
				ports[x[0]] = Port{Builtin: builtin}
			} else if x[1] == decorationLocation {
				ports[x[0]] = Port{Location: x[2]}
			} else if x[1] == decorationComponent {
				components[x[0]] = x[2]
			}
		case opTypeInt, opTypeFloat:
			s.words[x[0]] = 1
		case opTypeVector:
			s.words[x[0]] = int(x[2])
		case opConstant:
			s.words[x[1]] = int(x[2])
		case opTypeArray:
			s.words[x[0]] = s.words[x[1]] * s.words[x[2]]
		case opTypePointer:
			s.words[x[0]] = s.words[x[2]]
		case opVariable:
			if port, ok := ports[x[1]]; ok && x[2] == classOutput {
				port.Component = components[x[1]]
				s.outputs[port], s.words[x[1]] = x[1], s.words[x[0]]
			}
		}
		at += length
	}
	if s.afterEntry == 0 || s.firstDecoration < s.afterEntry {
		return nil, errors.New("the module has no entry point with outputs")
	}
	return s, nil
}

// Capture returns a copy of a module that also writes the given outputs to transform
// feedback buffer 0. It adds declarations only: the code stays as it was.
func Capture(module []byte, ports []Port) ([]byte, Layout, error) {
	code := make([]uint32, len(module)/4)
	if _, err := binary.Decode(module, binary.LittleEndian, code); err != nil {
		return nil, Layout{}, err
	}
	s, err := surveyModule(code)
	if err != nil {
		return nil, Layout{}, err
	}
	layout := Layout{Start: map[Port]int{}, Words: map[Port]int{}}
	var distinct []Port
	for _, port := range ports {
		variable, ok := s.outputs[port]
		if !ok {
			return nil, Layout{}, fmt.Errorf("the module has no output at %v", port)
		}
		if !slices.Contains(distinct, port) {
			distinct = append(distinct, port)
			layout.Start[port], layout.Words[port] = layout.Stride, s.words[variable]
			layout.Stride += s.words[variable]
		}
	}
	var capability, mode, decorations section
	capability.add(opCapability, capabilityTransformFeedback)
	mode.add(opExecutionMode, s.entry, modeXfb)
	for _, port := range distinct {
		decorations.add(opDecorate, s.outputs[port], decorationXfbBuffer, 0)
		decorations.add(opDecorate, s.outputs[port], decorationXfbStride, uint32(4*layout.Stride))
		decorations.add(opDecorate, s.outputs[port], decorationOffset, uint32(4*layout.Start[port]))
	}
	patched := slices.Concat(code[:headerWords], capability, code[headerWords:s.afterEntry], mode,
		code[s.afterEntry:s.firstDecoration], decorations, code[s.firstDecoration:])
	return patched.bytes(), layout, nil
}
