package dxil

// A NodeID is 1 + an index in Module.Nodes, or 0 for null.
type NodeID = uint32

// A Node is a piece of metadata.
type Node struct {
	kind   nodeKind
	offset uint32
	value  ValueID
	parts  span // of a tuple or a text
}

type nodeKind uint8

const (
	debugNode nodeKind = iota // one of the kinds that describe the source code
	textNode
	valueNode
	tupleNode
)

type namedNode struct {
	name, parts span
}

// The records of a block of metadata.
const (
	metadataString       = 1
	metadataValue        = 2
	metadataNode         = 3
	metadataName         = 4
	metadataDistinctNode = 5
	metadataKind         = 6
	metadataNamedNode    = 10
)

func (m *Module) readMetadata() {
	var name span
	for code := range m.records {
		node := Node{offset: uint32(m.offset())}
		switch code {
		case metadataName:
			name = m.keepText(m.r.Operands)
			continue
		case metadataNamedNode:
			m.limit("named nodes", len(m.named), MaxTypes)
			named := namedNode{name, m.keepList(m.r.Operands)}
			for i := range m.list(named.parts) {
				m.list(named.parts)[i]++
			}
			m.named = append(m.named, named)
			continue
		case metadataKind:
			if fields := m.fields(1); spells(fields[1:], "dx.precise") {
				m.preciseKind = fields[0] + 1
			}
			continue
		case metadataString:
			node.kind, node.parts = textNode, m.keepText(m.r.Operands)
		case metadataValue:
			node.kind, node.value = valueNode, m.narrow(m.fields(2)[1])
		case metadataNode, metadataDistinctNode:
			node.kind, node.parts = tupleNode, m.keepList(m.r.Operands)
		}
		m.limit("metadata nodes", len(m.Nodes)+1, MaxNodes)
		m.Nodes = append(m.Nodes, node)
	}
}

// checkNodes makes sure that what the nodes name exists.
func (m *Module) checkNodes() {
	exist := func(offset int, parts span) {
		for _, id := range m.list(parts) {
			if uint64(id) > uint64(len(m.Nodes)) {
				malformedAt(offset, "metadata names a node that does not exist")
			}
		}
	}
	for _, node := range m.Nodes {
		if node.kind == tupleNode {
			exist(int(node.offset), node.parts)
		}
		if node.kind == valueNode && node.value >= m.globals {
			malformedAt(int(node.offset), "metadata names a value that does not exist")
		}
	}
	for _, named := range m.named {
		exist(m.CodeOffset, named.parts)
	}
}

// A tuple reads the members of a node, and refuses those that are missing or of the wrong kind.
type tuple struct {
	m       *Module
	offset  int
	members []NodeID
}

func (m *Module) namedTuple(name string) tuple {
	for _, named := range m.named {
		if string(m.bytes(named.name)) == name {
			return tuple{m, m.CodeOffset, m.list(named.parts)}
		}
	}
	return tuple{m: m, offset: m.CodeOffset}
}

func (t tuple) isNull(i int) bool { return i >= len(t.members) || t.members[i] == 0 }

func (t tuple) node(i int, kind nodeKind) *Node {
	if t.isNull(i) || t.m.Nodes[t.members[i]-1].kind != kind {
		malformedAt(t.offset, "member %d of a metadata node is missing, or of the wrong kind", i)
	}
	return &t.m.Nodes[t.members[i]-1]
}

// tuple returns a member that is one. A null or missing member is an empty tuple.
func (t tuple) tuple(i int) tuple {
	if t.isNull(i) {
		return tuple{m: t.m, offset: t.offset}
	}
	node := t.node(i, tupleNode)
	return tuple{t.m, int(node.offset), t.m.list(node.parts)}
}

func (t tuple) text(i int) []byte { return t.m.bytes(t.node(i, textNode).parts) }

func (t tuple) number(i int) uint32 {
	bits, ok := t.m.Int(t.node(i, valueNode).value)
	if !ok {
		malformedAt(t.offset, "member %d of a metadata node is not a number", i)
	}
	return uint32(bits)
}

// function returns the index in Module.Functions of a member, which must have a body.
func (t tuple) function(i int) uint32 {
	v := &t.m.Values[t.node(i, valueNode).value]
	if v.Kind != Callee || !t.m.Functions[v.Bits].defined {
		malformedAt(t.offset, "member %d of a metadata node is not a function with a body", i)
	}
	return uint32(v.Bits)
}

// maxTags bounds a list of tags and values, which many nodes may share.
const maxTags = 64

// tags yields each tag of a list of tags and values, and where its value is.
func (t tuple) tags(yield func(tag uint32, at int) bool) {
	if len(t.members) > 2*maxTags {
		malformedAt(t.offset, "a metadata node has more than %d tags", maxTags)
	}
	for i := 0; i < len(t.members) && yield(t.number(i), i+1); {
		i += 2
	}
}
