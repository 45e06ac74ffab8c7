package vulkan

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"unsafe"

	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

// A Shader is one stage of a pipeline. Its entry point is "main".
type Shader struct {
	Stage        contract.Stage
	SPIRV        []byte
	Constants    map[uint32]uint32 // specialisation constants by id
	Bindings     []Binding
	SubgroupSize contract.SubgroupSizes // zero for any
}

// A Program is the programmable part of a pipeline.
type Program struct {
	Shaders       []Shader
	PushConstants []byte // from offset 0, for all stages
}

// A Pipeline is a compiled Program.
type Pipeline struct {
	program        Program
	handle, layout word
	setLayouts     []word
	stages         uint32

	graphics   *Graphics
	renderPass word
}

func (b *Batch) stage(shader *Shader) pipelineShaderStageCreateInfo {
	const headerWords, magic, functionEnd = 5, 0x07230203, 0x10038
	code := make([]uint32, len(shader.SPIRV)/4)
	_, err := binary.Decode(shader.SPIRV, binary.LittleEndian, code)
	if err != nil || len(shader.SPIRV)%4 != 0 || len(code) <= headerWords || code[0] != magic || code[len(code)-1] != functionEnd {
		b.fail(fmt.Errorf("the %v module is not SPIR-V, or is cut short", shader.Stage))
	}
	var entries []specializationMapEntry
	var values []uint32
	for _, id := range slices.Sorted(maps.Keys(shader.Constants)) {
		entries = append(entries, specializationMapEntry{id, 4 * count(values), 4})
		values = append(values, shader.Constants[id])
	}
	info := pipelineShaderStageCreateInfo{
		sType: typePipelineShaderStageCreateInfo, stage: pipeline.StageBit(shader.Stage), pName: cString("main"),
		module: b.create("ShaderModule", ref(&shaderModuleCreateInfo{
			sType: typeShaderModuleCreateInfo, codeSize: uint64(len(shader.SPIRV)), pCode: first(code),
		})),
	}
	if shader.SubgroupSize.Least != 0 {
		info.pNext = unsafe.Pointer(b.requireSubgroups(shader))
	}
	if len(entries) > 0 { // a driver's cache may tell none from an empty list
		info.pSpecializationInfo = &specializationInfo{count(entries), first(entries), uint64(4 * len(values)), first(values)}
	}
	return info
}

// prepare makes the layout and the stages of a pipeline.
func (b *Batch) prepare(program Program) (*Pipeline, []pipelineShaderStageCreateInfo) {
	p := &Pipeline{program: program, setLayouts: b.setLayouts(program.Shaders)}
	var stages []pipelineShaderStageCreateInfo
	for _, shader := range program.Shaders {
		stages = append(stages, b.stage(&shader))
		p.stages |= pipeline.StageBit(shader.Stage)
	}
	p.layout = b.create("PipelineLayout", ref(&pipelineLayoutCreateInfo{
		sType: typePipelineLayoutCreateInfo, setLayoutCount: count(p.setLayouts), pSetLayouts: first(p.setLayouts),
		pushConstantRangeCount: bool32(len(program.PushConstants) > 0),
		pPushConstantRanges:    &pushConstantRange{p.stages, 0, count(program.PushConstants)},
	}))
	return p, stages
}

// NewCompute compiles a program of one compute shader.
func (b *Batch) NewCompute(program Program) *Pipeline {
	p, stages := b.prepare(program)
	p.handle = b.own("vkCreateComputePipelines", "vkDestroyPipeline", b.cache, word(1), ref(&computePipelineCreateInfo{
		sType: typeComputePipelineCreateInfo, flags: b.pipelineFlags(), stage: stages[0], layout: p.layout,
	}))
	return p
}

func (b *Batch) bind(p *Pipeline) {
	point := word(bool32(p.stages == pipeline.StageBit(contract.Compute)))
	b.record("vkCmdBindPipeline", point, p.handle)
	if len(p.setLayouts) > 0 {
		sets := b.descriptorSets(p)
		b.record("vkCmdBindDescriptorSets", point, p.layout, null, word(len(sets)), ref(first(sets)), null, null)
	}
	if push := p.program.PushConstants; len(push) > 0 {
		b.record("vkCmdPushConstants", p.layout, word(p.stages), null, word(len(push)), ref(first(push)))
	}
}

// Dispatch records a run of a compute pipeline.
func (b *Batch) Dispatch(p *Pipeline, groups [3]uint32) {
	b.bind(p)
	b.record("vkCmdDispatch", word(groups[0]), word(groups[1]), word(groups[2]))
	b.barrier()
}
