package wgsl

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

type builtin struct {
	name               string
	extension, feature string
}

var ownInputTypes = map[contract.Builtin]string{contract.FragCoord: "vec4f", contract.NumWorkgroups: "vec3u"}

var builtins = map[contract.Builtin]builtin{
	contract.Position:             {name: "position"},
	contract.ClipDistance:         {"clip_distances", "clip_distances", "clip-distances"},
	contract.VertexIndex:          {name: "vertex_index"},
	contract.InstanceIndex:        {name: "instance_index"},
	contract.PrimitiveID:          {"primitive_index", "primitive_index", "primitive-index"},
	contract.FragCoord:            {name: "position"},
	contract.FrontFacing:          {name: "front_facing"},
	contract.SampleID:             {name: "sample_index"},
	contract.SampleMask:           {name: "sample_mask"},
	contract.FragDepth:            {name: "frag_depth"},
	contract.WorkgroupID:          {name: "workgroup_id"},
	contract.LocalInvocationID:    {name: "local_invocation_id"},
	contract.LocalInvocationIndex: {name: "local_invocation_index"},
	contract.GlobalInvocationID:   {name: "global_invocation_id"},
	contract.NumWorkgroups:        {name: "num_workgroups"},
	contract.SubgroupInvocationID: {name: "subgroup_invocation_id"},
	contract.SubgroupSize:         {name: "subgroup_size"},
}

// drawBases are built-ins that WebGPU lacks, and that a port puts in a uniform buffer.
var drawBases = map[contract.Builtin]string{contract.BaseVertex: "draw_base.x", contract.BaseInstance: "draw_base.y"}

// drawConstants are inputs that no stage of WebGPU can write, so a port sets them for a draw.
var drawConstants = []contract.Builtin{contract.Layer, contract.ViewportIndex}

// isEmulated reports whether an input is not simply a parameter of the entry point.
func isEmulated(p *ir.Port) bool {
	return !p.Output && (drawBases[p.Builtin] != "" || slices.Contains(drawConstants, p.Builtin) ||
		p.Builtin == contract.HelperInvocation || p.Builtin == contract.SubgroupInvocationID)
}

var interpolations = [...]string{
	contract.Perspective: "perspective, center", contract.PerspectiveCentroid: "perspective, centroid",
	contract.PerspectiveSample: "perspective, sample", contract.Linear: "linear, center",
	contract.LinearCentroid: "linear, centroid", contract.LinearSample: "linear, sample", contract.Flat: "flat",
}

func (w *writer) usePort(number uint32) {
	p := &w.f.Ports[number]
	b, exists := builtins[p.Builtin]
	switch {
	case p.Builtin == contract.PointSize: // see output
		return
	case p.Builtin == contract.FragCoord && p.Interpolation != contract.Perspective:
		w.lacks("pixel position at the centroid or at a sample")
	case p.Interpolation == contract.PerVertex:
		w.lacks("way for a pixel shader to read the vertices of its triangle")
	case b.extension != "":
		w.enable(b.extension, b.feature)
	case !exists && p.Builtin != contract.NoBuiltin && !isEmulated(p):
		w.lacks("%v built-in", p.Builtin)
	}
	w.usedPorts[number] = true
}

func (w *writer) keepPorts() {
	for i := range w.f.Ports {
		if w.f.Ports[i].Keep {
			w.usePort(uint32(i))
		}
	}
	if w.f.Info.Stage == contract.Vertex && !w.usesBuiltin(contract.Position) {
		w.lacks("vertex shaders without a position")
	}
	// A console's shader keeps the sample's number when it wants the position there.
	keepsSample := func(p *ir.Port) bool { return p.Builtin == contract.SampleID && p.Keep }
	if w.f.Info.ISA.IsConsole() && w.usesPort(keepsSample) && w.usesBuiltin(contract.FragCoord) {
		w.lacks("pixel position at the centroid or at a sample")
	}
}

// ownInput returns a built-in, whether or not the guest reads it.
func (w *writer) ownInput(b contract.Builtin) string {
	if !w.usesPort(func(p *ir.Port) bool { return p.Builtin == b && !p.Output && !isEmulated(p) }) {
		addOnce(&w.ownInputs, b)
	}
	return builtins[b].name
}

// ports yields the ports in use.
func (w *writer) ports(yield func(uint32, *ir.Port) bool) {
	for i, used := range w.usedPorts {
		if used && !yield(uint32(i), &w.f.Ports[i]) {
			return
		}
	}
}

func (w *writer) usesPort(like func(*ir.Port) bool) bool {
	for _, p := range w.ports {
		if like(p) {
			return true
		}
	}
	return false
}

func (w *writer) usesBuiltin(b contract.Builtin) bool {
	return w.usesPort(func(p *ir.Port) bool { return p.Builtin == b })
}

func (w *writer) hasOutputs() bool { return w.usesPort(func(p *ir.Port) bool { return p.Output }) }

// isVarying reports whether a port is a location between the vertex and the pixel shader.
func (w *writer) isVarying(p *ir.Port) bool {
	return p.Builtin == contract.NoBuiltin && p.Output == (w.f.Info.Stage == contract.Vertex)
}

// isFlat reports whether a port is a varying that is not interpolated, and so travels as
// integers. A vertex shader knows that only of those that hold some.
func (w *writer) isFlat(number uint32) bool {
	p := &w.f.Ports[number]
	return w.isVarying(p) && (p.Interpolation == contract.Flat || p.Output && slices.ContainsFunc(w.f.Elements,
		func(e ir.Element) bool {
			return e.Port == number && (e.Type == contract.Uint || e.Type == contract.Sint)
		}))
}

func (w *writer) varying(number uint32) Varying {
	p := &w.f.Ports[number]
	if w.isFlat(number) {
		return Varying{p.Location, interpolations[contract.Flat], "vec4u"}
	}
	return Varying{p.Location, interpolations[p.Interpolation], "vec4f"}
}

func portName(p *ir.Port) string {
	if p.Builtin == contract.NoBuiltin {
		return fmt.Sprint("location", p.Location)
	}
	return builtins[p.Builtin].name
}

func (w *writer) portType(number uint32) string {
	switch p := &w.f.Ports[number]; {
	case w.isVarying(p) && p.Output:
		return fmt.Sprint("Location", p.Location)
	case w.isVarying(p):
		return w.varying(number).Type
	case p.Builtin == contract.ClipDistance:
		return fmt.Sprintf("array<f32, %d>", p.Length)
	case p.Signed:
		return "vec4i"
	default:
		return typeName(p.Type)
	}
}

func (w *writer) declarePort(number uint32) string {
	p := &w.f.Ports[number]
	attributes := fmt.Sprintf("@builtin(%s)", portName(p))
	switch {
	case w.isVarying(p):
		attributes = fmt.Sprintf("@location(%d) @interpolate(%s)", p.Location, w.varying(number).Interpolate)
	case p.Builtin == contract.NoBuiltin:
		attributes = fmt.Sprintf("@location(%d)", p.Location)
	case p.Builtin == contract.Position:
		attributes += " @invariant"
	}
	return fmt.Sprintf("\t%s %s: %s,", attributes, portName(p), w.portType(number))
}

// declareOutputs gives each varying a type of its own name, for a port to change when it links.
func (w *writer) declareOutputs() (lines []string) {
	var members []string
	for number, p := range w.ports {
		if !p.Output {
			continue
		}
		if members = append(members, w.declarePort(number)); w.isVarying(p) {
			lines = append(lines, fmt.Sprintf("alias %s = %s;", w.portType(number), w.varying(number).Type))
		}
	}
	if members == nil {
		return nil
	}
	return slices.Concat(lines, []string{"struct Outputs {"}, members, []string{"}"})
}

func (w *writer) signature() string {
	var inputs []string
	for number, p := range w.ports {
		if !p.Output && !isEmulated(p) {
			inputs = append(inputs, w.declarePort(number))
		}
	}
	for _, b := range w.ownInputs {
		inputs = append(inputs, fmt.Sprintf("\t@builtin(%s) %[1]s: %s,", builtins[b].name, cmp.Or(ownInputTypes[b], "u32")))
	}
	text := "@vertex"
	switch size := w.f.Info.Compute.WorkgroupSize; w.f.Info.Stage {
	case contract.Pixel:
		text = "@fragment"
	case contract.Compute:
		text = fmt.Sprintf("@compute @workgroup_size(%d, %d, %d)", size[0], size[1], size[2])
	}
	if text += "\nfn main("; len(inputs) > 0 {
		text += "\n" + strings.Join(inputs, "\n") + "\n"
	}
	if w.hasOutputs() {
		return text + ") -> Outputs"
	}
	return text + ")"
}

// portAt returns the port, or the element of it, that an instruction names.
func (w *writer) portAt(in *ir.Inst) string {
	p := &w.f.Ports[in.Imm()]
	switch {
	case p.Builtin == contract.ClipDistance:
		return fmt.Sprintf("out.%s[%s]", portName(p), w.value(in.Args[0]))
	case p.Output:
		return "out." + portName(p)
	case drawBases[p.Builtin] != "":
		return drawBases[p.Builtin]
	case slices.Contains(drawConstants, p.Builtin):
		return w.drawConstant(p.Builtin.String())
	case p.Builtin == contract.SubgroupInvocationID:
		return w.lane()
	case p.Builtin == contract.HelperInvocation: // it is there only because it covers no sample
		return w.ownInput(contract.SampleMask) + " == 0u"
	}
	return portName(p)
}

func (w *writer) readPort(in *ir.Inst) string {
	if p := &w.f.Ports[in.Imm()]; p.Signed || p.Output && w.isVarying(p) {
		return bitcast(typeName(in.Type), w.portAt(in))
	}
	return w.portAt(in)
}

func (w *writer) output(in *ir.Inst) {
	p, value := &w.f.Ports[in.Imm()], in.Args[1]
	switch {
	case p.Builtin == contract.PointSize:
		if bits, ok := w.constant(value, 0); !ok || bits != math.Float32bits(1) {
			w.lacks("points larger than a pixel")
		}
	case w.isVarying(p):
		// Bits that are constants could not be cast to floats if they spelt a NaN.
		t := ir.F32
		if w.isFlat(in.Imm()) {
			t = ir.U32
		}
		w.line("{ let bits = %s; %s = %s; }", w.as(t, value), w.portAt(in), bitcast(w.portType(in.Imm()), "bits"))
	case p.Signed:
		w.line("%s = %s;", w.portAt(in), bitcast("vec4i", w.value(value)))
	default:
		w.line("%s = %s;", w.portAt(in), w.value(value))
	}
}
