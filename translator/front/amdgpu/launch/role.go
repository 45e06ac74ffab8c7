package launch

import (
	"encoding/binary"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/gpustate"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
)

// A Role says what a vertex or domain shader does with its vertex. The code is compiled for one
// role, so one that exports its vertex needs no guard on what follows it.
type Role uint8

// The values of Role.
const (
	Exporter   Role = iota // sends it to the rasteriser; also the role in every other stage
	Local                  // LS: leaves it in LDS for a hull shader
	RingFiller             // ES: leaves it in a ring for a geometry shader
	// Feeder is the vertex or domain stage of a PS5 program that is merged with a later stage. All of
	// the code runs there, so this one only passes on what a vertex starts with, and its PatchReads.
	Feeder
	Copier // the PS4's copy shader, which exports what a geometry shader has left in a ring
)

// A Ring is memory through which one stage of the hardware reaches the next. A program names it by
// adding a system SGPR to the address.
type Ring uint32

// The values of Ring.
const (
	ESGSRing    Ring = iota // a geometry shader's inputs
	GSVSRing                // its outputs
	OffChipRing             // a hull shader's outputs
	FactorRing              // the tessellation factors
)

func offsetIn(ring Ring) SGPR { return SGPR{RingOffset, uint32(ring)} }

func hasScalarOffset(in *program.Inst) bool {
	return (in.Op.Family == isa.MUBUF || in.Op.Family == isa.MTBUF) && in.Op.Does >= isa.Load && in.SOffset.IsScalar()
}

// RingOf returns the ring that a buffer instruction names, if any.
func (l *Launch) RingOf(in *program.Inst) (Ring, bool) {
	if !hasScalarOffset(in) {
		return 0, false
	}
	entries := l.program.Values[l.program.Used(in, in.SOffset)].Entries
	for r, sgpr := range l.SGPRs[:64] {
		if sgpr.Kind == RingOffset && entries>>r&1 != 0 {
			return Ring(sgpr.N), true
		}
	}
	return 0, false
}

// checkRingOffsets makes sure that RingOf finds every access to a ring.
func (l *Launch) checkRingOffsets() error {
	p, offsets := l.program, l.Entries(RingOffset)
	if offsets == 0 {
		return nil
	}
	for in := range p.All {
		if !in.IsVector() || in.Op.Does == isa.WriteLane {
			continue
		}
		for _, u := range p.Uses(in) {
			if p.Values[u.Value].Entries&offsets != 0 && u.Role != program.AsMask && (u.Reg != in.SOffset || in.Op.Family == isa.VALU) {
				return in.Refuse(contract.Unsupported, "the offset into a ring is translated only as a buffer instruction's soffset")
			}
		}
	}
	return nil
}

// checkSpilledOffsets is for an offset into a ring or into scratch memory that is spilled to a lane. It
// is followed only in that VGPR, so if that is copied or stored, any other read of the lane may give it.
func (l *Launch) checkSpilledOffsets() error {
	p, offsets := l.program, l.Entries(RingOffset)|l.Entries(ScratchOffset)
	if offsets == 0 || !p.Does(isa.WriteLane) {
		return nil
	}
	var copied program.VGPRSet
	for in := range p.All {
		if in.Op.Does != isa.ReadLane && in.Op.Does != isa.WriteLane {
			copied.Add(&in.MayRead)
		}
	}
	var escaped uint64 // by lane
	for in := range p.All {
		if in.Op.Does == isa.WriteLane && in.Src[0].IsScalar() && p.Values[p.Used(in, in.Src[0])].Entries&offsets != 0 && copied.Meets(&in.MayWrite) {
			escaped |= p.LanesNamed(in)
		}
	}
	for in := range p.All {
		if in.Op.Does == isa.ReadLane && p.LanesNamed(in)&escaped != 0 && p.LaneRead(in) != program.NoValue {
			return in.Refuse(contract.Unsupported, "it may reload the offset into a ring or into scratch memory from a copy of the VGPR that holds that")
		}
	}
	return nil
}

// EndOnly is a program that does nothing.
var EndOnly = binary.LittleEndian.AppendUint32(nil, 0xbf810000)

func isInBackHalf(in *program.Inst) bool { return in.InBackHalf }
func usesLDS(in *program.Inst) bool      { return in.AccessesDS() && !in.Has(isa.GDS) }

func storesToRing(in *program.Inst) bool {
	return (in.Op.Does == isa.Store || in.Op.Does == isa.StoreFormat) && in.Has(isa.GLC) && in.Has(isa.SLC)
}

// RoleOf returns the role of a program in a stage.
func RoleOf(g *program.Graph, stage contract.Stage, state *gpustate.Tracker) Role {
	if stage != contract.Vertex && stage != contract.Domain || g.Gen == isa.GCN && g.Does(isa.Export) {
		return Exporter
	}
	isHalf := g.Any(isInBackHalf)
	next := contract.Pixel
	switch supplied, known := state.Hint(console.KeyNextStage, 0); {
	case known:
		next = contract.Stage(supplied)
	case isHalf, g.Gen == isa.GCN && stage == contract.Vertex && g.Any(usesLDS):
		next = contract.Hull
	case g.Gen == isa.GCN && g.Any(storesToRing):
		next = contract.Geometry
	}
	if next != contract.Geometry && (next != contract.Hull || stage == contract.Domain) {
		return Exporter
	}
	state.Read(console.KeyNextStage, 0, console.AllBits, uint32(next))
	switch {
	case next == contract.Hull && (g.Gen == isa.GCN || isHalf && !runsInHull(state)):
		return Local
	case g.Gen == isa.GCN:
		return RingFiller
	}
	return Feeder
}

// runsInHull reports whether the hull module has the front half too. Then nobody need know its stride.
func runsInHull(state *gpustate.Tracker) bool {
	return state.Supplied(console.KeyLSStride, 0, console.AllBits) && state.Read(console.KeyLSStride, 0, console.AllBits, 0) == 0
}

// backHalf is the program.Fetcher of a PS5 stage. A hull or geometry module runs both halves as one. A
// front half is also a vertex or domain module of its own, which ends where the back half would start.
func backHalf(stage contract.Stage, state *gpustate.Tracker) program.Fetcher {
	switch next, _ := state.Hint(console.KeyNextStage, 0); {
	case stage == contract.Vertex, stage == contract.Domain && contract.Stage(next) == contract.Geometry:
		return func(*program.Inst) ([]byte, error) { return EndOnly, nil }
	case stage == contract.Geometry, stage == contract.Hull:
		return func(jump *program.Inst) ([]byte, error) { return Partner(state, jump, "back half") }
	}
	return nil
}

// Partner returns the code of a stage's second program, and guards its id. An error is a
// *contract.Refusal that blames an instruction.
func Partner(state *gpustate.Tracker, blamed *program.Inst, what string) ([]byte, error) {
	var code []byte
	for i := uint32(0); ; i++ {
		word, known := state.Hint(console.KeyPartnerCode, i)
		if !known {
			break
		}
		code = binary.LittleEndian.AppendUint32(code, word)
	}
	if len(code) == 0 {
		return nil, blamed.Refuse(contract.Unsupported, "its %s did not come with it; a play log or a state file's partner_code gives that", what)
	}
	for i, word := range console.PartnerID(code) {
		if state.Read(console.KeyPartnerID, uint32(i), console.AllBits, word) != word {
			return nil, blamed.Refuse(contract.TooLarge, "its %s is cut short, as one of more than %d words is", what, console.MaxPartnerWords)
		}
	}
	return code, nil
}

// afterUserData places a PS4 stage's system SGPRs, and then its offset into scratch memory. The
// guess is that the last of them is the last SGPR that the program reads.
func (l *Launch) afterUserData(system ...SGPR) {
	read, addresses := guesser{l.program}.entrySGPRsRead()
	count := l.userCount(max(addresses, read-min(read, uint32(len(system)))) << 1)
	l.setUserData(0, count)
	if l.program.StoresToBuffers && l.state.Read(console.KeyRsrc2, 0, rsrc2Scratch, 0) != 0 {
		system = slices.Concat(system, []SGPR{{Kind: ScratchOffset}})
	}
	copy(l.SGPRs[count:], system)
}

// mergedStage places what every stage of the PS5 before the pixel shader has.
func (l *Launch) mergedStage() {
	const firstUserData, scratch = 8, 5
	l.SGPRs[scratch] = SGPR{Kind: ScratchOffset}
	l.setUserData(firstUserData, 32)
	for _, r := range [...]uint32{0, 1, program.BackHalfAddress, program.BackHalfAddress + 1} {
		l.SGPRs[r] = SGPR{UserData, console.PartnerUserData + r}
	}
}

const (
	maxLDSBytes     = 64 << 10
	guessedLDSBytes = 16 << 10
)

// inSeries has one invocation run a whole group of threads, with LDS of its own.
func (l *Launch) inSeries(threads uint32) {
	l.InSeries, l.Threads = true, threads
	switch {
	case !l.program.Any(usesLDS):
	case l.state.Supplied(console.KeyLDSBytes, 0, console.AllBits):
		l.LDSBytes = min(l.state.Read(console.KeyLDSBytes, 0, console.AllBits, 0), maxLDSBytes)
	default:
		const anyLess = guessedLDSBytes - 1
		l.LDSBytes = min(l.state.Read(console.KeyLDSBytes, 0, ^uint32(anyLess), 0)+guessedLDSBytes, maxLDSBytes)
	}
}
