package launch

import (
	"encoding/binary"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/gpustate"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
)

// Fetcher returns the source of a stage's fetch shader, or nil if it has none. That is the code
// as it was dumped, or else the code that the system would make from its layout.
func Fetcher(s *contract.Shader, state *gpustate.Tracker) program.Fetcher {
	if s.ISA == contract.RDNA2 {
		return backHalf(s.Stage, state)
	}
	if s.Stage != contract.Vertex {
		return nil
	}
	return func(call *program.Inst) ([]byte, error) {
		if code := state.AppendFetchCode(nil); len(code) > 0 {
			return code, nil
		}
		var guessed []console.FetchAttribute
		if !state.Supplied(console.KeyFetchCount, 0, console.AllBits) {
			guessed = guessFetchLayout(s.Code, call)
		}
		return rebuildFetch(call, guessed, state)
	}
}

// rebuildFetch borrows s[100:103] for each V#, which no shader has written when it calls its fetch shader.
func rebuildFetch(call *program.Inst, guessed []console.FetchAttribute, state *gpustate.Tracker) (code []byte, err error) {
	const (
		vsharp           = 100
		loadFourWords    = 0xc0800100 | vsharp<<15 // s_load_dwordx4 with an immediate
		loadFormat       = 0xe0002000              // buffer_load_format_x idxen
		noOffset         = 0x80000000 | vsharp/4<<16
		setPC            = 0xbe802000
		maxSlot, maxSGPR = 63, 14
	)
	for n := range state.Read(console.KeyFetchCount, 0, console.AllBits, uint32(len(guessed))) {
		var guess console.FetchAttribute // which is refused, if the state counts more than it gives
		if int(n) < len(guessed) {
			guess = guessed[n]
		}
		a := console.FetchAttributeOf(state.Read(console.KeyFetchAttribute, n, console.AllBits, guess.Word()))
		if a.Components < 1 || a.Components > 4 || a.Slot > maxSlot || a.TableSGPR > maxSGPR || a.TableSGPR%2 != 0 {
			return nil, call.Refuse(contract.Malformed, "no fetch shader can load attribute %d as %+v", n, a)
		}
		for _, word := range [...]uint32{
			loadFourWords | uint32(a.TableSGPR)/2<<9 | 4*uint32(a.Slot),
			loadFormat | uint32(a.Components-1)<<18, noOffset | uint32(a.VGPR)<<8 | uint32(a.IndexVGPR),
		} {
			code = binary.LittleEndian.AppendUint32(code, word)
		}
	}
	return binary.LittleEndian.AppendUint32(code, setPC|uint32(call.Dst)), nil
}

// guessFetchLayout takes the VGPRs from v4 on that a vertex shader reads before it writes
// them to be attributes, four registers apart, with their V#s in order in a table whose
// address follows the fetch shader's.
func guessFetchLayout(code []byte, call *program.Inst) (layout []console.FetchAttribute) {
	const first, maxAttributes, lastTable = 4, 32, 14
	var read, written [program.VGPRCount + 16]bool
	var in program.Inst
	for at := call.Next(); isa.Decode(&in.Inst, isa.GCN, code, int(at)) == nil && in.Op.Does != isa.End; at = in.Next() {
		for _, source := range in.VectorSources() {
			for v := source.First; v < source.End; v++ {
				// The compiler fills the channels that an export has no use for with any one register.
				fills := in.Op.Does == isa.Export && in.Src[2] == in.Src[3] && in.Src[3] == isa.V0+isa.Operand(v)
				read[v] = read[v] || !written[v] && !fills
			}
		}
		result := in.VectorResults()[0]
		for v := result.First; v < min(result.End, result.First+16); v++ {
			written[v] = true
		}
	}
	for v := first; v < first+4*maxAttributes; v++ {
		if !read[v] {
			continue
		}
		if len(layout) == 0 || int(layout[len(layout)-1].VGPR) != v&^3 {
			layout = append(layout, console.FetchAttribute{VGPR: uint8(v &^ 3), Slot: uint8(len(layout)), TableSGPR: uint8(min(call.Src[0]&^1+2, lastTable))})
		}
		layout[len(layout)-1].Components = uint8(v&3 + 1)
	}
	return layout
}
