package wgsl

import (
	"fmt"
	"math"
	"strconv"

	"shadercache/translator/ir"
)

// WGSL lets a float lose its bits if they spell a denormal, an infinity or a NaN, as those
// of many integers do. So a word is held as u32 from its source until arithmetic wants a
// float, whatever the IR calls it, and the IR's casts are written only where they are used.

// A place is where a scalar is: a constant, a variable, or a component of one.
type place struct {
	root      ir.Value
	component int8 // -1 for all of root
}

const componentNames = "xyzw"

// isInline reports whether an instruction has no statement of its own.
func isInline(in *ir.Inst) bool {
	switch in.Op {
	case ir.OpConst, ir.OpPhi, ir.OpVector, ir.OpExtract, ir.OpSwizzle, ir.OpHandle, ir.OpBitcast:
		return true
	}
	return false
}

func typeName(t ir.Type) string {
	if t.Count() == 1 {
		return t.String()
	}
	return fmt.Sprintf("vec%d%s", t.Count(), [...]string{ir.Bool: "<bool>", ir.U32: "u", ir.F32: "f"}[t.Scalar()])
}

func (w *writer) placeValues() {
	w.places, w.held = make([]place, len(w.f.Insts)), make([]ir.Type, len(w.f.Insts))
	for v := range w.f.Insts {
		w.places[v], w.held[v] = place{ir.Value(v), -1}, w.f.Insts[v].Type
	}
	for v, in := range w.instructions {
		if !w.checkTypes(v, in) {
			return
		}
		switch in.Op {
		case ir.OpExtract:
			w.places[v] = w.part(in.Args[0], int(in.Imm()))
		case ir.OpBitcast:
			w.places[v] = w.places[in.Args[0]]
		case ir.OpLoad, ir.OpLoadRow:
			w.held[v] = ir.U32.Vec(in.Type.Count())
		case ir.OpFetch:
			if isTexelBuffer(w.f.Resource(in.Args[0])) {
				w.held[v] = ir.U32.Vec(4)
			}
		case ir.OpInput:
			if w.isFlat(in.Imm()) {
				w.held[v] = ir.U32.Vec(in.Type.Count())
			}
		case ir.OpSelect, ir.OpPhi:
			for _, arg := range w.f.Args(v) {
				if in.Type.Scalar() == ir.F32 && w.mayBeInteger(arg, v) {
					w.held[v] = ir.U32.Vec(in.Type.Count())
				}
			}
		}
	}
}

// mayBeInteger reports whether an operand of user is other than the result of float arithmetic.
func (w *writer) mayBeInteger(arg, user ir.Value) bool {
	if in := &w.f.Insts[arg]; arg > user && in.Op != ir.OpConst { // not placed yet
		return in.Type == ir.U32 || isInline(in) || in.Op == ir.OpSelect || in.Op == ir.OpLoad
	}
	for i := range w.f.Type(arg).Count() {
		bits, known := w.constant(arg, i)
		if known && !isOrdinary(bits) || !known && w.held[w.part(arg, i).root].Scalar() == ir.U32 {
			return true
		}
	}
	return false
}

// part returns the place of a component of a vector. A scalar is its own component 0.
func (w *writer) part(v ir.Value, i int) place {
	for w.f.Type(v).Count() > 1 {
		switch in := &w.f.Insts[v]; in.Op {
		case ir.OpVector:
			v = w.f.Args(v)[i]
		case ir.OpSwizzle:
			v, i = in.Args[0], int(in.Imm()>>(2*i)&3)
		case ir.OpBitcast:
			v = in.Args[0]
		default:
			return place{v, int8(i)}
		}
	}
	return w.places[v]
}

// constant returns the bits of a component of v, if they are known.
func (w *writer) constant(v ir.Value, i int) (uint32, bool) {
	bits, ok := w.f.Const(w.part(v, i).root)
	return uint32(bits), ok
}

func (w *writer) isConstant(v ir.Value) bool {
	for i := range w.f.Type(v).Count() {
		if _, ok := w.constant(v, i); !ok {
			return false
		}
	}
	return true
}

// value returns v in its own type.
func (w *writer) value(v ir.Value) string { return w.as(w.f.Type(v).Scalar(), v) }

// as returns the bits of v as components of the scalar type t.
func (w *writer) as(t ir.Type, v ir.Value) string { return w.leading(t, v, w.f.Type(v).Count()) }

// leading is like as, for the first n components.
func (w *writer) leading(t ir.Type, v ir.Value, n int) string {
	if n == 1 {
		return w.scalar(t, w.part(v, 0))
	}
	root, swizzle := w.part(v, 0).root, ""
	for i := range n {
		if p := w.part(v, i); p.root == root && p.component >= 0 {
			swizzle += componentNames[p.component:][:1]
		}
	}
	switch from := w.held[root]; {
	case len(swizzle) < n:
		parts := make([]string, n)
		for i := range parts {
			parts[i] = w.scalar(t, w.part(v, i))
		}
		return apply(typeName(t.Vec(n)), parts...)
	case swizzle == componentNames[:from.Count()]:
		return cast(t.Vec(n), from, name(root))
	default:
		return cast(t.Vec(n), from.Vec(n), name(root)+"."+swizzle)
	}
}

func name(v ir.Value) string { return "v" + strconv.Itoa(int(v)) }

func (w *writer) scalar(t ir.Type, p place) string {
	if bits, ok := w.f.Const(p.root); ok {
		return w.literal(t, uint32(bits))
	}
	text := name(p.root)
	if p.component >= 0 {
		text += "." + componentNames[p.component:][:1]
	}
	return cast(t, w.held[p.root].Scalar(), text)
}

func cast(to, from ir.Type, text string) string {
	if to == from {
		return text
	}
	return bitcast(typeName(to), text)
}

func bitcast(to, text string) string { return "bitcast<" + to + ">(" + text + ")" }

// isOrdinary reports whether bits are a zero or a normal float.
func isOrdinary(bits uint32) bool {
	exponent := bits >> 23 & 0xff
	return bits<<1 == 0 || exponent != 0 && exponent != 0xff
}

func (w *writer) literal(t ir.Type, bits uint32) string {
	const smallest, largest = 1e-20, 1e20
	switch size := math.Abs(float64(math.Float32frombits(bits))); {
	case t == ir.Bool:
		return strconv.FormatBool(bits != 0)
	case t == ir.U32 && bits < 1<<16:
		return strconv.Itoa(int(bits)) + "u"
	case t == ir.U32:
		return fmt.Sprintf("%#xu", bits)
	case !isOrdinary(bits) || bits == 1<<31: // these have no literal that every compiler keeps
		return w.opaque(t, w.literal(ir.U32, bits))
	case size == 0 || size > smallest && size < largest:
		return strconv.FormatFloat(float64(math.Float32frombits(bits)), 'g', -1, 32) + "f"
	}
	// Compilers read a literal as a double, and the shortest decimal of an extreme float
	// may then be out of range, or round a second time.
	return strconv.FormatFloat(float64(math.Float32frombits(bits)), 'g', -1, 64) + "f"
}
