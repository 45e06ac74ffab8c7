// Package capture holds what a Vulkan program made: its pipelines, and the modules, layouts, samplers and
// render passes that they need. Each is an immutable object, named by the SHA-256 of its canonical form,
// and refers to others by those names.
//
// A module is its SPIR-V. Any other object is the byte 1, a byte of kind, and its content. Numbers are
// LEB128, and text and data come after their size.
//
// Kind 1 is a variant: 1 if its lists are complete, or else 0; the application's, engine's and API's
// versions; the names of the application, engine and executable, and its build id; and the sorted
// extensions and features, each after a count. Kinds 2 to 4 are a sampler, a set layout and a pipeline
// layout, and 6 to 8 a render pass, a graphics pipeline and a compute pipeline. Each of those is its
// create-info's sType, and then the structure.
//
// A structure is a mask of what is not zero, with bit 0 for pNext and then a bit for each member in
// Vulkan's order. The chain follows as a count, and an sType and a structure for each. Then come the
// members: a number, data, or a count and that many structures. A handle is the 32 bytes of the object's
// name. Package schema describes the structures.
//
// Only the canonical form is accepted. It has sorted chains, and none of what cannot reach a driver's
// compiler: base pipelines, flags that only steer the call, and state that Vulkan ignores.
package capture

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"shadercache/capture/schema"
	"shadercache/translator/contract"
)

// A Kind says what an object is. The values are stored.
type Kind uint8

// The kinds.
const (
	VariantKind Kind = iota + 1
	SamplerKind
	SetLayoutKind
	PipelineLayoutKind
	ModuleKind
	RenderPassKind // of either version
	GraphicsKind
	ComputeKind
)

var kindNames = [...]string{
	"no object", "variant", "sampler", "set layout", "pipeline layout", "module", "render pass", "graphics pipeline", "compute pipeline",
}

func (k Kind) String() string {
	if int(k) < len(kindNames) {
		return kindNames[k]
	}
	return fmt.Sprintf("kind %d", uint8(k))
}

// IsPipeline reports whether k is GraphicsKind or ComputeKind.
func (k Kind) IsPipeline() bool { return k == GraphicsKind || k == ComputeKind }

// createInfos gives the kind of object that each create-info makes.
var createInfos = map[*schema.Struct]Kind{
	schema.SamplerCreateInfo:             SamplerKind,
	schema.DescriptorSetLayoutCreateInfo: SetLayoutKind,
	schema.PipelineLayoutCreateInfo:      PipelineLayoutKind,
	schema.RenderPassCreateInfo:          RenderPassKind,
	schema.RenderPassCreateInfo2:         RenderPassKind,
	schema.GraphicsPipelineCreateInfo:    GraphicsKind,
	schema.ComputePipelineCreateInfo:     ComputeKind,
}

// KindOf returns the kind of object that a handle names. Base pipelines are dropped, so the only
// pipelines that are referred to are graphics libraries.
func KindOf(h schema.Handle) Kind {
	return [...]Kind{
		schema.SamplerHandle: SamplerKind, schema.SetLayoutHandle: SetLayoutKind, schema.PipelineLayoutHandle: PipelineLayoutKind,
		schema.ModuleHandle: ModuleKind, schema.RenderPassHandle: RenderPassKind, schema.PipelineHandle: GraphicsKind,
		schema.ConversionHandle: 0,
	}[h]
}

const (
	formatVersion = 1
	spirvMagic    = "\x03\x02\x23\x07"
)

var le = binary.LittleEndian

// An Object is a module's SPIR-V, or else a format byte, a Kind, and its content.
type Object []byte

// ID is the object's name.
func (o Object) ID() contract.ID { return contract.Sum(o) }

// Kind is 0 if o does not start as an object does.
func (o Object) Kind() Kind {
	if bytes.HasPrefix(o, []byte(spirvMagic)) {
		return ModuleKind
	}
	if len(o) < 2 || o[0] != formatVersion || Kind(o[1]) > ComputeKind || Kind(o[1]) == ModuleKind {
		return 0
	}
	return Kind(o[1])
}

// A Reference is an object's use of another.
type Reference struct {
	Kind Kind
	ID   contract.ID
}

// References checks an object's structure, canonical form and limits, and returns each object that
// it refers to, once. It does not look into a module's code.
func (o Object) References() ([]Reference, error) {
	switch o.Kind() {
	case ModuleKind:
		return nil, checkModule(o)
	case VariantKind:
		_, err := o.Variant()
		return nil, err
	}
	info, err := o.Decode()
	if err != nil {
		return nil, err
	}
	return info.References(), nil
}

// A Run is what one device of one program made.
type Run struct {
	ID        [8]byte
	Variant   contract.ID
	Pipelines []contract.ID // in order of first creation, each once; libraries too
}

// A Source finds objects by name.
type Source interface {
	Object(id contract.ID) (Object, error)
}

// Objects is a Source in memory.
type Objects map[contract.ID]Object

// Add keeps an object, and returns its name.
func (s Objects) Add(o Object) contract.ID {
	id := o.ID()
	s[id] = o
	return id
}

// Object implements Source.
func (s Objects) Object(id contract.ID) (Object, error) {
	if o, ok := s[id]; ok {
		return o, nil
	}
	return nil, fmt.Errorf("the object %v is missing", id)
}

// Fetch returns the object that a reference names, if it is of the kind that is needed.
func Fetch(from Source, r Reference) (Object, error) {
	o, err := from.Object(r.ID)
	if err == nil && o.Kind() != r.Kind {
		return nil, fmt.Errorf("the object %v is not a %v", r.ID, r.Kind)
	}
	return o, err
}
