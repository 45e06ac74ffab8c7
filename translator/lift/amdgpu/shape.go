package amdgpu

import (
	"math"
	"slices"

	isa "shadercache/translator/amdgpu"
	"shadercache/translator/ir"
)

// A shape is what the short ways through describe and emit need to know of an op.
type shape struct {
	class      class
	takesMask  bool    // as its third source
	source     ir.Type // of the others, or Void if their bits are only moved
	binary     ir.Op   // the whole of its work, if that is one operation
	passesSame uint32  // all ones if lanes with the same sources get the same result
}

type class uint8

const (
	irregular class = iota
	noOperands
	logicOf32
	logicOf64
	plainVector // arithmetic whose operands are each one word
	withMasks   // the same, but that it reads or writes a mask
)

// maskLogic is by the wave's size over 64.
var maskLogic = [2]class{logicOf32, logicOf64}

func shapeOf(in *inst) *shape { return &shapes[in.Op.Number%isa.MaxOps] }

var shapes = func() (all [isa.MaxOps]shape) {
	for _, op := range isa.Ops() {
		s := &all[op.Number]
		switch {
		case op.Does == isa.Nop || op.Does == isa.Branch || op.Does == isa.End:
			s.class = noOperands
		case op.Does == isa.Logic && op.Family == isa.SOP2:
			s.class = maskLogic[op.Dst.Words()-1]
		case op.Family == isa.VINTRP && op.Dst == isa.F32:
			s.class = plainVector
		case op.Family == isa.VALU && op.Does < isa.ReadFirstLane && op.Does != isa.Inexpressible && worksOnWords(op):
			s.describeVector(op)
		}
	}
	return all
}()

func worksOnWords(op *isa.Op) bool {
	other := func(t isa.Type) bool { return t != isa.Void && t != isa.Mask && t.Bits() != 32 }
	return op.Dst != isa.Void && !other(op.Dst) && !slices.ContainsFunc(op.Src[:], other) && !op.Has(isa.WritesExec|isa.TwoHalves)
}

func (s *shape) describeVector(op *isa.Op) {
	if s.class, s.takesMask = plainVector, op.Src[2] == isa.Mask; s.takesMask || op.Dst == isa.Mask || op.Has(isa.CarryOut) {
		s.class = withMasks
	}
	if !s.takesMask {
		s.passesSame = math.MaxUint32
	}
}
