package lower

import (
	"encoding/binary"
	"math/bits"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// Fields of PA_CL_VS_OUT_CNTL. Its low bytes enable the eight clip and cull distances.
const (
	usesPointSize  = 1 << 16
	usesLayer      = 1 << 18
	usesViewport   = 1 << 19
	usesKillFlag   = 1 << 20
	hasMiscVector  = 1 << 21
	hasDistances   = 1 << 22 // the first four; the next bit is for the others
	positionLayout = 0xffff | usesPointSize | usesLayer | usesViewport | usesKillFlag | hasMiscVector | 3*hasDistances
)

// In reflection, the position exports follow the 32 parameters.
const firstPositionRegister = 32

// fetchShader holds memory from one vertex shader to the next.
type fetchShader struct {
	code    []byte
	guessed []console.FetchAttribute
}

// fetchCode returns the fetch shader: as it was dumped, or else made from its layout.
func (l *Lifter) fetchCode(call *inst) []byte {
	code := l.state.AppendFetchCode(l.fetch.code[:0])
	switch {
	case l.gen != isa.GCN:
		l.unsupported("the target is not a known place in the shader's own code")
	case len(code) == 0:
		code = l.rebuildFetch(code, call)
	}
	l.fetch.code = code
	return code
}

// rebuildFetch makes the code that the system would. It borrows s[100:103] for each V#,
// which no shader has written when it calls its fetch shader.
func (l *Lifter) rebuildFetch(code []byte, call *inst) []byte {
	const (
		vsharp           = 100
		loadFourWords    = 0xc0800100 | vsharp<<15 // s_load_dwordx4 with an immediate
		loadFormat       = 0xe0002000              // buffer_load_format_x idxen
		noOffset         = 0x80000000 | vsharp/4<<16
		setPC            = 0xbe802000
		maxSlot, maxSGPR = 63, 14
	)
	var guessed []console.FetchAttribute
	if !l.state.Supplied(console.KeyFetchCount, 0, console.AllBits) {
		guessed = l.guessFetchLayout(call)
	}
	for n := range l.state.Read(console.KeyFetchCount, 0, console.AllBits, uint32(len(guessed))) {
		var guess console.FetchAttribute // which is refused, if the state counts more than it gives
		if int(n) < len(guessed) {
			guess = guessed[n]
		}
		a := console.FetchAttributeOf(l.state.Read(console.KeyFetchAttribute, n, console.AllBits, guess.Word()))
		if a.Components < 1 || a.Components > 4 || a.Slot > maxSlot || a.TableSGPR > maxSGPR || a.TableSGPR%2 != 0 {
			l.refuse(contract.Malformed, "no fetch shader can load attribute %d as %+v", n, a)
			return code
		}
		for _, word := range [...]uint32{
			loadFourWords | uint32(a.TableSGPR)/2<<9 | 4*uint32(a.Slot),
			loadFormat | uint32(a.Components-1)<<18, noOffset | uint32(a.VGPR)<<8 | uint32(a.IndexVGPR),
		} {
			code = binary.LittleEndian.AppendUint32(code, word)
		}
	}
	return binary.LittleEndian.AppendUint32(code, setPC|uint32(call.Dst))
}

func (l *Lifter) enterVertex() {
	b := &l.b
	vertex, instance := l.builtin(ir.Port{Builtin: contract.VertexIndex, Type: ir.U32}), l.builtin(ir.Port{Builtin: contract.InstanceIndex, Type: ir.U32})
	// Vulkan needs a size for points, whatever the guest exports.
	b.Output(b.AddPort(ir.Port{Output: true, Builtin: contract.PointSize, Type: ir.F32}), ir.None, b.F32(1))
	if l.gen == isa.RDNA2 {
		l.setEntryVGPR(5, vertex)
		l.setEntryVGPR(8, instance)
		return
	}
	l.setEntryVGPR(0, vertex)
	l.setEntryVGPR(3, instance)
	reads := l.possiblyRead(0b110)
	for n := range uint32(2) {
		if reads>>(1+n)&1 == 0 {
			continue
		}
		if rate := l.state.Read(console.KeyStepRate, n, console.AllBits, 1); rate != 0 {
			l.setEntryVGPR(int(1+n), b.BinaryImm(ir.OpDivU, instance, rate))
		}
	}
}

func (l *Lifter) exportVertex(in *inst) {
	channels, v := l.exported(in), contract.Variable{Type: contract.Float}
	switch target := int32(in.Target); {
	case in.Mask == 0 || target == isa.TargetNull || target == isa.TargetPrim && l.gen == isa.RDNA2:
		// The host makes the primitives, which a vertex shader passes on as they came.
	case in.Has(isa.Compressed):
		l.unsupported("a vertex's compressed exports are not translated")
	case target >= isa.TargetParam:
		n := target - isa.TargetParam
		v.Semantic, v.SemanticIndex, v.Register, v.Location = "PARAM", uint32(n), n, n
		l.exportVector(v, channels)
	case target == isa.TargetPos0:
		v.Register, v.Location, v.Builtin = firstPositionRegister, contract.NoLocation, contract.Position
		l.exportVector(v, channels)
	case target > isa.TargetPos0 && target < isa.TargetPos0+4:
		l.exportBesidePosition(target-isa.TargetPos0, channels)
	default:
		l.refuse(contract.Malformed, "a vertex shader cannot export to %s", isa.TargetName(in.Target))
	}
}

// exportBesidePosition writes the nth of the vectors that are enabled.
func (l *Lifter) exportBesidePosition(n int32, channels [4]ir.Value) {
	control, register := l.state.Read(console.KeyVSOutCntl, 0, positionLayout, l.guessPositionLayout()), firstPositionRegister+n
	enabled := control / hasMiscVector & 7
	for range n - 1 {
		enabled &= enabled - 1
	}
	switch vector := bits.TrailingZeros32(enabled); {
	case enabled == 0:
	case vector == 0:
		l.exportMiscVector(control, register, channels)
	default:
		for i, builtin := range [...]contract.Builtin{contract.ClipDistance, contract.CullDistance} {
			distances := uint8(control >> (8 * i))
			port := ir.Port{Builtin: builtin, Type: ir.F32, Length: uint32(bits.OnesCount8(distances))}
			for c, channel := range channels {
				if at := 4*(vector-1) + c; distances>>at&1 != 0 && channel != ir.None {
					l.exportBuiltin(port, register, 1<<c, uint32(bits.OnesCount8(distances&(1<<at-1))), channel)
				}
			}
		}
	}
}

func (l *Lifter) exportMiscVector(control uint32, register int32, channels [4]ir.Value) {
	size, layer, viewport, viewportAt := channels[0], channels[2], channels[3], uint8(8)
	if l.gen == isa.RDNA2 && layer != ir.None {
		both := l.bitsOf(layer)
		layer, viewport, viewportAt = l.field(both, 0, 16), l.field(both, 16, 4), 4
	}
	if control&usesKillFlag != 0 {
		l.unsupported("a vertex's kill flag is not translated")
	}
	if control&usesPointSize != 0 && size != ir.None {
		l.exportBuiltin(ir.Port{Builtin: contract.PointSize, Type: ir.F32}, register, 1, 0, size)
	}
	if control&usesLayer != 0 && layer != ir.None {
		l.exportBuiltin(ir.Port{Builtin: contract.Layer, Type: ir.U32}, register, 4, 0, layer)
	}
	if control&usesViewport != 0 && viewport != ir.None {
		l.exportBuiltin(ir.Port{Builtin: contract.ViewportIndex, Type: ir.U32}, register, viewportAt, 0, viewport)
	}
}
