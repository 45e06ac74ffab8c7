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
}

var stages = map[contract.Stage]func(*thread) stage{
	contract.Compute: func(l *thread) stage { return computeStage{plainStage{l}} },
	contract.Vertex:  func(l *thread) stage { return vertexStage{plainStage{l}} },
	contract.Pixel:   newPixelStage,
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

func (l *thread) misplaced() {
	l.refuse(contract.Malformed, "the instruction has no place in a %v shader", l.launch.Stage)
}
