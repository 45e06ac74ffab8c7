package wgsl

import (
	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// WGSL evaluates constant expressions when it creates a module, and rejects it for what is
// harmless at run time: a NaN, a division by zero, an index out of range on a dead path. It
// also lets a compiler fuse and reorder any float arithmetic, and take x*0 for 0. A zero that
// no compiler can know to be one prevents all that, at the cost of an xor.

// opaqueZero returns that word, which main defines first as the top bit of a built-in. A
// comparison would not do: a driver folds constants through both of its outcomes.
func (w *writer) opaqueZero() string {
	if w.zero != "" {
		return "zero"
	}
	switch w.f.Info.Stage {
	case contract.Vertex:
		w.zero = "(" + w.ownInput(contract.VertexIndex) + " & " + w.ownInput(contract.InstanceIndex) + ")"
	case contract.Pixel:
		w.zero = bitcast("u32", w.ownInput(contract.FragCoord)+".x")
	default:
		w.zero = w.ownInput(contract.NumWorkgroups) + ".x"
	}
	return "zero"
}

// opaque returns the text of a word as a value of type t that is not known before the run.
func (w *writer) opaque(t ir.Type, word string) string {
	if t == ir.U32 {
		return "(" + word + " ^ " + w.opaqueZero() + ")"
	}
	return cast(t, ir.U32, word+" ^ "+w.opaqueZero())
}

// hiding returns v, with the constant components that hide picks made opaque.
func (w *writer) hiding(v ir.Value, hide func(bits uint32) bool) string {
	t, hidden := w.f.Type(v), false
	parts := make([]string, t.Count())
	for i := range parts {
		if bits, ok := w.constant(v, i); ok && t != ir.Bool && hide(bits) {
			parts[i], hidden = w.opaque(t.Scalar(), w.literal(ir.U32, bits)), true
		} else {
			parts[i] = w.scalar(t.Scalar(), w.part(v, i))
		}
	}
	switch {
	case !hidden:
		return w.value(v)
	case len(parts) == 1:
		return parts[0]
	}
	return apply(typeName(t), parts...)
}

// atRunTime returns v as something other than a constant expression.
func (w *writer) atRunTime(v ir.Value) string {
	return w.hiding(v, func(uint32) bool { return true })
}

func rounds(op ir.Op) bool {
	switch op {
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFma, ir.OpDot:
		return true
	}
	return false
}

// cancels reports whether a compiler could take a result for 0 or 1, as it is for all but a few floats.
func (w *writer) cancels(op ir.Op, args []ir.Value) bool {
	negates := func(x, y ir.Value) bool {
		in := &w.f.Insts[w.places[x].root]
		return in.Op == ir.OpFNeg && w.value(in.Args[0]) == w.value(y)
	}
	switch op {
	case ir.OpFSub, ir.OpFDiv:
		return w.value(args[0]) == w.value(args[1])
	case ir.OpFAdd:
		return negates(args[0], args[1]) || negates(args[1], args[0])
	}
	return false
}

// planPins picks the results that must be rounded where they stand: those of precise
// arithmetic, and those that it takes.
func (w *writer) planPins() {
	w.pinned = make([]bool, len(w.f.Insts))
	for v, in := range w.instructions {
		if !rounds(in.Op) || in.Flags&ir.Precise == 0 {
			continue
		}
		w.pinned[v] = true
		for _, arg := range w.f.Args(v) {
			root := w.places[arg].root
			if from := &w.f.Insts[root]; from.Op == ir.OpFNeg {
				root = w.places[from.Args[0]].root
			}
			w.pinned[root] = rounds(w.f.Insts[root].Op)
		}
	}
}
