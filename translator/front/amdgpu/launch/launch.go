// Package launch says what a wave starts with: its size, its SGPRs, its workgroup and its float
// mode. Each comes from the GPU's state where that was dumped, and is guessed from the code
// where it was not. Either way it is read through a [gpustate.Tracker], and so becomes a guard.
package launch

import (
	"cmp"
	"fmt"
	"strings"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/gpustate"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
)

// A Launch is how the hardware starts a program.
type Launch struct {
	Stage     contract.Stage
	SGPRs     [program.FirstSlot]SGPR
	Workgroup [axes]uint32 // in compute
	Threads   uint32       // of the workgroup, or of a group that runs in series

	Role     Role
	InSeries bool   // one invocation runs the whole group
	LDSBytes uint32 // of such a group
	Geometry Geometry
	Patch    Patch
	// PatchReads is for a PS5 program that is both a domain and a geometry shader.
	PatchReads PatchReads
	// LocalStride is the bytes of a vertex that LS leaves in LDS, or 0 if it is merged with HS.
	LocalStride uint32

	StreamsOut       bool
	StreamOutStrides [StreamOutBuffers]uint32 // in bytes; 0 for a buffer that is not in use
	// LoneVertex is set if the program is told that its wave has one vertex, in lane 0.
	LoneVertex bool
	// RepacksPrimitives is set if a PS5 vertex or domain shader may export another primitive than that in v0.
	RepacksPrimitives bool

	padded  map[*program.Inst]bool // the exports that name v0 while it has the primitive
	program *program.Program
	state   *gpustate.Tracker
}

// An SGPR is what a scalar register holds at entry.
type SGPR struct {
	Kind Kind
	N    uint32
}

// A Kind is where an SGPR's first value comes from.
type Kind uint8

// The values of Kind.
const (
	Undefined       Kind = iota // reads as 0
	UserData                    // register N
	Fixed                       // the constant N
	GroupID                     // axis N
	GroupSize                   // and the wave's number in its group
	ScratchOffset               // 0, since each invocation has scratch memory of its own
	RingOffset                  // 0, into Ring N, of which each invocation has its own part
	WaveCounts                  // a primitive shader's: the first wave has the inputs in N
	StreamOutConfig             // how many vertices of which stream have room
	StreamOutOffset             // into buffer N
)

// Fields of PGM_RSRC2.
const (
	rsrc2Scratch     = 1 << 0
	rsrc2UserCount   = 31 << 1
	rsrc2UserCountHi = 1 << 27 // RDNA2's graphics stages
	rsrc2GroupID     = 1 << 7  // compute; then y and z
	rsrc2GroupSize   = 1 << 10
)

const maxThreads = 1024

// stages has the function that places each stage's SGPRs.
var stages = map[contract.Stage]func(*Launch) error{
	contract.Compute: (*Launch).compute,
	contract.Vertex:  (*Launch).vertex,
	contract.Pixel:   (*Launch).pixel,

	contract.Geometry: (*Launch).geometry,
	contract.Hull:     (*Launch).hull,
	contract.Domain:   (*Launch).domain,
}

// CheckStage refuses a stage that is not translated.
func CheckStage(stage contract.Stage) error {
	if stages[stage] == nil {
		return contract.Refuse(contract.Unsupported, 0, "", "%v shaders are not translated for the consoles", stage)
	}
	return nil
}

// Describe returns how a program starts, in a stage that CheckStage accepts. An error is a *contract.Refusal.
func Describe(p *program.Program, stage contract.Stage, role Role, state *gpustate.Tracker) (*Launch, error) {
	l := &Launch{Stage: stage, Role: role, program: p, state: state}
	if err := stages[stage](l); err != nil {
		return nil, err
	}
	return l, cmp.Or(l.checkRingOffsets(), l.checkSpilledOffsets())
}

// WaveSize returns how many lanes a program's waves have. An error is a *contract.Refusal.
func WaveSize(g *program.Graph, state *gpustate.Tracker) (uint32, error) {
	if g.Gen == isa.GCN {
		return 64, nil
	}
	size := state.Read(console.KeyWaveSize, 0, console.AllBits, guessWaveSize(g))
	if size != 32 && size != 64 {
		return 0, contract.Refuse(contract.Malformed, 0, "", "wave_size may give a wave 32 or 64 lanes, not %d", size)
	}
	return size, nil
}

// Waves returns how many waves a workgroup has.
func (l *Launch) Waves() uint32 { return (l.Threads + l.program.WaveSize - 1) / l.program.WaveSize }

// Entries returns the SGPRs of a kind, in the form of [program.Value.Entries].
func (l *Launch) Entries(kind Kind) (sgprs uint64) {
	for r, sgpr := range l.SGPRs[:64] {
		if sgpr.Kind == kind {
			sgprs |= 1 << r
		}
	}
	return sgprs
}

func (l *Launch) setUserData(first, count uint32) {
	for n := range count {
		l.SGPRs[first+n] = SGPR{UserData, n}
	}
}

func (l *Launch) compute() error {
	const layout = rsrc2Scratch | rsrc2UserCount | 7*rsrc2GroupID | rsrc2GroupSize
	var guess dispatchGuess
	if !l.state.Supplied(console.KeyRsrc2, 0, layout) || !l.state.Supplied(console.KeyWorkgroupSize, 0, console.AllBits) {
		guess = guesser{l.program}.dispatch()
	}
	l.Threads = 1
	for axis, size := range guess.size {
		l.Workgroup[axis] = l.state.Read(console.KeyWorkgroupSize, uint32(axis), console.AllBits, max(size, 1))
		l.Threads *= min(l.Workgroup[axis], maxThreads+1)
	}
	if l.Threads == 0 || l.Threads > maxThreads {
		return contract.Refuse(contract.Malformed, 0, "", "workgroup_size may give a workgroup 1 to %d threads, not %d by %d by %d",
			maxThreads, l.Workgroup[0], l.Workgroup[1], l.Workgroup[2])
	}
	rsrc2 := l.state.Read(console.KeyRsrc2, 0, layout, guess.rsrc2)
	next := rsrc2 & rsrc2UserCount >> 1
	l.setUserData(0, next)
	give := func(enable uint32, sgpr SGPR) {
		if rsrc2&enable != 0 {
			l.SGPRs[next] = sgpr
			next++
		}
	}
	for axis := range uint32(axes) {
		give(rsrc2GroupID<<axis, SGPR{GroupID, axis})
	}
	give(rsrc2GroupSize, SGPR{Kind: GroupSize})
	give(rsrc2Scratch, SGPR{Kind: ScratchOffset})
	return nil
}

// pixel has the primitive mask after the user data. Its top bit says that the centroid is the centre
// and was not worked out, which is never so here. The other bits serve only the hardware.
func (l *Launch) pixel() error {
	const primitiveMask = 1
	l.draw(primitiveMask)
	if guess, tested := (guesser{l.program}).testedPrimitiveMask(); tested {
		l.SGPRs[l.userCount(guess<<1)] = SGPR{Kind: Fixed}
	}
	return nil
}

func (l *Launch) vertex() error {
	switch {
	case l.Role == Local:
		return l.local()
	case l.program.Gen == isa.GCN:
		l.lastOfPS4()
	case l.program.Any(usesLDS):
		return l.vertexThroughLDS()
	default:
		return l.primitiveShader()
	}
	return nil
}

// draw takes every SGPR that could be user data to be that. The system SGPRs that follow it
// serve only the hardware, but for the offset into scratch memory, which comes after some others.
func (l *Launch) draw(others uint32) {
	p := l.program
	l.setUserData(0, 16<<p.Gen)
	if !p.StoresToBuffers {
		return
	}
	guess := guesser{p}.drawSGPRs(others)
	if l.state.Read(console.KeyRsrc2, 0, rsrc2Scratch, guess) != 0 {
		l.SGPRs[l.userCount(guess)+others] = SGPR{Kind: ScratchOffset}
	}
}

// userCount returns how many user SGPRs a stage of a draw has, given a guess at RSRC2.
func (l *Launch) userCount(guess uint32) uint32 {
	count := l.state.Read(console.KeyRsrc2, 0, rsrc2UserCount, guess) >> 1
	if l.program.Gen == isa.RDNA2 {
		count += l.state.Read(console.KeyRsrc2, 0, rsrc2UserCountHi, 0) >> 27 << 5
	}
	return count
}

// primitiveShader is the PS5's vertex stage, whose prologue sets EXEC from the counts in s2 and
// s3. They describe a wave that is alone in its group. It is full, unless the program may count
// its lanes in an atomic and asks nothing else of them: then it has the one vertex.
func (l *Launch) primitiveShader() error {
	const firstUserData, scratch = 8, 5
	p := l.program
	n := p.WaveSize
	if p.Does(isa.Atomic) && !p.Any((*program.Inst).ReadsGivenLane) {
		n, l.LoneVertex = 1, true
	}
	l.RepacksPrimitives = p.Any(exportsPrimitive) && l.primitiveUser() != nil
	l.SGPRs[2] = SGPR{Fixed, n<<12 | n<<22}
	l.SGPRs[3] = SGPR{Fixed, n | n<<8 | 1<<28}
	l.SGPRs[scratch] = SGPR{Kind: ScratchOffset}
	l.setUserData(firstUserData, 32)
	return l.keepPrimitiveApart()
}

// String lists the workgroup, and the SGPRs that the program reads.
func (l *Launch) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%v, wave%d", l.Stage, l.program.WaveSize)
	if l.Stage == contract.Compute {
		fmt.Fprintf(&text, ", workgroup %v", l.Workgroup)
	}
	names := [...]string{
		UserData: "user data", Fixed: "constant", GroupID: "group id", GroupSize: "group size", ScratchOffset: "scratch offset",
		RingOffset: "ring offset", WaveCounts: "wave counts", StreamOutConfig: "stream-out configuration", StreamOutOffset: "stream-out offset",
	}
	for r, sgpr := range l.SGPRs {
		if sgpr.Kind == Undefined || !l.program.Live[0].Has(program.Reg(r)) {
			continue
		}
		fmt.Fprintf(&text, "\ns%d = %s", r, names[sgpr.Kind])
		if sgpr.Kind <= GroupID {
			fmt.Fprint(&text, " ", sgpr.N)
		}
	}
	return text.String() + "\n"
}
