package program

import "shadercache/translator/front/amdgpu/isa"

// The ids of s_sendmsg that the stages before the rasteriser use.
const (
	MessageGS       = 2
	MessageGSDone   = 3
	MessageAllocate = 9 // GS_ALLOC_REQ, with a primitive shader's counts in M0
)

// A GSAction is what a message has the hardware do for each active lane of a geometry shader.
type GSAction uint8

// The bits of GSAction. With both, the vertex comes first.
const (
	CutStrip GSAction = 1 << iota
	EmitVertex
)

// MessageID returns what an s_sendmsg asks for.
func (in *Inst) MessageID() int32 { return in.Imm & 15 }

// GSMessage returns what an instruction does to which stream, or 0.
func (in *Inst) GSMessage() (action GSAction, stream uint32) {
	if in.Op.Does != isa.Message || in.MessageID() != MessageGS {
		return 0, 0
	}
	return GSAction(in.Imm >> 4 & 3), uint32(in.Imm >> 8 & 3)
}
