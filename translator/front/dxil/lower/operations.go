package lower

import (
	"math"
	"strings"

	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxil"
	"shadercache/translator/ir"
)

// operation is the call to a dx.op function that is being lowered.
type operation struct {
	op       dxil.Opcode
	args     []dxil.ValueID // after the opcode
	result   tuple          // which its lowering fills in
	operands d3d.Vector     // of a formula; on the stack they would escape
}

// firstArgument is the position of an operation's own first argument, after the callee and the opcode.
const firstArgument = 2

type traits uint8

const (
	assigns      traits = 1 << iota // to the stage's variables, which a loop around it must carry
	crossesLanes                    // its result depends on which lanes of the wave are active
	derives                         // it needs derivatives
	readsQuad                       // it reads the other lanes of a quad
)

type lowering struct {
	lower  func(l *lifter)
	traits traits
}

// operations has the lowering of each operation. The files that hold them fill it in.
var operations [dxil.OpcodeCount]lowering

func register(traits traits, lower func(l *lifter), ops ...dxil.Opcode) {
	for _, op := range ops {
		operations[op] = lowering{lower, traits}
	}
}

func init() {
	registerArithmetic()
	registerHandles()
	registerBuffers()
	registerTextures()
	registerSignatures()
	registerStage()
	registerWaves()
	registerMeshes()
	registerRays()
}

var partNames = [...]string{
	dxil.Shaders:         "an operation that Shader Model 6.8 lacks",
	dxil.Internal:        "an operation for debugging drivers or for a compiler's own use",
	dxil.RayPipelines:    "an operation of ray-tracing pipelines",
	dxil.SamplerFeedback: "sampler feedback",
	dxil.WorkGraphs:      "an operation of work graphs",
}

// beginOperation makes the current instruction the operation, and checks that it can be lowered.
func (l *operandLifter) beginOperation(op dxil.Opcode) {
	info := op.Info()
	l.op, l.args = op, l.m.Args(l.in)[firstArgument:]
	switch {
	case op >= dxil.OpcodeCount || operations[op].lower == nil:
		l.unsupported("%s is not translated", partNames[info.Part])
	case len(l.args) != len(info.Parameters) || (l.in.Result == dxil.NoValue) != (info.Result == 'v'):
		l.d3d.Malformed("it has the wrong number of arguments or results")
	}
}

func (l *lifter) lowerOperation(op dxil.Opcode) {
	l.op, l.args = op, l.m.Args(l.in)[firstArgument:]
	if parameters := op.Info().Parameters; op != dxil.OpAnnotateHandle && strings.IndexByte(parameters, 'r') >= 0 {
		l.lowerForEachView(parameters, 0)
	} else {
		l.lowerOnce()
	}
	if l.in.Result != dxil.NoValue {
		l.define(&l.result)
	}
}

func (l *lifter) lowerOnce() {
	l.result = tuple{}
	operations[l.op].lower(l)
}

// give sets the result of an operation that has one part.
func (l *operandLifter) give(x ir.Value) { l.result[0] = x }

// overload returns the type of the result, or of its first part.
func (l *operandLifter) overload() ir.Type { return l.usableInfo(l.in.Result).parts[0] }

// These return the operation's arguments.

func (l *operandLifter) arg(i int) ir.Value { return l.scalar(l.args[i]) }

func (l *operandLifter) word(i int) ir.Value { return l.typed(l.args[i], ir.U32) }

func (l *operandLifter) float(i int) ir.Value { return l.typed(l.args[i], ir.F32) }

func (l *operandLifter) condition(i int) ir.Value { return l.typed(l.args[i], ir.Bool) }

// vector joins n arguments of a type.
func (l *operandLifter) vector(first, n int, t ir.Type) ir.Value {
	var parts d3d.Vector
	for i := range n {
		parts[i] = l.typed(l.args[first+i], t)
	}
	return l.b.Vector(parts[:n]...)
}

// constant returns an argument that must be a constant up to some number.
func (l *operandLifter) constant(i int, most uint32) uint32 {
	return l.d3d.InRange("a constant argument", l.constantWord(l.args[i]), 0, most)
}

func (l *operandLifter) anyConstant(i int) uint32 { return l.constant(i, math.MaxUint32) }

// constantWord returns the low word of a value that must be a constant integer, or undef.
func (l *operandLifter) constantWord(id dxil.ValueID) uint32 {
	bits, isConstant := l.m.Int(id)
	if !isConstant && l.m.Values[id].Kind != dxil.Undefined {
		l.d3d.Malformed("an argument is not a constant")
	}
	if !isConstant {
		return 0
	}
	return uint32(l.numberBits(l.m.TypeOf(id), bits))
}

// constantMember returns a member of a constant struct of integers.
func (l *operandLifter) constantMember(id dxil.ValueID, i int) uint32 {
	switch v := &l.m.Values[id]; {
	case v.Kind == dxil.Zero:
	case v.Kind == dxil.Aggregate && i < len(l.m.Parts(v)):
		return l.constantWord(l.m.Parts(v)[i])
	default:
		l.d3d.Malformed("an argument is not a constant struct")
	}
	return 0
}

func (l *operandLifter) onlyIn(stages ...contract.Stage) {
	for _, stage := range stages {
		if l.m.Stage == stage {
			return
		}
	}
	l.d3d.Malformed("a %v shader cannot use this", l.m.Stage)
}
