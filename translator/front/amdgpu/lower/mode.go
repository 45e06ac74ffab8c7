package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/front/cfg"
)

// A module has no MODE register. Instead a forward dataflow finds what that holds at each
// instruction, and the instruction is emitted for that mode alone.

// possibleModes says, for each bit of MODE, what it may be.
type possibleModes struct{ atLaunch, zero, one uint32 }

func (m possibleModes) union(other possibleModes) possibleModes {
	return possibleModes{m.atLaunch | other.atLaunch, m.zero | other.zero, m.one | other.one}
}

var unchangedMode = possibleModes{atLaunch: ^uint32(0)}

type floatMode struct {
	modes            []possibleModes // before each instruction; nil if none of them sets MODE
	changesDenormals bool            // of F32
}

func (l *thread) followMode() {
	p := l.program
	if !p.Does(isa.SetRegister) && !p.Does(isa.SetMode) {
		return
	}
	l.modes = make([]possibleModes, len(p.Insts))
	entries := make([]possibleModes, len(p.Blocks))
	entries[0] = unchangedMode
	for pending := []cfg.Node{0}; len(pending) > 0; pending = pending[1:] {
		m, body := entries[pending[0]], p.Body(pending[0])
		for i := range body {
			l.modes[body[i].Index] = m
			m = l.modesAfter(&body[i], m)
		}
		for _, next := range p.Successors(pending[0]) {
			if wider := entries[next].union(m); wider != entries[next] {
				entries[next], pending = wider, append(pending, next)
			}
		}
	}
}

func (l *thread) modesAfter(in *inst, m possibleModes) possibleModes {
	if in.Op.Does != isa.SetRegister && in.Op.Does != isa.SetMode {
		return m
	}
	id, offset, mask := fieldSetBy(in)
	if id != isa.RegisterMode {
		return m
	}
	value, known := l.modeWritten(in, offset, mask)
	written := possibleModes{zero: ^(value & known) & mask, one: (value | ^known) & mask}
	l.changesDenormals = l.changesDenormals || mask&launch.ModeDenormals32 != 0
	return written.union(possibleModes{m.atLaunch &^ mask, m.zero &^ mask, m.one &^ mask})
}

// modeWritten returns what an instruction puts in a field of MODE, in place, and which bits of that are
// known. A draw's data is guarded.
func (l *thread) modeWritten(in *inst, offset, mask uint32) (value, known uint32) {
	if in.Op.Does == isa.SetMode {
		return uint32(in.Imm) << offset, mask
	}
	e, traced := l.descriptors.Operand(in, in.Src[0], isa.U32, 0)
	if !traced {
		return 0, 0
	}
	known = mask & launch.ModeFromPipelines
	return l.state.Read(console.KeyDescriptor, uint32(e), known>>offset, 0) << offset, known
}

func fieldSetBy(in *inst) (id, offset, mask uint32) {
	if in.Op.Does == isa.SetMode {
		return isa.RegisterMode, uint32(in.Op.Arg), 15 << in.Op.Arg
	}
	return in.RegisterField()
}

// mode returns bits of MODE at the instruction at hand. Denormals that may be kept count as kept.
func (l *thread) mode(mask uint32) uint32 {
	if l.modes == nil {
		return l.launch.Mode(mask)
	}
	ones, unknown := l.modeHere(mask)
	if unknown&^launch.ModeDenormals != 0 {
		l.unsupported("it depends on a float mode that is not known until the shader runs")
	}
	return ones
}

// modeHere returns which of some bits of MODE may be set, and which of those may be clear too.
func (l *thread) modeHere(mask uint32) (ones, unknown uint32) {
	m := l.modes[l.in.Index]
	launched := l.launch.Mode(mask & m.atLaunch)
	ones = (m.one | launched) & mask
	return ones, ones & (m.zero | m.atLaunch&^launched)
}

// chooseDenormals is for any arithmetic on floats. One choice holds for a whole module, so a shader
// that changes its denormals keeps the device's own.
func (l *thread) chooseDenormals() {
	if l.target.Profile.Features.Has(contract.ShaderDenormFlushToZeroFloat32) && !l.changesDenormals {
		l.b.Info.FlushDenormals = l.launch.Mode(launch.ModeDenormals32) == 0
	}
}

// setHardwareRegister has nothing to emit for MODE, nor for the place of scratch memory.
func (l *thread) setHardwareRegister(in *inst) {
	if id, _, _ := fieldSetBy(in); id != isa.RegisterMode && id != isa.RegisterScratchLow && id != isa.RegisterScratchHigh {
		l.unsupported("hardware register %d is not translated", id)
	}
}

// checkModeRead is for an s_getreg, whose result is traced to the launch.
func (l *thread) checkModeRead(in *inst) {
	id, _, mask := in.RegisterField()
	if id != isa.RegisterMode || l.modes == nil {
		return
	}
	mask &= launch.ModeFromPipelines
	if ones, unknown := l.modeHere(mask); unknown != 0 || ones != l.launch.Mode(mask) {
		l.unsupported("it reads a float mode that the shader may have changed")
	}
}
