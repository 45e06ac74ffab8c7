package dxiltest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"shadercache/translator/front/dxil"
)

// LLVM's codes.
const (
	recordBinary, recordCast, recordReturn, recordBranch, recordSwitch = 2, 3, 10, 11, 12
	recordUnreachable, recordPhi, recordAlloca, recordLoad             = 15, 16, 19, 20
	recordExtract, recordCompare, recordSelect, recordCall             = 26, 28, 29, 34
	recordAtomic, recordElement, recordStore, recordExchange           = 38, 43, 44, 46

	fastMath, sequential, acrossThreads = 31, 6, 1
)

// An operand is a value, or a literal whose type is not yet known.
type operand struct {
	*value
	text string
}

func (a *assembler) operands() (list []operand) {
	for a.more() {
		switch token := a.next(); token[0] {
		case '(':
			list = append(list, operand{value: a.instruction()})
			a.next()
		case '%':
			list = append(list, operand{value: a.lookUp(token)})
		default:
			list = append(list, operand{text: token})
		}
	}
	return list
}

func at(list []operand, i int) operand {
	if i >= len(list) {
		return operand{text: "_"}
	}
	return list[i]
}

// common returns the type that some operands share.
func (a *assembler) common(list ...operand) *typ {
	name := "i32"
	for _, o := range list {
		if o.value != nil && o.typ != nil {
			return o.typ
		}
		if _, whole := parseInteger(strings.TrimPrefix(o.text, "?")); !whole && o.text != "_" {
			name = "f32"
		}
	}
	return a.parseType(name)
}

func (a *assembler) as(t *typ, o operand) *value {
	text, hidden := strings.CutPrefix(o.text, "?")
	switch {
	case o.value != nil && o.typ == nil:
		fail("a value is used before it is defined")
	case o.value != nil:
		return o.value
	case !hidden:
		return a.constant(t, text)
	}
	whole := a.parseType(fmt.Sprint("i", t.width))
	zero := a.resize(a.as(nil, operand{value: a.lookUp("%zero")}), whole)
	bits := a.binary(dxil.Xor, zero, a.constant(whole, fmt.Sprint(numberBits(t, text))))
	return a.cast("bitcast", bits, t)
}

func (a *assembler) own(o operand) *value { return a.as(a.common(o), o) }

func (a *assembler) binary(op uint8, x, y *value, flags ...uint64) *value {
	return a.emit(x.typ, recordBinary, slices.Concat(a.relative(x, y), numbers(uint64(op)), numbers(flags...))...)
}

func (a *assembler) cast(name string, x *value, to *typ) *value {
	if x.typ == to {
		return x
	}
	return a.emit(to, recordCast, append(a.relative(x), numbers(to.id, indexOf(dxil.CastNames, name))...)...)
}

func (a *assembler) resize(x *value, to *typ) *value {
	if to.width < x.width {
		return a.cast("trunc", x, to)
	}
	return a.cast("zext", x, to)
}

func (a *assembler) extract(x *value, i uint64) *value {
	return a.emit(x.member(i), recordExtract, append(a.relative(x), numbers(i)...)...)
}

// instruction assembles what is left of the line, or of the parentheses. A cast has two types:
// zext.i8.i32. The first may be left out.
func (a *assembler) instruction() *value {
	words := strings.Split(a.next(), ".")
	name := words[0]
	if v, ok := a.declare(name); ok {
		return v
	}
	var named *typ
	if len(words) > 1 {
		named = a.parseType(words[len(words)-1])
	}
	list := a.operands()
	x, y := at(list, 0), at(list, 1)
	t := cmp.Or(named, a.common(x, y))
	family, variant, _ := strings.Cut(name, "_")
	switch {
	case slices.Contains(dxil.IntOpNames, name):
		return a.binary(uint8(indexOf(dxil.IntOpNames, name)), a.as(t, x), a.as(t, y))
	case slices.Contains(dxil.FloatOpNames, family) && variant == "precise":
		return a.binary(uint8(indexOf(dxil.FloatOpNames, family)), a.as(t, x), a.as(t, y))
	case slices.Contains(dxil.FloatOpNames, name):
		return a.binary(uint8(indexOf(dxil.FloatOpNames, name)), a.as(t, x), a.as(t, y), fastMath)
	case slices.Contains(dxil.CastNames, name) && len(words) == 3:
		return a.cast(name, a.as(a.parseType(words[1]), x), t)
	case name == "bitcast" && t.element != nil: // a pointer stays in its address space
		return a.cast(name, a.own(x), a.pointer(t.element, a.own(x).space))
	case slices.Contains(dxil.CastNames, name):
		return a.cast(name, a.own(x), t)
	case family == "icmp" || family == "fcmp":
		first := map[string]uint64{"icmp": uint64(dxil.IntEqual)}[family]
		predicate := first + indexOf(dxil.PredicateNames[first:], variant)
		return a.emit(a.parseType("i1"), recordCompare, append(a.relative(a.as(t, x), a.as(t, y)), numbers(predicate)...)...)
	case name == "select":
		t = cmp.Or(named, a.common(y, at(list, 2)))
		return a.emit(t, recordSelect, a.relative(a.as(t, y), a.as(t, at(list, 2)), a.as(a.parseType("i1"), x))...)
	case name == "extract":
		return a.extract(a.own(x), integer(y.text))
	case name == "save":
		a.save(a.own(x), a.own(y), a.own(at(list, 2)))
		return nil
	case slices.Contains([]string{"phi", "br", "switch", "ret", "unreachable"}, name):
		return a.flow(name, cmp.Or(named, a.parseType("i32")), list)
	case slices.Contains([]string{"alloca", "gep", "load", "store", "atomic", "cmpxchg"}, family):
		return a.memory(family, variant, t, list)
	}
	return a.operation(name, named, list)
}

// flow assembles "phi value block ...", "br [condition] block [block]" and "switch value block case block ...".
func (a *assembler) flow(name string, t *typ, list []operand) *value {
	var fields []field
	switch {
	case name == "phi":
		for pair := range slices.Chunk(list, 2) {
			if pair[0].value == nil {
				pair[0].value = a.constant(t, pair[0].text)
			}
			distance := a.relative(pair[0].value)[0]
			fields = append(fields, func() uint64 { return withSign(distance()) }, a.block(at(pair, 1).text))
		}
		return a.emit(t, recordPhi, append(numbers(t.id), fields...)...)
	case name == "ret":
		a.terminate(recordReturn)
	case name == "unreachable":
		a.terminate(recordUnreachable)
	case name == "switch":
		selector := a.as(t, at(list, 0))
		fields = slices.Concat(numbers(selector.id), a.relative(selector), []field{a.block(at(list, 1).text)})
		for i := 2; i < len(list); i += 2 {
			fields = append(fields, a.absolute(a.constant(selector.typ, list[i].text)), a.block(at(list, i+1).text))
		}
		a.terminate(recordSwitch, fields...)
	case len(list) == 1:
		a.terminate(recordBranch, a.block(list[0].text))
	default:
		condition := a.as(a.parseType("i1"), at(list, 0))
		a.terminate(recordBranch, a.block(at(list, 1).text), a.block(at(list, 2).text), a.relative(condition)[0])
	}
	return nil
}

// memory assembles "alloca.T", "gep pointer index ..." (with LLVM's first 0 left out), and the accesses.
func (a *assembler) memory(name, variant string, t *typ, list []operand) *value {
	const alignedToWords, namesContents = 3, 1 << 6
	word := a.parseType("i32")
	if name == "alloca" {
		fields := append(numbers(t.id, word.id), a.absolute(a.constant(word, "1")))
		return a.emit(a.pointer(t, 0), recordAlloca, append(fields, numbers(alignedToWords|namesContents)...)...)
	}
	pointer := a.own(at(list, 0))
	t = pointer.member(0)
	values := []*value{pointer}
	if name == "gep" {
		values = append(values, a.constant(word, "0"))
		for _, o := range list[1:] {
			index := a.own(o)
			values, t = append(values, index), t.member(index.bits)
		}
		return a.emit(a.pointer(t, pointer.space), recordElement, append(numbers(1, pointer.element.id), a.relative(values...)...)...)
	}
	for _, o := range list[1:] {
		values = append(values, a.as(t, o))
	}
	access := func(result *typ, code uint64, rest ...uint64) *value {
		return a.emit(result, code, append(a.relative(values...), numbers(rest...)...)...)
	}
	switch name {
	case "load":
		return access(t, recordLoad, t.id, alignedToWords, 0)
	case "store":
		return access(nil, recordStore, alignedToWords, 0)
	case "atomic":
		return access(t, recordAtomic, indexOf(dxil.AtomicNames, variant), 0, sequential, acrossThreads)
	}
	return access(a.structure("", t, a.parseType("i1")), recordExchange, 0, sequential, acrossThreads, sequential, 0)
}

var letterTypes = map[byte]string{
	'c': "i1", 'b': "i8", 'w': "i16", 'i': "i32", 'l': "i64", 'h': "f16", 'f': "f32", 'd': "f64", 'v': "void",
	'r': "handle", 'n': "{i32;i32;i32;i8}", 'p': "{i32;i32}", '2': "{i32;i32}", '4': "{i32;i32;i32;i32}",
	'P': "{f32;f32}", 'C': "{i32;i1}",
}

func (a *assembler) letterType(letter byte, overload *typ) *typ {
	four := slices.Repeat([]*typ{overload}, 4)
	switch letter {
	case 'o':
		return overload
	case 'T':
		return a.structure("dx.types.ResRet."+overload.text, append(four, a.parseType("i32"))...)
	case 'R':
		return a.structure("dx.types.CBufRet."+overload.text, slices.Repeat([]*typ{overload}, 128/overload.width)...)
	case 'V':
		return a.structure("", four...)
	}
	return a.parseType(letterTypes[letter])
}

func opcodeNamed(name string) dxil.Opcode {
	for op := range dxil.OpcodeCount {
		if strings.EqualFold(op.Info().Name, name) {
			return op
		}
	}
	fail("there is no instruction %q", name)
	return 0
}

func (a *assembler) operation(name string, overload *typ, list []operand) *value {
	const namesType = 1 << 15
	op := opcodeNamed(name)
	info := op.Info()
	if len(list) > len(info.Parameters) {
		fail("%v takes %d arguments", op, len(info.Parameters))
	}
	var overloaded []operand
	for i, o := range list {
		if info.Parameters[i] == 'o' {
			overloaded = append(overloaded, o)
		}
	}
	overload = cmp.Or(overload, a.common(overloaded...))
	word := a.parseType("i32")
	types, args := []*typ{word}, []*value{a.constant(word, fmt.Sprint(uint32(op)))}
	for i := range len(info.Parameters) {
		t := a.letterType(info.Parameters[i], overload)
		types, args = append(types, t), append(args, a.as(t, at(list, i)))
	}
	result := a.letterType(cmp.Or(info.Result, 'v'), overload)
	name = fmt.Sprintf("dx.op.%v.%s", op, overload.text)
	if a.known[name] == nil {
		a.known[name] = a.addFunction(name, 1, 0, result, types...)
	}
	if result.text == "void" {
		result = nil
	}
	callee := a.known[name]
	return a.emit(result, recordCall, slices.Concat(numbers(0, namesType, callee.element.id), a.relative(callee), a.relative(args...))...)
}

// save stores a value in a raw buffer, as words: a narrow number is widened, a wide one takes two,
// and a struct gives its first four members. It returns the offset after them.
func (a *assembler) save(buffer, offset, x *value) *value {
	word := a.parseType("i32")
	switch {
	case x.members != nil:
		for i := range min(len(x.members), 4) {
			offset = a.save(buffer, offset, a.extract(x, uint64(i)))
		}
		return offset
	case x.text == "f64":
		return a.save(buffer, offset, a.operation("SplitDouble", nil, []operand{{value: x}}))
	case x.text == "i64":
		offset = a.save(buffer, offset, a.resize(x, word))
		x = a.binary(dxil.LShr, x, a.constant(x.typ, "32"))
	case x.float:
		x = a.cast("bitcast", a.cast("fpext", x, a.parseType("f32")), word)
	}
	undef := operand{text: "_"}
	a.operation("BufferStore", word, []operand{{value: buffer}, {value: offset}, undef, {value: a.resize(x, word)}, undef, undef, undef, {text: "1"}})
	return a.binary(dxil.Add, offset, a.constant(word, "4"))
}
