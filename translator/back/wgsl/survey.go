package wgsl

import (
	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// missingOps and missingTypes name what WebGPU lacks.
var (
	missingOps = [ir.OpCount]string{
		ir.OpAtCentroid: "way to evaluate an input at another place in the pixel",
		ir.OpAtSample:   "way to evaluate an input at another place in the pixel",
		ir.OpAtOffset:   "way to evaluate an input at another place in the pixel",
		ir.OpImageLod:   "query for the level of detail",
		ir.OpRayStart:   "ray queries", ir.OpRayProceed: "ray queries", ir.OpRayStop: "ray queries",
		ir.OpRayConfirm: "ray queries", ir.OpRayGenerate: "ray queries", ir.OpRayGet: "ray queries",
	}
	missingTypes = [ir.Handle + 1]string{
		ir.U16: "16-bit integers", ir.F16: "16-bit floats in its core", ir.U64: "64-bit integers", ir.F64: "doubles",
	}
)

func (w *writer) checkStage() {
	if stage := w.f.Info.Stage; stage != contract.Vertex && stage != contract.Pixel && stage != contract.Compute {
		w.lacks("%v shaders", stage)
	}
	if w.f.Info.Geometry.CaptureStrides != [4]uint32{} {
		w.lacks("transform feedback")
	}
	if w.f.Info.SubgroupSize.Least != 0 {
		w.lacks("way to require a subgroup size")
	}
	if w.f.Info.KeepDenormals {
		w.lacks("way to keep denormals")
	}
	if w.f.Info.Quads != ir.NoQuads {
		w.lacks("derivatives outside pixel shaders")
	}
}

// checkTypes blames a constant on its user.
func (w *writer) checkTypes(v ir.Value, in *ir.Inst) bool {
	check := func(t ir.Type) {
		if missing := missingTypes[t.Scalar()]; missing != "" {
			w.lacks("%s", missing)
		}
	}
	if in.Op != ir.OpConst {
		check(in.Type)
	}
	for _, arg := range w.f.Args(v) {
		check(w.f.Type(arg))
	}
	return w.refusal == nil
}

// survey finds the ports and variables in use, and how. WGSL has that in their types, so
// it must be known before the first access is written.
func (w *writer) survey() {
	var decidesCoverage, interlocked bool
	for v, in := range w.instructions {
		args := w.f.Args(v)
		switch {
		case missingOps[in.Op] != "":
			w.lacks("%s", missingOps[in.Op])
		case in.Op == ir.OpInput || in.Op == ir.OpOutput || in.Op == ir.OpReadOutput:
			w.usePort(in.Imm())
			builtin := w.f.Ports[in.Imm()].Builtin
			decidesCoverage = decidesCoverage || in.Op == ir.OpOutput && (builtin == contract.FragDepth || builtin == contract.SampleMask)
		case in.Op == ir.OpKill:
			decidesCoverage = true
		case in.Op == ir.OpBeginInterlock:
			interlocked = true
		case len(args) == 0 || w.f.Type(args[0]) != ir.Handle || isResidency(w.f.Resource(args[0])):
		case interlocked && writesMemory(in.Op) && w.f.Resource(args[0]).Coherent:
			w.lacks("rasteriser-ordered views")
		default:
			w.checkAccess(in.Op, w.f.Resource(args[0]))
			for range w.choices(w.computedHandles(v)) {
				w.useResource(in.Op, args)
			}
		}
		// Early tests can be told from late ones only by these.
		if w.f.Info.EarlyTests && (decidesCoverage || writesMemory(in.Op) && w.f.Resource(args[0]).Space == ir.Descriptor) {
			w.lacks("way to force early depth and stencil tests")
		}
	}
	w.keepPorts()
}

func writesMemory(op ir.Op) bool { return op == ir.OpStore || op == ir.OpImageStore || op.IsAtomic() }

func isTexture(r *ir.Resource) bool { return r.IsImage() && !isTexelBuffer(r) }

func (w *writer) checkAccess(op ir.Op, r *ir.Resource) {
	switch {
	case r.Space == ir.Device || r.Binding.Origin == contract.PageTable:
		w.lacks("buffer device addresses")
	case r.Space == ir.Push:
		w.lacks("push constants")
	case r.Space == ir.Shared && w.f.Info.Stage != contract.Compute:
		w.lacks("shared memory outside compute shaders")
	case r.Binding.Space == contract.HeapSpace:
		w.lacks("descriptor heaps")
	case r.Binding.Dimension == contract.Dim2DMSArray:
		w.lacks("multisampled texture arrays")
	case r.IsStorageImage() && isTexture(r) && storageTextureShapes[r.Binding.Dimension] == "":
		w.lacks("storage textures of dimension %v", r.Binding.Dimension)
	case op.IsAtomic() && isTexture(r):
		w.lacks("atomics on textures")
	case writesMemory(op) && r.Space == ir.Descriptor && w.f.Info.Stage == contract.Vertex:
		w.lacks("writes to memory from a vertex shader")
	}
}

func (w *writer) useResource(op ir.Op, args []ir.Value) {
	if w.refusal != nil {
		return
	}
	if op == ir.OpSample || op == ir.OpGather {
		image, sampler := w.sampled(ir.Sampling(args))
		image.read, image.sampled, sampler.read = true, true, true
		return
	}
	v := w.accessed(op, args[0])
	v.written = v.written || writesMemory(op)
	v.read = v.read || op.IsAtomic() || op == ir.OpLoad || op == ir.OpLoadRow || op == ir.OpFetch
	v.atomic = v.atomic || op.IsAtomic()
	w.readsWhatItWrites = w.readsWhatItWrites || v.read && v.written && v.Space != ir.Private
	w.writesTextures = w.writesTextures || v.written && isTexture(v.Resource)
	if !v.Coherent || w.options.GroupCoherent || !v.written {
		return
	}
	// Only atomic accesses are sure to see what another workgroup writes.
	if v.atomic = !isTexture(v.Resource); v.read && !v.atomic {
		w.lacks("textures that are coherent across workgroups")
	}
}
