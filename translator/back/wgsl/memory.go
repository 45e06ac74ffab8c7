package wgsl

import (
	"fmt"
	"math"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// access returns the result of an instruction whose first operand is a handle.
func (w *writer) access(in *ir.Inst, args []ir.Value) string {
	if in.Op == ir.OpSample || in.Op == ir.OpGather {
		return w.sample(in, ir.Sampling(args))
	}
	if isResidency(w.f.Resource(args[0])) { // all is resident, whatever the view gives
		return apply(typeName(ir.U32.Vec(in.Type.Count())))
	}
	v := w.accessed(in.Op, args[0])
	switch {
	case in.Op.IsAtomic():
		return w.atomic(in.Op, v, args)
	case in.Op == ir.OpLoad || in.Op == ir.OpLoadRow:
		return v.load(w.index(args[0], args[1]))
	case in.Op == ir.OpLength:
		return v.own("arrayLength(&$)")
	case !isTexelBuffer(v.Resource):
		return w.readTexture(in, v, args)
	case in.Op == ir.OpImageSize:
		return v.own("arrayLength(&$) / $_components")
	}
	one := uint32(1) // for the alpha of a format that has none
	if v.Texel() == ir.F32 {
		one = math.Float32bits(1)
	}
	return w.call(v.own(fmt.Sprintf(loadTexel, v.load(texelWord))), w.value(args[1]), w.literal(ir.U32, one))
}

// store returns the statement that writes a word or a texel.
func (w *writer) store(in *ir.Inst) string {
	v, address, data := w.variableOf(in.Args[0]), in.Args[1], in.Args[2]
	switch {
	case in.Op == ir.OpStore:
		return v.store(w.index(in.Args[0], address), w.as(ir.U32, data))
	case isTexelBuffer(v.Resource):
		return w.call(v.own(fmt.Sprintf(storeTexel, v.store(texelWord, "texel[c]"))), w.value(address), w.as(ir.U32, data))
	}
	return w.writeTexture(v, address, data)
}

// index returns an address in a resource. A constant one past the end is on a dead path.
func (w *writer) index(handle, address ir.Value) string {
	const largestBuffer = 1 << 25 // words that every device can bind
	r, length := w.f.Resource(handle), uint32(largestBuffer)
	if r.Space != ir.Descriptor || r.HasRows() {
		length = r.Length
	}
	if bits, ok := w.constant(address, 0); ok && bits >= length {
		return w.atRunTime(address)
	}
	return w.value(address)
}

func (v *variable) load(index string) string {
	if v.atomic {
		return fmt.Sprintf("atomicLoad(&%s[%s])", v.name, index)
	}
	return fmt.Sprintf("%s[%s]", v.name, index)
}

func (v *variable) store(index, word string) string {
	if v.atomic {
		return fmt.Sprintf("atomicStore(&%s[%s], %s)", v.name, index, word)
	}
	return fmt.Sprintf("%s[%s] = %s", v.name, index, word)
}

var atomics = [ir.OpCount]string{
	ir.OpAtomicAdd: "atomicAdd", ir.OpAtomicAnd: "atomicAnd", ir.OpAtomicOr: "atomicOr", ir.OpAtomicXor: "atomicXor",
	ir.OpAtomicMinU: "atomicMin", ir.OpAtomicMaxU: "atomicMax", ir.OpAtomicExchange: "atomicExchange",
}

// atomic changes a word. That is also a texel, since only a format of one word takes atomics.
func (w *writer) atomic(op ir.Op, v *variable, args []ir.Value) string {
	index, x := w.index(args[0], args[1]), w.value(args[2])
	exchange := v.own(compareExchange)
	if w.f.Info.Stage == contract.Pixel {
		exchange = v.own(compareExchangeInPixel)
	}
	switch op {
	case ir.OpAtomicCompareExchange:
		return w.call(exchange, index, x, w.value(args[3]))
	case ir.OpAtomicMinS, ir.OpAtomicMaxS:
		addOnce(&w.helpers, exchange)
		return w.call(v.own(signedExtreme), index, x, fmt.Sprint(op == ir.OpAtomicMinS))
	}
	return apply(atomics[op], fmt.Sprintf("&%s[%s]", v.name, index), x)
}
