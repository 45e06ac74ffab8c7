package dxil

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// The names of instructions and of their variants, as LLVM spells them.
var (
	OpNames = []string{
		"binary", "cast", "compare", "select", "extractvalue", "insertvalue", "extractelement", "insertelement", "phi",
		"call", "alloca", "getelementptr", "load", "store", "atomicrmw", "cmpxchg", "ret", "br", "switch", "unreachable",
	}
	IntOpNames   = []string{"add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor"}
	FloatOpNames = []string{Add: "fadd", Sub: "fsub", Mul: "fmul", SDiv: "fdiv", SRem: "frem"}
	CastNames    = []string{
		"trunc", "zext", "sext", "fptoui", "fptosi", "uitofp", "sitofp", "fptrunc", "fpext", "ptrtoint", "inttoptr",
		"bitcast", "addrspacecast",
	}
	PredicateNames = []string{
		"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
		IntEqual: "eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
	}
	AtomicNames = []string{"xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin"}
)

// Mnemonic names an instruction, or the operation that it calls.
func (m *Module) Mnemonic(in *Inst) string {
	if op, isOperation := m.Opcode(in); isOperation {
		return op.String()
	}
	switch {
	case in.Op == Binary && m.TypeOf(in.Result).Kind == FloatType:
		return nameIn(FloatOpNames, in.Variant)
	case in.Op == Binary:
		return IntOpNames[in.Variant]
	case in.Op == Cast:
		return CastNames[in.Variant]
	case in.Op == Compare && in.Variant < IntEqual:
		return "fcmp." + PredicateNames[in.Variant]
	case in.Op == Compare:
		return "icmp." + PredicateNames[in.Variant]
	case in.Op == AtomicUpdate:
		return "atomicrmw." + AtomicNames[in.Variant]
	}
	return OpNames[in.Op]
}

// String lists the shader: what its metadata declares, its globals, and then its functions, with
// each instruction's offset. Values are numbered through the whole module.
func (m *Module) String() string {
	l := listing{Module: m}
	l.entry()
	for id := range m.globals {
		if v := &m.Values[id]; v.Kind == Global {
			l.global(id, v)
		}
	}
	for i := range m.Functions {
		if f := &m.Functions[i]; f.defined {
			l.function(f)
		}
	}
	return l.out.String()
}

type listing struct {
	*Module
	out strings.Builder
}

func (l *listing) printf(format string, args ...any) { fmt.Fprintf(&l.out, format, args...) }

func (l *listing) entry() {
	l.printf("%v %d.%d\nflags %#x\n", l.Stage, l.Major, l.Minor, l.Flags)
	state(l, "threads", l.Threads)
	state(l, "wave_sizes", l.WaveSizes)
	state(l, "geometry", l.Geometry)
	state(l, "tessellation", l.Tessellation)
	state(l, "mesh", l.Mesh)
	l.signature("input", l.Inputs)
	l.signature("output", l.Outputs)
	l.signature("patch", l.Patch)
	for class, prefix := range [ClassCount]string{"t", "u", "cb", "s"} {
		for id, r := range l.Ranges[class] {
			l.printf("range %d: %s%d %v space=%d count=%d", id, prefix, r.Register, r.Shape, r.Space, int32(r.Count))
			option(l, "type", r.Component)
			option(l, "bytes", r.Bytes)
			option(l, "coherent", r.Coherent)
			option(l, "ordered", r.Ordered)
			l.printf("\n")
		}
	}
}

func state[T comparable](l *listing, name string, value T) {
	if value != *new(T) {
		l.printf("%s %+v\n", name, value)
	}
}

func option[T comparable](l *listing, name string, value T) {
	if value != *new(T) {
		l.printf(" %s=%v", name, value)
	}
}

func (l *listing) signature(name string, elements []Element) {
	for id, e := range elements {
		l.printf("%s %d: %q%v %v %d.%s", name, id, e.Semantic, e.Indices, e.Type, int32(e.Row), "xyzw"[e.Column:][:e.Columns])
		option(l, "system", e.SystemValue)
		option(l, "interpolation", e.Interpolation)
		option(l, "stream", e.Stream)
		l.printf("\n")
	}
}

// A listing names a long type or constant briefly wherever it may be used many times, and so stays
// linear in the module's size.
const (
	briefDepth  = 3
	briefLength = 8
	briefName   = 128
)

func (l *listing) typeName(id TypeID, depth int) string {
	t := &l.Types[id]
	switch {
	case t.name.length > 0:
		return "%" + quoted(l.bytes(t.name))
	case t.Kind == VoidType:
		return "void"
	case t.Kind == IntType:
		return fmt.Sprintf("i%d", t.Count)
	case t.Kind == FloatType:
		return fmt.Sprintf("f%d", t.Count)
	case depth == 0:
	case t.Kind == PointerType && t.Count != 0:
		return fmt.Sprintf("%s addrspace(%d)*", l.typeName(t.Element, depth-1), t.Count)
	case t.Kind == PointerType:
		return l.typeName(t.Element, depth-1) + "*"
	case t.Kind == ArrayType:
		return fmt.Sprintf("[%d x %s]", t.Count, l.typeName(t.Element, depth-1))
	case t.Kind == VectorType:
		return fmt.Sprintf("<%d x %s>", t.Count, l.typeName(t.Element, depth-1))
	case t.Kind == StructType && t.members.length <= briefLength:
		return "{" + joined(l.Members(t), func(member TypeID) string { return l.typeName(member, 0) }) + "}"
	}
	return fmt.Sprintf("type%d", id)
}

func quoted(name []byte) string {
	text := strconv.Quote(string(name[:min(len(name), briefName)]))
	if plain := text[1 : len(text)-1]; plain != "" && !strings.ContainsAny(plain, `\ `) {
		return plain
	}
	return text
}

func joined(ids []uint32, name func(uint32) string) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = name(id)
	}
	return strings.Join(names, ", ")
}

func (l *listing) number(t *Type, bits uint64) string {
	switch {
	case t.Kind == IntType && t.Count == 1:
		return strconv.FormatBool(bits != 0)
	case t.Kind != FloatType:
		return strconv.FormatInt(int64(bits), 10)
	case t.Count == 16:
		return fmt.Sprint(HalfToFloat(uint16(bits)))
	case t.Count == 32:
		return fmt.Sprint(math.Float32frombits(uint32(bits)))
	}
	return fmt.Sprint(math.Float64frombits(bits))
}

// HalfToFloat returns the float that has a half's value.
func HalfToFloat(half uint16) float32 {
	const infinity, widening, denormalsInOne = 0x7c00, 23 - 10, 1 << 24
	sign, size := uint32(half>>15)<<31, uint32(half&0x7fff)
	switch {
	case size >= infinity:
		return math.Float32frombits(sign | 0x7f800000 | size<<widening)
	case size&infinity == 0:
		return math.Float32frombits(sign | math.Float32bits(float32(size)/denormalsInOne))
	}
	return math.Float32frombits(sign | (size<<widening + (127-15)<<23))
}

func (l *listing) operand(id ValueID) string { return l.value(id, 2, briefLength) }

// value spells out constants so deep, where they have at most so many parts.
func (l *listing) value(id ValueID, depth, length int) string {
	part := func(id ValueID) string { return l.value(id, depth-1, briefLength) }
	switch v := &l.Values[id]; {
	case v.Kind == Number:
		return l.number(l.TypeOf(id), v.Bits)
	case v.Kind == Zero:
		return "zero"
	case v.Kind == Undefined:
		return "undef"
	case v.Kind == Callee:
		return "@" + quoted(l.Name(id))
	case v.Kind == Global:
		return fmt.Sprintf("@%d", id)
	case depth == 0 || int(v.parts.length) > length:
	case v.Kind == Aggregate:
		return "{" + joined(l.Parts(v), part) + "}"
	case v.Kind == Expression:
		return OpNames[v.Bits] + "(" + joined(l.Parts(v), part) + ")"
	case v.Kind == Data:
		var numbers []string
		for rest := l.Parts(v); len(rest) > 0; rest = rest[2:] {
			numbers = append(numbers, l.number(&l.Types[l.TypeOf(id).Element], uint64(rest[0])|uint64(rest[1])<<32))
		}
		return "{" + strings.Join(numbers, ", ") + "}"
	}
	return fmt.Sprintf("%%%d", id)
}

func (l *listing) global(id ValueID, v *Value) {
	l.printf("@%d = global %s %s", id, l.typeName(v.Type, briefDepth), quoted(l.Name(id)))
	option(l, "constant", v.ReadOnly)
	if v.Bits != 0 {
		length := MaxOperands
		if l.out.Len() > MaxSize {
			length = briefLength
		}
		l.printf(" %s", l.value(ValueID(v.Bits-1), 2, length))
	}
	l.printf("\n")
}

func (l *listing) function(f *Function) {
	l.printf("\nfunction %s", l.operand(f.Value))
	option(l, "denormals", [...]string{"", "preserve", "ftz"}[f.Denormals])
	option(l, "waves_include_helpers", f.WavesIncludeHelpers)
	l.printf("\n")
	for number, block := range l.Body(f) {
		l.printf("b%d:\n", number)
		for i := range l.Code(block) {
			l.instruction(&l.Code(block)[i])
		}
	}
}

func (l *listing) instruction(in *Inst) {
	l.printf("%06x  ", in.Offset)
	if in.Result != NoValue {
		l.printf("%%%d:%s = ", in.Result, l.typeName(l.Values[in.Result].Type, briefDepth))
	}
	if in.Precise {
		l.printf("precise ")
	}
	args := l.Args(in)
	if _, isOperation := l.Opcode(in); isOperation {
		args = args[2:]
	}
	format := "b%d"
	if in.Op == ExtractValue || in.Op == InsertValue {
		format = "%d"
	}
	numbers := joined(l.Numbers(in), func(n uint32) string { return fmt.Sprintf(format, n) })
	l.printf("%s\n", strings.TrimSpace(l.Mnemonic(in)+" "+strings.Trim(joined(args, l.operand)+"; "+numbers, "; ")))
}
