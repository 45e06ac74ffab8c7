package dxiltest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"shadercache/translator/front/dxil"
)

// An entry gathers the metadata of the entry point.
type entry struct {
	version    uint32
	signatures [3][]node
	ranges     [dxil.ClassCount][]node
	properties []node
	threads    node
	hull       []node // what follows the patch function
}

// A node is 1 + the number of a piece of metadata, or 0 for null.
type node = uint64

func (m *module) addNode(code uint64, fields ...field) node {
	m.metadata = append(m.metadata, record{code, fields})
	m.nodes++
	return m.nodes
}

func (m *module) text(s string) node { return m.addNode(1, characters(s)...) }

func (m *module) valueNode(v *value) node {
	return m.addNode(2, append(numbers(v.id), m.absolute(v))...)
}

func (m *module) tuple(members ...node) node { return m.addNode(3, numbers(members...)...) }

func (m *module) integers(list ...uint64) (nodes []node) {
	for _, n := range list {
		nodes = append(nodes, m.valueNode(m.constant(m.parseType("i32"), fmt.Sprint(n))))
	}
	return nodes
}

func (a *assembler) setModel(text string) {
	parts := strings.Split(text, "_")
	if len(parts) != 3 {
		fail("the first line must be such as cs_6_0")
	}
	kind := indexOf([]string{"ps", "vs", "gs", "hs", "ds", "cs", "lib", 13: "ms", "as"}, parts[0])
	a.version = uint32(kind<<16 | integer(parts[1])<<4 | integer(parts[2]))
}

func (a *assembler) restAsNodes() (nodes []node) {
	for a.more() {
		nodes = append(nodes, a.integers(integer(a.next()))...)
	}
	return nodes
}

func (a *assembler) property(tag uint64, value node) {
	a.properties = append(a.properties, a.integers(tag)[0], value)
}

// declare reads a declaration, if the keyword starts one. Most list the numbers of their metadata:
//
//	flags BITS
//	threads X Y Z
//	wave_sizes LEAST MOST PREFERRED
//	geometry INPUT VERTICES STREAMS TOPOLOGY INSTANCES
//	hull INPUTS OUTPUTS DOMAIN PARTITIONING PRIMITIVE
//	domain DOMAIN INPUTS
//	mesh VERTICES PRIMITIVES TOPOLOGY PAYLOAD      after threads, as is the next
//	amplification PAYLOAD
//	attribute KEY VALUE                            of the function
//	patch_function                                 starts a hull shader's second function
//	shared TYPE, constant TYPE CONTENTS            give a pointer, as does the next
//	static TYPE CONTENTS
//	input, output, patch, resource, range          see element and resource
func (a *assembler) declare(keyword string) (result *value, ok bool) {
	const readOnly, inSharedSpace = 1, 3 << 2
	switch keyword {
	case "flags":
		a.property(0, a.restAsNodes()[0])
	case "threads":
		a.threads = a.tuple(a.restAsNodes()...)
	case "geometry", "domain", "wave_sizes":
		a.property(map[string]uint64{"geometry": 1, "domain": 2, "wave_sizes": 23}[keyword], a.tuple(a.restAsNodes()...))
	case "mesh", "amplification":
		a.property(map[string]uint64{"mesh": 9, "amplification": 10}[keyword], a.tuple(append([]node{a.threads}, a.restAsNodes()...)...))
		a.threads = 0
	case "hull":
		a.hull = a.restAsNodes()
	case "attribute":
		a.attributes = append(a.attributes, a.next(), a.next())
	case "patch_function":
		a.endFunction()
		a.beginFunction("patch")
		a.property(3, a.tuple(append([]node{a.valueNode(a.self)}, a.hull...)...))
	case "shared":
		result = a.variable(inSharedSpace, a.parseType(a.next()), "_")
	case "constant":
		result = a.variable(readOnly, a.parseType(a.next()), a.next())
	case "static":
		result = a.variable(0, a.parseType(a.next()), a.next())
	case "input", "output", "patch":
		signature := &a.signatures[indexOf([]string{"input", "output", "patch"}, keyword)]
		*signature = append(*signature, a.element(len(*signature)))
	case "resource", "range":
		result = a.resource(keyword == "resource")
	default:
		return nil, false
	}
	return result, true
}

func (a *assembler) variable(flags uint64, t *typ, contents string) *value {
	const namesContents, internal = 2, 3
	first := a.absolute(a.constant(t, contents))
	fields := slices.Concat(numbers(t.id, flags|namesContents), []field{func() uint64 { return first() + 1 }}, numbers(internal, 0, 0))
	return a.addGlobal(variableKind, a.pointer(t, flags>>2), 7, fields...)
}

// options reads the rest of a line: key=value, or a key alone for 1.
func (a *assembler) options(keys ...string) map[string]string {
	found := map[string]string{}
	for a.more() {
		key, text, _ := strings.Cut(a.next(), "=")
		found[keys[indexOf(keys, key)]] = cmp.Or(text, "1")
	}
	return found
}

func orNumber(text string, otherwise uint64) uint64 {
	if text == "" {
		return otherwise
	}
	return integer(text)
}

// numberOf finds the value of one of the dxil package's enumerations. No name stands for 0.
func numberOf[T interface {
	~uint8
	fmt.Stringer
}](name string) uint64 {
	var names []string
	for n := range 64 {
		names = append(names, T(n).String())
	}
	return indexOf(names, cmp.Or(name, names[0]))
}

// element reads "TEXCOORD1 2.yz f32 [system=NAME] [mode=N] [rows=N]". Row -1 is no register.
func (a *assembler) element(id int) node {
	semantic := a.next()
	name := strings.TrimRight(semantic, "0123456789")
	row, mask, _ := strings.Cut(a.next(), ".")
	component := numberOf[dxil.ComponentType](a.next())
	o := a.options("system", "mode", "rows")
	var indices []uint64
	for i := range orNumber(o["rows"], 1) {
		indices = append(indices, orNumber(semantic[len(name):], 0)+i)
	}
	return a.tuple(slices.Concat(
		a.integers(uint64(id)), []node{a.text(name)}, a.integers(component, numberOf[dxil.SystemValue](o["system"])),
		[]node{a.tuple(a.integers(indices...)...)},
		a.integers(orNumber(o["mode"], 0), uint64(len(indices)), uint64(len(mask)), integer(row), uint64(strings.Index("xyzw", mask))),
	)...)
}

// resource reads "u3 SHAPE [type=T] [bytes=N] [space=N] [count=N] [coherent] [ordered] [struct=NAME]".
func (a *assembler) resource(withHandle bool) *value {
	name := a.next()
	prefix := strings.TrimRight(name, "0123456789")
	class := dxil.Class(indexOf([]string{"t", "u", "cb", "s"}, prefix))
	shape := numberOf[dxil.Shape](a.next())
	o := a.options("type", "bytes", "space", "count", "coherent", "ordered", "struct")
	id, register, bytes := uint64(len(a.ranges[class])), name[len(prefix):], orNumber(o["bytes"], 0)
	tags := a.tuple(a.integers(0, numberOf[dxil.ComponentType](o["type"]), 1, bytes)...)
	rest := [...][]node{
		dxil.SRV:            append(a.integers(shape, 0), tags),
		dxil.UAV:            append(a.integers(shape, orNumber(o["coherent"], 0), 0, orNumber(o["ordered"], 0)), tags),
		dxil.ConstantBuffer: a.integers(bytes),
		dxil.Sampler:        a.integers(0),
	}[class]
	place := a.integers(orNumber(o["space"], 0), integer(register), orNumber(o["count"], 1))
	var symbol node
	if o["struct"] != "" {
		symbol = a.valueNode(a.constant(a.pointer(a.structure(o["struct"], a.parseType("i32")), 0), "_"))
	}
	a.ranges[class] = append(a.ranges[class], a.tuple(slices.Concat(a.integers(id), []node{symbol, a.text(name)}, place, rest)...))
	if !withHandle {
		return nil
	}
	return a.operation("CreateHandle", nil, []operand{{text: fmt.Sprint(class)}, {text: fmt.Sprint(id)}, {text: register}, {text: "0"}})
}

func (a *assembler) describeEntry() {
	const metadataName, namedNode = 4, 10
	if a.threads != 0 {
		a.property(4, a.threads)
	}
	lists := func(all [][]node) node {
		var members []node
		for _, list := range all {
			members = append(members, a.tuple(list...))
		}
		return a.tuple(members...)
	}
	main := a.tuple(a.valueNode(a.functions[0].self), a.text("main"), lists(a.signatures[:]), lists(a.ranges[:]), a.tuple(a.properties...))
	a.metadata = append(a.metadata, record{metadataName, characters("dx.entryPoints")}, record{namedNode, numbers(main - 1)})
}
