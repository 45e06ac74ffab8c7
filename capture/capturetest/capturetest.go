// Package capturetest makes captures of any size for tests and benchmarks. Pipelines go by number:
// equal numbers give equal objects, and different ones differ. Any Vulkan 1.1 driver builds them.
package capturetest

import (
	"bytes"
	"encoding/binary"
	"io"

	"shadercache/capture"
	"shadercache/capture/schema"
	"shadercache/storage/fossilize"
	"shadercache/translator/contract"
)

// Variant returns one as our layer would write it.
func Variant(application string, features ...string) capture.Object {
	const vulkan11 = 1<<22 | 1<<12
	v := capture.Variant{Application: application, APIVersion: vulkan11, Executable: application, Features: features, Complete: true}
	return v.Object()
}

// WithExtensions returns a variant that has enabled other extensions.
func WithExtensions(variant capture.Object, extensions ...string) capture.Object {
	v, err := variant.Variant()
	if err != nil {
		panic(err)
	}
	v.Extensions = extensions
	return v.Object()
}

// Add encodes a create-info, which must be sound, and keeps it.
func Add(to capture.Objects, info *capture.Info) contract.ID {
	o, err := info.Encode()
	if err != nil {
		panic(err)
	}
	return to.Add(o)
}

// Pipeline adds pipeline n and all that it needs.
func Pipeline(to capture.Objects, n int) contract.ID { return Add(to, Info(to, n)) }

// Info adds what pipeline n needs, and returns its create-info, which a test may change. Every
// eighth, from 7, is for compute. Of the rest, two share a fragment shader and 16 a vertex shader.
func Info(to capture.Objects, n int) *capture.Info {
	const triangles, allChannels = 3, 0xf
	if n%8 == 7 {
		return capture.New(schema.ComputePipelineCreateInfo).SetStructs("stage", stage(to, Compute, n)).SetIDs("layout", layout(to, n))
	}
	target := capture.NewWith(schema.PipelineColorBlendAttachmentState, capture.Numbers{"colorWriteMask": allChannels})
	return capture.New(schema.GraphicsPipelineCreateInfo).
		SetStructs("pStages", stage(to, Vertex, n/16), stage(to, Fragment, n/2)).
		SetStructs("pVertexInputState", capture.New(schema.PipelineVertexInputStateCreateInfo)).
		SetStructs("pInputAssemblyState", capture.New(schema.PipelineInputAssemblyStateCreateInfo).Set("topology", triangles)).
		SetStructs("pViewportState", capture.New(schema.PipelineViewportStateCreateInfo).Set("viewportCount", 1).Set("scissorCount", 1)).
		SetStructs("pRasterizationState", capture.New(schema.PipelineRasterizationStateCreateInfo).Set("cullMode", uint64(n%2)).SetFloat("lineWidth", 1)).
		SetStructs("pMultisampleState", capture.New(schema.PipelineMultisampleStateCreateInfo).Set("rasterizationSamples", 1)).
		SetStructs("pDepthStencilState", capture.New(schema.PipelineDepthStencilStateCreateInfo)).
		SetStructs("pColorBlendState", capture.New(schema.PipelineColorBlendStateCreateInfo).SetStructs("pAttachments", target)).
		SetStructs("pDynamicState", capture.New(schema.PipelineDynamicStateCreateInfo).SetWords("pDynamicStates", schema.DynamicViewport, schema.DynamicScissor)).
		SetIDs("layout", layout(to, n)).
		SetIDs("renderPass", renderPass(to))
}

func stage(to capture.Objects, s Stage, n int) *capture.Info {
	return capture.New(schema.PipelineShaderStageCreateInfo).Set("stage", uint64(s)).SetIDs("module", to.Add(Module(s, n))).SetData("pName", []byte("main"))
}

// layout is one of four, each with an immutable sampler.
func layout(to capture.Objects, n int) contract.ID {
	const combinedImageSampler = 1
	binding := capture.NewWith(schema.DescriptorSetLayoutBinding, capture.Numbers{
		"binding": uint32(n / 16 % 4), "descriptorType": combinedImageSampler, "stageFlags": uint32(Fragment | Compute),
	}).SetIDs("pImmutableSamplers", Add(to, capture.New(schema.SamplerCreateInfo)))
	set := Add(to, capture.New(schema.DescriptorSetLayoutCreateInfo).SetStructs("pBindings", binding))
	return Add(to, capture.New(schema.PipelineLayoutCreateInfo).SetIDs("pSetLayouts", set))
}

// renderPass has a colour attachment and a depth attachment.
func renderPass(to capture.Objects) contract.ID {
	const rgba8, depth16, general = 37, 124, 1
	attachment := func(format uint32) *capture.Info {
		return capture.NewWith(schema.AttachmentDescription, capture.Numbers{"format": format, "samples": 1, "initialLayout": general, "finalLayout": general})
	}
	reference := func(n uint32) *capture.Info {
		return capture.NewWith(schema.AttachmentReference, capture.Numbers{"attachment": n, "layout": general})
	}
	subpass := capture.New(schema.SubpassDescription).SetStructs("pColorAttachments", reference(0)).SetStructs("pDepthStencilAttachment", reference(1))
	return Add(to, capture.New(schema.RenderPassCreateInfo).SetStructs("pAttachments", attachment(rgba8), attachment(depth16)).SetStructs("pSubpasses", subpass))
}

// Range returns count numbers, from first up.
func Range(first, count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = first + i
	}
	return numbers
}

// Run adds a variant and pipelines, and returns the run that made them. An id of 0 gives a run that,
// like one of Fossilize's layer, has no ID in its archive.
func Run(to capture.Objects, variant capture.Object, id uint64, pipelines ...int) capture.Run {
	run := capture.Run{Variant: to.Add(variant)}
	binary.BigEndian.PutUint64(run.ID[:], id)
	for _, n := range pipelines {
		run.Pipelines = append(run.Pipelines, Pipeline(to, n))
	}
	return run
}

// WriteArchive writes a Run as a Fossilize archive, without holding all of its objects at once.
func WriteArchive(out io.Writer, variant capture.Object, id uint64, pipelines ...int) error {
	w := fossilize.NewWriter(out)
	for _, n := range pipelines {
		objects := capture.Objects{}
		if err := w.AddRun(Run(objects, variant, id, n), objects); err != nil {
			return err
		}
	}
	_, err := w.Finish()
	return err
}

// Archive returns what WriteArchive writes.
func Archive(variant capture.Object, id uint64, pipelines ...int) []byte {
	var archive bytes.Buffer
	if err := WriteArchive(&archive, variant, id, pipelines...); err != nil {
		panic(err)
	}
	return archive.Bytes()
}
