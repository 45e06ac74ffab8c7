package dxiltest

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// This file has LLVM's side of a module: types, constants, and the order of its blocks. A value's
// number is known only once all are counted, so records hold fields that are worked out at the end.

type module struct {
	types       map[string]*typ
	typeRecords []record
	known       map[string]*value // constants and declared functions

	globals    [globalKinds][]record
	names      []record
	metadata   []record
	nodes      uint64
	attributes []string // keys and values of the main function
	functions  []*function
	*function  // the current one
}

type function struct {
	self    *value
	code    []record
	results uint64
	blocks  uint64
	labels  map[string]uint64
	open    bool // the last block has no terminator yet
}

type record struct {
	code   uint64
	fields []field
}

type field func() uint64

func numbers(list ...uint64) (fields []field) {
	for _, n := range list {
		fields = append(fields, func() uint64 { return n })
	}
	return fields
}

func characters(text string) (fields []field) {
	for _, c := range []byte(text) {
		fields = append(fields, numbers(uint64(c))...)
	}
	return fields
}

type valueKind uint8

const (
	variableKind valueKind = iota
	functionKind
	constantKind
	resultKind

	globalKinds = resultKind
)

type value struct {
	*typ
	kind  valueKind
	index uint64
	bits  uint64 // of a constant number
}

func (m *module) absolute(v *value) field {
	return func() uint64 {
		if v.typ == nil {
			fail("a value is never defined")
		}
		n := v.index
		for _, records := range m.globals[:v.kind] {
			n += uint64(len(records))
		}
		return n
	}
}

func (m *module) addGlobal(kind valueKind, t *typ, code uint64, fields ...field) *value {
	m.globals[kind] = append(m.globals[kind], record{code, fields})
	return &value{typ: t, kind: kind, index: uint64(len(m.globals[kind]) - 1)}
}

func (m *module) name(v *value, name string) *value {
	m.names = append(m.names, record{1, append([]field{m.absolute(v)}, characters(name)...)})
	return v
}

type typ struct {
	id      uint64
	text    string
	width   int // of a number
	float   bool
	space   uint64 // of a pointer
	element *typ
	members []*typ
}

func (m *module) intern(t typ, code uint64, operands ...uint64) *typ {
	if m.types[t.text] == nil {
		t.id = uint64(len(m.types))
		m.types[t.text] = &t
		m.typeRecords = append(m.typeRecords, record{code, numbers(operands...)})
	}
	return m.types[t.text]
}

func ids(types []*typ) (list []uint64) {
	for _, t := range types {
		list = append(list, t.id)
	}
	return list
}

func (m *module) pointer(to *typ, space uint64) *typ {
	return m.intern(typ{text: fmt.Sprint(to.text, "*", space), element: to, space: space}, 8, to.id, space)
}

func (m *module) structure(name string, members ...*typ) *typ {
	const literalStruct, structName, namedStruct = 18, 19, 20
	t, code := typ{text: fmt.Sprint(name, ids(members)), members: members}, uint64(literalStruct)
	if name != "" {
		code = namedStruct
	}
	if name != "" && m.types[t.text] == nil {
		m.typeRecords = append(m.typeRecords, record{structName, characters(name)})
	}
	return m.intern(t, code, append([]uint64{0}, ids(members)...)...)
}

// parts splits {a;b} at the semicolons that are in no inner braces.
func parts(text string) (list []string) {
	depth, start := 0, 1
	for i, c := range text {
		if depth == 1 && (c == ';' || c == '}') {
			list, start = append(list, text[start:i]), i+1
		}
		depth += map[rune]int{'{': 1, '}': -1}[c]
	}
	return list
}

func (m *module) parseType(text string) *typ {
	if code, ok := map[string]uint64{"f16": 10, "f32": 3, "f64": 4}[text]; ok {
		return m.intern(typ{text: text, float: true, width: int(integer(text[1:]))}, code)
	}
	switch {
	case text == "void":
		return m.intern(typ{text: text}, 2)
	case text == "handle":
		return m.structure("dx.types.Handle", m.parseType("i8*"))
	case strings.HasSuffix(text, "*"):
		return m.pointer(m.parseType(text[:len(text)-1]), 0)
	case strings.HasSuffix(text, "]"):
		open := strings.LastIndex(text, "[")
		element := m.parseType(text[:open])
		return m.intern(typ{text: text, element: element}, 11, integer(text[open+1:len(text)-1]), element.id)
	case strings.HasPrefix(text, "{"):
		var members []*typ
		for _, part := range parts(text) {
			members = append(members, m.parseType(part))
		}
		return m.structure("", members...)
	}
	width := integer(strings.TrimPrefix(text, "i"))
	return m.intern(typ{text: text, width: int(width)}, 7, width)
}

func (t *typ) member(i uint64) *typ {
	switch {
	case t.element != nil:
		return t.element
	case i >= uint64(len(t.members)):
		fail("%s has no member %d", t.text, i)
	}
	return t.members[i]
}

func parseInteger(text string) (uint64, bool) {
	digits, negative := strings.CutPrefix(text, "-")
	n, err := strconv.ParseUint(digits, 0, 64)
	if negative {
		n = -n
	}
	return n, err == nil
}

func integer(text string) uint64 {
	n, ok := parseInteger(text)
	if !ok {
		fail("%q is not an integer", text)
	}
	return n
}

// numberBits reads a literal. A float in hexadecimal gives its bits.
func numberBits(t *typ, text string) uint64 {
	if !t.float || strings.HasPrefix(text, "0x") {
		return integer(text)
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil {
		fail("%q is not a number", text)
	}
	single := uint64(math.Float32bits(float32(f)))
	switch {
	case t.width == 64:
		return math.Float64bits(f)
	case t.width == 32:
		return single
	case f == 0:
		return single >> 16
	case single&0x1fff != 0 || !(math.Abs(f) >= 0x1p-14 && math.Abs(f) < 0x1p16):
		fail("%s is not a normal half: give its bits", text)
	}
	return single>>16&0x8000 | (single&0x7fffffff)>>13 - (127-15)<<10
}

// withSign puts a number's sign in bit 0.
func withSign(n uint64) uint64 {
	if int64(n) < 0 {
		return -n<<1 | 1
	}
	return n << 1
}

func (m *module) constant(t *typ, text string) *value {
	const null, undef, integerCode, floatCode, aggregate = 2, 3, 4, 6, 7
	key := t.text + " " + text
	if m.known[key] != nil {
		return m.known[key]
	}
	var r record
	var bits uint64
	switch {
	case text == "_":
		r.code = undef
	case text == "{}":
		r.code = null
	case strings.HasPrefix(text, "{"):
		r.code = aggregate
		for i, part := range parts(text) {
			r.fields = append(r.fields, m.absolute(m.constant(t.member(uint64(i)), part)))
		}
	case t.float:
		r = record{floatCode, numbers(numberBits(t, text))}
	default:
		bits = uint64(int64(integer(text)) << (64 - t.width) >> (64 - t.width))
		r = record{integerCode, numbers(withSign(bits))}
	}
	m.known[key] = m.addGlobal(constantKind, t, r.code, append(numbers(t.id), r.fields...)...)
	m.known[key].bits = bits
	return m.known[key]
}

func (m *module) addFunction(name string, declaration, attributes uint64, result *typ, parameters ...*typ) *value {
	signature := append([]uint64{0, result.id}, ids(parameters)...)
	t := m.intern(typ{text: fmt.Sprint("func", signature)}, 21, signature...)
	return m.name(m.addGlobal(functionKind, m.pointer(t, 0), 8, numbers(t.id, 0, declaration, 0, attributes, 0, 0, 0)...), name)
}

func (m *module) beginFunction(name string) {
	m.function = &function{self: m.addFunction(name, 0, 1, m.parseType("void")), labels: map[string]uint64{}}
	m.functions = append(m.functions, m.function)
	m.label("entry")
}

func (m *module) endFunction() {
	if m.open {
		m.terminate(recordReturn)
	}
}

func (m *module) label(name string) {
	if m.open {
		fail("the block before it has no end")
	}
	m.labels[name], m.open = m.blocks, true
	m.blocks++
}

func (m *module) terminate(code uint64, fields ...field) {
	m.emit(nil, code, fields...)
	m.open = false
}

// emit adds an instruction, which has a result if it has a type.
func (m *module) emit(t *typ, code uint64, fields ...field) *value {
	m.code = append(m.code, record{code, fields})
	if t == nil {
		return nil
	}
	m.results++
	return &value{typ: t, kind: resultKind, index: m.results - 1}
}

// relative gives operands as their distances from the next instruction's result.
func (m *module) relative(operands ...*value) (fields []field) {
	next := m.absolute(&value{typ: m.self.typ, kind: resultKind, index: m.results})
	for _, v := range operands {
		fields = append(fields, func() uint64 { return next() - m.absolute(v)() })
	}
	return fields
}

func (m *module) block(label string) field {
	labels := m.labels
	return func() uint64 {
		n, ok := labels[label]
		if !ok {
			fail("there is no block %q", label)
		}
		return n
	}
}

func (b *Bits) records(records ...record) *Bits {
	for _, r := range records {
		var operands []uint64
		for _, f := range r.fields {
			operands = append(operands, f())
		}
		b.Record(r.code, operands...)
	}
	return b
}

func (m *module) write() []byte {
	const moduleBlock, lists, groups, constants, code, symbols, metadata, types = 8, 9, 10, 11, 12, 14, 15, 17
	const ofFunction, flag, noUnwind, keyAndValue = 0xffffffff, 0, 18, 4
	group := numbers(1, ofFunction, flag, noUnwind)
	for pair := range slices.Chunk(m.attributes, 2) {
		group = slices.Concat(group, numbers(keyAndValue), characters(pair[0]+"\x00"+pair[1]+"\x00"))
	}
	b := NewBits().Enter(moduleBlock).Record(1, 1)
	b.Enter(groups).records(record{3, group}).End()
	b.Enter(lists).Record(2, 1).End()
	b.Enter(types).Record(1, uint64(len(m.types))).records(m.typeRecords...).End()
	b.records(m.globals[variableKind]...).records(m.globals[functionKind]...)
	b.Enter(constants)
	for _, r := range m.globals[constantKind] { // each starts with its type
		b.records(record{1, r.fields[:1]}, record{r.code, r.fields[1:]})
	}
	b.End()
	b.Enter(metadata).records(m.metadata...).End()
	b.Enter(symbols).records(m.names...).End()
	for _, f := range m.functions {
		b.Enter(code).Record(1, f.blocks).records(f.code...).End()
	}
	return b.End().Bytes
}
