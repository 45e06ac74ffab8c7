// Package helper writes the SPIR-V that surrounds a module under test. It shares no
// code with the translator, so that a fault there cannot cancel itself out.
package helper

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"shadercache/translator/contract"
)

// An id names a result in a module.
type id = uint32

type opcode uint32

// Numbers from the SPIR-V specification.
const (
	opExtension          opcode = 10
	opMemoryModel        opcode = 14
	opEntryPoint         opcode = 15
	opExecutionMode      opcode = 16
	opCapability         opcode = 17
	opTypeVoid           opcode = 19
	opTypeInt            opcode = 21
	opTypeFloat          opcode = 22
	opTypeVector         opcode = 23
	opTypeImage          opcode = 25
	opTypeArray          opcode = 28
	opTypeRuntimeArray   opcode = 29
	opTypeStruct         opcode = 30
	opTypePointer        opcode = 32
	opTypeFunction       opcode = 33
	opConstant           opcode = 43
	opFunction           opcode = 54
	opFunctionEnd        opcode = 56
	opVariable           opcode = 59
	opLoad               opcode = 61
	opStore              opcode = 62
	opAccessChain        opcode = 65
	opDecorate           opcode = 71
	opMemberDecorate     opcode = 72
	opCompositeConstruct opcode = 80
	opCompositeExtract   opcode = 81
	opImageFetch         opcode = 95
	opConvertFToU        opcode = 109
	opBitcast            opcode = 124
	opIAdd               opcode = 128
	opFAdd               opcode = 129
	opIMul               opcode = 132
	opUDiv               opcode = 134
	opUMod               opcode = 137
	opVectorTimesScalar  opcode = 142
	opLabel              opcode = 248
	opReturn             opcode = 253
	opSetMeshOutputs     opcode = 5295

	capabilityShader, capabilityTessellation, capabilityTransformFeedback = 1, 3, 53

	modelVertex, modelHull, modelDomain, modelFragment, modelCompute = 0, 1, 2, 4, 5

	modeSpacingEqual, modeVertexOrderCw, modeOriginUpperLeft = 1, 4, 7
	modeXfb, modeDepthReplacing, modeLocalSize               = 11, 12, 17
	modeTriangles, modeQuads, modeIsolines                   = 22, 24, 25
	modeOutputVertices                                       = 26

	classUniformConstant, classInput, classUniform, classOutput = 0, 1, 2, 3

	decorationBufferBlock, decorationArrayStride, decorationBuiltIn = 3, 6, 11
	decorationFlat, decorationPatch, decorationLocation             = 14, 15, 30
	decorationComponent                                             = 31
	decorationBinding, decorationDescriptorSet, decorationOffset    = 33, 34, 35
	decorationXfbBuffer, decorationXfbStride                        = 36, 37

	builtInPosition, builtInPointSize, builtInClipDistance, builtInCullDistance = 0, 1, 3, 4
	builtInInvocationID, builtInLayer, builtInViewportIndex                     = 8, 9, 10
	builtInTessLevelOuter, builtInTessLevelInner, builtInFragCoord              = 11, 12, 15
	builtInSampleMask, builtInFragDepth, builtInNumWorkgroups                   = 20, 22, 24
	builtInPrimitiveID, builtInWorkgroupID                                      = 7, 26

	capabilityMeshShading, modelMesh, modeOutputPrimitives, modeOutputTriangles = 5283, 5365, 5270, 5298

	magic, version10, version14, headerWords = 0x07230203, 0x10000, 0x10400, 5
)

type section []uint32

func (s *section) add(op opcode, operands ...uint32) {
	*s = append(append(*s, uint32(len(operands)+1)<<16|uint32(op)), operands...)
}

func (s section) bytes() []byte {
	data := make([]byte, 0, 4*len(s))
	for _, word := range s {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return data
}

func literal(text string) []uint32 {
	words := make([]uint32, len(text)/4+1)
	for i := range len(text) {
		words[i/4] |= uint32(text[i]) << (i % 4 * 8)
	}
	return words
}

// A builder makes a SPIR-V module of one function with one block.
type builder struct {
	model, version                    uint32
	main, last                        id
	stageVariables                    []id
	modes, decorations, globals, body section
	declared                          map[string]id

	float, uint, vec4, uvec4 id
}

func newBuilder(model uint32) *builder {
	b := &builder{model: model, version: version10, declared: map[string]id{}}
	b.main = b.next()
	b.float, b.uint = b.scalar(contract.Float), b.scalar(contract.Uint)
	b.vec4, b.uvec4 = b.vector(contract.Float, 4), b.vector(contract.Uint, 4)
	return b
}

func (b *builder) next() id {
	b.last++
	return b.last
}

// declare gives a type or a constant, each declared once.
func (b *builder) declare(op opcode, operands ...uint32) id {
	key := fmt.Sprint(op, operands)
	if _, ok := b.declared[key]; !ok {
		b.declared[key] = b.next()
		resultAt := 0
		if op == opConstant {
			resultAt = 1
		}
		b.globals.add(op, slices.Insert(operands, resultAt, b.last)...)
	}
	return b.declared[key]
}

func (b *builder) scalar(n contract.Number) id {
	switch n {
	case contract.Uint:
		return b.declare(opTypeInt, 32, 0)
	case contract.Sint:
		return b.declare(opTypeInt, 32, 1)
	}
	return b.declare(opTypeFloat, 32)
}

func (b *builder) vector(n contract.Number, length uint32) id {
	return b.declare(opTypeVector, b.scalar(n), length)
}

func (b *builder) array(element id, length uint32) id {
	return b.declare(opTypeArray, element, b.integer(length))
}

func (b *builder) integer(n uint32) id { return b.declare(opConstant, b.uint, n) }

func (b *builder) real(x float32) id { return b.declare(opConstant, b.float, math.Float32bits(x)) }

func (b *builder) mode(operands ...uint32) {
	b.modes.add(opExecutionMode, append([]uint32{b.main}, operands...)...)
}

func (b *builder) decorate(target id, decoration ...uint32) {
	b.decorations.add(opDecorate, append([]uint32{target}, decoration...)...)
}

func (b *builder) variable(class uint32, of id, decoration ...uint32) id {
	pointer := b.declare(opTypePointer, class, of)
	v := b.next()
	b.globals.add(opVariable, pointer, v, class)
	b.decorate(v, decoration...)
	if class == classInput || class == classOutput {
		b.stageVariables = append(b.stageVariables, v)
	}
	return v
}

func (b *builder) resource(class uint32, of id, binding uint32) id {
	v := b.variable(class, of, decorationBinding, binding)
	b.decorate(v, decorationDescriptorSet, 0)
	return v
}

func (b *builder) op(op opcode, resultType id, operands ...uint32) id {
	result := b.next()
	b.body.add(op, append([]uint32{resultType, result}, operands...)...)
	return result
}

// input declares an input and loads it.
func (b *builder) input(of id, decoration ...uint32) id {
	return b.op(opLoad, of, b.variable(classInput, of, decoration...))
}

func (b *builder) element(class uint32, of id, baseAndIndices ...id) id {
	return b.op(opAccessChain, b.declare(opTypePointer, class, of), baseAndIndices...)
}

func (b *builder) store(pointer, value id) { b.body.add(opStore, pointer, value) }

func (b *builder) finish() []byte {
	const logical, glsl450, nameMain = 0, 1, 0x6e69616d
	void := b.declare(opTypeVoid)
	signature := b.declare(opTypeFunction, void)
	label := b.next()

	m := section{magic, b.version, 0, b.last + 1, 0}
	m.add(opCapability, capabilityShader)
	if b.model == modelHull || b.model == modelDomain {
		m.add(opCapability, capabilityTessellation)
	}
	if b.model == modelMesh {
		m.add(opCapability, capabilityMeshShading)
		m.add(opExtension, literal("SPV_EXT_mesh_shader")...)
	}
	m.add(opMemoryModel, logical, glsl450)
	m.add(opEntryPoint, append([]uint32{b.model, b.main, nameMain, 0}, b.stageVariables...)...)
	m = slices.Concat(m, b.modes, b.decorations, b.globals)
	m.add(opFunction, void, b.main, 0, signature)
	m.add(opLabel, label)
	m = append(m, b.body...)
	m.add(opReturn)
	m.add(opFunctionEnd)
	return m.bytes()
}
