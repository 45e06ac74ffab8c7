package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/ir"
)

// A stage is all that depends on where in the pipeline a program runs.
type stage interface {
	// enter sets the VGPRs that the program starts with, and returns whether the lane starts active.
	enter() ir.Value
	// systemSGPR returns an SGPR's first value, where that is neither user data nor a constant.
	systemSGPR(sgpr launch.SGPR) ir.Value
	// lane returns the invocation's number in its wave.
	lane() ir.Value
	// isHelper returns whether the invocation runs only to serve derivatives.
	isHelper() ir.Value

	hasQuads() bool // four neighbours run together, and take derivatives
	hasLDS() bool   // a workgroup shares it

	export(in *inst)
	interpolate(in *inst)
	waitForGroup()
	message(in *inst)
	end(in *inst)
	// ringAccess does a buffer instruction that leads to another stage, and reports whether it is one.
	ringAccess(m *memory, in *inst) bool
	// finish follows a program that runs in series, once every wave has ended.
	finish()
}

var stages = map[contract.Stage]func(*thread) stage{
	contract.Compute: func(l *thread) stage { return computeStage{plainStage{l}} },
	contract.Vertex:  func(l *thread) stage { return vertexStage{plainStage{l}} },
	contract.Pixel:   newPixelStage,

	contract.Geometry: newGeometryStage,
	contract.Hull:     newHullStage,
	contract.Domain:   newDomainStage,
}

// newStage gives a stage's inputs the outputs of its role.
func newStage(l *thread) stage {
	switch start := l.launch; {
	case start.Role == launch.Feeder && start.Stage == contract.Domain:
		return newDomainFeeder(l)
	case start.Role == launch.Feeder:
		return feederStage{vertexStage{plainStage{l}}}
	case start.Role == launch.Local:
		return newLocalStage(l)
	case start.Role == launch.RingFiller:
		return newRingFiller(l, stages[start.Stage](l))
	case start.Stage == contract.Vertex && start.InSeries:
		return newPrimitiveStage(l)
	}
	return withStreamOut(l, stages[l.launch.Stage](l), 0)
}

// plainStage has the answers of a stage that has nothing of its own to say.
type plainStage struct{ *thread }

func (l plainStage) systemSGPR(launch.SGPR) ir.Value { return l.b.zero }
func (l plainStage) isHelper() ir.Value              { return l.b.no }
func (l plainStage) hasQuads() bool                  { return false }
func (l plainStage) hasLDS() bool                    { return false }
func (l plainStage) export(*inst)                    { l.misplaced() }
func (l plainStage) interpolate(*inst)               { l.misplaced() }
func (l plainStage) message(in *inst)                { l.unsupported("message %#x is not translated", in.Imm) }
func (l plainStage) end(*inst)                       {}
func (l plainStage) ringAccess(*memory, *inst) bool  { return false }
func (l plainStage) finish()                         {}

func (l *thread) misplaced() {
	l.refuse(contract.Malformed, "the instruction has no place in a %v shader", l.launch.Stage)
}
