package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

func (l *Lifter) emit(o []dxbc.Operand) {
	l.onlyIn(contract.Geometry)
	var stream uint32
	if len(o) > 0 {
		stream = l.streamNumber(&o[0])
	}
	if stream != 0 {
		if l.streams>>stream&1 == 0 {
			l.malformed("the stream is not declared")
		}
		// Even a stream with no outputs must not be taken for stream 0.
		stride := &l.b.Info.Geometry.CaptureStrides[stream]
		*stride = max(*stride, rowBytes)
	}
	op := l.in.Op
	if op != dxbc.OpCut && op != dxbc.OpCutStream {
		l.flush(stream, ir.None)
		l.b.Effect(ir.OpEmitVertex, 0, stream)
		l.countVertex()
	}
	if op != dxbc.OpEmit && op != dxbc.OpEmitStream {
		l.b.Effect(ir.OpEndPrimitive, 0, stream)
	}
}

// countVertex ends the invocation at the last vertex that it declares, as Direct3D does.
// Vulkan leaves any further one undefined.
func (l *Lifter) countVertex() {
	b := &l.b
	count := b.BinaryImm(ir.OpAdd, b.Get(l.emitted), 1)
	b.Set(l.emitted, count)
	b.If(b.BinaryImm(ir.OpGeU, count, b.Info.Geometry.MaxVertices))
	b.Return()
	b.EndIf()
}
