package pipeline

import (
	"errors"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"shadercache/translator/contract"
)

// This file fits a module's inputs to the stage before it. Stages are translated apart, so one may
// read what the other lacks. Direct3D gives zeros for that, but Vulkan forbids the pipeline.
//
// Each such input variable is taken out, and each read of it is replaced. Where a geometry shader
// has split a location, the input gives way to one scalar for each component that exists. So does
// every input after a mesh shader, where the scalar lies wherever the same semantic is written. This
// relies on how our modules read an input: a whole vector or scalar at a time, by a load or an
// interpolation, from the variable or from one element of it. shc_link_stage in shadercache.h makes
// the same words.
//
// Direct3D 9's stages meet by semantic. There an input is named after its own, such as TEXCOORD0,
// and first moves to the location of the output that has it.

const allComponents = 15

// An idInfo is what matters here of one id.
type idInfo struct {
	scalar uint32 // of a type or a variable: the type of its components
	length uint32 // of an array, or a variable that is one: the constant that gives its length
	index  uint32 // of a pointer into such a variable

	// A variable's decorations.
	kind, number uint32 // a location or a built-in, and which; or a component, if it was linked before
	patch        bool

	// For an input that has a name: where that semantic is, which may be nowhere.
	named  bool
	source int32
	moves  bool

	// An input that is replaced has new ids from first on: four scalars, their pointer type, and a zero.
	first uint32
	mask  uint8 // the scalars that exist
}

const (
	pointerID = 4 + iota
	zeroID
	newIDs
)

type inputLinker struct {
	before, own  *contract.Reflection
	pixel        bool
	moves        bool // some input changes its location
	perPrimitive bool // an input comes from a mesh's primitives, and the module has yet to say so
	ids          []idInfo
	bound        uint32
	out          []byte
}

// A source is where the stage before writes one component of an input.
type source struct {
	location, component uint32
	perPrimitive        bool
}

// LinkInputs is LinkStage for a module whose reflection is not at hand. It cannot follow a mesh shader.
func LinkInputs(before *contract.Reflection, spirv []byte) ([]byte, error) {
	if before.Stage == contract.Mesh {
		return nil, errors.New("a mesh shader is linked by semantics, which takes the reflection of both stages")
	}
	return LinkStage(before, new(contract.Reflection), spirv)
}

// LinkStage returns a module as it must be to follow another stage in a pipeline: what it reads
// and that stage lacks is zero. It returns spirv itself if nothing must change.
func LinkStage(before, own *contract.Reflection, spirv []byte) ([]byte, error) {
	header, body, err := parseModule(spirv)
	if err != nil || header[boundWord] > maxBound {
		return nil, errNotSPIRV
	}
	l := inputLinker{before: before, own: own, bound: header[boundWord], ids: make([]idInfo, header[boundWord])}
	for _, in := range body {
		l.survey(in)
	}
	if l.bound == header[boundWord] && !l.moves {
		return spirv, nil
	}
	l.out = appendWords(make([]byte, 0, len(spirv)), header...)
	for _, in := range body {
		l.rewrite(in)
	}
	le.PutUint32(l.out[4*boundWord:], l.bound)
	return l.out, nil
}

// id gives a blank for an id that the module cannot have.
func (l *inputLinker) id(id uint32) *idInfo {
	if id == 0 || id >= uint32(len(l.ids)) {
		return new(idInfo)
	}
	return &l.ids[id]
}

func (l *inputLinker) survey(in instruction) {
	switch in.opcode() {
	case opEntryPoint:
		l.pixel = in.word(1) == modelFragment
	case opName:
		target := l.id(in.word(1))
		target.named, target.source = l.before.ISA == contract.D3D9, l.locationOf(in.text(2))
	case opDecorate:
		switch target := l.id(in.word(1)); in.word(2) {
		case decorationLocation, decorationBuiltIn, decorationComponent:
			target.kind, target.number = in.word(2), in.word(3)
		case decorationPatch:
			target.patch = true
		}
	case opTypeInt, opTypeFloat:
		l.id(in.word(1)).scalar = in.word(1)
	case opTypeVector:
		l.id(in.word(1)).scalar = l.id(in.word(2)).scalar
	case opTypeArray:
		array := l.id(in.word(1))
		array.scalar, array.length = l.id(in.word(2)).scalar, in.word(3)
	case opTypePointer:
		pointer, to := l.id(in.word(1)), l.id(in.word(3))
		pointer.scalar, pointer.length = to.scalar, to.length
	case opVariable:
		if in.word(3) != classInput {
			return
		}
		v := l.id(in.word(2))
		if v.named && v.kind == decorationLocation {
			v.moves = v.number != uint32(v.source)
			v.number = uint32(v.source)
			l.moves = l.moves || v.moves
		}
		if mask := l.supplied(v); mask != allComponents || l.bySemantic(v) {
			pointer := l.id(in.word(1))
			v.scalar, v.length, v.mask, v.first = pointer.scalar, pointer.length, mask, l.bound
			l.bound += newIDs
		}
	}
}

func (l *inputLinker) bySemantic(v *idInfo) bool {
	return l.before.Stage == contract.Mesh && v.kind == decorationLocation
}

// source finds a component of an input at a location. Only after a mesh shader can that fail.
func (l *inputLinker) source(v *idInfo, component uint32) (source, bool) {
	if !l.bySemantic(v) {
		return source{location: v.number, component: component}, true
	}
	for _, in := range l.own.Inputs {
		if int64(in.Location) != int64(v.number) || in.Mask>>component&1 == 0 {
			continue
		}
		for _, out := range l.before.Outputs {
			c := component - uint32(bits.TrailingZeros8(in.Mask)) + uint32(bits.TrailingZeros8(out.Mask))
			if out.Location >= 0 && out.Mask>>c&1 != 0 && out.SemanticIndex == in.SemanticIndex && strings.EqualFold(out.Semantic, in.Semantic) {
				return source{uint32(out.Location), c, out.Patch}, true
			}
		}
	}
	return source{}, false
}

func (l *inputLinker) suppliedByMesh(v *idInfo) (mask uint8) {
	for c := range uint32(4) {
		if from, ok := l.source(v, c); ok {
			mask |= 1 << c
			l.perPrimitive = l.perPrimitive || from.perPrimitive
		}
	}
	return mask
}

func (l *inputLinker) locationOf(semantic string) int32 {
	for _, out := range l.before.Outputs {
		if out.Semantic+strconv.FormatUint(uint64(out.SemanticIndex), 10) == semantic {
			return out.Location
		}
	}
	return contract.NoLocation
}

// supplied returns the components of an input that the stage before, or the pipeline, declares.
func (l *inputLinker) supplied(v *idInfo) uint8 {
	var builtin contract.Builtin
	switch {
	case l.bySemantic(v):
		return l.suppliedByMesh(v)
	case v.kind == decorationLocation:
		return l.suppliedAt(v.number, v.patch)
	case v.kind != decorationBuiltIn:
		return allComponents
	case v.number == builtInPosition:
		builtin = contract.Position
	case v.number == builtInLayer:
		builtin = contract.Layer
	case v.number == builtInViewportIndex:
		builtin = contract.ViewportIndex
	case v.number == builtInPrimitiveID && l.pixel && (l.before.Stage == contract.Geometry || l.before.Stage == contract.Mesh):
		builtin = contract.PrimitiveID
	default:
		return allComponents
	}
	if slices.ContainsFunc(l.before.Outputs, func(out contract.Variable) bool { return out.Builtin == builtin }) {
		return allComponents
	}
	return 0
}

func (l *inputLinker) suppliedAt(location uint32, patch bool) (mask uint8) {
	var rasterized uint8
	for _, out := range l.before.Outputs {
		if out.Builtin == contract.Position {
			rasterized = out.Stream
		}
	}
	for _, out := range l.before.Outputs {
		switch {
		case int64(out.Location) != int64(location) || out.Patch != patch || out.Stream != rasterized:
		case l.before.Geometry.SplitOutputs:
			mask |= out.Mask & allComponents
		default:
			mask = allComponents
		}
	}
	return mask
}

// scalars yields each component that exists of a replaced input, with its new variable.
func (v *idInfo) scalars(yield func(component, variable uint32) bool) {
	for c := range uint32(4) {
		if v.mask>>c&1 != 0 && !yield(c, v.first+c) {
			return
		}
	}
}

func (l *inputLinker) emit(opcode uint32, operands ...uint32) {
	l.out = appendWords(appendWords(l.out, uint32(1+len(operands))<<16|opcode), operands...)
}

func (l *inputLinker) rewrite(in instruction) {
	if l.perPrimitive && in.opcode() != opCapability {
		l.emit(opCapability, capabilityMeshShading)
		l.out = appendWords(l.out, uint32(1+len(extensionMeshShader)/4)<<16|opExtension)
		l.out, l.perPrimitive = append(l.out, extensionMeshShader...), false
	}
	replaced := func(word int) bool { return l.id(in.word(word)).first != 0 }
	switch op := in.opcode(); {
	case op == opEntryPoint:
		l.entryPoint(in)
	case op == opName && replaced(1):
	case op == opDecorate && replaced(1):
		l.decorate(l.id(in[1]), in[2:])
	case op == opDecorate && in.word(2) == decorationLocation && l.id(in.word(1)).moves:
		l.emit(op, in[1], decorationLocation, l.id(in[1]).number)
	case op == opVariable && replaced(2):
		l.declare(l.id(in[2]))
	case op == opAccessChain && replaced(3):
		element := l.id(in[2])
		*element = *l.id(in[3])
		element.index = in.word(4)
	case op == opLoad && replaced(3):
		l.read(in, 3)
	case op == opExtInst && replaced(5):
		l.read(in, 5)
	default:
		l.out = appendWords(l.out, in...)
	}
}

func (l *inputLinker) entryPoint(in instruction) {
	const interfaceWord = 5 // after the model, the function and "main"
	var operands []uint32
	for i := 1; i < len(in); i++ {
		v := l.id(in[i])
		if i < interfaceWord || v.first == 0 {
			operands = append(operands, in[i])
			continue
		}
		for _, variable := range v.scalars {
			operands = append(operands, variable)
		}
	}
	l.emit(opEntryPoint, operands...)
}

func (l *inputLinker) decorate(v *idInfo, decoration instruction) {
	for c, variable := range v.scalars {
		if decoration.word(0) != decorationLocation {
			l.emit(opDecorate, append([]uint32{variable}, decoration...)...)
			continue
		}
		from, _ := l.source(v, c)
		l.emit(opDecorate, variable, decorationLocation, from.location)
		l.emit(opDecorate, variable, decorationComponent, from.component)
		if from.perPrimitive {
			l.emit(opDecorate, variable, decorationPerPrimitive)
		}
	}
}

func (l *inputLinker) newID() uint32 {
	l.bound++
	return l.bound - 1
}

func (l *inputLinker) declare(v *idInfo) {
	l.emit(opConstantNull, v.scalar, v.first+zeroID)
	l.emit(opTypePointer, v.first+pointerID, classInput, v.scalar)
	pointer := v.first + pointerID
	if v.length != 0 && v.mask != 0 { // a pixel shader reads it at each vertex
		array := l.newID()
		pointer = l.newID()
		l.emit(opTypeArray, array, v.scalar, v.length)
		l.emit(opTypePointer, pointer, classInput, array)
	}
	for _, variable := range v.scalars {
		l.emit(opVariable, pointer, variable, classInput)
	}
}

// read repeats a load or an interpolation for each scalar, and gives the result its old id.
func (l *inputLinker) read(in instruction, pointerWord int) {
	v := l.id(in[pointerWord])
	zero := v.first + zeroID
	if in[1] == v.scalar {
		l.emit(opCopyObject, in[1], in[2], zero)
		return
	}
	parts := [4]uint32{zero, zero, zero, zero}
	for c, variable := range v.scalars {
		pointer := variable
		if v.index != 0 {
			pointer = l.newID()
			l.emit(opAccessChain, v.first+pointerID, pointer, variable, v.index)
		}
		parts[c] = l.newID()
		one := slices.Clone(in)
		one[1], one[2], one[pointerWord] = v.scalar, parts[c], pointer
		l.out = appendWords(l.out, one...)
	}
	l.emit(opCompositeConstruct, in[1], in[2], parts[0], parts[1], parts[2], parts[3])
}
