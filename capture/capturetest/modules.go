package capturetest

import (
	"encoding/binary"
	"math"

	"shadercache/capture"
)

// A Stage is a bit of VkShaderStageFlagBits.
type Stage uint32

// The stages that there are modules for.
const (
	Vertex   Stage = 0x1
	Fragment Stage = 0x10
	Compute  Stage = 0x20
)

// Module returns a small, valid shader that writes a constant, which differs for each n below 2²⁴.
// A vertex shader writes it as its position, a fragment shader to location 0, and a compute shader
// to a private variable.
func Module(stage Stage, n int) capture.Object {
	const (
		opMemoryModel, opEntryPoint, opExecutionMode, opCapability                 = 14, 15, 16, 17
		opTypeVoid, opTypeFloat, opTypeVector, opTypePointer, opTypeFunction       = 19, 22, 23, 32, 33
		opConstant, opConstantComposite, opFunction, opFunctionEnd, opVariable     = 43, 44, 54, 56, 59
		opStore, opDecorate, opLabel, opReturn                                     = 62, 71, 248, 253
		output, private, builtIn, location, originUpperLeft, localSize, mainAsWord = 3, 6, 11, 30, 7, 17, 0x6e69616d
	)
	const (
		entry = iota + 1
		result
		void
		signature
		float
		vector
		pointer
		scalar
		value
		label
		bound
	)
	words := []uint32{0x07230203, 0x10000, 0, bound, 0}
	emit := func(op uint32, operands ...uint32) {
		words = append(append(words, uint32(len(operands)+1)<<16|op), operands...)
	}
	emit(opCapability, 1)
	emit(opMemoryModel, 0, 1)
	class := uint32(output)
	switch stage {
	case Vertex:
		emit(opEntryPoint, 0, entry, mainAsWord, 0, result)
		emit(opDecorate, result, builtIn, 0)
	case Fragment:
		emit(opEntryPoint, 4, entry, mainAsWord, 0, result)
		emit(opExecutionMode, entry, originUpperLeft)
		emit(opDecorate, result, location, 0)
	case Compute:
		class = private
		emit(opEntryPoint, 5, entry, mainAsWord, 0)
		emit(opExecutionMode, entry, localSize, 1, 1, 1)
	}
	emit(opTypeVoid, void)
	emit(opTypeFunction, signature, void)
	emit(opTypeFloat, float, 32)
	emit(opTypeVector, vector, float, 4)
	emit(opTypePointer, pointer, class, vector)
	emit(opConstant, float, scalar, math.Float32bits(float32(n)))
	emit(opConstantComposite, vector, value, scalar, scalar, scalar, scalar)
	emit(opVariable, pointer, result, class)
	emit(opFunction, void, entry, 0, signature)
	emit(opLabel, label)
	emit(opStore, result, value)
	emit(opReturn)
	emit(opFunctionEnd)

	var module capture.Object
	for _, w := range words {
		module = binary.LittleEndian.AppendUint32(module, w)
	}
	return module
}
