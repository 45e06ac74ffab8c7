package spirv

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
	"shadercache/translator/pass"
)

// A stamp is a routine that has been written, with its ids left open. Each of its words has a
// slot in the top byte, and becomes right by adding what ids has for that slot.
type stamp struct {
	of     *ir.Routine
	vulkan contract.VulkanVersion

	body, decorations []uint32
	locals            uint32 // how many ids it makes; those of its results come first
	lastBlock         uint32
	imports           []imported
	capabilities      []*capability
	uses              []use // by argument, for those that are handles

	module uint64 // the one whose imports are in ids
	ids    [256]uint32
}

// The slots of a stamp.
const (
	literalSlot = iota
	localSlot
	blockSlot // the block that the call is in
	firstParamSlot
	firstImportSlot = firstParamSlot + maxParams

	maxParams = 29
	slotShift = 24
)

// An imported id is declared by the module.
type imported struct {
	code opcode
	t    ir.Type
	arg  uint64 // a constant's bits, or a pointer's storage class
}

func (s *stamp) set(slot int, value id) { s.ids[uint8(slot)] = value - uint32(slot)<<slotShift }

func (w *Writer) call(in *ir.Inst, args []ir.Value) id {
	for int(in.Imm()) >= len(w.stamps) {
		w.stamps = append(w.stamps, new(stamp))
	}
	s := w.stamps[in.Imm()]
	if r := w.f.Routines[in.Imm()]; s.of != r || s.vulkan != w.profile.Vulkan {
		*s = stamp{of: r, vulkan: w.profile.Vulkan}
		s.cut(w.profile)
	}
	if s.module != w.module {
		w.declareImports(s)
	}
	for i, arg := range args {
		s.set(firstParamSlot+i, w.value(arg))
	}
	for i, how := range s.uses {
		if w.state(args[i]).uses&how != how {
			w.access(args[i], how)
		}
	}
	first := w.next
	s.set(localSlot, first)
	s.set(blockSlot, w.current)
	if w.body = s.press(w.body, s.body); len(s.decorations) > 0 {
		w.decorations = s.press(w.decorations, s.decorations)
	}
	w.next, w.current = first+s.locals, s.lastBlock+s.ids[s.lastBlock>>slotShift]
	return first
}

func (s *stamp) press(onto section, words []uint32) section {
	const step = 8 // cut leaves room to read this far
	start, ids := len(onto), &s.ids
	onto = slices.Grow(onto, len(words)+step)
	rows := words[:(len(words)+step-1)&^(step-1)]
	room := onto[start:cap(onto)][:len(rows):len(rows)]
	for at := 0; at <= len(rows)-step; at += step {
		from, to := (*[step]uint32)(rows[at:at+step]), (*[step]uint32)(room[at:at+step])
		to[0] = from[0] + ids[from[0]>>slotShift]
		to[1] = from[1] + ids[from[1]>>slotShift]
		to[2] = from[2] + ids[from[2]>>slotShift]
		to[3] = from[3] + ids[from[3]>>slotShift]
		to[4] = from[4] + ids[from[4]>>slotShift]
		to[5] = from[5] + ids[from[5]>>slotShift]
		to[6] = from[6] + ids[from[6]>>slotShift]
		to[7] = from[7] + ids[from[7]>>slotShift]
	}
	return onto[:start+len(words)]
}

func (w *Writer) declareImports(s *stamp) {
	s.module = w.module
	for _, c := range s.capabilities {
		w.enable(c)
	}
	for i, it := range s.imports {
		var declared id
		switch it.code {
		case opConstant:
			declared = w.constant(it.t, it.arg)
		case opTypePointer:
			declared = w.pointer(storageClass(it.arg), w.typeOf(it.t))
		case opExtInstImport:
			declared = w.glslSet()
		default:
			declared = w.typeOf(it.t)
		}
		s.set(firstImportSlot+i, declared)
	}
}

// cut writes the routine as if it were a module, whose ids are too high to be taken for
// anything else, and then sorts those into slots.
func (s *stamp) cut(profile *contract.Profile) {
	const firstID = 255 << slotShift
	var w Writer
	f := &s.of.Func
	w.reset(f, new(pass.Liveness).Run(f), profile)
	w.next, w.current, w.cutting, w.results = firstID, blockSlot<<slotShift, s.of, make([]id, len(f.Results))
	for i := range f.Resources {
		w.resources[i] = resource{variable: w.paramID(uint32(i)), class: classStorageBuffer}
		if f.Resources[i].Is(contract.UniformBuffer) {
			w.resources[i].class = classUniform
		} else if f.Resources[i].Space == ir.Shared {
			w.resources[i].class = classWorkgroup
		}
	}
	w.live[len(f.Insts)-1] = false // the return
	w.instructions()

	slotted := make([]uint32, w.next-firstID)
	for declared, it := range w.declarations {
		slotted[declared-firstID], s.imports = uint32(firstImportSlot+len(s.imports))<<slotShift, append(s.imports, it)
	}
	if len(f.Params) > maxParams || firstImportSlot+len(s.imports) > 255 {
		panic("spirv: a routine has too many parameters or constants")
	}
	number := func(local id) {
		if at := &slotted[local-firstID]; *at == 0 {
			*at, s.locals = localSlot<<slotShift|s.locals, s.locals+1
		}
	}
	for _, result := range w.results {
		number(result)
	}
	for local := id(firstID); local < w.next; local++ {
		number(local)
	}
	open := func(words []uint32) []uint32 {
		out := make([]uint32, len(words), len(words)+8)
		for i, word := range words {
			if out[i] = word; word >= firstID {
				out[i] = slotted[word-firstID]
			}
		}
		return out
	}
	s.body, s.decorations, s.lastBlock, s.capabilities = open(w.body), open(w.decorations), open([]id{w.current})[0], w.capabilities
	for i, r := range w.resources {
		if s.of.Reads>>i&1 != 0 {
			s.uses = append(s.uses, r.uses)
		}
	}
}

func (w *Writer) paramID(n uint32) id { return id(firstParamSlot+w.cutting.Position(n)) << slotShift }

// yield gives a routine's result an id that nothing else has.
func (w *Writer) yield(in *ir.Inst) {
	v := in.Args[0]
	result := w.value(v)
	if op := w.f.Insts[v].Op; op == ir.OpPhi || op == ir.OpParam || op == ir.OpResult || w.isConstant(v) || slices.Contains(w.results, result) {
		result = w.result(opCopyObject, w.typeOf(w.f.Type(v)), result)
	}
	w.results[in.Imm()] = result
}

// declarations visits what has been declared for a routine, in order.
func (w *Writer) declarations(visit func(id, imported) bool) {
	typeWith := func(declared id) ir.Type { return ir.Type(slices.Index(w.plain[:], declared)) }
	if w.glsl != 0 {
		visit(w.glsl, imported{code: opExtInstImport})
	}
	for rest := w.globals; len(rest) > 0; rest = rest[rest[0]>>16:] {
		switch code, words := opcode(rest[0]&0xffff), rest[1:rest[0]>>16]; {
		case code == opConstantTrue, code == opConstantFalse:
			visit(words[1], imported{opConstant, ir.Bool, uint64(opConstantFalse - code)})
		case code == opConstant && len(words) == 3:
			visit(words[1], imported{code, typeWith(words[0]), uint64(words[2])})
		case code == opTypePointer:
			visit(words[0], imported{code, typeWith(words[2]), uint64(words[1])})
		case code >= opTypeBool && code <= opTypeVector:
			visit(words[0], imported{code, typeWith(words[0]), 0})
		default:
			panic("spirv: a routine declares what it may not")
		}
	}
}
