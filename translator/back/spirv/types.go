package spirv

import (
	"shadercache/translator/ir"
)

// signedWord is a scalar type of the writer's own: formats and offsets have signs,
// although the IR's integers do not.
const signedWord = ir.Handle + 1

// types remembers the types and small constants that have been declared.
type types struct {
	plain    [64]id // by ir.Type
	derived  []derived
	slots    [128]uint8     // a hash table of 1 + an index in derived
	index    map[derived]id // those that would crowd it
	smallInt [32]id
	floats   [2]id // 0 and 1
}

// A derived type is built from another. The meaning of arg depends on the opcode.
type derived struct {
	code    opcode
	of      id
	arg     uint32
	laidOut bool // has the decorations of a buffer's layout
	id      id
}

func (t *types) reset() {
	clear(t.index)
	*t = types{derived: t.derived[:0], index: t.index}
}

func (w *Writer) typeOf(t ir.Type) id {
	if known := w.plain[t]; known != 0 {
		return known
	}
	return w.declareType(t)
}

var widthCapabilities = [signedWord + 1]*capability{ir.U16: capInt16, ir.U64: capInt64, ir.F16: capFloat16, ir.F64: capFloat64}

func (w *Writer) declareType(t ir.Type) id {
	var component id
	if t.Count() > 1 {
		component = w.typeOf(t.Scalar())
	} else if c := widthCapabilities[t]; c != nil {
		w.enable(c)
	}
	result := w.newID()
	w.plain[t] = result
	switch g := &w.globals; {
	case t.Count() > 1:
		g.op(opTypeVector, result, component, uint32(t.Count()))
	case t == ir.Void:
		g.op(opTypeVoid, result)
	case t == ir.Bool:
		g.op(opTypeBool, result)
	case t == signedWord:
		g.op(opTypeInt, result, 32, 1)
	case t.IsInt():
		g.op(opTypeInt, result, uint32(t.Bits()), 0)
	default:
		g.op(opTypeFloat, result, uint32(t.Bits()))
	}
	return result
}

// lookUp returns the id of a derived type, and whether the caller has to declare it.
func (w *Writer) lookUp(key derived) (result id, isNew bool) {
	const size = uint32(len(w.slots))
	slot := (key.of*7 + key.arg*29 + uint32(key.code)*13) % size
	for ; w.slots[slot] != 0; slot = (slot + 1) % size {
		if d := &w.derived[w.slots[slot]-1]; d.of == key.of && d.arg == key.arg && d.code == key.code && d.laidOut == key.laidOut {
			return d.id, false
		}
	}
	if len(w.derived) < len(w.slots)/2 {
		key.id = w.newID()
		w.derived = append(w.derived, key)
		w.slots[slot] = uint8(len(w.derived))
		return key.id, true
	}
	if w.index == nil {
		w.index = map[derived]id{}
	}
	if result = w.index[key]; result != 0 {
		return result, false
	}
	w.index[key] = w.newID()
	return w.index[key], true
}

// derive declares a type whose only operand is another type, or that has none.
func (w *Writer) derive(key derived) id {
	result, isNew := w.lookUp(key)
	switch {
	case !isNew:
	case key.of == 0:
		w.globals.op(key.code, result)
	default:
		w.globals.op(key.code, result, key.of)
	}
	return result
}

func (w *Writer) pointer(class storageClass, to id) id {
	result, isNew := w.lookUp(derived{code: opTypePointer, of: to, arg: uint32(class)})
	if isNew {
		w.globals.op(opTypePointer, result, uint32(class), to)
	}
	return result
}

// array declares an array, of no fixed length if that is 0, with a layout unless the stride is 0.
func (w *Writer) array(element id, length, stride uint32) id {
	result, isNew := w.lookUp(derived{code: opTypeArray, of: element, arg: length, laidOut: stride != 0})
	if !isNew {
		return result
	}
	if length == 0 {
		w.globals.op(opTypeRuntimeArray, result, element)
	} else {
		w.globals.op(opTypeArray, result, element, w.uint(length))
	}
	if stride != 0 {
		w.decorate(result, decArrayStride, stride)
	}
	return result
}

// block declares the struct around a buffer's one member.
func (w *Writer) block(member id, offset uint32) id {
	result, isNew := w.lookUp(derived{code: opTypeStruct, of: member, arg: offset, laidOut: true})
	if isNew {
		w.globals.op(opTypeStruct, result, member)
		w.decorate(result, decBlock)
		w.decorations.op(opMemberDecorate, result, 0, uint32(decOffset), offset)
	}
	return result
}

func (w *Writer) pair(first, second id) id {
	result, isNew := w.lookUp(derived{code: opTypeStruct, of: first, arg: second})
	if isNew {
		w.globals.op(opTypeStruct, result, first, second)
	}
	return result
}

func (w *Writer) uint(x uint32) id { return w.constant(ir.U32, uint64(x)) }

// constant declares a scalar constant. Only the few that the writer itself uses are
// remembered here; the builder has already merged the rest.
func (w *Writer) constant(t ir.Type, bits uint64) id {
	const floatOne = 0x3f800000
	var cached *id
	switch {
	case t == ir.U32 && bits < uint64(len(w.smallInt)):
		cached = &w.smallInt[bits]
	case t == ir.F32 && bits == 0:
		cached = &w.floats[0]
	case t == ir.F32 && bits == floatOne:
		cached = &w.floats[1]
	default:
		return w.declareConstant(t, bits)
	}
	if *cached == 0 {
		*cached = w.declareConstant(t, bits)
	}
	return *cached
}

func (w *Writer) declareConstant(t ir.Type, bits uint64) id {
	typeID := w.typeOf(t)
	result := w.newID()
	switch g := &w.globals; {
	case t == ir.Bool && bits != 0:
		g.op(opConstantTrue, typeID, result)
	case t == ir.Bool:
		g.op(opConstantFalse, typeID, result)
	case t.Bits() == 64:
		g.op(opConstant, typeID, result, uint32(bits), uint32(bits>>32))
	default:
		g.op(opConstant, typeID, result, uint32(bits))
	}
	return result
}

func (w *Writer) composite(typeID id, parts []id) id {
	result := w.newID()
	start := w.globals.begin(opConstantComposite, typeID, result)
	w.globals.add(parts...)
	w.endList(&w.globals, start)
	return result
}

// value returns the id of an operand. Constants are declared at their first use.
func (w *Writer) value(v ir.Value) id {
	if known := w.ids[v]; known != 0 {
		return known
	}
	return w.constantValue(v)
}

func (w *Writer) constantValue(v ir.Value) id {
	w.ids[v] = w.constantAs(w.f.Type(v), v)
	return w.ids[v]
}

// isConstant reports whether v is a constant or a vector of them.
func (w *Writer) isConstant(v ir.Value) bool {
	if w.f.Insts[v].Op != ir.OpVector {
		return w.f.Insts[v].Op == ir.OpConst
	}
	for _, part := range w.f.Args(v) {
		if w.f.Insts[part].Op != ir.OpConst {
			return false
		}
	}
	return true
}

// constantAs declares the bits of a constant, or of a vector of them, as the type t.
func (w *Writer) constantAs(t ir.Type, v ir.Value) id {
	if bits, ok := w.f.Const(v); ok {
		return w.constant(t, bits)
	}
	var parts [4]id
	for i, part := range w.f.Args(v) {
		parts[i] = w.valueAs(t.Scalar(), part)
	}
	return w.composite(w.typeOf(t), parts[:t.Count()])
}

// valueAs returns the bits of v as the type t.
func (w *Writer) valueAs(t ir.Type, v ir.Value) id {
	switch from := w.f.Type(v); {
	case from == t:
		return w.value(v)
	case from.Count() == t.Count() && w.isConstant(v):
		return w.constantAs(t, v)
	}
	return w.result(opBitcast, w.typeOf(t), w.value(v))
}

// withSign returns the type that an integer type has in a signed format.
func withSign(t ir.Type, signed bool) ir.Type {
	if signed {
		return signedWord.Vec(t.Count())
	}
	return t
}

// dropSign gives a result from a format, of the type withSign(t, signed), the type t.
func (w *Writer) dropSign(result id, t ir.Type, signed bool) id {
	if signed {
		return w.result(opBitcast, w.typeOf(t), result)
	}
	return result
}
