package lower

import (
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

// declareOutput handles what signatures do not say exactly: the special registers, and
// which edge a tessellation factor is for.
func (l *Lifter) declareOutput(in *dxbc.Inst, o *dxbc.Operand) {
	if in.Op == dxbc.OpDclOutputSIV {
		if system := d3d.SystemValue(l.p.Word(in, 0)); system.IsTessFactor() {
			l.d3d.DeclareTessFactor(system, o.Values[0], lowest(lanesOf(o)|8))
		}
	}
	if special := pixelOutputs[o.File]; special != d3d.NoPixelOutput {
		l.d3d.DeclarePixelOutput(special)
	}
}

var pixelOutputs = [dxbc.FileCount]d3d.PixelOutput{
	dxbc.OutputDepth: d3d.Depth, dxbc.OutputDepthGE: d3d.DepthGreaterEqual, dxbc.OutputDepthLE: d3d.DepthLessEqual,
	dxbc.OutputCoverage: d3d.CoverageMask, dxbc.OutputStencilRef: d3d.StencilRef,
}

// scalarOutput returns the variable of a pixel shader's special output, and false for any other file.
func (l *Lifter) scalarOutput(file dxbc.File) (ir.Var, bool) {
	special := pixelOutputs[file]
	return l.d3d.PixelOutputVar(special), special != d3d.NoPixelOutput
}
