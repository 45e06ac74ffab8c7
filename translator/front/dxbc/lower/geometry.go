package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc"
)

func (l *Lifter) emit(o []dxbc.Operand) {
	l.d3d.OnlyIn(contract.Geometry)
	var stream uint32
	if len(o) > 0 {
		stream = l.streamNumber(&o[0])
	}
	op := l.in.Op
	if op != dxbc.OpCut && op != dxbc.OpCutStream {
		l.d3d.EmitVertex(stream)
	}
	if op != dxbc.OpEmit && op != dxbc.OpEmitStream {
		l.d3d.EndPrimitive(stream)
	}
}
