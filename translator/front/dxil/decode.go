package dxil

import (
	"math"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/dxil/bitcode"
)

// The blocks of an LLVM module.
const (
	moduleBlock         = 8
	attributeListBlock  = 9
	attributeGroupBlock = 10
	constantBlock       = 11
	functionBlock       = 12
	symbolBlock         = 14
	metadataBlock       = 15
	attachmentBlock     = 16
	typeBlock           = 17
)

func (m *Module) offset() int { return m.base + m.r.Offset }

func (m *Module) refuse(kind contract.RefusalKind, format string, args ...any) {
	panic(contract.Refuse(kind, m.offset(), "", format, args...))
}

func (m *Module) malformed(format string, args ...any) { m.refuse(contract.Malformed, format, args...) }

func (m *Module) limit(what string, count, most int) {
	if count > most {
		m.refuse(contract.TooLarge, "more than %d %s", most, what)
	}
}

// next returns the next entry of the innermost block.
func (m *Module) next() bitcode.Entry {
	entry := m.r.Next()
	if err := m.r.Err(); err != nil {
		kind := contract.Malformed
		if err.TooLarge {
			kind = contract.TooLarge
		}
		panic(contract.Refuse(kind, m.base+err.Offset, "", "%s", err.Reason))
	}
	if len(m.operands) > MaxOperands {
		m.limit("operands", len(m.operands), MaxOperands)
	}
	return entry
}

// records enters the block just found, and yields the code of each record. It skips inner blocks.
func (m *Module) records(yield func(code uint32) bool) {
	m.r.Enter()
	for entry := m.next(); entry != bitcode.End; entry = m.next() {
		if entry == bitcode.Block {
			m.r.Skip()
		} else if !yield(m.r.Code) {
			return
		}
	}
}

// fields returns the record's operands, of which there must be so many at least.
func (m *Module) fields(least int) []uint64 {
	if len(m.r.Operands) < least {
		m.malformed("a record has too few operands")
	}
	return m.r.Operands
}

func (m *Module) narrow(number uint64) uint32 {
	if number > math.MaxUint32 {
		m.malformed("a count or an index has over 32 bits")
	}
	return uint32(number)
}

func (m *Module) keepText(characters []uint64) span {
	m.limit("bytes of names", len(m.text), MaxSize)
	s := span{uint32(len(m.text)), uint32(len(characters))}
	for _, c := range characters {
		m.text = append(m.text, byte(c))
	}
	return s
}

func (m *Module) keepList(numbers []uint64) span {
	s := span{uint32(len(m.operands)), uint32(len(numbers))}
	for _, n := range numbers {
		m.operands = append(m.operands, m.narrow(n))
	}
	return s
}

func spells(characters []uint64, text string) bool {
	if len(characters) != len(text) {
		return false
	}
	for i, c := range characters {
		if c != uint64(text[i]) {
			return false
		}
	}
	return true
}

func (m *Module) readModule(code []byte) {
	m.r.Reset(code)
	for entry := m.next(); entry != bitcode.Block || m.r.Code != moduleBlock; entry = m.next() {
		if entry != bitcode.Block {
			m.malformed("the bitcode has no module")
		}
		m.r.Skip()
	}
	m.r.Enter()
	for entry := m.next(); entry != bitcode.End; entry = m.next() {
		if entry == bitcode.Record {
			m.moduleRecord()
		} else {
			m.moduleBlock()
		}
	}
	if m.firstLocal == 0 {
		m.malformed("the module has no code")
	}
	if slices.ContainsFunc(m.Functions, func(f Function) bool { return f.defined && f.Blocks == 0 }) {
		m.malformed("a function lacks its body")
	}
	m.checkNodes()
}

func (m *Module) moduleBlock() {
	switch m.r.Code {
	case attributeGroupBlock:
		m.readAttributeGroups()
	case attributeListBlock:
		for range m.records {
			m.limit("attribute lists", len(m.lists), MaxTypes)
			m.lists = append(m.lists, m.keepList(m.r.Operands))
		}
	case typeBlock:
		m.readTypes()
	case constantBlock:
		m.beforeCode()
		m.readConstants()
	case metadataBlock:
		m.readMetadata()
	case symbolBlock:
		m.readSymbols()
	case functionBlock:
		m.readFunction()
	default:
		m.r.Skip()
	}
}

func (m *Module) beforeCode() {
	if m.firstLocal != 0 {
		m.malformed("a global value follows a function's body")
	}
}

func (m *Module) moduleRecord() {
	const version, global, function, alias = 1, 7, 8, 9
	switch m.r.Code {
	case version:
		if number := m.fields(1)[0]; number != 1 {
			m.malformed("the module has version %d, and DXIL's is 1", number)
		}
	case global:
		m.beforeCode()
		m.readGlobal(m.fields(3))
	case function:
		m.beforeCode()
		m.declareFunction(m.fields(5))
	case alias:
		m.malformed("DXIL has no aliases")
	}
}

func (m *Module) addValue(v Value) ValueID {
	m.limit("values", len(m.Values)+1, MaxValues)
	m.Values = append(m.Values, v)
	return ValueID(len(m.Values) - 1)
}

// absolute returns the value that has one of LLVM's numbers. It may be yet to come.
func (m *Module) absolute(number uint64) ValueID {
	if number >= uint64(m.globals) {
		number += uint64(m.firstLocal - m.globals)
	}
	m.highest = max(m.highest, min(number, MaxValues)+1)
	return ValueID(number)
}

// checkReferences makes sure that every value that was named has come.
func (m *Module) checkReferences() {
	if m.highest > uint64(len(m.Values)) {
		m.malformed("an operand names a value that does not exist")
	}
}

func (m *Module) readGlobal(fields []uint64) {
	const isConstant, namesContents = 1, 2
	t, flags, initialiser := m.typeID(fields[0]), fields[1], fields[2]
	if flags&namesContents != 0 {
		t = m.derive(derivedType{PointerType, m.narrow(flags >> 2), t})
	}
	if m.Types[t].Kind != PointerType {
		m.malformed("a global is not a pointer")
	}
	if initialiser != 0 {
		m.absolute(initialiser - 1)
	}
	m.addValue(Value{Kind: Global, ReadOnly: flags&isConstant != 0, Type: t, Bits: initialiser})
}

func (m *Module) declareFunction(fields []uint64) {
	t, isDeclaration, attributes := m.typeID(fields[0]), fields[2] != 0, fields[4]
	if m.Types[t].Kind == PointerType {
		t = m.Types[t].Element
	}
	if m.Types[t].Kind != FunctionType || attributes > uint64(len(m.lists)) {
		m.malformed("a function has a bad type or bad attributes")
	}
	m.limit("functions", len(m.Functions), MaxTypes)
	f := Function{defined: !isDeclaration}
	f.Value = m.addValue(Value{Kind: Callee, Type: t, Bits: uint64(len(m.Functions))})
	if f.defined && attributes != 0 {
		m.applyAttributes(&f, m.list(m.lists[attributes-1]))
	}
	m.Functions = append(m.Functions, f)
}

func (m *Module) readSymbols() {
	const valueName = 1
	for code := range m.records {
		if code != valueName {
			continue
		}
		fields := m.fields(1)
		if fields[0] >= uint64(len(m.Values)) {
			m.malformed("a name is for a value that does not exist")
		}
		if v := &m.Values[fields[0]]; v.Kind == Global || v.Kind == Callee {
			v.parts = m.keepText(fields[1:])
		}
	}
}

// An attributeGroup has what matters of a set of attributes. Only groups that have any are kept.
type attributeGroup struct {
	id        uint64
	denormals DenormalMode
	helpers   bool
}

const maxAttributeGroups = 64

func (m *Module) readAttributeGroups() {
	const flag, number, key, keyAndValue = 0, 1, 3, 4
	for range m.records {
		group, rest := attributeGroup{id: m.fields(2)[0]}, m.r.Operands[2:]
		for len(rest) > 0 {
			var name, value []uint64
			switch kind := rest[0]; kind {
			case flag, number:
				rest = rest[min(2+int(kind), len(rest)):]
			case key:
				name, rest = cutAtZero(rest[1:])
			case keyAndValue:
				name, rest = cutAtZero(rest[1:])
				value, rest = cutAtZero(rest)
			default:
				m.malformed("an attribute is of the undefined kind %d", kind)
			}
			group.set(name, value)
		}
		if group != (attributeGroup{id: group.id}) {
			m.limit("groups of Direct3D's attributes", len(m.attributes), maxAttributeGroups)
			m.attributes = append(m.attributes, group)
		}
	}
}

func cutAtZero(numbers []uint64) (before, after []uint64) {
	if at := slices.Index(numbers, 0); at >= 0 {
		return numbers[:at], numbers[at+1:]
	}
	return numbers, nil
}

func (g *attributeGroup) set(name, value []uint64) {
	switch isDenormals := spells(name, "fp32-denorm-mode"); {
	case isDenormals && spells(value, "preserve"):
		g.denormals = PreserveDenormals
	case isDenormals && spells(value, "ftz"):
		g.denormals = FlushDenormals
	case spells(name, "waveops-include-helper-lanes"):
		g.helpers = true
	}
}

func (m *Module) applyAttributes(f *Function, groups []uint32) {
	m.limit("groups in a function's attributes", len(groups), maxAttributeGroups)
	for _, g := range m.attributes {
		if slices.Contains(groups, uint32(g.id)) {
			f.Denormals = max(f.Denormals, g.denormals)
			f.WavesIncludeHelpers = f.WavesIncludeHelpers || g.helpers
		}
	}
}
