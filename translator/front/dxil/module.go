// Package dxil decodes Shader Model 6 shaders: a container, the LLVM 3.7 module in its DXIL part,
// and the entry point that the module's metadata describes. It also lists them.
//
// A decoded [Module] is safe to walk: every type, value, block and node that it names exists, and
// no type holds itself. Whether operands have fitting types is for the lowering to check.
package dxil

import (
	"sort"

	"shadercache/translator/front/dxil/bitcode"
)

// The decoder's limits, beside those of package bitcode.
const (
	MaxSize         = 16 << 20 // bytes in a container
	MaxInstructions = 1 << 20
	MaxValues       = 1 << 21
	MaxOperands     = 1 << 23 // of instructions, constants, types and nodes together
	MaxTypes        = 1 << 16
	MaxTypeDepth    = 64
	MaxNodes        = 1 << 20
)

// A Module is a decoded shader. It keeps its memory from one to the next.
type Module struct {
	Entry

	Types     []Type
	Values    []Value
	Functions []Function
	Blocks    []Block
	Insts     []Inst
	Nodes     []Node

	// CodeOffset is where the DXIL part starts. All offsets are in bytes from the container's start.
	CodeOffset int

	operands   []uint32
	text       []byte
	named      []namedNode
	attributes []attributeGroup
	decoder
}

// A span is a run of Module.operands or Module.text.
type span struct{ start, length uint32 }

func (m *Module) list(s span) []uint32 { return m.operands[s.start:][:s.length] }

func (m *Module) bytes(s span) []byte { return m.text[s.start:][:s.length] }

// A TypeID is an index in Module.Types.
type TypeID = uint32

// A TypeKind is one of LLVM's kinds of type.
type TypeKind uint8

// The values of TypeKind.
const (
	VoidType TypeKind = iota
	IntType
	FloatType
	PointerType
	ArrayType
	VectorType
	StructType
	FunctionType
	OtherType // a label, metadata or an opaque struct
)

// A Type is an LLVM type.
type Type struct {
	Kind TypeKind
	// Count is a number's bits, an array's or a vector's length, or a pointer's address space.
	Count uint32
	// Element is what a pointer, an array or a vector holds, or a function returns.
	Element TypeID

	members span // of a struct; a function's parameters
	name    span
	depth   uint8
}

// GroupShared is the address space of a workgroup's memory.
const GroupShared = 3

// Members returns a struct's members, or a function's parameters.
func (m *Module) Members(t *Type) []TypeID { return m.list(t.members) }

// IsHandle reports whether a type's values name resources.
func (m *Module) IsHandle(t *Type) bool { return string(m.bytes(t.name)) == "dx.types.Handle" }

// A ValueID is an index in Module.Values. Unlike LLVM's numbers, it is unique among all functions.
type ValueID = uint32

// A ValueKind says what defines a value.
type ValueKind uint8

// The values of ValueKind, with what Value.Bits is for each.
const (
	Result     ValueKind = iota // the instruction's index in Module.Insts
	Number                      // its bits, an integer's with the sign extended
	Zero                        // of any type; a null pointer too
	Undefined                   // undef
	Aggregate                   // its Parts are values
	Data                        // an array or a vector whose Parts are numbers, each in two words
	Expression                  // its Parts are the operands of a constant Cast or ElementPointer: that Op
	Global                      // 1 + its initialiser, or 0
	Callee                      // the function's index in Module.Functions
	Parameter
)

// A Value is a constant, a global or a result.
type Value struct {
	Kind     ValueKind
	ReadOnly bool // of a global
	Type     TypeID
	Bits     uint64
	parts    span // a global's or a function's name
}

// Parts returns what a constant is made of.
func (m *Module) Parts(v *Value) []uint32 { return m.list(v.parts) }

// Name returns the name of a global or a function.
func (m *Module) Name(v ValueID) []byte { return m.bytes(m.Values[v].parts) }

// TypeOf returns a value's type.
func (m *Module) TypeOf(v ValueID) *Type { return &m.Types[m.Values[v].Type] }

// Int returns the bits of a constant number.
func (m *Module) Int(v ValueID) (bits uint64, ok bool) {
	value := &m.Values[v]
	return value.Bits, value.Kind == Number
}

// A Function is defined if it has blocks, and is otherwise an operation or an intrinsic.
type Function struct {
	Value      ValueID
	FirstBlock uint32 // in Module.Blocks
	Blocks     uint32

	Denormals           DenormalMode // of 32-bit floats
	WavesIncludeHelpers bool

	defined bool
}

// A DenormalMode is what a function asks for 32-bit denormals.
type DenormalMode uint8

// The values of DenormalMode.
const (
	AnyDenormals DenormalMode = iota
	PreserveDenormals
	FlushDenormals
)

// A Block is a run of Module.Insts, of which the last is a terminator.
type Block struct{ Start, End uint32 }

// NoValue is the result of an instruction that has none.
const NoValue = ^ValueID(0)

// An Inst is an LLVM instruction.
type Inst struct {
	Op      Op
	Variant uint8 // a BinaryOp, CastOp or Predicate, or an index in AtomicNames
	Precise bool  // arithmetic without the fast flag, or an instruction marked dx.precise
	Result  ValueID
	Offset  uint32

	args span
	more uint32 // how many plain numbers follow the operands
}

// An Op is a kind of instruction. Each is listed with its Args; and then its Numbers. Blocks are
// numbered within their function.
type Op uint8

// The values of Op.
const (
	Binary          Op = iota // x, y
	Cast                      // x
	Compare                   // x, y
	Select                    // condition, if true, if false
	ExtractValue              // aggregate; index
	InsertValue               // aggregate, member; index
	ExtractElement            // vector, index
	InsertElement             // vector, element, index
	Phi                       // values; their blocks
	Call                      // callee, arguments
	Alloca                    // count
	ElementPointer            // pointer, indices
	Load                      // pointer
	Store                     // pointer, value
	AtomicUpdate              // pointer, value
	CompareExchange           // pointer, expected, value
	Return                    // any value
	Branch                    // any condition; the block if true, and if false
	Switch                    // selector, the cases' constants; the default block, the cases' blocks
	Unreachable
)

// A BinaryOp is arithmetic. Add, Sub, Mul, SDiv and SRem also serve for floats.
type BinaryOp = uint8

// The values of BinaryOp.
const (
	Add BinaryOp = iota
	Sub
	Mul
	UDiv
	SDiv
	URem
	SRem
	Shl
	LShr
	AShr
	And
	Or
	Xor
)

// A CastOp is a conversion.
type CastOp = uint8

// The values of CastOp.
const (
	Trunc CastOp = iota
	ZExt
	SExt
	FPToUI
	FPToSI
	UIToFP
	SIToFP
	FPTrunc
	FPExt
	PtrToInt
	IntToPtr
	BitCast
	AddrSpaceCast
)

// A Predicate compares. One below IntEqual is for floats, and is the set of the four outcomes for
// which it holds.
type Predicate = uint8

// The outcomes of comparing floats.
const (
	Equal Predicate = 1 << iota
	Greater
	Less
	Unordered
)

// The predicates for integers.
const (
	IntEqual Predicate = 32 + iota
	IntNotEqual
	UGreater
	UGreaterEqual
	ULess
	ULessEqual
	SGreater
	SGreaterEqual
	SLess
	SLessEqual
)

// Args returns an instruction's operands.
func (m *Module) Args(in *Inst) []ValueID { return m.list(in.args) }

// Numbers returns the blocks or the index that an instruction has.
func (m *Module) Numbers(in *Inst) []uint32 {
	return m.operands[in.args.start+in.args.length:][:in.more]
}

// Code returns a block's instructions.
func (m *Module) Code(b Block) []Inst { return m.Insts[b.Start:b.End] }

// Body returns a function's blocks.
func (m *Module) Body(f *Function) []Block { return m.Blocks[f.FirstBlock:][:f.Blocks] }

// Opcode returns the operation that an instruction calls, if it calls one.
func (m *Module) Opcode(in *Inst) (Opcode, bool) {
	const prefix = "dx.op."
	if in.Op != Call || in.args.length < 2 {
		return 0, false
	}
	args := m.Args(in)
	name := m.Name(args[0])
	number, isConstant := m.Int(args[1])
	return Opcode(number), isConstant && len(name) > len(prefix) && string(name[:len(prefix)]) == prefix
}

// InstAt returns the last instruction that starts at an offset, or nil.
func (m *Module) InstAt(offset int) *Inst {
	i := sort.Search(len(m.Insts), func(i int) bool { return int(m.Insts[i].Offset) > offset })
	if i == 0 || int(m.Insts[i-1].Offset) != offset {
		return nil
	}
	return &m.Insts[i-1]
}

// decoder is what Decode needs only while it runs.
type decoder struct {
	r    bitcode.Reader
	base int // of the bitcode in the container

	derived     map[derivedType]TypeID
	structName  span
	lists       []span // the attribute groups of each list
	preciseKind uint64 // 1 + the number of the metadata kind dx.precise
	nextBody    int    // the search for the next defined function starts here

	// In a function, LLVM's numbers from globals on stand for the values from firstLocal on.
	globals, firstLocal uint32
	highest             uint64 // 1 + the highest of the values named so far
}
