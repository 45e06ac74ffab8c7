// Package wgsl writes the IR as a WGSL module for WebGPU, and describes that module in
// reflection. docs/reference/wgsl.md is the contract between the two and a port.
package wgsl

import (
	"fmt"
	"slices"
	"strings"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// A Module is a translated shader. Its entry point is "main".
type Module struct {
	Source     string
	Reflection Reflection
}

// Options hold what a front end knows and the IR does not say.
type Options struct {
	// GroupCoherent promises that no fence or coherent resource matters beyond a workgroup.
	GroupCoherent bool
	// BarriersOnly promises that no fence matters unless it also waits for the workgroup.
	BarriersOnly bool
}

// Profile returns what a front end must lift for. WebGPU may answer an access that is out
// of bounds with any part of the resource, so it is not robust. Its discard cannot be
// trusted to end a loop or to hold back atomics, so the front end does both.
func Profile() contract.Profile {
	return contract.Profile{Name: "webgpu", Vulkan: contract.Vulkan13}
}

const maxSourceBytes = 64 << 20

type writer struct {
	f       *ir.Func
	live    []bool
	options Options

	at      ir.Value // the instruction being written
	refusal *contract.Refusal

	places    []place   // by scalar value
	held      []ir.Type // by value: the type of its WGSL variable
	pinned    []bool    // by value: see planPins
	broadcast []bool    // by if or switch: see planBarriers

	variables []*variable
	bindings  int
	byKey     map[variableKey]*variable
	chosen    map[ir.Value]uint32 // by computed handle: see choices
	usedPorts []bool
	ownInputs []contract.Builtin // read by our code, not by the guest's

	readsWhatItWrites, writesTextures, subgroups bool

	directives, helpers []string
	zero                string // see opaqueZero
	body                []byte
	open                []construct
	depth               int // of statements, as Tint counts them

	webgpu WebGPU
}

// Write returns the module for the live part of f. A refusal names no instruction, since
// only the front end knows their names.
func Write(f *ir.Func, live []bool, options Options) (*Module, error) {
	w := &writer{
		f: f, live: live, options: options,
		byKey: map[variableKey]*variable{}, chosen: map[ir.Value]uint32{}, usedPorts: make([]bool, len(f.Ports)),
	}
	for _, step := range []func(){w.checkStage, w.placeValues, w.survey, w.planLanes, w.planPins, w.planBarriers, w.function} {
		if step(); w.refusal != nil {
			return nil, w.refusal
		}
	}
	source := w.module()
	return &Module{source, w.reflect()}, nil
}

// instructions yields the live instructions, and makes each the one that a refusal blames.
func (w *writer) instructions(yield func(ir.Value, *ir.Inst) bool) {
	for v := range w.f.Insts {
		if !w.live[v] {
			continue
		}
		if w.at = ir.Value(v); w.refusal != nil || !yield(w.at, &w.f.Insts[v]) {
			return
		}
	}
}

func (w *writer) refuseAs(kind contract.RefusalKind, format string, args ...any) {
	if w.refusal == nil {
		w.refusal = contract.Refuse(kind, w.f.Offset(w.at), "", format, args...)
	}
}

// lacks refuses the shader for something that WebGPU cannot express.
func (w *writer) lacks(format string, args ...any) {
	w.refuseAs(contract.Unsupported, "WebGPU has no "+format, args...)
}

func (w *writer) line(format string, args ...any) {
	for range 1 + len(w.open) {
		w.body = append(w.body, '\t')
	}
	w.body = append(fmt.Appendf(w.body, format, args...), '\n')
}

func addOnce[T comparable](list *[]T, item T) {
	if !slices.Contains(*list, item) {
		*list = append(*list, item)
	}
}

// enable turns on an extension of the language, and asks for the device feature behind it.
func (w *writer) enable(extension, feature string) {
	addOnce(&w.directives, "enable "+extension+";")
	addOnce(&w.webgpu.Features, feature)
}

// call returns a call of a helper, given as the text of its declaration.
func (w *writer) call(helper string, args ...string) string {
	addOnce(&w.helpers, helper)
	return apply(helper[len("fn "):strings.IndexByte(helper, '(')], args...)
}

func apply(function string, args ...string) string {
	return function + "(" + strings.Join(args, ", ") + ")"
}

func (w *writer) function() {
	if w.hasOutputs() {
		w.line("var out: Outputs;")
	}
	returned := false
	for v, in := range w.instructions {
		switch handles := w.computedHandles(v); {
		case isInline(in):
			continue
		case len(w.body) > maxSourceBytes:
			w.refuseAs(contract.TooLarge, "its WGSL would pass %d MiB", maxSourceBytes>>20)
		case len(handles) > 0:
			w.choose(v, in, handles)
		case in.Op.IsMarker() || in.Op.IsJump():
			w.control(v, in)
		case in.Type == ir.Void:
			w.effect(in)
		default:
			w.line("let v%d = %s;", v, w.expression(v, in))
		}
		returned = in.Op.IsJump()
	}
	if !returned { // every path has, but not every compiler sees that
		w.leave()
	}
}

func (w *writer) effect(in *ir.Inst) {
	switch in.Op {
	case ir.OpOutput:
		w.output(in)
	case ir.OpStore, ir.OpImageStore:
		w.line("%s;", w.store(in))
	case ir.OpBarrier:
		w.barrier(in)
	case ir.OpBeginInterlock, ir.OpEndInterlock: // survey has seen that nothing in it is written
	default:
		w.lacks("counterpart of %v", in.Op)
	}
}

func (w *writer) module() string {
	declarations, signature := w.declareVariables(), w.signature()
	slices.Sort(w.directives)
	var text strings.Builder
	for _, part := range [][]string{w.directives, declarations, w.declareOutputs(), w.helpers} {
		if len(part) > 0 {
			text.WriteString(strings.Join(part, "\n") + "\n\n")
		}
	}
	text.WriteString(signature + " {\n")
	if w.zero != "" {
		fmt.Fprintf(&text, "\tlet zero = %s >> 31u;\n", w.zero)
	}
	fmt.Fprintf(&text, "%s}\n", w.body)
	return text.String()
}
