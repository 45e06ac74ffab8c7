package wgsl

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// A variable is a resource at module scope. WGSL has no arrays of them, and other types
// for comparing than for filtering, so one resource of the IR may become several.
type variable struct {
	*ir.Resource
	variableKey
	name    string
	members []*ir.Resource // all that it stands for: more than one in guest memory

	read, written, sampled bool
	atomic                 bool // every access to it is
}

type variableKey struct {
	resource, element uint32
	role              role
}

// A console's buffers may overlap, which WebGPU forbids of bindings that are written. So
// they share one variable, in which the flat table gives each its offset.
var guestMemory = variableKey{resource: math.MaxUint32}

func isGuestBuffer(r *ir.Resource) bool {
	return r.Is(contract.StorageBuffer) && r.Binding.Origin == contract.GuestBuffer
}

// isResidency reports whether a resource only tells which parts of another are mapped.
func isResidency(r *ir.Resource) bool {
	return r.Binding.Origin == contract.ResourceResidency || r.Binding.Origin == contract.UAVResidency
}

// A role is what a texture or a sampler is used for.
type role uint8

const (
	plain      role = iota
	comparing       // a depth texture or a comparison sampler
	unfiltered      // a sampler of integers
)

const (
	wordBytes = 4
	rowBytes  = 16

	maxBindings = 1000 - 1 // with room for the draw's base

	readWriteTextures = "readonly_and_readwrite_storage_textures"
)

func (w *writer) variableIn(role role, handle ir.Value) *variable {
	r, key := w.f.Resource(handle), variableKey{w.f.Insts[handle].Imm(), w.element(handle), role}
	if isGuestBuffer(r) {
		key = guestMemory
	}
	v := w.byKey[key]
	if v == nil {
		v = &variable{Resource: r, variableKey: key}
		v.name = w.nameFor(v)
		w.byKey[key], w.variables = v, append(w.variables, v)
		if r.Space == ir.Descriptor {
			w.bindings++
		}
		if w.bindings > maxBindings {
			w.refuseAs(contract.TooLarge, "WebGPU allows a bind group %d bindings", maxBindings+1)
		}
	}
	addOnce(&v.members, r)
	return v
}

func (w *writer) variableOf(handle ir.Value) *variable { return w.variableIn(plain, handle) }

// accessed returns the variable for anything but sampling. A query needs no view of its own.
func (w *writer) accessed(op ir.Op, handle ir.Value) *variable {
	if op != ir.OpFetch && w.f.Resource(handle).Binding.Compares {
		return w.variableIn(comparing, handle)
	}
	return w.variableOf(handle)
}

// nameFor names a variable after its register, where that is not taken.
func (w *writer) nameFor(v *variable) string {
	if v.Space != ir.Descriptor {
		return fmt.Sprint([...]string{ir.Shared: "shared", ir.Private: "x", ir.Table: "table"}[v.Space], v.resource)
	}
	if v.variableKey == guestMemory {
		return "guest_memory"
	}
	name := v.Binding.Origin.String()
	if v.Binding.Origin.IsResource() {
		name += fmt.Sprint(v.Binding.Register)
	} else if v.Binding.Origin < contract.ClassInstances {
		name += fmt.Sprint(v.Binding.Register + v.element)
	}
	name += [...]string{comparing: "_compare", unfiltered: "_nearest"}[v.role]
	isType := slices.Contains([]string{"u8", "u16", "u32", "u64"}, name) // to some compiler
	if isType || slices.ContainsFunc(w.variables, func(other *variable) bool { return other.name == name }) {
		name += fmt.Sprint("_", len(w.variables))
	}
	return name
}

func isTexelBuffer(r *ir.Resource) bool {
	return r.Space == ir.Descriptor && r.Binding.Dimension == contract.DimBuffer
}

// own returns a helper of this variable.
func (v *variable) own(helper string) string { return strings.ReplaceAll(helper, "$", v.name) }

// override declares a constant that the pipeline must set. It has no default, so that
// forgetting it is an error and not a wrong result.
func (w *writer) override(c Constant) string {
	if !slices.ContainsFunc(w.webgpu.Constants, func(other Constant) bool { return other.Name == c.Name }) {
		w.webgpu.Constants = append(w.webgpu.Constants, c)
	}
	return c.Name
}

func (w *writer) drawConstant(meaning string) string {
	return w.opaque(ir.U32, w.override(Constant{Name: meaning, Meaning: meaning}))
}

func (w *writer) group() uint32 {
	if w.f.Info.Stage == contract.Pixel {
		return 1
	}
	return 0
}

// declareVariables also numbers the bindings, in the order of first use.
func (w *writer) declareVariables() (lines []string) {
	bind := func(declaration string, entry LayoutEntry) {
		entry.Binding, entry.Visibility = uint32(len(w.webgpu.Layout)), visibilities[w.f.Info.Stage]
		w.webgpu.Layout = append(w.webgpu.Layout, entry)
		lines = append(lines, fmt.Sprintf("@group(%d) @binding(%d) %s;", w.group(), entry.Binding, declaration))
	}
	for _, v := range w.variables {
		switch v.Space {
		case ir.Shared:
			lines = append(lines, fmt.Sprintf("var<workgroup> %s: array<%s, %d>;", v.name, v.wordType(), v.Length))
		case ir.Private:
			lines = append(lines, fmt.Sprintf("var<private> %s: array<u32, %d>%s;", v.name, v.Length, w.filling(v)))
		case ir.Table:
			lines = append(lines, w.table(v))
		default:
			if isTexelBuffer(v.Resource) {
				w.override(Constant{Name: v.own("$_components"), Meaning: TexelComponents, Binding: new(uint32(len(w.webgpu.Layout)))})
			}
			bind(w.descriptor(v))
		}
	}
	if w.usesBuiltin(contract.BaseVertex) || w.usesBuiltin(contract.BaseInstance) {
		w.webgpu.DrawBase = new(uint32(len(w.webgpu.Layout)))
		bind("var<uniform> draw_base: vec2u", LayoutEntry{Name: "draw_base", Buffer: &BufferLayout{"uniform", 2 * wordBytes}})
	}
	for _, c := range w.webgpu.Constants {
		lines = append(lines, fmt.Sprintf("override %s: u32;", c.Name))
	}
	return lines
}

func (v *variable) wordType() string {
	if v.atomic {
		return "atomic<u32>"
	}
	return "u32"
}

// filling returns the initialiser of a private array, if it has one.
func (w *writer) filling(v *variable) string {
	if !v.Filled {
		return ""
	}
	var text strings.Builder
	for _, word := range w.f.Data[v.Start:][:v.Length] {
		fmt.Fprintf(&text, "%#x, ", word)
	}
	return fmt.Sprintf(" = array<u32, %d>(%s)", v.Length, strings.TrimSuffix(text.String(), ", "))
}

func (w *writer) table(v *variable) string {
	var text strings.Builder
	fmt.Fprintf(&text, "const %s = array<vec4u, %d>(\n", v.name, v.Length)
	for row := range slices.Chunk(w.f.Data[v.Start:][:4*v.Length], 4) {
		fmt.Fprintf(&text, "\tvec4u(%#x, %#x, %#x, %#x),\n", row[0], row[1], row[2], row[3])
	}
	return text.String() + ");"
}

func (w *writer) descriptor(v *variable) (declaration string, entry LayoutEntry) {
	entry.Name = v.name
	switch {
	case v.Is(contract.UniformBuffer):
		entry.Buffer = &BufferLayout{"uniform", v.Length * rowBytes}
		return fmt.Sprintf("var<uniform> %s: array<vec4u, %d>", v.name, v.Length), entry
	case v.Is(contract.StorageBuffer) || isTexelBuffer(v.Resource):
		access := "read"
		if entry.Buffer = (&BufferLayout{"read-only-storage", max(wordBytes, v.Binding.MinSize)}); v.written {
			access, entry.Buffer.Type = "read_write", "storage"
		}
		return fmt.Sprintf("var<storage, %s> %s: array<%s>", access, v.name, v.wordType()), entry
	case v.Is(contract.Sampler):
		entry.Sampler = &SamplerLayout{[...]string{plain: "filtering", comparing: "comparison", unfiltered: "non-filtering"}[v.role]}
		if declaration = "sampler"; v.role == comparing {
			declaration = "sampler_comparison"
		}
	case v.Is(contract.StorageImage):
		declaration, entry.StorageTexture = w.storageTextureType(v)
	default:
		declaration, entry.Texture = textureType(v)
	}
	return fmt.Sprintf("var %s: %s", v.name, declaration), entry
}
