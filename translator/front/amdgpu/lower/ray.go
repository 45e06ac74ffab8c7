package lower

import (
	"math"

	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// image_bvh_intersect_ray tests a ray against one node of a bounding volume hierarchy; the shader
// does the traversal. The operands, the T# and the results are those of the "Ray Tracing" section
// of AMD's RDNA 2 manual. That leaves out the layout of the nodes, which is as AMD's GPURT and Mesa
// build them. Nodes lie anywhere in guest memory, so they are read through the page table.

// The low three bits of a node's pointer. The rest counts nodes of 64 bytes.
const (
	nodeHalfBox  = 4 // those before it are the triangles of one node
	nodeFloatBox = 5 // which takes the room of two

	nodeWords = 16
	noNode    = math.MaxUint32
)

type vector3 [3]ir.Value

type ray struct {
	extent                     ir.Value
	origin, direction, inverse vector3
}

// A bvh is the words of an instruction's T#.
type bvh [4]ir.Value

func (l *images) intersectRay(in *inst) {
	b := l.b
	if in.Mask != 15 || !in.Has(isa.R128) || in.Has(isa.D16|isa.TFE|isa.LWE) {
		l.refuse(contract.Malformed, "it takes a short T#, and gives four whole words")
		return
	}
	var tree bvh
	for i := range tree {
		tree[i] = l.word(in, in.Base+reg(i))
	}
	node, r := l.readRay(in)
	kind, index := b.andImm(node.low, 7), b.shiftRight(node, b.u32(3), false)
	isWide := b.equals(kind, nodeFloatBox)
	address, _ := b.addPairs(b.shiftLeft(pair{tree[0], b.andImm(tree[1], 0xff)}, b.u32(8)), b.shiftLeft(index, b.u32(6)))
	inBounds := b.comparePairs(isa.Less|isa.Equal, false, b.offsetBy(index, b.oneIf(isWide)), pair{tree[2], b.andImm(tree[3], 0x3ff)})
	exists := b.and(l.exec(), b.and(inBounds, b.BinaryImm(ir.OpGeU, b.shr(tree[3], typeShift), typeValid)))

	results := b.NewVars(4)
	give := func(words [4]ir.Value) {
		for i, word := range words {
			b.Set(results+ir.Var(i), b.bitsOf(word))
		}
	}
	none := b.u32(noNode)
	give([4]ir.Value{none, none, none, none})
	b.If(b.and(exists, b.BinaryImm(ir.OpLtU, kind, nodeFloatBox+1)))
	words := l.readNode(address, b.yes)
	b.If(b.BinaryImm(ir.OpLtU, kind, nodeHalfBox))
	give(b.intersectTriangle(&r, &tree, kind, words))
	b.Else()
	words = append(words, l.readNode(b.offsetBy(address, b.u32(4*nodeWords)), isWide)...)
	give(b.intersectBoxes(&r, &tree, isWide, words))
	b.EndIf()
	b.EndIf()
	for i := range 4 {
		l.setVGPR(in.Dst+isa.Operand(i), b.take(results+ir.Var(i), ir.U32))
	}
}

func (l *images) readRay(in *inst) (node pair, r ray) {
	address := imageAddress{thread: l.thread, of: in}
	node = pair{address.whole(), l.b.zero}
	if in.Op.Arg == 2 {
		node.high = address.whole()
	}
	r.extent = address.float(false)
	for _, v := range [...]*vector3{&r.origin, &r.direction, &r.inverse} {
		for axis := range v {
			v[axis] = address.float(in.Has(isa.A16) && v != &r.origin)
		}
	}
	return node, r
}

// readNode loads 64 aligned bytes, which lie in one page.
func (l *images) readNode(address pair, wanted ir.Value) []ir.Value {
	b := l.b
	words, loaded := make([]ir.Value, nodeWords), b.NewVars(nodeWords)
	mapped, device := l.memory.findPage(l.memory.pageTableMemory(), address, 0)
	b.If(b.and(wanted, mapped))
	for i := range words {
		t := l.memory.deviceWord(b.offsetBy(device, b.u32(4*uint32(i))), 0)
		b.Set(loaded+ir.Var(i), b.Load(t.handle, t.word, 1, 0))
	}
	b.EndIf()
	for i := range words {
		words[i] = b.take(loaded+ir.Var(i), ir.U32)
	}
	return words
}

// intersectBoxes returns the children whose boxes the ray meets. A node has four children, and
// then the least and the greatest corner of each.
func (b *builder) intersectBoxes(r *ray, tree *bvh, isWide ir.Value, words []ir.Value) (children [4]ir.Value) {
	bound := func(n int) ir.Value {
		return b.Select(isWide, b.floatOf(words[4+n]), b.halfToFloat(b.field(words[4+n/2], uint32(n%2*16), 16)))
	}
	growth := b.fadd(b.F32(1), b.fmul(b.Convert(ir.OpUToF, ir.F32, b.field(tree[1], 23, 8)), b.F32(0x1p-24)))
	var distances [4]ir.Value
	for i := range children {
		var enters, leaves vector3
		for axis := range 3 {
			reaches := func(corner int) ir.Value {
				return b.fmul(b.Binary(ir.OpFSub, bound(6*i+3*corner+axis), r.origin[axis]), r.inverse[axis])
			}
			low, high, forward := reaches(0), reaches(1), b.Binary(ir.OpFGe, r.inverse[axis], b.F32(0))
			enters[axis], leaves[axis] = b.Select(forward, low, high), b.Select(forward, high, low)
		}
		// A NaN on one axis is a ray within a face's plane. On all of them, it is an empty box.
		near := b.Binary(ir.OpFMax, b.Binary(ir.OpFMax, enters[0], enters[1]), enters[2])
		far := b.Binary(ir.OpFMin, b.Binary(ir.OpFMin, leaves[0], leaves[1]), leaves[2])
		distances[i] = b.Binary(ir.OpFMax, near, b.F32(0))
		hits := b.Binary(ir.OpFGe, b.fmul(b.Binary(ir.OpFMin, far, r.extent), growth), distances[i])
		children[i] = b.Select(b.and(hits, b.not(b.or(b.isNaN(near), b.isNaN(far)))), words[i], b.u32(noNode))
	}
	sorts := b.nonZero(b.shr(tree[1], 31))
	for _, step := range [...][2]int{{0, 2}, {1, 3}, {0, 1}, {2, 3}, {1, 2}} { // a sorting network, with misses last
		i, j := step[0], step[1]
		isNearer := b.and(b.not(b.equals(children[j], noNode)), b.Binary(ir.OpFLt, distances[j], distances[i]))
		swaps := b.and(sorts, b.or(isNearer, b.equals(children[i], noNode)))
		for _, list := range [...]*[4]ir.Value{&children, &distances} {
			list[i], list[j] = b.Select(swaps, list[j], list[i]), b.Select(swaps, list[i], list[j])
		}
	}
	return children
}

// trianglesOfNode has the corners of each of a node's triangles, among its five vertices.
var trianglesOfNode = [4][3]int{{0, 1, 2}, {1, 3, 2}, {2, 3, 4}, {2, 4, 0}}

// intersectTriangle is the test of Möller and Trumbore, with the divisions left to the shader. It
// returns the distance as a fraction, and then two barycentrics over the same denominator, or else
// the triangle's id and whether it was hit.
func (b *builder) intersectTriangle(r *ray, tree *bvh, which ir.Value, words []ir.Value) [4]ir.Value {
	var corners [3]vector3
	for corner := range corners {
		for axis := range 3 {
			var choices [4]ir.Value
			for n, vertices := range trianglesOfNode {
				choices[n] = words[3*vertices[corner]+axis]
			}
			corners[corner][axis] = b.floatOf(b.pick(which, choices[:]...))
		}
	}
	edge1, edge2, toOrigin := b.minus(corners[1], corners[0]), b.minus(corners[2], corners[0]), b.minus(r.origin, corners[0])
	p, q := b.cross(r.direction, edge2), b.cross(toOrigin, edge1)
	distance, denominator, u, v := b.dot(edge2, q), b.dot(p, edge1), b.dot(toOrigin, p), b.dot(r.direction, q)

	zero := b.F32(0)
	fromBehind := b.Binary(ir.OpFLt, denominator, zero)
	signed := func(x ir.Value) ir.Value { return b.Select(fromBehind, b.Unary(ir.OpFNeg, x), x) }
	hits := b.and(b.Binary(ir.OpFLt, zero, signed(denominator)), b.Binary(ir.OpFGe, signed(denominator), signed(b.fadd(u, v))))
	for _, x := range [...]ir.Value{u, v, distance} {
		hits = b.and(hits, b.Binary(ir.OpFGe, signed(x), zero))
	}

	// The node's last word has a byte for each triangle, which undoes the builder's rotation of its corners.
	id, givesBarycentrics := words[nodeWords-1], b.nonZero(b.field(tree[3], 24, 1))
	rotation := b.shift(ir.OpShrU, id, b.shl(which, 3))
	weight := func(field uint32) ir.Value {
		return b.bitsOf(b.pick(b.field(rotation, field, 2), b.Binary(ir.OpFSub, b.Binary(ir.OpFSub, denominator, u), v), u, v))
	}
	return [4]ir.Value{
		b.Select(hits, distance, b.F32(float32(math.Inf(1)))), b.Select(hits, denominator, b.F32(1)),
		b.Select(givesBarycentrics, weight(0), b.add(id, which)), b.Select(givesBarycentrics, weight(2), b.oneIf(hits)),
	}
}

func (b *builder) minus(x, y vector3) (difference vector3) {
	for i := range x {
		difference[i] = b.Binary(ir.OpFSub, x[i], y[i])
	}
	return difference
}

func (b *builder) dot(x, y vector3) ir.Value {
	return b.fadd(b.fadd(b.fmul(x[0], y[0]), b.fmul(x[1], y[1])), b.fmul(x[2], y[2]))
}

func (b *builder) cross(x, y vector3) (product vector3) {
	for i := range x {
		j, k := (i+1)%3, (i+2)%3
		product[i] = b.Binary(ir.OpFSub, b.fmul(x[j], y[k]), b.fmul(x[k], y[j]))
	}
	return product
}
