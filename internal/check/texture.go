package check

import (
	"slices"

	"shadercache/internal/check/helper"
	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
)

// A Texture is an image that a run has filled.
type Texture struct {
	*vulkan.Image
	initial  []byte
	readback *vulkan.Buffer
}

// NewTexture makes an image of texels packed by sample, x, y, slice or layer, and mip.
func (r *Run) NewTexture(info vulkan.ImageInfo, data []byte) *Texture {
	t := &Texture{initial: data}
	canBeSparse := info.Samples <= 1 && info.Dimension != contract.Dim1D && info.Dimension != contract.Dim1DArray
	if info.Residency == vulkan.Dense && r.isSparse() && canBeSparse {
		info.Residency = vulkan.Mapped
	}
	if info.Samples > 1 {
		info.Usage |= vulkan.Target
		t.Image = r.Batch.NewImage(info)
		writeSamples(r.Batch, t.Image, data)
	} else {
		t.Image = r.Batch.NewImage(info)
		if info.Residency != vulkan.Unmapped {
			t.Write(data)
		}
	}
	r.textures = append(r.textures, t)
	return t
}

// Bytes returns the texels after the run.
func (t *Texture) Bytes() []byte {
	if t.readback == nil {
		return t.initial
	}
	return t.readback.Bytes
}

func (r *Run) recordReadbacks() {
	for _, t := range r.textures {
		if t.Usage&vulkan.Storage != 0 && t.Samples <= 1 && t.Residency != vulkan.Unmapped {
			t.readback = t.Read(t.Aspect())
		}
	}
}

func imageBinding(image *vulkan.Image, dimension contract.Dimension, aspect vulkan.Aspect) vulkan.Binding {
	return vulkan.Binding{Type: contract.SampledImage, Count: 1, Descriptors: []vulkan.Descriptor{image.View(dimension, aspect)}}
}

// writeSamples draws each sample of each layer, from an image that has them side by side.
func writeSamples(batch *vulkan.Batch, image *vulkan.Image, data []byte) {
	if batch.Err() != nil {
		return
	}
	width, height, layers := image.Extent[0], image.Extent[1], image.Extent[2]
	source := batch.NewImage(vulkan.ImageInfo{
		Dimension: contract.Dim2DArray, Format: image.Format, Usage: vulkan.Sampled,
		Extent: [3]uint32{width * image.Samples, height, layers},
	})
	source.Write(data)

	var jobs []byte
	for layer := range layers {
		for sample := range image.Samples {
			jobs = append(jobs, Words(1<<sample, sample, layer, 0)...)
		}
	}
	state := &vulkan.Graphics{
		Attributes: []vulkan.Attribute{
			{Location: 0, Format: vulkan.RGBA32Uint, Data: Floats(-1, 1, 0, 1, 3, 1, 0, 1, -1, -3, 0, 1)},
			{Location: 1, Format: vulkan.RGBA32Uint, Data: jobs, PerInstance: true},
		},
		Topology: vulkan.TriangleList, Extent: [3]uint32{width, height, 1}, Samples: image.Samples,
		Viewports:       []vulkan.Viewport{{Width: float32(width), Height: float32(height)}},
		DepthComparison: vulkan.CompareAlways,
	}
	if image.Format.IsDepth() {
		state.Depth = image.Format
	} else {
		state.Colors = []vulkan.Format{image.Format}
	}
	pipeline := batch.NewGraphics(vulkan.Program{Shaders: []vulkan.Shader{
		{Stage: contract.Vertex, SPIRV: helper.Vertex([]uint32{0}, 2)},
		{
			Stage: contract.Pixel, SPIRV: helper.SampleWriter(image.Format.Number(), image.Samples, image.Format.IsDepth()),
			Bindings: []vulkan.Binding{imageBinding(source, contract.Dim2DArray, source.Aspect())},
		},
	}}, state)
	for layer := range layers {
		batch.Draw(pipeline, &vulkan.Draw{
			Vertices: 3, Instances: image.Samples, FirstInstance: layer * image.Samples,
			Targets: []*vulkan.Image{image}, Layer: layer,
		})
	}
}

// readTarget records a copy of a target. Once that has run, the function returns four
// words for each sample, by sample, x, y and layer.
func readTarget(batch *vulkan.Batch, image *vulkan.Image, aspect vulkan.Aspect) func() []byte {
	number, size := image.Format.Number(), image.Format.Size()
	if aspect == vulkan.Stencil {
		number, size = contract.Uint, 1
	}
	if image.Samples <= 1 {
		packed := image.Read(aspect)
		return func() (words []byte) {
			for texel := range slices.Chunk(packed.Bytes, size) {
				words = append(words, extend(texel, vectorBytes)...)
			}
			return words
		}
	}
	groups := [3]uint32{image.Extent[0] * image.Samples, image.Extent[1], image.Extent[2]}
	words := batch.NewBuffer(make([]byte, vectorBytes*groups[0]*groups[1]*groups[2]))
	batch.Dispatch(batch.NewCompute(vulkan.Program{Shaders: []vulkan.Shader{{
		Stage: contract.Compute, SPIRV: helper.SampleReader(number, image.Samples),
		Bindings: []vulkan.Binding{
			imageBinding(image, contract.Dim2DMSArray, aspect),
			{Binding: 1, Type: contract.StorageBuffer, Count: 1, Descriptors: []vulkan.Descriptor{words.Whole()}},
		},
	}}}), groups)
	return func() []byte { return words.Bytes }
}
