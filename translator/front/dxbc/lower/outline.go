package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/internal/scratch"
)

// A section is the main program, a hull shader's phase or a subroutine.
type section struct {
	start, end    int         // instruction indices
	declared      int         // the index after its last declaration
	opener        dxbc.Opcode // of a phase or a subroutine
	returnsInside bool        // has a return within a construct, or a conditional one

	active    bool // being lifted, so a call to it is recursion
	scannedBy int  // the last loop that looked at its assignments
}

// outline is the shape of the program, found before anything is lifted.
type outline struct {
	main     section
	sections []section // all but main
	labels   []int     // by label: 1 + its index in sections
	bodies   []int     // the same, by function body
	ends     []int32   // by instruction: where an if, loop or switch ends
	nest     []nested

	lastDerivative int // index of the last instruction that looks at neighbouring pixels
}

type nested struct {
	op    dxbc.Opcode // the opener, or else
	start int
}

const (
	// maxNesting is well above Direct3D's 64 a subroutine, and counts through calls.
	maxNesting = 256
	// maxID bounds the numbers of labels, functions, ranges and other declared things.
	maxID = 1 << 16
)

func (o *outline) reset() {
	*o = outline{sections: o.sections[:0], labels: o.labels[:0], bodies: o.bodies[:0], ends: o.ends, nest: o.nest[:0], lastDerivative: -1}
}

// entry returns the place for a declared number in a table that grows to hold it.
func entry[T any](l *Lifter, table *[]T, id uint32) *T {
	if id >= maxID {
		l.d3d.Refuse(contract.TooLarge, "declared numbers stop at %d", maxID-1)
	}
	if missing := int(id) + 1 - len(*table); missing > 0 {
		*table = append(*table, make([]T, missing)...)
	}
	return &(*table)[id]
}

// lookUp returns a table's entry, or the zero value if it has none.
func lookUp[T any](table []T, id uint32) (found T) {
	if id < uint32(len(table)) {
		found = table[id]
	}
	return found
}

func derives(op dxbc.Opcode) bool {
	return op == dxbc.OpLod || laneOps[op].derives || samplings[op].implicit()
}

// shapesProgram is false for the common opcodes that scan has no interest in.
var shapesProgram = func() (all [len(families)]bool) {
	for op := range dxbc.OpcodeCount {
		all[op] = families[op] <= controlFlow || derives(op)
	}
	return all
}()

// scan splits the program into sections and checks its nesting.
func (l *Lifter) scan() {
	insts := l.p.Insts
	l.ends = scratch.Zeroed(l.ends, len(insts))
	current, discards := &l.main, false
	for i := range insts {
		if !shapesProgram[insts[i].Op%dxbc.Opcode(len(shapesProgram))] {
			continue
		}
		if l.in = &insts[i]; l.in.Op.IsDeclaration() {
			current.declared = i + 1
		}
		switch op := l.in.Op; op {
		case dxbc.OpLabel, dxbc.OpHSControlPointPhase, dxbc.OpHSForkPhase, dxbc.OpHSJoinPhase:
			l.endSection(current, i)
			current = l.beginSection(i)
		case dxbc.OpIf, dxbc.OpLoop, dxbc.OpSwitch:
			l.nest = append(l.nest, nested{op, i})
		case dxbc.OpElse:
			l.innermost(dxbc.OpIf, dxbc.OpIf).op = dxbc.OpElse
		case dxbc.OpCase, dxbc.OpDefault:
			l.innermost(dxbc.OpSwitch, dxbc.OpSwitch)
		case dxbc.OpEndIf:
			l.endNest(dxbc.OpIf, dxbc.OpElse, i)
		case dxbc.OpEndLoop:
			l.endNest(dxbc.OpLoop, dxbc.OpLoop, i)
		case dxbc.OpEndSwitch:
			l.endNest(dxbc.OpSwitch, dxbc.OpSwitch, i)
		case dxbc.OpRet, dxbc.OpRetc:
			current.returnsInside = current.returnsInside || op == dxbc.OpRetc || len(l.nest) > 0
		case dxbc.OpDiscard:
			discards = true
		default:
			if derives(op) {
				l.d3d.OnlyIn(contract.Pixel)
				l.lastDerivative = i
			}
		}
	}
	l.endSection(current, len(insts))
	l.allocateTemps()
	if discards && l.lastDerivative >= 0 {
		l.d3d.ExpectDiscardAndDerivatives()
	}
}

func (l *Lifter) innermost(op, orOp dxbc.Opcode) *nested {
	if n := len(l.nest); n == 0 || l.nest[n-1].op != op && l.nest[n-1].op != orOp {
		l.d3d.Malformed("it is not directly inside an open %v", op)
	}
	return &l.nest[len(l.nest)-1]
}

func (l *Lifter) endNest(op, orOp dxbc.Opcode, at int) {
	l.ends[l.innermost(op, orOp).start] = int32(at)
	l.nest = l.nest[:len(l.nest)-1]
}

func (l *Lifter) endSection(s *section, at int) {
	if len(l.nest) > 0 {
		l.in = &l.p.Insts[l.nest[len(l.nest)-1].start]
		l.d3d.Malformed("it is never closed")
	}
	s.end = at
}

func (l *Lifter) beginSection(at int) *section {
	l.sections = append(l.sections, section{start: at + 1, opener: l.in.Op})
	if l.in.Op == dxbc.OpLabel {
		o := &l.p.Operands(l.in)[0]
		place := entry(l, l.labelTable(o.File), o.Values[0])
		if *place != 0 {
			l.d3d.Malformed("the label is defined twice")
		}
		*place = len(l.sections)
	} else {
		l.d3d.OnlyIn(contract.Hull)
	}
	return &l.sections[len(l.sections)-1]
}

func (l *Lifter) labelTable(file dxbc.File) *[]int {
	if file == dxbc.FunctionBody {
		return &l.bodies
	}
	if file != dxbc.Label {
		l.d3d.Malformed("%v is not a label", file)
	}
	return &l.labels
}

// subroutine returns the section that a label or a function body names.
func (l *Lifter) subroutine(file dxbc.File, id uint32) *section {
	n := lookUp(*l.labelTable(file), id)
	if n == 0 {
		l.d3d.Malformed("it calls a label that is not defined")
	}
	return &l.sections[n-1]
}
