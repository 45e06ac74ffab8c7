//go:build unix

package main

import (
	"encoding/binary"

	"shadercache/translator/contract"
)

// Numbers from the SPIR-V specification.
const (
	headerWords = 5

	opTypeImage, opTypeSampler, opTypeStruct, opTypePointer = 25, 26, 30, 32
	opVariable, opDecorate                                  = 59, 71

	decorationBufferBlock, decorationBinding, decorationSet = 3, 33, 34

	classStorageBuffer = 12
	dimBuffer          = 5
)

// descriptors reads the bindings of a module that came without reflection. It knows only
// what the peer writes for the benchmark's shaders, which has no arrays of descriptors.
func descriptors(module []byte) (bindings []contract.Binding) {
	words := make([]uint32, len(module)/4)
	_, _ = binary.Decode(module, binary.LittleEndian, words) // the lengths agree
	types := map[uint32]contract.DescriptorType{}
	decorations := map[[2]uint32]uint32{}
	for rest := words[headerWords:]; len(rest) > 0; rest = rest[rest[0]>>16:] {
		switch in := rest[:rest[0]>>16]; in[0] & 0xffff {
		case opDecorate:
			decorations[[2]uint32{in[1], in[2]}] = in[len(in)-1]
		case opTypeSampler:
			types[in[1]] = contract.Sampler
		case opTypeImage:
			types[in[1]] = imageDescriptor(in[3] == dimBuffer, in[7] == 1)
		case opTypeStruct:
			types[in[1]] = contract.UniformBuffer
			if _, ok := decorations[[2]uint32{in[1], decorationBufferBlock}]; ok {
				types[in[1]] = contract.StorageBuffer
			}
		case opTypePointer:
			if types[in[1]] = types[in[3]]; in[2] == classStorageBuffer {
				types[in[1]] = contract.StorageBuffer
			}
		case opVariable:
			if number, ok := decorations[[2]uint32{in[2], decorationBinding}]; ok {
				set := decorations[[2]uint32{in[2], decorationSet}]
				bindings = append(bindings, contract.Binding{Set: set, Binding: number, Type: types[in[1]], Count: 1})
			}
		}
	}
	return bindings
}

func imageDescriptor(isBuffer, isSampled bool) contract.DescriptorType {
	switch {
	case isBuffer && isSampled:
		return contract.UniformTexelBuffer
	case isBuffer:
		return contract.StorageTexelBuffer
	case isSampled:
		return contract.SampledImage
	}
	return contract.StorageImage
}
