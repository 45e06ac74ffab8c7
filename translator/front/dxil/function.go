package dxil

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/dxil/bitcode"
)

// The records of a function's block.
const (
	recordBlockCount      = 1
	recordBinary          = 2
	recordCast            = 3
	recordExtractElement  = 6
	recordInsertElement   = 7
	recordReturn          = 10
	recordBranch          = 11
	recordSwitch          = 12
	recordUnreachable     = 15
	recordPhi             = 16
	recordAlloca          = 19
	recordLoad            = 20
	recordExtractValue    = 26
	recordInsertValue     = 27
	recordCompare         = 28
	recordSelect          = 29
	recordSameLocation    = 33
	recordCall            = 34
	recordLocation        = 35
	recordAtomicUpdate    = 38
	recordAtomicLoad      = 41
	recordElementPointer  = 43
	recordStore           = 44
	recordAtomicStore     = 45
	recordCompareExchange = 46
)

// readFunction reads the body of the next function that has one.
func (m *Module) readFunction() {
	for m.nextBody < len(m.Functions) && !m.Functions[m.nextBody].defined {
		m.nextBody++
	}
	if m.nextBody == len(m.Functions) {
		m.malformed("there are more bodies than functions")
	}
	f := &m.Functions[m.nextBody]
	m.nextBody++
	m.checkReferences()
	if m.firstLocal == 0 {
		m.globals = uint32(len(m.Values))
	}
	m.firstLocal, f.FirstBlock = uint32(len(m.Values)), uint32(len(m.Blocks))
	for _, t := range m.Members(m.TypeOf(f.Value)) {
		m.addValue(Value{Kind: Parameter, Type: t})
	}

	firstInst := len(m.Insts)
	blockStart := firstInst
	m.r.Enter()
	for entry := m.next(); entry != bitcode.End; entry = m.next() {
		if entry == bitcode.Block {
			m.functionBlock(firstInst)
		} else if m.instruction() {
			m.Blocks = append(m.Blocks, Block{uint32(blockStart), uint32(len(m.Insts))})
			blockStart = len(m.Insts)
		}
	}
	f.Blocks = uint32(len(m.Blocks)) - f.FirstBlock
	if f.Blocks == 0 || blockStart != len(m.Insts) {
		m.malformed("a function ends inside a block")
	}
	m.checkReferences()
	for i := range m.Insts[firstInst:] {
		in := &m.Insts[firstInst+i]
		namesBlocks := in.Op == Phi || in.Op == Branch || in.Op == Switch
		if namesBlocks && slices.ContainsFunc(m.Numbers(in), func(block uint32) bool { return block >= f.Blocks }) {
			malformedAt(int(in.Offset), "an instruction names a block that does not exist")
		}
	}
}

func (m *Module) functionBlock(firstInst int) {
	switch m.r.Code {
	case constantBlock:
		m.readConstants()
	case attachmentBlock:
		m.readAttachments(m.Insts[firstInst:])
	default:
		m.r.Skip()
	}
}

// readAttachments finds dx.precise. A record is an instruction, then pairs of a kind and a node;
// one with pairs alone is for the function.
func (m *Module) readAttachments(insts []Inst) {
	for range m.records {
		fields := m.r.Operands
		if len(fields)%2 == 0 {
			continue
		}
		if fields[0] >= uint64(len(insts)) {
			m.malformed("metadata is attached to an instruction that does not exist")
		}
		for i := 1; i < len(fields); i += 2 {
			if m.preciseKind != 0 && fields[i] == m.preciseKind-1 {
				insts[fields[0]].Precise = true
			}
		}
	}
}

// A record is an instruction's fields that are yet to be read.
type record struct {
	*Module
	rest []uint64
}

func (r *record) number() uint64 {
	if len(r.rest) == 0 {
		r.malformed("an instruction has too few operands")
	}
	n := r.rest[0]
	r.rest = r.rest[1:]
	return n
}

// variant reads a number that must be at most some last one.
func (r *record) variant(last uint8) uint8 {
	n := r.number()
	if n > uint64(last) {
		r.malformed("an instruction has the undefined variant %d", n)
	}
	return uint8(n)
}

// relative returns the value so far back from the next one. LLVM counts modulo 2³².
func (r *record) relative(distance uint64) ValueID {
	next := uint32(len(r.Values)) - r.firstLocal + r.globals
	return r.absolute(uint64(next - uint32(distance)))
}

// operand reads a value whose type the instruction implies.
func (r *record) operand() ValueID {
	v := r.relative(r.number())
	r.operands = append(r.operands, v)
	return v
}

// typedOperand reads a value, and returns its type, which follows if the value is yet to come.
func (r *record) typedOperand() TypeID {
	if v := r.operand(); int(v) < len(r.Values) {
		return r.Values[v].Type
	}
	return r.typeID(r.number())
}

// plain adds a block or an index, after all the operands.
func (r *record) plain(in *Inst, number uint64) {
	r.operands = append(r.operands, r.narrow(number))
	in.more++
}

// noResult is the type of an instruction that defines no value.
const noResult = ^TypeID(0)

// instruction reads a record of a function, and reports whether it ends a block.
func (m *Module) instruction() bool {
	code := m.r.Code
	if code == recordBlockCount || code == recordLocation || code == recordSameLocation {
		return false
	}
	m.limit("instructions", len(m.Insts)+1, MaxInstructions)
	m.Insts = append(m.Insts, Inst{Result: NoValue, Offset: uint32(m.offset()), args: span{start: uint32(len(m.operands))}})
	in, r := &m.Insts[len(m.Insts)-1], record{m, m.r.Operands}
	t := r.read(code, in)
	in.args.length = uint32(len(m.operands)) - in.args.start - in.more
	if in.Op == CompareExchange { // only now, since a new type adds to the operands
		t = m.derive(derivedType{kind: StructType, element: t})
	}
	if t != noResult {
		in.Result = m.addValue(Value{Kind: Result, Type: t, Bits: uint64(len(m.Insts) - 1)})
	}
	return in.Op >= Return
}

// read fills in an instruction, and returns the type of its result.
func (r *record) read(code uint32, in *Inst) TypeID {
	const fast = 1
	switch code {
	case recordCall:
		return r.call(in)
	case recordBinary:
		t := r.typedOperand()
		r.operand()
		in.Op, in.Variant = Binary, r.variant(Xor)
		in.Precise = r.Types[t].Kind == FloatType && (len(r.rest) == 0 || r.rest[0]&fast == 0)
		return t
	case recordCast:
		r.typedOperand()
		t := r.typeID(r.number())
		in.Op, in.Variant = Cast, r.variant(AddrSpaceCast)
		return t
	case recordCompare:
		r.typedOperand()
		r.operand()
		in.Op, in.Variant = Compare, r.variant(SLessEqual)
		return r.boolType()
	case recordSelect:
		in.Op = Select
		t := r.typedOperand()
		r.operand()
		r.typedOperand()
		args := r.operands[in.args.start:]
		args[0], args[1], args[2] = args[2], args[0], args[1]
		return t
	case recordPhi:
		return r.phi(in)
	case recordExtractValue, recordInsertValue, recordExtractElement, recordInsertElement:
		return r.aggregate(code, in)
	case recordReturn, recordBranch, recordSwitch, recordUnreachable:
		r.terminator(code, in)
		return noResult
	}
	return r.memory(code, in)
}

func (r *record) call(in *Inst) TypeID {
	const namesType = 1 << 15
	in.Op = Call
	r.number() // the attributes
	if convention := r.number(); convention&namesType != 0 {
		r.number()
	}
	callee := r.operand()
	if int(callee) >= len(r.Values) || r.Values[callee].Kind != Callee {
		r.malformed("a call is not to a function")
	}
	t := r.TypeOf(callee)
	if len(r.rest) != int(t.members.length) {
		r.malformed("a call has the wrong number of arguments")
	}
	for i, distance := range r.rest {
		argument := callee // stands in for metadata, which only debugging intrinsics take
		if r.Types[r.Members(t)[i]].Kind != OtherType {
			argument = r.relative(distance)
		}
		r.operands = append(r.operands, argument)
	}
	if r.Types[t.Element].Kind == VoidType {
		return noResult
	}
	return t.Element
}

func (r *record) phi(in *Inst) TypeID {
	in.Op = Phi
	t := r.typeID(r.number())
	if len(r.rest)%2 != 0 {
		r.malformed("a phi has a value without a block")
	}
	for i := 0; i < len(r.rest); i += 2 {
		r.operands = append(r.operands, r.relative(signed(r.rest[i])))
	}
	for i := 1; i < len(r.rest); i += 2 {
		r.plain(in, r.rest[i])
	}
	return t
}

func (r *record) member(of TypeID, index uint64) TypeID {
	t, ok := r.Member(&r.Types[of], index)
	if !ok {
		r.malformed("an index names a member that does not exist")
	}
	return t
}

func (r *record) aggregate(code uint32, in *Inst) TypeID {
	whole := r.typedOperand()
	switch code {
	case recordExtractElement:
		in.Op = ExtractElement
		r.typedOperand()
		return r.member(whole, 0)
	case recordInsertElement:
		in.Op = InsertElement
		r.operand()
		r.typedOperand()
		return whole
	case recordInsertValue:
		in.Op = InsertValue
		r.typedOperand()
	default:
		in.Op = ExtractValue
	}
	index := r.number()
	if len(r.rest) > 0 {
		r.refuse(contract.Unsupported, "a value of nested aggregates, which only libraries have")
	}
	r.plain(in, index)
	if member := r.member(whole, index); in.Op == ExtractValue {
		return member
	}
	return whole
}

func (r *record) terminator(code uint32, in *Inst) {
	switch fields := r.rest; code {
	case recordReturn:
		in.Op = Return
		if len(fields) > 0 {
			r.typedOperand()
		}
	case recordUnreachable:
		in.Op = Unreachable
	case recordBranch:
		in.Op = Branch
		first := r.number()
		if len(r.rest) == 0 {
			r.plain(in, first)
			return
		}
		second := r.number()
		r.operand()
		r.plain(in, first)
		r.plain(in, second)
	case recordSwitch:
		in.Op = Switch
		if len(fields) < 3 || len(fields)%2 == 0 {
			r.malformed("a switch has a case without a block")
		}
		r.number() // the type
		r.operand()
		for i := 3; i < len(fields); i += 2 {
			r.operands = append(r.operands, r.absolute(uint64(r.narrow(fields[i]))))
		}
		for i := 2; i < len(fields); i += 2 {
			r.plain(in, fields[i])
		}
	}
}

// pointer reads an operand that must be one, and returns its type.
func (r *record) pointer() Type {
	t := r.Types[r.typedOperand()]
	if t.Kind != PointerType {
		r.malformed("an address is not a pointer")
	}
	return t
}

func (r *record) memory(code uint32, in *Inst) TypeID {
	const lastAtomicOp, namesContents = 10, 1 << 6
	switch code {
	case recordAlloca:
		in.Op = Alloca
		t := r.typeID(r.number())
		r.number() // the count's type
		r.operands = append(r.operands, r.absolute(uint64(r.narrow(r.number()))))
		if alignment := r.number(); alignment&namesContents != 0 {
			return r.derive(derivedType{kind: PointerType, element: t})
		}
		return t
	case recordElementPointer:
		return r.elementPointer(in)
	case recordLoad, recordAtomicLoad:
		in.Op = Load
		return r.pointer().Element
	case recordStore, recordAtomicStore:
		in.Op = Store
		r.pointer()
		r.typedOperand()
		return noResult
	case recordAtomicUpdate:
		t := r.pointer().Element
		r.operand()
		in.Op, in.Variant = AtomicUpdate, r.variant(lastAtomicOp)
		return t
	case recordCompareExchange:
		in.Op = CompareExchange
		r.pointer()
		t := r.typedOperand()
		r.operand()
		return t
	}
	r.malformed("DXIL has no instruction of code %d", code)
	return noResult
}

func (r *record) elementPointer(in *Inst) TypeID {
	in.Op = ElementPointer
	r.number() // whether it is in bounds
	r.number() // what the pointer points to
	pointer := r.pointer()
	t := pointer.Element
	for first := true; len(r.rest) > 0; first = false {
		r.typedOperand()
		index := uint64(MaxOperands) // which no struct has
		if v := r.operands[len(r.operands)-1]; int(v) < len(r.Values) && r.Values[v].Kind == Number {
			index = r.Values[v].Bits
		}
		if !first {
			t = r.member(t, index)
		}
	}
	return r.derive(derivedType{PointerType, pointer.Count, t})
}
