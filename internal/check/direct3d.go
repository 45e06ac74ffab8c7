package check

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
)

// Direct3D is the Guest of a DXBC or DXIL case.
type Direct3D struct {
	Shader          Code            `json:"shader"`
	Linked          []Code          `json:"linked,omitempty"` // the pipeline's other stages
	Resources       []Resource      `json:"resources,omitempty"`
	ClassInstances  []ClassInstance `json:"class_instances,omitempty"`
	ExpectResources []Expected      `json:"expect_resources,omitempty"`
}

// Code is a shader's bytes, which JSON gives by the name of their file.
type Code struct {
	File  string
	Bytes []byte
}

// MarshalJSON writes the name that Files gives to the code.
func (c Code) MarshalJSON() ([]byte, error) { return json.Marshal(c.savedName()) }

// UnmarshalJSON reads a file's name.
func (c *Code) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &c.File) }

// savedName ends in the name of the container, which DXIL shares.
func (c Code) savedName() string { return contract.Sum(c.Bytes).String() + ".dxbc" }

// A Resource is what one register holds.
type Resource struct {
	Register string         `json:"register"` // such as cb0, t1, u2 or s0
	Space    uint32         `json:"space,omitzero"`
	Stage    contract.Stage `json:"stage,omitzero"` // by default, every stage sees it
	Kind     Kind           `json:"kind,omitzero"`

	Size int  `json:"size,omitzero"` // by default that of the extent, or else of Hex
	Fill byte `json:"fill,omitzero"`
	Hex  Hex  `json:"hex,omitempty"`

	Stride  uint32        `json:"stride,omitzero"`
	Counter *uint32       `json:"counter,omitempty"`
	Format  vulkan.Format `json:"format,omitzero"`
	Extent  [3]uint32     `json:"extent,omitzero"`
	Mips    uint32        `json:"mips,omitzero"`
	Samples uint32        `json:"samples,omitzero"`
	Sampler

	Instances []vulkan.SceneInstance `json:"instances,omitempty"` // of an acceleration structure

	Unmapped bool `json:"unmapped,omitzero"` // a tiled resource with no memory
}

// Expected is what a UAV must hold after the run.
type Expected struct {
	Register  string         `json:"register"`
	Space     uint32         `json:"space,omitzero"`
	Stage     contract.Stage `json:"stage,omitzero"` // as the resource has it
	Compare   Comparison     `json:"compare,omitzero"`
	Tolerance float64        `json:"tolerance,omitzero"`
	Counter   *uint32        `json:"counter,omitempty"`
	Hex       Hex            `json:"hex"` // padded as the resource is
}

// A ClassInstance is what an interface slot holds.
type ClassInstance struct {
	Slot  uint32         `json:"slot"`
	Stage contract.Stage `json:"stage,omitzero"`
	Table uint32         `json:"table"` // the number of its function table, ft#
	This  [4]uint32      `json:"this"`  // its constant buffer, the offset there, its first texture and its first sampler
}

// A Kind is a kind of Direct3D resource.
type Kind string

// The values of Kind.
const (
	ConstantBuffer   Kind = "constant_buffer"
	RawBuffer        Kind = "raw_buffer"
	StructuredBuffer Kind = "structured_buffer"
	TypedBuffer      Kind = "typed_buffer"
	Texture1D        Kind = "texture1d"
	Texture1DArray   Kind = "texture1darray"
	Texture2D        Kind = "texture2d"
	Texture2DArray   Kind = "texture2darray"
	Texture2DMS      Kind = "texture2dms"
	Texture2DMSArray Kind = "texture2dmsarray"
	Texture3D        Kind = "texture3d"
	TextureCube      Kind = "texturecube"
	TextureCubeArray Kind = "texturecubearray"
	SamplerState     Kind = "sampler"
	Scene            Kind = "acceleration_structure"
)

var kindDimensions = map[Kind]contract.Dimension{
	ConstantBuffer: contract.DimNone, RawBuffer: contract.DimNone, StructuredBuffer: contract.DimNone,
	SamplerState: contract.DimNone, Scene: contract.DimNone, TypedBuffer: contract.DimBuffer,
	Texture1D: contract.Dim1D, Texture1DArray: contract.Dim1DArray,
	Texture2D: contract.Dim2D, Texture2DArray: contract.Dim2DArray,
	Texture2DMS: contract.Dim2DMS, Texture2DMSArray: contract.Dim2DMSArray,
	Texture3D: contract.Dim3D, TextureCube: contract.DimCube, TextureCubeArray: contract.DimCubeArray,
}

// UnmarshalText reads a kind's name.
func (k *Kind) UnmarshalText(text []byte) error {
	return parseName(k, text, slices.Sorted(maps.Keys(kindDimensions))...)
}

func (k Kind) isTexture() bool { return kindDimensions[k] > contract.DimBuffer }

func (d *Direct3D) code() []*Code {
	all := []*Code{&d.Shader}
	for i := range d.Linked {
		all = append(all, &d.Linked[i])
	}
	return all
}

// Load reads the shaders.
func (d *Direct3D) Load(read func(name string) ([]byte, error)) (err error) {
	for _, c := range d.code() {
		if c.File == "" {
			return errors.New(`the case names no "shader"`)
		}
		if c.Bytes, err = read(c.File); err != nil {
			return err
		}
	}
	return nil
}

// Files returns the shaders, named by their ids.
func (d *Direct3D) Files() map[string][]byte {
	files := map[string][]byte{}
	for _, c := range d.code() {
		files[c.savedName()] = c.Bytes
	}
	return files
}

// Shaders returns the shader and those linked to it.
func (d *Direct3D) Shaders(c *Case) ([]contract.Shader, error) {
	var isa contract.ISA
	if err := isa.UnmarshalText([]byte(cmp.Or(c.ISA, contract.DXBC.String()))); err != nil {
		return nil, err
	}
	var shaders []contract.Shader
	for _, code := range d.code() {
		shaders = append(shaders, contract.Shader{ISA: isa, Code: code.Bytes})
	}
	return shaders, nil
}

// A register is a place for a resource.
type register struct {
	origin        contract.Origin
	number, space uint32
	stage         contract.Stage
}

func parseRegister(name string, space uint32, stage contract.Stage) (register, error) {
	for origin := contract.ConstantBuffer; origin <= contract.SamplerState; origin++ {
		if n, ok := registerNumber(name, origin.String()); ok {
			return register{origin, n, space, stage}, nil
		}
	}
	return register{}, fmt.Errorf("%q is not a register such as cb0, t1, u2 or s0", name)
}

func (r register) String() string {
	if r.space != 0 {
		return fmt.Sprintf("%v%d in space %d", r.origin, r.number, r.space)
	}
	return fmt.Sprintf("%v%d", r.origin, r.number)
}

func (res *Resource) imageInfo() vulkan.ImageInfo {
	return vulkan.ImageInfo{
		Dimension: kindDimensions[res.Kind], Format: res.Format, Mips: res.Mips, Samples: res.Samples,
		Extent: [3]uint32{res.Extent[0], max(res.Extent[1], 1), max(res.Extent[2], 1)},
	}
}

// size checks the resource's shape, and returns how many bytes it holds.
func (res *Resource) size() (int, error) {
	dimension, known := kindDimensions[res.Kind]
	size := cmp.Or(res.Size, len(res.Hex))
	switch {
	case !known:
		return 0, errors.New(`it has no "kind"`)
	case dimension != contract.DimNone && res.Format.Size() == 0:
		return 0, errors.New(`it has no "format"`)
	case res.Kind == TypedBuffer && size%res.Format.Size() != 0:
		return 0, fmt.Errorf("%d bytes are not whole %v texels", size, res.Format)
	case res.Unmapped && slices.Contains([]Kind{ConstantBuffer, SamplerState, Scene, Texture1D, Texture1DArray, Texture2DMS, Texture2DMSArray}, res.Kind):
		return 0, fmt.Errorf("a %s cannot be unmapped", res.Kind)
	case !res.Kind.isTexture():
		return size, nil
	}
	info := res.imageInfo()
	if err := info.Validate(); err != nil {
		return 0, err
	}
	if res.Size != 0 && res.Size != info.Size() {
		return 0, fmt.Errorf("its texels take %d bytes, not %d", info.Size(), res.Size)
	}
	return info.Size(), nil
}
