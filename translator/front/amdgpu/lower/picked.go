package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/descriptor"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/wave"
	"shadercache/translator/ir"
)

// This file is for a T# or an S# that the shader picks from a table. The load notes which
// record it read, and that is the element of an array which the client fills from the table.
//
// One table holds images of many types and formats, and an array has only one. So an instruction
// is emitted once for each kind that the table holds, each time with an array of its own, and the
// T# in the registers chooses among them. A guard says that the table holds no other kind.

// declarePositions gives a variable to each instruction by which a descriptor is picked.
func (l *memory) declarePositions() {
	for in := range l.program.All {
		if l.descriptors.RecordsOf(in) == nil && l.descriptors.LoadReadBy(in) == nil {
			continue
		}
		if l.positions == nil {
			l.positions = map[int32]ir.Var{}
		}
		l.positions[in.Index] = l.b.NewVars(1)
		l.alwaysCarried = append(l.alwaysCarried, ir.Carried{Var: l.positions[in.Index], Type: ir.U32})
	}
}

// position returns how many bytes after its first record a load reads.
func (l *memory) position(in *inst, records *descriptor.Records) ir.Value {
	sum := l.word(in, in.SOffset)
	if in.IsVector() {
		sum = l.b.add(sum, l.word(in, in.Addr))
	}
	switch {
	case in.Has(isa.Addr64):
		sum = l.b.add(sum, l.vsharpWord(&vsharp{in: in, Descriptor: &l.descriptors.Of(in).Main}, 0))
	case !in.Op.Has(isa.FromBuffer):
		sum = l.b.add(sum, l.word(in, in.Base))
	}
	return l.b.sub(sum, l.tableValue(records.First))
}

// notePosition comes before any instruction. A v_readfirstlane takes the position of the lane that it reads.
func (l *memory) notePosition(in *inst) {
	position, picks := l.positions[in.Index]
	if !picks {
		return
	}
	switch load := l.descriptors.LoadReadBy(in); {
	case in.IsVector() && (l.plan.Mode == wave.Series || l.plan.Mode == wave.Copies):
		l.unsupported("a descriptor that each lane loads is translated only where each lane has an invocation of its own")
	case load != nil:
		l.set(position, l.fromFirstLane(l.b.Get(l.positions[load.Index])))
	default:
		l.set(position, l.position(in, l.descriptors.RecordsOf(in)))
	}
}

// loadRecord is a vector load from a table.
func (l *memory) loadRecord(in *inst) {
	var words [4]ir.Value
	for n := range in.Channels() {
		words[n] = l.recordWord(in, l.descriptors.RecordsOf(in), uint32(n))
	}
	l.receive(in, in.Dst, words)
}

// recordWord is word n of a load from a table that a pointer leads to.
func (l *memory) recordWord(in *inst, records *descriptor.Records, n uint32) ir.Value {
	b, at := l.b, l.vsharpFor(in, &records.Window).origin
	at.valid = b.yes
	return l.loadFromBuffer(&at, b.addImm(b.shr(b.add(at.address.low, l.position(in, records)), 2), n))
}

// element returns the record that a descriptor came from, and whether the table has that. It may
// lack it where no lane is active.
func (l *images) element(pick *descriptor.Pick) (record, exists ir.Value) {
	b := l.b
	l.state.Require(console.BindsTables)
	if l.state.Read(console.KeyDescriptor, uint32(pick.Overrun), console.AllBits, 0) != 0 {
		l.refuse(contract.TooLarge, "nothing bounds its index, and its table seems to go on past %d records", descriptor.MaxRecordsAfterPointer)
	}
	record = b.BinaryImm(ir.OpDivU, b.Get(l.memory.positions[pick.By.Index]), pick.Stride)
	return record, b.below(record, l.tableValue(pick.Count))
}

// An imageVariant is one way to see the T#s of a table.
type imageVariant struct {
	kind   uint32
	number contract.Number
	types  uint32 // a bit for each type of T# that is seen so
}

// typesSeenAs returns the types of T# that an instruction sees as a given one.
func (l *images) typesSeenAs(in *inst, kind uint32) (types uint32) {
	flat, slices := uint32(1<<type2D|1<<typeCube|1<<type2DArray), uint32(1<<type2DMS|1<<type2DMSArray)
	switch {
	case in.Op.Samples() && kind >= type2DMS, kind == type3D && needsFlatImage(in):
		return 0
	case l.gen == isa.GCN:
		for t := range uint32(typeValid) {
			if seenAs(in, t) == kind {
				types |= 1 << t
			}
		}
		return types
	case kind != uint32(in.Dim):
		return 0
	}
	return [...]uint32{1<<type1D | 1<<type1DArray, flat, 1 << type3D, flat, 1<<type1D | 1<<type1DArray, flat, slices, slices}[kind]
}

// variants lists the guess, and whatever else the table is known to hold.
func (l *images) variants(in *inst, pick *descriptor.Pick) (list []imageVariant) {
	holds := func(kinds uint32) bool { return l.state.Read(console.KeyDescriptor, uint32(pick.Kinds), kinds, 0) != 0 }
	if holds(console.TableTooLong) {
		l.refuse(contract.TooLarge, "its table has more than %d records", console.MaxTableRecords)
	}
	guess := seenAs(in, l.guessType(in))
	for kind := range uint32(typeValid) {
		types, likely := l.typesSeenAs(in, kind), l.gen == isa.RDNA2 || kind == guess
		switch {
		case types == 0:
		case in.Op.Does == isa.ImageAtomic:
			if likely || holds(types*0x010101) {
				list = append(list, imageVariant{kind, atomicNumber(in), types})
			}
		default:
			if likely || holds(types) {
				list = append(list, imageVariant{kind, contract.Float, types})
			}
			for _, number := range [...]contract.Number{contract.Uint, contract.Sint} {
				if !in.Op.Has(isa.Compares) && holds(types<<(8*(number-contract.Float))) {
					list = append(list, imageVariant{kind, number, types})
				}
			}
		}
	}
	return list
}

// hasNumber does in the module what console.ImageNumber does in the client, for an integer class.
func (l *images) hasNumber(t *tsharp, number contract.Number) ir.Value {
	b := l.b
	offset, width := uint32(26), uint32(4)
	if l.gen == isa.RDNA2 {
		offset, width = 20, 9
	}
	format, holds := l.imageField(t, 1, offset, width), b.no
	for f := range uint32(1) << width {
		if console.ImageNumber(l.target.ISA, f<<offset) == number {
			holds = b.or(holds, b.equals(format, f))
		}
	}
	return holds
}

// accessPicked is access for a T# from a table. A null one gives zeros.
func (l *images) accessPicked(in *inst, t tsharp) (result [4]ir.Value) {
	b := l.b
	variants := l.variants(in, t.Pick)
	record, exists := l.element(t.Pick)
	t.record = record
	isFMask := l.picksFMask(in, &t)
	exists = b.and(exists, b.not(isFMask))

	// The class of the format matters only where the table holds several.
	is := map[contract.Number]ir.Value{}
	isFloat := b.yes
	for _, v := range variants {
		if v.number != contract.Float && in.Op.Does != isa.ImageAtomic {
			is[v.number] = l.hasNumber(&t, v.number)
			isFloat = b.and(isFloat, b.not(is[v.number]))
		}
	}
	for _, v := range variants {
		hasClass, isInteger := is[v.number]
		if !isInteger {
			hasClass = isFloat
		}
		hasType := b.bit(b.u32(v.types<<typeValid), l.imageField(&t, 3, typeShift, 4))
		t.kind, t.number = v.kind, v.number
		l.whenUniform(b.and(exists, b.and(hasClass, hasType)), func() { l.picked.set(l.access(in, t)) })
	}
	samples, texel := l.fmaskTexel(t), l.picked.take(ir.U32)
	for i := range result {
		result[i] = b.Select(isFMask, samples[i], texel[i])
	}
	return result
}
