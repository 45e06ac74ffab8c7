package lower

import (
	"math"
	"math/bits"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// The formats of SPI_SHADER_COL_FORMAT.
const (
	exportNothing = iota
	export32R
	export32GR
	export32AR
	exportHalves
	exportUnorm16
	exportSnorm16
	exportUint16
	exportSint16
	export32ABGR
)

func (l *pixelStage) export(in *inst) {
	b := l.b
	if in.Has(isa.ValidMask) {
		idle := b.and(b.not(l.exec()), b.Bool(!l.program.AllActive(in)))
		l.set(l.killed, b.combine(ir.OpAnd, idle, l.atEntry))
	}
	switch {
	case in.Mask == 0 || in.Target == isa.TargetNull:
	case in.Target < isa.TargetZ:
		l.exportColor(in)
	case in.Target == isa.TargetZ:
		l.exportDepth(in)
	default:
		l.refuse(contract.Malformed, "a pixel shader cannot export to %s", isa.TargetName(in.Target))
	}
}

func (l *pixelStage) exportColor(in *inst) {
	guess := uint32(export32ABGR)
	if in.Has(isa.Compressed) {
		guess = exportHalves
	} else if in.Mask == 1 || in.Mask == 3 {
		guess = uint32(bits.Len8(in.Mask))
	}
	shift := 4 * in.Target
	format := l.state.Read(console.KeyColFormat, 0, 15<<shift, guess<<shift) >> shift
	channels, number := l.exported(in), contract.Float
	switch compressed := format >= exportHalves && format <= exportSint16; {
	case format == exportNothing:
		return
	case format > export32ABGR || compressed != in.Has(isa.Compressed):
		l.refuse(contract.Malformed, "the export does not fit the target's format, %d", format)
		return
	case compressed:
		for i, half := range channels {
			if half == ir.None {
				continue
			}
			// A word that is in reach was made from floats that are, unless it is a constant.
			from := in.Src[i/2]
			p := &l.packed[int(from)%len(l.packed)]
			if _, constant := l.b.Const(half); format == exportHalves && p.word == l.vgpr(from) && !constant {
				x := p.floats[i%2]
				channels[i] = l.b.Select(l.isUnormTarget(uint32(in.Target)), l.b.cutToHalfForUnorm(x), l.b.cutToHalf(x))
			} else {
				channels[i] = l.widenExport(format, half)
			}
		}
		if format >= exportUint16 {
			number = contract.Uint + contract.Number(format-exportUint16)
		}
	default:
		number = contract.Number(l.state.Read(console.KeyColorNumber, uint32(in.Target), console.AllBits, uint32(number)))
		switch {
		case format == export32AR && l.gen == isa.RDNA2:
			channels = [4]ir.Value{channels[0], 3: channels[1]}
		case format == export32AR:
			channels = [4]ir.Value{channels[0], 3: channels[3]}
		case format != export32ABGR:
			clear(channels[format:])
		}
	}
	v := contract.Variable{Semantic: "MRT", SemanticIndex: uint32(in.Target), Register: int32(in.Target), Location: int32(in.Target), Type: number}
	if number < contract.Float || number > contract.Sint {
		l.refuse(contract.Malformed, "the state gives the target no class of numbers")
		return
	}
	l.exportVector(v, channels)
}

func (l *pixelStage) widenExport(format uint32, half ir.Value) ir.Value {
	b, signed := l.b, l.b.extended(half, 0, 16, true)
	switch format {
	case exportUnorm16:
		return b.Binary(ir.OpFDiv, b.Convert(ir.OpUToF, ir.F32, half), b.F32(math.MaxUint16))
	case exportSnorm16:
		return b.Binary(ir.OpFMax, b.Binary(ir.OpFDiv, b.Convert(ir.OpSToF, ir.F32, signed), b.F32(math.MaxInt16)), b.F32(-1))
	case exportUint16:
		return half
	case exportSint16:
		return signed
	}
	return b.halfToFloat(half)
}

func (l *pixelStage) exportDepth(in *inst) {
	channels := l.exported(in)
	if in.Has(isa.Compressed) {
		channels[0] = ir.None // 16 bits have room only for the stencil value and the mask
	}
	l.orderDepthTest()
	for i, out := range [...]struct {
		enable uint32
		port   ir.Port
	}{
		{exportsDepth, ir.Port{Builtin: contract.FragDepth, Type: ir.F32}},
		{exportsStencil, ir.Port{Builtin: contract.StencilRef, Type: ir.U32}},
		{exportsSampleMask, ir.Port{Builtin: contract.SampleMask, Type: ir.U32, Length: 1}},
	} {
		if channels[i] != ir.None && l.state.Read(console.KeyDBShaderControl, 0, out.enable, out.enable) != 0 {
			l.exportBuiltin(out.port, -1, 1, 0, channels[i])
		}
	}
}

func (l *pixelStage) end(*inst) {
	b := l.b
	killed := b.and(l.boolean(l.killed), l.running)
	if b.is(killed, 0) {
		return
	}
	l.orderDepthTest()
	b.If(killed)
	b.Kill()
	b.EndIf()
}
