package builder

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"shadercache/translator/contract"
)

// A shader is what a module declares for one entry point, once its constants are specialised.
type shader struct {
	stage        uint32 // its VkShaderStageFlagBits
	version      uint32 // the minor one of SPIR-V
	capabilities []uint32
	extensions   []string

	workgroup             [3]uint64
	sharedBytes           uint64 // without padding, so never more than the driver counts
	vertices, invocations uint64 // that a geometry or hull shader puts out and runs
	inputs, outputs       []port
}

// A port is an input or an output with a location.
type port struct {
	location, locations uint64
	number              contract.Number
	patch               bool
}

// The stages, as VkShaderStageFlagBits.
const (
	vertexStage   = 0x1
	hullStage     = 0x2
	domainStage   = 0x4
	geometryStage = 0x8
	pixelStage    = 0x10
	computeStage  = 0x20
	taskStage     = 0x40
	meshStage     = 0x80
)

var stageOfModel = map[uint32]uint32{
	0: vertexStage, 1: hullStage, 2: domainStage, 3: geometryStage, 4: pixelStage, 5: computeStage,
	5267: taskStage, 5268: meshStage, 5364: taskStage, 5365: meshStage,
}

const (
	opExtension             = 10
	opEntryPoint            = 15
	opExecutionMode         = 16
	opCapability            = 17
	opTypeBool              = 20
	opTypeInt               = 21
	opTypeFloat             = 22
	opTypeVector            = 23
	opTypeMatrix            = 24
	opTypeArray             = 28
	opTypeStruct            = 30
	opTypePointer           = 32
	opConstant              = 43
	opConstantComposite     = 44
	opSpecConstant          = 50
	opSpecConstantComposite = 51
	opFunction              = 54
	opVariable              = 59
	opDecorate              = 71
	opExecutionModeID       = 331

	modeInvocations    = 0
	modeLocalSize      = 17
	modeOutputVertices = 26
	modeLocalSizeID    = 38

	decorationSpecID    = 1
	decorationBlock     = 2
	decorationBuiltIn   = 11
	decorationPatch     = 15
	decorationLocation  = 30
	decorationPerVertex = 5285

	builtInWorkgroupSize = 25

	classInput     = 1
	classOutput    = 3
	classWorkgroup = 4
)

// A shape is the room that a type takes. A pointer has that of its target.
type shape struct {
	bytes, locations uint64
	elementLocations uint64 // of an array
	number           contract.Number
	block            bool
}

// times stops at a bound that is above any device's limit, and far from overflow.
func (s shape) times(n uint64) shape {
	return shape{min(s.bytes*n, math.MaxUint32), min(s.locations*n, math.MaxUint32), s.locations, s.number, false}
}

// A survey reads the declarations of a module in order. SPIR-V puts each before its uses.
type survey struct {
	shader
	name        string
	specialised map[uint32]uint32 // by SpecId

	entry       uint32
	used        map[uint32]bool      // the entry point's variables
	decorations map[[2]uint32]uint32 // by id and decoration, the first operand
	shapes      map[uint32]shape
	values      map[uint32]uint64
	sizeIDs     []uint32 // of the constants that give the workgroup's size
	blockBytes  uint64   // of the largest shared block; blocks overlay each other
}

func surveyShader(code []byte, stage uint32, name string, specialised map[uint32]uint32) (*shader, error) {
	const headerBytes, magic = 20, 0x07230203
	if len(code) < headerBytes || len(code)%4 != 0 || le.Uint32(code) != magic {
		return nil, errors.New("a module is not SPIR-V")
	}
	s := &survey{
		shader: shader{stage: stage, version: uint32(code[5])}, name: name, specialised: specialised,
		used: map[uint32]bool{}, decorations: map[[2]uint32]uint32{}, shapes: map[uint32]shape{}, values: map[uint32]uint64{},
	}
	for code = code[headerBytes:]; len(code) > 0 && le.Uint16(code) != opFunction; {
		size := 4 * int(le.Uint16(code[2:]))
		if size == 0 || size > len(code) {
			return nil, errors.New("a module is cut short")
		}
		s.declare(le.Uint16(code), operands(code[4:size]))
		code = code[size:]
	}
	if s.entry == 0 {
		return nil, fmt.Errorf("a module has no entry point %q for its stage", name)
	}
	for axis, id := range s.sizeIDs {
		s.workgroup[axis] = s.values[id]
	}
	s.sharedBytes += s.blockBytes
	return &s.shader, nil
}

type operands []byte

// at returns 0 past the end.
func (o operands) at(i int) uint32 {
	if 4*i >= len(o) {
		return 0
	}
	return le.Uint32(o[4*i:])
}

func (o operands) from(i int) (words []uint32) {
	for ; 4*i < len(o); i++ {
		words = append(words, o.at(i))
	}
	return words
}

func (o operands) text(i int) string {
	text, _, _ := strings.Cut(string(o[min(4*i, len(o)):]), "\x00")
	return text
}

func (s *survey) decoration(id, kind uint32) (uint32, bool) {
	value, ok := s.decorations[[2]uint32{id, kind}]
	return value, ok
}

func (s *survey) declare(op uint16, o operands) {
	switch op {
	case opCapability:
		s.capabilities = append(s.capabilities, o.at(0))
	case opExtension:
		s.extensions = append(s.extensions, o.text(0))
	case opEntryPoint:
		if stageOfModel[o.at(0)] == s.stage && o.text(2) == s.name {
			s.entry = o.at(1)
			for _, id := range o.from(3 + len(s.name)/4) {
				s.used[id] = true
			}
		}
	case opExecutionMode, opExecutionModeID:
		if o.at(0) == s.entry {
			s.mode(o)
		}
	case opDecorate:
		s.decorations[[2]uint32{o.at(0), o.at(1)}] = o.at(2)
	case opConstant, opSpecConstant:
		s.values[o.at(1)] = uint64(o.at(2))
		if id, ok := s.decoration(o.at(1), decorationSpecID); ok {
			if value, given := s.specialised[id]; given {
				s.values[o.at(1)] = uint64(value)
			}
		}
	case opConstantComposite, opSpecConstantComposite:
		if builtIn, _ := s.decoration(o.at(1), decorationBuiltIn); builtIn == builtInWorkgroupSize {
			s.sizeIDs = []uint32{o.at(2), o.at(3), o.at(4)}
		}
	case opVariable:
		s.variable(o.at(1), o.at(2), s.shapes[o.at(0)])
	default:
		s.declareType(op, o)
	}
}

func (s *survey) mode(o operands) {
	switch o.at(1) {
	case modeInvocations:
		s.invocations = uint64(o.at(2))
	case modeOutputVertices:
		s.vertices = uint64(o.at(2))
	case modeLocalSize:
		s.workgroup = [3]uint64{uint64(o.at(2)), uint64(o.at(3)), uint64(o.at(4))}
	case modeLocalSizeID:
		s.sizeIDs = []uint32{o.at(2), o.at(3), o.at(4)}
	}
}

func (s *survey) declareType(op uint16, o operands) {
	const locationBytes = 16
	var t shape
	switch op {
	case opTypeBool:
		t = shape{bytes: 4, locations: 1}
	case opTypeInt:
		t = shape{bytes: uint64(o.at(1) / 8), locations: 1, number: contract.Uint}
		if o.at(2) != 0 {
			t.number = contract.Sint
		}
	case opTypeFloat:
		t = shape{bytes: uint64(o.at(1) / 8), locations: 1, number: contract.Float}
	case opTypeVector:
		t = s.shapes[o.at(1)].times(uint64(o.at(2)))
		t.locations = (t.bytes + locationBytes - 1) / locationBytes
	case opTypeMatrix:
		t = s.shapes[o.at(1)].times(uint64(o.at(2)))
	case opTypeArray:
		t = s.shapes[o.at(1)].times(s.values[o.at(2)])
	case opTypeStruct:
		for _, member := range o.from(1) {
			t.bytes += s.shapes[member].bytes
			t.locations += s.shapes[member].locations
		}
		t = t.times(1)
		_, t.block = s.decoration(o.at(0), decorationBlock)
	case opTypePointer:
		t = s.shapes[o.at(2)]
	default:
		return
	}
	s.shapes[o.at(0)] = t
}

func (s *survey) variable(id, class uint32, t shape) {
	const listsAllVariables = 4 // from this version on, an entry point names more than its ports
	if !s.used[id] && (class != classWorkgroup || s.version >= listsAllVariables) {
		return
	}
	location, located := s.decoration(id, decorationLocation)
	_, patch := s.decoration(id, decorationPatch)
	_, perVertex := s.decoration(id, decorationPerVertex)
	p := port{uint64(location), t.locations, t.number, patch}
	switch {
	case class == classWorkgroup && t.block:
		s.blockBytes = max(s.blockBytes, t.bytes)
	case class == classWorkgroup:
		s.sharedBytes += t.bytes
	case class == classInput && located:
		if perVertex || !patch && s.stage&(hullStage|domainStage|geometryStage) != 0 {
			p.locations = t.elementLocations
		}
		s.inputs = append(s.inputs, p)
	case class == classOutput && located:
		if !patch && s.stage&(hullStage|meshStage) != 0 {
			p.locations = t.elementLocations
		}
		s.outputs = append(s.outputs, p)
	}
}
