package dxil

import "shadercache/translator/contract"

// The records of the block of types.
const (
	typeCount       = 1
	typeVoid        = 2
	typeFloat       = 3
	typeDouble      = 4
	typeLabel       = 5
	typeOpaque      = 6
	typeInteger     = 7
	typePointer     = 8
	typeHalf        = 10
	typeArray       = 11
	typeVector      = 12
	typeMetadata    = 16
	typeStruct      = 18
	typeStructName  = 19
	typeNamedStruct = 20
	typeFunction    = 21
)

func (m *Module) typeID(number uint64) TypeID {
	if number >= uint64(len(m.Types)) {
		m.malformed("a type is used before it is defined")
	}
	return TypeID(number)
}

func (m *Module) readTypes() {
	for code := range m.records {
		switch code {
		case typeCount:
		case typeStructName:
			m.structName = m.keepText(m.r.Operands)
		default:
			m.addType(m.readType(code))
		}
	}
}

func (m *Module) readType(code uint32) Type {
	switch code {
	case typeVoid:
		return Type{Kind: VoidType}
	case typeHalf:
		return Type{Kind: FloatType, Count: 16}
	case typeFloat:
		return Type{Kind: FloatType, Count: 32}
	case typeDouble:
		return Type{Kind: FloatType, Count: 64}
	case typeInteger:
		return Type{Kind: IntType, Count: m.narrow(m.fields(1)[0])}
	case typeLabel, typeMetadata, typeOpaque:
		m.structName = span{}
		return Type{Kind: OtherType}
	case typePointer:
		fields := m.fields(2)
		return Type{Kind: PointerType, Element: m.typeID(fields[0]), Count: m.narrow(fields[1])}
	case typeArray:
		fields := m.fields(2)
		return Type{Kind: ArrayType, Count: m.narrow(fields[0]), Element: m.typeID(fields[1])}
	case typeVector:
		fields := m.fields(2)
		return Type{Kind: VectorType, Count: m.narrow(fields[0]), Element: m.typeID(fields[1])}
	case typeStruct:
		return Type{Kind: StructType, members: m.keepList(m.fields(1)[1:])}
	case typeNamedStruct:
		name := m.structName
		m.structName = span{}
		return Type{Kind: StructType, members: m.keepList(m.fields(1)[1:]), name: name}
	case typeFunction:
		fields := m.fields(2)
		return Type{Kind: FunctionType, Element: m.typeID(fields[1]), members: m.keepList(fields[2:])}
	}
	m.malformed("DXIL has no type of code %d", code)
	return Type{}
}

func (m *Module) addType(t Type) TypeID {
	m.limit("types", len(m.Types)+1, MaxTypes)
	if t.Kind >= PointerType && t.Kind <= VectorType || t.Kind == FunctionType {
		t.depth = m.Types[t.Element].depth + 1
	}
	for _, member := range m.list(t.members) {
		t.depth = max(t.depth, m.Types[m.typeID(uint64(member))].depth+1)
	}
	if t.depth > MaxTypeDepth {
		m.refuse(contract.TooLarge, "types nest more than %d deep", MaxTypeDepth)
	}
	m.Types = append(m.Types, t)
	return TypeID(len(m.Types) - 1)
}

// A derivedType is one that a record implies and does not name: a pointer, i1, or the pair that a
// compare-exchange gives. So two equal types may have different ids.
type derivedType struct {
	kind    TypeKind
	count   uint32
	element TypeID
}

func (m *Module) derive(key derivedType) TypeID {
	if id, known := m.derived[key]; known {
		return id
	}
	t := Type{Kind: key.kind, Count: key.count, Element: key.element}
	if key.kind == StructType {
		t.members = m.keepList([]uint64{uint64(key.element), uint64(m.boolType())})
	}
	if m.derived == nil {
		m.derived = map[derivedType]TypeID{}
	}
	m.derived[key] = m.addType(t)
	return m.derived[key]
}

func (m *Module) boolType() TypeID { return m.derive(derivedType{kind: IntType, count: 1}) }

// Member returns the type of a member of a struct, an array or a vector.
func (m *Module) Member(t *Type, index uint64) (member TypeID, ok bool) {
	switch {
	case t.Kind == ArrayType || t.Kind == VectorType:
		return t.Element, true
	case t.Kind == StructType && index < uint64(t.members.length):
		return m.Members(t)[index], true
	}
	return 0, false
}
