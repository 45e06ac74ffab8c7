// Package spirv writes the IR as a SPIR-V module for Vulkan, and describes that module
// in reflection. A module holds only the names that linking needs, and its ids depend only on the order of first use.
package spirv

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

	"shadercache/translator/contract"
	"shadercache/translator/internal/scratch"
	"shadercache/translator/ir"
)

// An id is a SPIR-V result id. It is a plain word so that it mixes with literals.
type id = uint32

// A section is a run of instructions.
type section []uint32

func (s *section) op(code opcode, operands ...uint32) {
	*s = append(append(*s, uint32(len(operands)+1)<<16|uint32(code)), operands...)
}

// begin starts an instruction whose length is not known yet; end completes it.
func (s *section) begin(code opcode, operands ...uint32) int {
	start := len(*s)
	*s = append(append(*s, uint32(code)), operands...)
	return start
}

func (s *section) add(words ...uint32) { *s = append(*s, words...) }

func (s *section) end(start int) { (*s)[start] |= uint32(len(*s)-start) << 16 }

func (s *section) text(text string) {
	for i := 0; i <= len(text); i += 4 {
		var word [4]byte
		copy(word[:], text[i:])
		s.add(binary.LittleEndian.Uint32(word[:]))
	}
}

// maxWords is the longest instruction that SPIR-V can hold.
const maxWords = 0xffff

// A Writer keeps its memory from one module to the next.
type Writer struct {
	f       *ir.Func
	live    []bool
	profile *contract.Profile
	at      ir.Value // the instruction being written

	next id
	ids  []id // by value; zero until it has one
	glsl id

	madLegacy id // the function, or zero until it is called

	head, modes, decorations, globals, body section

	capabilities []*capability
	extensions   []*extension
	features     contract.FeatureSet
	missing      contract.FeatureSet
	missingAt    ir.Value
	tooLongAt    ir.Value

	types
	flow
	resources  []resource
	ports      []id // by port; zero until it is declared
	interfaces []id
	specs      []contract.SpecConstant
	statuses   []sparseStatus
	tableWords map[uint64]id
	tableRows  []id
	interlocks bool
}

// The entry point's id.
const mainID id = 1

// Write returns the module for the live part of f, which is valid until the next call,
// and fills in its reflection, reusing that one's lists. A refusal names no instruction,
// since only the front end knows their names.
func (w *Writer) Write(f *ir.Func, live []bool, profile *contract.Profile, r *contract.Reflection) ([]byte, error) {
	w.reset(f, live, profile)
	w.enableStage()
	w.function()
	w.at = ir.None
	w.defineMadLegacy()
	w.declareKeptPorts()
	w.declareSlottedBuffers()
	w.reflect(r)
	w.executionModes()
	w.nameInputs()
	r.Features = w.features
	w.header()

	switch {
	case !w.missing.IsEmpty():
		return nil, contract.Refuse(contract.Unsupported, f.Offset(w.missingAt), "",
			"needs %v, which the profile lacks", w.missing)
	case w.tooLongAt != ir.None:
		return nil, contract.Refuse(contract.TooLarge, f.Offset(w.tooLongAt), "",
			"needs a SPIR-V instruction of over %d words", maxWords)
	}
	return w.join(), nil
}

func (w *Writer) reset(f *ir.Func, live []bool, profile *contract.Profile) {
	w.f, w.live, w.profile, w.at = f, live, profile, ir.None
	w.next, w.glsl, w.madLegacy = mainID+1, 0, 0
	w.ids = scratch.Zeroed(w.ids, len(f.Insts))
	w.head, w.modes, w.decorations, w.globals, w.body = w.head[:0], w.modes[:0], w.decorations[:0], w.globals[:0], w.body[:0]
	w.capabilities, w.extensions = w.capabilities[:0], w.extensions[:0]
	w.features, w.missing = contract.FeatureSet{}, contract.FeatureSet{}
	w.tooLongAt, w.interlocks = ir.None, false
	w.resources, w.ports = scratch.Zeroed(w.resources, len(f.Resources)), scratch.Zeroed(w.ports, len(f.Ports))
	w.interfaces, w.specs, w.statuses = w.interfaces[:0], w.specs[:0], w.statuses[:0]
	w.types.reset()
	w.open = w.open[:0]
}

func (w *Writer) newID() id {
	w.next++
	return w.next - 1
}

func (w *Writer) glslSet() id {
	if w.glsl == 0 {
		w.glsl = w.newID()
	}
	return w.glsl
}

// endList completes an instruction that the shader's size can make too long.
func (w *Writer) endList(s *section, start int) {
	if len(*s)-start > maxWords {
		w.tooLongAt = max(w.at, 1)
	}
	s.end(start)
}

// result writes an instruction that has a type and a result.
func (w *Writer) result(code opcode, resultType id, operands ...uint32) id {
	result := w.newID()
	body := append(w.body, uint32(len(operands)+3)<<16|uint32(code), resultType, result)
	for _, operand := range operands { // quicker than a call to copy so few
		body = append(body, operand)
	}
	w.body = body
	return result
}

func (w *Writer) decorate(target id, d decoration, operands ...uint32) {
	start := w.decorations.begin(opDecorate, target, uint32(d))
	w.decorations.add(operands...)
	w.decorations.end(start)
}

func (w *Writer) function() {
	void := w.typeOf(ir.Void)
	w.body.op(opFunction, void, mainID, 0, w.derive(derived{code: opTypeFunction, of: void}))
	w.label(w.newID())
	w.instructions()
	w.body.op(opFunctionEnd)
}

func (w *Writer) instructions() {
	w.ids[ir.None] = mainID // so that an absent operand is not taken for an undeclared constant
	for insts, v := w.f.Insts, 0; ; {
		w.body = slices.Grow(w.body, longestDirect)
		if v = w.directRun(v); v == len(insts) {
			break
		}
		w.at = ir.Value(v)
		if insts[v].Type < templates[insts[v].Op].types {
			w.prepareDirect(&insts[v])
		} else {
			w.instruction(w.at, &insts[v])
			v++
		}
	}
}

// versionWords is the newest SPIR-V that each version of Vulkan takes.
var versionWords = [...]uint32{contract.Vulkan11: 0x10300, contract.Vulkan12: 0x10500, contract.Vulkan13: 0x10600}

func (w *Writer) header() {
	h := &w.head
	h.add(magic, versionWords[w.profile.Vulkan], 0, w.next, 0)
	for _, c := range w.capabilities {
		h.op(opCapability, c.number)
	}
	for _, e := range w.extensions {
		start := h.begin(opExtension)
		h.text(e.name)
		h.end(start)
	}
	if w.glsl != 0 {
		start := h.begin(opExtInstImport, w.glsl)
		h.text("GLSL.std.450")
		h.end(start)
	}
	h.op(opMemoryModel, w.addressing(), memoryModelGLSL)
	start := h.begin(opEntryPoint, executionModels[w.f.Info.Stage], mainID)
	h.text("main")
	h.add(w.interfaces...)
	w.endList(h, start)
}

// join returns the sections as one module, in little-endian bytes.
func (w *Writer) join() []byte {
	w.head = append(append(append(append(w.head, w.modes...), w.decorations...), w.globals...), w.body...)
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		for i, word := range w.head {
			w.head[i] = bits.ReverseBytes32(word)
		}
	}
	// Encoding word by word took a fifteenth of the whole translation.
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(w.head))), 4*len(w.head))
}
