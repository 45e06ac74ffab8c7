// Package lower lifts decoded Direct3D bytecode to the IR, with Direct3D's rules for
// arithmetic and memory as the Direct3D 11.3 functional specification gives them.
package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

// A Lifter keeps its memory from one shader to the next.
type Lifter struct {
	b   ir.Builder
	d3d d3d.Shader
	p   *dxbc.Program
	in  *dxbc.Inst // the instruction to blame; nil before the first

	steps         int   // instructions lifted or scanned, which calls and instances repeat
	alwaysPrecise uint8 // all lanes, unless the shader allows refactoring
	preciseLanes  uint8 // of the instruction's result
	hasInterface  bool  // its signatures are declared
	rasterOrdered bool
	instance      ir.Value // of the hull phase being lifted
	lane          vector   // a formula's operands; on the stack they would escape

	outline
	registers
	bindings
	linkage
	flow
}

// maxSteps bounds the work on one shader once its subroutines are inlined.
const maxSteps = 1 << 22

// Lift builds p in f. An error is a *contract.Refusal, or else a fault of ours.
func (l *Lifter) Lift(f *ir.Func, p *dxbc.Program, profile *contract.Profile, options ir.Options) (err error) {
	// Any operand can be at fault, so a refusal unwinds to here and spares each read a check.
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case *contract.Refusal:
			err = stop
			if stop == errIndexedTemp || stop == errTooManyTemps {
				err = contract.Refuse(stop.Kind, int(l.in.Offset), l.in.Op.String(), "%s", stop.Reason)
			}
		default:
			panic(stop)
		}
	}()
	l.start(f, p, profile, options)
	l.scan()
	l.declare(l.main)
	l.b.At(p.CodeOffset)
	l.in = nil
	l.declareInterface()
	if p.Stage == contract.Hull {
		l.hull()
	} else {
		l.mainProgram()
	}
	return l.d3d.Finish()
}

func (l *Lifter) start(f *ir.Func, p *dxbc.Program, profile *contract.Profile, options ir.Options) {
	l.b.Start(f, options)
	l.d3d.Start(&l.b, contract.DXBC, p.Stage, profile, l)
	l.p, l.in, l.steps = p, nil, 0
	l.alwaysPrecise, l.hasInterface, l.rasterOrdered, l.instance = firstLanes(4), false, false, ir.None
	l.outline.reset()
	l.registers.reset()
	l.bindings.reset()
	l.linkage.reset()
	l.flow.reset()
}

// Current names the instruction that a refusal blames.
func (l *Lifter) Current() (offset int, mnemonic string) {
	if l.in == nil {
		return l.p.CodeOffset, ""
	}
	return int(l.in.Offset), l.in.Op.String()
}

// step accounts for one more instruction.
func (l *Lifter) step() {
	if l.steps++; l.steps > maxSteps {
		l.d3d.Refuse(contract.TooLarge, "its loops and inlined calls take more than %d steps to translate", maxSteps)
	}
	if l.b.Size() > ir.MaxSize {
		l.d3d.Refuse(contract.TooLarge, "%s", ir.TooLarge(0).Reason)
	}
}

func (l *Lifter) mainProgram() {
	if !l.rasterOrdered {
		l.run(l.main, endsShader)
		l.d3d.End()
		return
	}
	// The ordered section must begin and end once, outside all control flow.
	l.b.Effect(ir.OpBeginInterlock, 0, 0)
	l.inline(l.main)
	l.b.Effect(ir.OpEndInterlock, 0, 0)
	l.d3d.End()
}
