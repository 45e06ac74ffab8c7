// Package webgpu describes work for a WebGPU implementation. Package webgputest has two that do it.
package webgpu

import "shadercache/translator/back/wgsl"

// A Device does one job at a time.
type Device interface {
	Do(*Job) (*Outcome, error)
}

// A Job is a dispatch or a draw. With neither, its shaders are only compiled.
type Job struct {
	Shaders  []Shader  `json:"shaders"` // in pipeline order
	Buffers  [][]byte  `json:"buffers,omitempty"`
	Textures []Texture `json:"textures,omitempty"`

	Dispatch [3]uint32 `json:"dispatch,omitzero"`
	Draw     *Draw     `json:"draw,omitempty"`

	PipelineOnly bool `json:"pipelineOnly,omitzero"` // nothing is bound, and nothing runs
}

// An Outcome is what a job left. If Lacks is set, the job did not run.
type Outcome struct {
	Lacks    string   `json:"lacks"` // features, limits or formats
	Buffers  [][]byte `json:"buffers"`
	Textures [][]byte `json:"textures"` // nil for one that no shader could write
	Colors   [][]byte `json:"colors"`
	Depth    []byte   `json:"depth"`
}

// A Shader is a module as the command line prints it, and what is bound to it.
type Shader struct {
	Text       string            `json:"text"`
	Reflection wgsl.Reflection   `json:"reflection"`
	Slots      []Slot            `json:"slots,omitempty"` // by binding number
	Constants  map[string]uint32 `json:"constants,omitempty"`
}

// NewShader returns a shader with nothing bound.
func NewShader(m *wgsl.Module) Shader {
	return Shader{m.Source, m.Reflection, make([]Slot, len(m.Reflection.WebGPU.Layout)), map[string]uint32{}}
}

// A Slot is a sampler, or the index of a buffer or a texture, as its layout entry says.
type Slot struct {
	Index   int     `json:"index"`
	Sampler Sampler `json:"sampler,omitzero"`
	View    View    `json:"view"`
}

// A View has the keys of a GPUTextureViewDescriptor. The zero value is all of a texture.
type View struct {
	BaseMipLevel    uint32 `json:"baseMipLevel,omitzero"`
	MipLevelCount   uint32 `json:"mipLevelCount,omitzero"`
	BaseArrayLayer  uint32 `json:"baseArrayLayer,omitzero"`
	ArrayLayerCount uint32 `json:"arrayLayerCount,omitzero"`
}

// A Sampler has the keys of a GPUSamplerDescriptor.
type Sampler struct {
	MagFilter    string `json:"magFilter"`
	MinFilter    string `json:"minFilter"`
	MipmapFilter string `json:"mipmapFilter"`
	AddressModeU string `json:"addressModeU"`
	AddressModeV string `json:"addressModeV"`
	AddressModeW string `json:"addressModeW"`
	Compare      string `json:"compare,omitempty"`
}

// A Texture has its texels packed by sample, x, y, slice or layer, and mip.
type Texture struct {
	Format     string    `json:"format"`
	TexelBytes int       `json:"texelBytes"`
	Dimension  string    `json:"dimension"`
	Size       [3]uint32 `json:"size"`
	Mips       uint32    `json:"mips"`
	Samples    uint32    `json:"samples"`
	Storage    bool      `json:"storage"`
	Data       []byte    `json:"data"`
}

// A Draw goes to targets of four 32-bit components, and to a depth target of floats.
type Draw struct {
	Topology      string         `json:"topology"`
	VertexBuffers []VertexBuffer `json:"vertexBuffers"`
	Indices       []uint32       `json:"indices,omitempty"`
	Calls         []Call         `json:"calls"`

	Target       [2]uint32 `json:"target"`
	Samples      uint32    `json:"samples"`
	Colors       []string  `json:"colors,omitempty"` // formats by location; empty where there is no target
	ClearBits    uint32    `json:"clearBits"`
	ClearDepth   float32   `json:"clearDepth"`
	DepthCompare string    `json:"depthCompare"`
}

// A VertexBuffer is a GPUVertexBufferLayout and its contents. One with no attributes is left out.
type VertexBuffer struct {
	ArrayStride int         `json:"arrayStride"`
	StepMode    string      `json:"stepMode"`
	Attributes  []Attribute `json:"attributes"`
	Data        []byte      `json:"data"`
}

// An Attribute is a GPUVertexAttribute.
type Attribute struct {
	ShaderLocation uint32 `json:"shaderLocation"`
	Format         string `json:"format"`
	Offset         int    `json:"offset"`
}

// A Call is one draw call.
type Call struct {
	Viewport      [4]float32 `json:"viewport"`
	Count         uint32     `json:"count"` // of vertices or indices
	Base          int32      `json:"base"`  // the first vertex, or what is added to an index
	Instances     uint32     `json:"instances"`
	FirstInstance uint32     `json:"firstInstance"`
}
