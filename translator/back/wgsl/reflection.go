package wgsl

import (
	"encoding/json"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// Reflection is all that a port needs to bind and run a module. Its bindings say what of
// the guest each variable stands for, and each has a Count of 1. All the buffers of a
// console shader have one binding number.
type Reflection struct {
	contract.Reflection
	WebGPU WebGPU `json:"webgpu"`
}

// MarshalJSON leaves out what concerns only Vulkan.
func (r Reflection) MarshalJSON() ([]byte, error) {
	type fields Reflection
	return json.Marshal(struct {
		fields
		Vulkan   struct{} `json:"vulkan,omitzero"`
		Features struct{} `json:"features,omitzero"`
	}{fields: fields(r)})
}

// WebGPU holds the arguments of the calls that make a device and a pipeline.
type WebGPU struct {
	Features         []string          `json:"features,omitempty"`          // requiredFeatures
	Limits           map[string]uint32 `json:"limits,omitempty"`            // requiredLimits: those above the default
	LanguageFeatures []string          `json:"language_features,omitempty"` // to find in wgslLanguageFeatures

	Group     uint32        `json:"group"`
	Layout    []LayoutEntry `json:"layout,omitempty"`    // by binding number
	DrawBase  *uint32       `json:"draw_base,omitempty"` // the binding of two words: base vertex and first instance
	Constants []Constant    `json:"constants,omitempty"`
	Varyings  []Varying     `json:"varyings,omitempty"`
}

// A LayoutEntry is a GPUBindGroupLayoutEntry, with the name of its variable.
type LayoutEntry struct {
	Name           string                `json:"name"`
	Binding        uint32                `json:"binding"`
	Visibility     uint32                `json:"visibility"`
	Buffer         *BufferLayout         `json:"buffer,omitempty"`
	Sampler        *SamplerLayout        `json:"sampler,omitempty"`
	Texture        *TextureLayout        `json:"texture,omitempty"`
	StorageTexture *StorageTextureLayout `json:"storageTexture,omitempty"`
}

// A BufferLayout is a GPUBufferBindingLayout.
type BufferLayout struct {
	Type           string `json:"type"`
	MinBindingSize uint32 `json:"minBindingSize"`
}

// A SamplerLayout is a GPUSamplerBindingLayout.
type SamplerLayout struct {
	Type string `json:"type"`
}

// A TextureLayout is a GPUTextureBindingLayout.
type TextureLayout struct {
	SampleType    string `json:"sampleType"`
	ViewDimension string `json:"viewDimension"`
	Multisampled  bool   `json:"multisampled,omitzero"`
}

// A StorageTextureLayout is a GPUStorageTextureBindingLayout.
type StorageTextureLayout struct {
	Access        string `json:"access"`
	Format        string `json:"format"`
	ViewDimension string `json:"viewDimension"`
}

// A Constant is an override that the pipeline must set.
type Constant struct {
	Name    string  `json:"name"`
	Meaning string  `json:"meaning"`           // TexelComponents, or the name of a contract.SpecMeaning or Builtin
	Binding *uint32 `json:"binding,omitempty"` // for TexelComponents
}

// TexelComponents is the number of words in a texel of a typed buffer, from 1 to 4.
const TexelComponents = "texel_components"

// A Varying is how a location between the stages is declared. Both must say the same.
type Varying struct {
	Location    uint32 `json:"location"`
	Interpolate string `json:"interpolate"`
	Type        string `json:"type"`
}

// visibilities holds the values of GPUShaderStage.
var visibilities = map[contract.Stage]uint32{contract.Vertex: 1, contract.Pixel: 2, contract.Compute: 4}

func (w *writer) reflect() Reflection {
	info := &w.f.Info
	r := contract.Reflection{
		Contract: contract.Version, ISA: info.ISA, Stage: info.Stage, Interfaces: slices.Clone(info.Interfaces), Compute: info.Compute,
	}
	number := uint32(0)
	for _, v := range w.variables {
		switch v.Space {
		case ir.Shared:
			r.Compute.SharedBytes += (v.Length*wordBytes + rowBytes - 1) / rowBytes * rowBytes
		case ir.Descriptor:
			for _, member := range v.members {
				b := member.Binding
				if b.Set, b.Binding, b.Count = w.group(), number, 1; b.Origin == contract.GuestImage {
					b.Space += v.element // its array is of levels
				} else {
					b.Register += v.element
				}
				b.Reads, b.Writes, b.Compares = v.read, v.written, v.role == comparing
				r.Bindings = append(r.Bindings, b)
			}
			number++
		}
	}
	if slices.Contains(w.helpers, broadcast) {
		r.Compute.SharedBytes += rowBytes
	}
	for _, e := range w.f.Elements {
		switch {
		case !w.usedPorts[e.Port]:
		case w.f.Ports[e.Port].Output:
			r.Outputs = append(r.Outputs, e.Variable)
		default:
			r.Inputs = append(r.Inputs, e.Variable)
		}
	}
	for number, p := range w.ports {
		if w.isVarying(p) {
			w.webgpu.Varyings = append(w.webgpu.Varyings, w.varying(number))
		}
	}
	w.webgpu.Group, w.webgpu.Limits = w.group(), w.limits(&r.Compute)
	return Reflection{r, w.webgpu}
}
