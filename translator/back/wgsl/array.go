package wgsl

import (
	"fmt"
	"iter"
	"strings"

	"shadercache/translator/ir"
)

// WGSL has no arrays of resources. Each element of a short one is a binding of its own,
// and an access with a computed index is written once for each.

// maxChoices is as many textures as every device can bind.
const maxChoices = 16

// computedHandles returns an instruction's handles whose index is known only at run time.
func (w *writer) computedHandles(v ir.Value) (handles []ir.Value) {
	for _, arg := range w.f.Args(v) {
		if in := &w.f.Insts[arg]; in.Op == ir.OpHandle && in.Args[0] != ir.None && !isResidency(w.f.Resource(arg)) && !w.isConstant(in.Args[0]) {
			handles = append(handles, arg)
		}
	}
	return handles
}

// choices yields once for each way to pick the handles' elements, which element then gives.
func (w *writer) choices(handles []ir.Value) iter.Seq[int] {
	return func(yield func(int) bool) {
		ways := uint64(1)
		for _, handle := range handles {
			ways *= uint64(w.f.Resource(handle).Binding.Count)
		}
		if ways == 0 || ways > maxChoices {
			w.lacks("arrays of more than %d resources to index at run time", maxChoices)
			return
		}
		for way := range int(ways) {
			rest := uint32(way)
			for _, handle := range handles {
				count := w.f.Resource(handle).Binding.Count
				w.chosen[handle], rest = rest%count, rest/count
			}
			if !yield(way) {
				return
			}
		}
	}
}

func (w *writer) element(handle ir.Value) uint32 {
	if index := w.f.Insts[handle].Args[0]; index != ir.None {
		if bits, ok := w.constant(index, 0); ok {
			return bits
		}
	}
	return w.chosen[handle]
}

// choose writes an access through computed handles. Past an array's end it gives 0.
func (w *writer) choose(v ir.Value, in *ir.Inst, handles []ir.Value) {
	if in.Type != ir.Void {
		w.line("var v%d: %s;", v, typeName(w.held[v]))
	}
	for range w.choices(handles) {
		var tests []string
		diverges := false
		for _, handle := range handles {
			in := &w.f.Insts[handle]
			tests = append(tests, fmt.Sprintf("%s == %du", w.value(in.Args[0]), w.chosen[handle]))
			diverges = diverges || in.Flags&ir.NonUniform != 0
		}
		switch test := strings.Join(tests, " && "); {
		case in.Type == ir.Void:
			w.line("if %s { %s; }", test, w.store(in))
		case in.Op == ir.OpSample && diverges: // a branch would leave it without derivatives
			w.line("v%d = select(v%[1]d, %s, %s);", v, w.expression(v, in), test)
		default:
			w.line("if %s { v%d = %s; }", test, v, w.expression(v, in))
		}
	}
}
