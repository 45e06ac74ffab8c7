package lower

import (
	"math/bits"

	"shadercache/translator/contract"
	"shadercache/translator/front/dxil"
	"shadercache/translator/ir"
)

// A global, an alloca or a payload is an object: an array of cells, each as wide as its smallest
// scalar. Which object a pointer is in is known before the shader runs, so the pointer itself is only
// an offset. A cast leaves that as it is, and each load or store converts the bits that it moves.
//
// DXIL leaves an access out of bounds undefined. As in DXBC, it gives zero or does nothing.

type memory struct {
	objects      []object
	privateBytes uint64
}

func (m *memory) reset() { m.objects, m.privateBytes = m.objects[:0], 0 }

// maxPrivateBytes is sixteen times what Direct3D allows for all of an invocation's registers.
const maxPrivateBytes = 1 << 20

// A longer table of constants is kept in rows of four. Debian 12's RADV takes time that grows with the
// square of an initialiser's elements, and minutes for ten thousand.
const maxScalarTable = 1024

type object struct {
	resource uint32
	cells    uint32 // a private object has one more, which takes the accesses out of bounds
	cell     uint64 // in bytes
	unit     uint64 // the bytes that an offset counts: a cell's, or 1 in an object declared as bytes
	constant bool
}

// objectOf returns the object that a pointer is in, and declares it if it is new.
func (l *operandLifter) objectOf(pointer dxil.ValueID) *object {
	v := &l.values.values[pointer]
	if v.target != 0 && l.m.TypeOf(pointer).Kind == dxil.PointerType {
		return &l.objects[v.target-1]
	}
	origins := l.originsOf(pointer)
	if len(origins) > 1 {
		l.unsupported("a pointer may be in any of several variables")
	}
	if len(origins) == 0 || l.m.TypeOf(pointer).Kind != dxil.PointerType || l.m.TypeOf(origins[0].id).Kind != dxil.PointerType {
		l.d3d.Malformed("a pointer does not come from a variable")
	}
	origin := &l.values.values[origins[0].id]
	if origin.target == 0 {
		l.objects = append(l.objects, l.declareObject(origins[0].id))
		origin.target = uint32(len(l.objects))
	}
	v.target = origin.target
	return &l.objects[v.target-1]
}

func (l *operandLifter) declareObject(id dxil.ValueID) object {
	v, pointer := &l.m.Values[id], l.m.TypeOf(id)
	contents := l.types[pointer.Element]
	switch {
	case id == l.payloadGlobal:
		return l.payloadObject(&contents)
	case v.Kind == dxil.Global && pointer.Count == dxil.GroupShared:
		if !l.m.Stage.HasWorkgroups() {
			l.d3d.OnlyIn(contract.Compute)
		}
		o := l.layOut(&contents)
		l.d3d.DescribeShared(alignUp(uint64(o.cells)*o.cell, 4))
		o.resource = l.d3d.AddResource(o.describe(ir.Shared))
		return o
	case v.Kind == dxil.Global:
		return l.privateObject(&contents, v)
	case v.Kind == dxil.Result:
		in := &l.m.Insts[v.Bits]
		if op, isOperation := l.m.Opcode(in); isOperation && op == dxil.OpGetMeshPayload {
			return l.payloadObject(&contents)
		}
		if in.Op == dxil.Alloca {
			contents.size *= uint64(l.constantWord(l.m.Args(in)[0]))
			return l.privateObject(&contents, nil)
		}
	}
	l.d3d.Malformed("a pointer does not come from a variable")
	return object{}
}

func (l *operandLifter) layOut(contents *typeInfo) object {
	if contents.size > maxPrivateBytes {
		l.d3d.Refuse(contract.TooLarge, "a variable has more than %d KiB", maxPrivateBytes>>10)
	}
	o := object{cell: contents.cell, unit: contents.cell}
	if o.unit == 1 || contents.size == 0 {
		o.cell = 4
	}
	o.unit = min(o.unit, o.cell)
	o.cells = uint32(max(alignUp(contents.size, o.cell)/o.cell, 1))
	return o
}

func (o *object) describe(space ir.Space) ir.Resource {
	return ir.Resource{Space: space, Length: o.cells, Narrow: o.cell == 2, Wide: o.cell == 8}
}

func (l *operandLifter) privateObject(contents *typeInfo, global *dxil.Value) object {
	o := l.layOut(contents)
	l.privateBytes += contents.size
	if l.privateBytes > maxPrivateBytes {
		l.d3d.Refuse(contract.TooLarge, "its private arrays and tables have more than %d KiB", maxPrivateBytes>>10)
	}
	r := o.describe(ir.Private)
	r.Length, r.Float = o.cells+1, !contents.notFloat
	if global != nil && global.Bits != 0 && l.m.Values[global.Bits-1].Kind != dxil.Undefined {
		o.constant = global.ReadOnly
		r.Filled, r.Start = true, uint32(len(l.b.Data))
		l.b.Data = append(l.b.Data, make([]uint32, uint64(r.Length)*max(o.cell/4, 1))...)
		l.fill(&o, l.b.Data[r.Start:], dxil.ValueID(global.Bits-1), 0, dxil.MaxTypeDepth)
	}
	if o.constant && o.cell == 4 && o.cells > maxScalarTable {
		l.b.Data = append(l.b.Data, 0, 0, 0)
		r = ir.Resource{Space: ir.Table, Float: r.Float, Start: r.Start, Length: o.cells/4 + 1}
	}
	o.resource = l.d3d.AddResource(r)
	return o
}

// fill writes a constant at a byte offset in an object's data, which starts as zeros.
func (l *operandLifter) fill(o *object, data []uint32, id dxil.ValueID, offset uint64, depth int) {
	v, t := &l.m.Values[id], l.m.TypeOf(id)
	l.spend(1)
	switch {
	case v.Kind == dxil.Zero || v.Kind == dxil.Undefined:
	case v.Kind == dxil.Number:
		l.fillNumber(o, data, l.numberBits(t, v.Bits), offset, l.types[v.Type].size)
	case v.Kind == dxil.Data:
		size := l.types[t.Element].size
		l.spend(len(l.m.Parts(v)))
		for i := range len(l.m.Parts(v)) / 2 {
			l.fillNumber(o, data, l.dataBits(v, i), offset+uint64(i)*size, size)
		}
	case v.Kind == dxil.Aggregate && depth > 0:
		for _, member := range l.m.Parts(v) {
			info := l.infoOf(member)
			offset = alignUp(offset, info.align)
			l.fill(o, data, member, offset, depth-1)
			offset += info.size
		}
	default:
		l.d3d.Malformed("a variable starts as something other than numbers")
	}
}

func (l *operandLifter) fillNumber(o *object, data []uint32, number, offset, size uint64) {
	if size > 8 || offset+size > uint64(o.cells)*o.cell {
		l.d3d.Malformed("a variable is smaller than what it starts as")
	}
	perWord := min(o.cell, 4)
	for i := range size {
		at := offset + i
		data[at/perWord] |= uint32(uint8(number>>(8*i))) << (8 * (at % perWord))
	}
}

func (l *operandLifter) memoryInstruction(in *dxil.Inst, args []dxil.ValueID) {
	switch in.Op {
	case dxil.Alloca:
		l.defineScalar(l.b.U32(0))
	case dxil.ElementPointer:
		l.defineScalar(l.elementPointer(args, l.scalar(args[0])))
	case dxil.Load:
		o, offset, info := *l.objectOf(args[0]), l.scalar(args[0]), l.usableInfo(in.Result)
		var parts tuple
		offsets := l.partOffsets(&o, offset, info)
		for i, at := range offsets[:info.count] {
			if l.usedParts()>>i&1 != 0 {
				parts[i] = l.loadScalar(&o, at, info.parts[i])
			}
		}
		l.define(&parts)
	case dxil.Store:
		l.store(args[0], args[1])
	default:
		l.atomicInstruction(in, args)
	}
}

// store takes a whole array of undef or of zeros too, however long. Before Shader Model 6.6, that is how
// DXC marks where a variable's life starts and ends.
func (l *operandLifter) store(pointer, x dxil.ValueID) {
	b, o, offset := &l.b, *l.objectOf(pointer), l.scalar(pointer)
	switch info, kind := l.infoOf(x), l.m.Values[x].Kind; {
	case info.count == 0 && kind == dxil.Undefined:
	case info.count == 0 && kind == dxil.Zero && info.size%o.cell == 0:
		zero := b.Zero(b.Resources[o.resource].Word())
		l.eachCell(&o, offset, o.cell, uint32(min(info.size/o.cell, uint64(o.cells))), func(_, at ir.Value) {
			l.storeScalar(&o, at, zero)
		})
	default:
		offsets := l.partOffsets(&o, offset, l.usableInfo(x))
		for i, at := range offsets[:info.count] {
			l.storeScalar(&o, at, l.part(x, i))
		}
	}
}

// eachCell builds a loop over count cells of some bytes each, from an offset in an object on. The body gets
// each cell's number and its offset.
func (l *operandLifter) eachCell(o *object, start ir.Value, bytes uint64, count uint32, body func(number, offset ir.Value)) {
	b, counter := &l.b, l.b.NewVars(1)
	loop := b.Loop([]ir.Carried{{Var: counter, Type: ir.U32}})
	number := b.Get(counter)
	b.If(b.BinaryImm(ir.OpGeU, number, count))
	b.Break(loop)
	b.EndIf()
	body(number, b.Binary(ir.OpAdd, start, b.BinaryImm(ir.OpMul, number, l.units(o, bytes))))
	b.Set(counter, b.BinaryImm(ir.OpAdd, number, 1))
	b.EndLoop()
}

// partOffsets returns the offset of each part of a value that is in memory.
func (l *operandLifter) partOffsets(o *object, offset ir.Value, info *typeInfo) (offsets tuple) {
	if info.size == 0 {
		l.unsupported("a handle or a pointer is kept in memory")
	}
	bytes := uint64(0)
	for i, t := range info.parts[:info.count] {
		bytes = alignUp(bytes, l.bytesOf(t))
		offsets[i] = l.b.BinaryImm(ir.OpAdd, offset, l.units(o, bytes))
		bytes += l.bytesOf(t)
	}
	return offsets
}

func (l *operandLifter) units(o *object, bytes uint64) uint32 {
	if bytes%o.unit != 0 {
		l.unsupported("it addresses a part of one of its variable's scalars")
	}
	return uint32(bytes / o.unit)
}

// elementPointer adds to an offset what the indices after a pointer say.
func (l *operandLifter) elementPointer(args []dxil.ValueID, offset ir.Value) ir.Value {
	b, o, t := &l.b, *l.objectOf(args[0]), l.m.TypeOf(args[0])
	var fixed uint32
	for _, index := range args[1:] {
		number, isConstant := l.m.Int(index)
		member, exists := l.m.Member(t, number)
		switch {
		case t.Kind == dxil.PointerType:
			member = t.Element
		case !exists || t.Kind == dxil.StructType && !isConstant:
			l.d3d.Malformed("an index names a member that does not exist")
		}
		switch size := l.types[member].size; {
		case t.Kind == dxil.StructType:
			fixed += l.units(&o, l.memberOffset(t, int(number)))
		case isConstant && number == 0:
		case isConstant:
			fixed += uint32(number) * l.units(&o, size)
		default:
			offset = b.Binary(ir.OpAdd, offset, b.BinaryImm(ir.OpMul, l.index(index), l.units(&o, size)))
		}
		t = &l.m.Types[member]
	}
	return b.BinaryImm(ir.OpAdd, offset, fixed)
}

func (l *operandLifter) constantPointer(id dxil.ValueID, depth int) ir.Value {
	v := &l.m.Values[id]
	args := l.m.Parts(v)
	l.spend(len(args))
	for i, arg := range args {
		if _, isNumber := l.m.Int(arg); i > 0 && !isNumber || i == 0 && l.m.TypeOf(arg).Kind != dxil.PointerType {
			l.d3d.Malformed("a constant expression is not a pointer and numbers")
		}
	}
	offset := l.constantPart(args[0], 0, depth-1)
	if dxil.Op(v.Bits) == dxil.Cast {
		return offset
	}
	return l.elementPointer(args, offset)
}

// cellsAt returns the first cell of a scalar at an offset, and how many it has.
func (l *operandLifter) cellsAt(o *object, offset ir.Value, t ir.Type) (first ir.Value, count int) {
	if l.bytesOf(t) < o.cell {
		l.unsupported("it addresses a part of one of its variable's scalars")
	}
	return l.b.BinaryImm(ir.OpShrU, offset, uint32(bits.TrailingZeros64(o.cell/o.unit))), int(l.bytesOf(t) / o.cell)
}

// isStoredWider reports whether a scalar has more bits in memory than in the IR.
func (l *operandLifter) isStoredWider(t ir.Type) bool { return uint64(t.Bits()) < 8*l.bytesOf(t) }

func (l *operandLifter) loadScalar(o *object, offset ir.Value, t ir.Type) ir.Value {
	b := &l.b
	first, count := l.cellsAt(o, offset, t)
	var cells [4]ir.Value
	for i := range count {
		cells[i] = l.loadCell(o, b.BinaryImm(ir.OpAdd, first, uint32(i)))
	}
	if l.isStoredWider(t) {
		return l.fromWord(t, b.Bitcast(ir.U32, b.Vector(cells[:count]...)))
	}
	return b.Bitcast(t, b.Vector(cells[:count]...))
}

func (l *operandLifter) loadCell(o *object, cell ir.Value) ir.Value {
	b := &l.b
	r := &b.Resources[o.resource]
	if known, ok := b.Const(cell); ok && o.constant && !r.Wide {
		return b.ConstOf(r.Word(), uint64(b.Data[r.Start+min(uint32(known), o.cells)]))
	}
	handle := b.Handle(o.resource, ir.None, 0)
	if r.Space == ir.Table {
		cell = b.BinaryImm(ir.OpMinU, cell, o.cells)
		return l.pick(b.LoadRow(handle, b.BinaryImm(ir.OpShrU, cell, 2), ir.Unchecked), b.BinaryImm(ir.OpAnd, cell, 3))
	}
	if r.Space != ir.Private {
		return b.Load(handle, cell, 1, ir.CheckEach)
	}
	loaded := b.Load(handle, b.BinaryImm(ir.OpMinU, cell, o.cells), 1, ir.Unchecked)
	if o.constant { // nothing has written the spare cell
		return loaded
	}
	return b.Select(b.BinaryImm(ir.OpLtU, cell, o.cells), loaded, b.Zero(r.Word()))
}

func (l *operandLifter) checkWritable(o *object) {
	if o.constant || l.b.Resources[o.resource].Space == ir.Payload && l.m.Stage == contract.Mesh {
		l.d3d.Malformed("it writes to memory that is only for reading")
	}
}

func (l *operandLifter) storeScalar(o *object, offset, x ir.Value) {
	b, t := &l.b, l.b.Type(x)
	l.checkWritable(o)
	first, count := l.cellsAt(o, offset, t)
	if l.isStoredWider(t) {
		x = l.toWord(x, false)
	}
	r, handle := &b.Resources[o.resource], b.Handle(o.resource, ir.None, 0)
	cells := b.Bitcast(r.Word().Vec(count), x)
	if r.Space != ir.Private {
		b.Store(handle, first, cells, ir.CheckEach)
		return
	}
	for i := range count {
		cell := b.BinaryImm(ir.OpMinU, b.BinaryImm(ir.OpAdd, first, uint32(i)), o.cells)
		b.Store(handle, cell, b.Extract(cells, i), ir.Unchecked)
	}
}

// atomicUpdates is in the order of dxil.AtomicNames. A subtraction adds the negative, and DXIL has no nand.
var atomicUpdates = [...]ir.Op{
	ir.OpAtomicExchange, ir.OpAtomicAdd, ir.OpAtomicAdd, ir.OpAtomicAnd, ir.OpNop, ir.OpAtomicOr, ir.OpAtomicXor,
	ir.OpAtomicMaxS, ir.OpAtomicMinS, ir.OpAtomicMaxU, ir.OpAtomicMinU,
}

func (l *operandLifter) atomicInstruction(in *dxil.Inst, args []dxil.ValueID) {
	const subtracts = 2
	b, o := &l.b, *l.objectOf(args[0])
	l.checkWritable(&o)
	r := b.Resources[o.resource]
	op, x := atomicUpdates[in.Variant], l.scalar(args[len(args)-1])
	if r.Space == ir.Private || r.Narrow || b.Type(x) != r.Word() || op == ir.OpNop {
		l.unsupported("an atomic must be one of HLSL's, on a whole 32-bit or 64-bit scalar of shared memory")
	}
	cell, _ := l.cellsAt(&o, l.scalar(args[0]), r.Word())
	handle := b.Handle(o.resource, ir.None, 0)
	if in.Op == dxil.CompareExchange {
		expected := l.typed(args[1], r.Word())
		old := b.Atomic(ir.OpAtomicCompareExchange, handle, cell, x, expected, ir.CheckWhole)
		l.define(&tuple{old, b.Binary(ir.OpEq, old, expected)})
		return
	}
	if in.Variant == subtracts {
		x = b.Unary(ir.OpNeg, x)
	}
	l.defineScalar(b.Atomic(op, handle, cell, x, ir.None, ir.CheckWhole))
}
