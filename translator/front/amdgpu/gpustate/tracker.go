// Package gpustate keeps account of the GPU state that a translation relies on.
package gpustate

import (
	"encoding/binary"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// A Tracker is a console front end's only way to GPU state. Each bit that it hands out,
// supplied or guessed, becomes a guard, so none can be forgotten. It also collects the
// expressions, resources and flat table that leave the rest of the state open.
// It reuses its memory from one shader to the next.
type Tracker struct {
	supplied console.State
	guards   console.State // an expression's words are indexed by ExprID here

	exprs     numbering[console.Expr] // hashed by their names
	resources numbering[console.Resource]
	table     []console.TableWord
	inTable   []uint32 // by ExprID: 1 + its position in the table, or 0

	followed []uint8 // by ExprID; see NoteFollowed

	exprIDs, resourceIDs []uint32 // scratch for Finish
}

// numbering is a list without repeats. A Go map here took a tenth of a translation.
type numbering[T comparable] struct {
	list   []T
	hashes []uint64
	slots  []uint32 // open addressing: 1 + a position in the list, or 0
}

func (n *numbering[T]) reset() {
	const firstSlots = 128
	n.list, n.hashes, n.slots = n.list[:0], n.hashes[:0], zeroed(n.slots, firstSlots)
}

func (n *numbering[T]) add(x *T, hash uint64) uint32 {
	if 2*len(n.list) >= len(n.slots) {
		n.grow()
	}
	for at := hash; ; at++ {
		slot := &n.slots[at&uint64(len(n.slots)-1)]
		if *slot == 0 {
			n.list, n.hashes = append(n.list, *x), append(n.hashes, hash)
			*slot = uint32(len(n.list))
		} else if n.hashes[*slot-1] != hash || n.list[*slot-1] != *x {
			continue
		}
		return *slot - 1
	}
}

func (n *numbering[T]) grow() {
	n.slots = zeroed(n.slots, 4*len(n.slots))
	mask := uint64(len(n.slots) - 1)
	for i, at := range n.hashes {
		for n.slots[at&mask] != 0 {
			at++
		}
		n.slots[at&mask] = uint32(i + 1)
	}
}

// Reset starts on a shader with the given Shader.State.
func (t *Tracker) Reset(state []byte) error {
	t.guards.Reset()
	t.exprs.reset()
	t.resources.reset()
	t.table, t.inTable, t.followed = t.table[:0], t.inTable[:0], t.followed[:0]
	return t.supplied.UnmarshalBinary(state)
}

// Read returns the bits of a word that are in mask, in place, and guards them. Bits that
// were not supplied come from guess, unless an earlier read has fixed them. For a key
// that is OfExpression, index is an ExprID.
func (t *Tracker) Read(key console.StateKey, index, mask, guess uint32) uint32 {
	if key == console.KeyDescriptor {
		if value, ok := t.Constant(console.ExprID(index)); ok {
			return value & mask
		}
	}
	earlier, fixed := t.guards.Get(key, index)
	if mask&^fixed == 0 {
		return earlier & mask
	}
	supplied, known := t.lookUp(key, index)
	value := (supplied | earlier | guess&^(known|fixed)) & mask
	t.guards.SetBits(key, index, mask, value)
	return value
}

// Require guards that the client binds what a bit of console.KeyClientBinds stands for.
func (t *Tracker) Require(binds uint32) { t.guards.SetBits(console.KeyClientBinds, 0, binds, binds) }

// Supplied reports whether Read would need no guess. It guards nothing.
func (t *Tracker) Supplied(key console.StateKey, index, mask uint32) bool {
	if key == console.KeyDescriptor && t.exprs.list[index].Op == console.ExprConst {
		return true
	}
	_, known := t.lookUp(key, index)
	return known&mask == mask
}

// Hint returns a word that was supplied, and guards nothing. It is for choosing among
// translations that are each right in any state, or that Read what they rely on.
func (t *Tracker) Hint(key console.StateKey, index uint32) (value uint32, ok bool) {
	value, known := t.lookUp(key, index)
	return value, known == console.AllBits
}

func (t *Tracker) lookUp(key console.StateKey, index uint32) (value, known uint32) {
	if key.OfExpression() {
		index = uint32(t.exprs.hashes[index])
	}
	return t.supplied.Get(key, index)
}

// Folded is for bits of a descriptor that a module can also read at run time. If they
// are supplied or constant it returns them, guarded; if not, it guards nothing.
func (t *Tracker) Folded(word console.ExprID, mask uint32) (value uint32, ok bool) {
	if !t.Supplied(console.KeyDescriptor, uint32(word), mask) {
		return 0, false
	}
	return t.Read(console.KeyDescriptor, uint32(word), mask, 0), true
}

// ImageNumber returns the class of the format in word 1 of a T#, and guards it.
func (t *Tracker) ImageNumber(isa contract.ISA, word1 console.ExprID, guess contract.Number) contract.Number {
	if value, ok := t.Constant(word1); ok {
		return console.ImageNumber(isa, value)
	}
	return contract.Number(t.Read(console.KeyImageNumber, uint32(word1), console.AllBits, uint32(guess)))
}

// AppendFetchCode appends the supplied fetch shader, if there is one, and guards it.
func (t *Tracker) AppendFetchCode(dst []byte) []byte {
	for i := uint32(0); t.Supplied(console.KeyFetchCode, i, console.AllBits); i++ {
		dst = binary.LittleEndian.AppendUint32(dst, t.Read(console.KeyFetchCode, i, console.AllBits, 0))
	}
	return dst
}

// Expr returns the id of an expression. Equal ones share an id, and constants are folded.
// Operands that the operation does not use must be 0.
func (t *Tracker) Expr(e console.Expr) console.ExprID {
	if e.Op > console.ExprLoad && e.Op <= console.ExprSelect {
		a, constA := t.Constant(e.A)
		b, constB := t.Constant(e.B)
		switch {
		case e.Op == console.ExprSelect && constA:
			return console.ExprID(e.Op.Apply(a, uint32(e.B), uint32(e.C)))
		case constA && constB && e.Op != console.ExprSelect:
			e = console.Expr{Op: console.ExprConst, Imm: e.Op.Apply(a, b, 0)}
		}
	}
	return console.ExprID(t.exprs.add(&e, e.Name(t.exprs.hashes)))
}

// Const returns the id of a constant.
func (t *Tracker) Const(value uint32) console.ExprID {
	return t.Expr(console.Expr{Op: console.ExprConst, Imm: value})
}

// Load returns the id of the word at an offset from an address.
func (t *Tracker) Load(low, high console.ExprID, offset uint32) console.ExprID {
	e := console.Expr{Op: console.ExprLoad, A: low, B: high, Imm: offset}
	return console.ExprID(t.exprs.add(&e, e.Name(t.exprs.hashes)))
}

// NoteFollowed says that the program loads through a pointer, in every run or under a branch. One
// that is only ever followed under branches may be stale.
func (t *Tracker) NoteFollowed(low console.ExprID, always bool) {
	for int(low) >= len(t.followed) {
		t.followed = append(t.followed, 0)
	}
	if always {
		t.followed[low] |= followedAlways
	} else {
		t.followed[low] |= followedUnderBranch
	}
}

const followedUnderBranch, followedAlways = 1, 2

// markStalePointers takes the marks of the expressions that are kept.
func (t *Tracker) markStalePointers(r *contract.Reflection, kept []uint32) {
	for i, e := range t.exprs.list {
		if e.Op == console.ExprLoad && kept[i] != 0 && int(e.A) < len(t.followed) && t.followed[e.A] == followedUnderBranch {
			r.Guards = append(r.Guards, console.MayBeStale(e.A))
			t.followed[e.A] = 0
		}
	}
}

// Lookup returns the expression that has an id.
func (t *Tracker) Lookup(id console.ExprID) console.Expr { return t.exprs.list[id] }

// Constant returns the value of an expression that is a constant.
func (t *Tracker) Constant(id console.ExprID) (value uint32, ok bool) {
	e := &t.exprs.list[id]
	return e.Imm, e.Op == console.ExprConst
}

// Resource returns the number of a descriptor, for Binding.Register. Unused words must be 0.
func (t *Tracker) Resource(r console.Resource) uint32 {
	hash := uint64(r.Kind)
	for _, word := range r.Words[:r.Kind.Words()] {
		hash = 31*hash + t.exprs.hashes[word]
	}
	return t.resources.add(&r, hash)
}

// AddTableWord appends a word to the flat table, and returns its position.
func (t *Tracker) AddTableWord(w console.TableWord) uint32 {
	t.table = append(t.table, w)
	return uint32(len(t.table) - 1)
}

// TableValue returns the position of an expression's value in the flat table.
func (t *Tracker) TableValue(id console.ExprID) uint32 {
	for int(id) >= len(t.inTable) {
		t.inTable = append(t.inTable, 0)
	}
	if t.inTable[id] == 0 {
		t.inTable[id] = 1 + t.AddTableWord(console.TableWord{Source: console.FromExpression, Index: uint32(id)})
	}
	return t.inTable[id] - 1
}

// Finish fills in the guards, expressions, resources and table of r, whose Bindings must
// be final. It drops the resources and expressions that nothing uses, and renumbers
// the rest, in r.Bindings too.
func (t *Tracker) Finish(r *contract.Reflection) {
	r.Table, r.Guards = append(r.Table[:0], t.table...), r.Guards[:0]
	for _, f := range t.guards.Facts() {
		r.Guards = append(r.Guards, console.Guard(f))
	}
	t.keepResources(r)
	t.keepExpressions(r)
}

// eachResourceUse visits every position in Resources that the reflection holds.
func eachResourceUse(r *contract.Reflection, visit func(*uint32)) {
	for i := range r.Bindings {
		if b := &r.Bindings[i]; b.Origin.IsResource() {
			visit(&b.Register)
		}
	}
	for i := range r.Geometry.CaptureTargets {
		if t := &r.Geometry.CaptureTargets[i]; t.Unit != 0 {
			visit(&t.Resource)
		}
	}
	r.Plan().EachResourceUse(visit)
}

func (t *Tracker) keepResources(r *contract.Reflection) {
	ids := zeroed(t.resourceIDs, len(t.resources.list))
	eachResourceUse(r, func(i *uint32) { ids[*i] = 1 })
	if t.resourceIDs, r.Resources = ids, keepMarked(r.Resources[:0], t.resources.list, ids); len(r.Resources) < len(ids) {
		eachResourceUse(r, func(i *uint32) { *i = ids[*i] })
	}
}

func (t *Tracker) keepExpressions(r *contract.Reflection) {
	list := t.exprs.list
	ids := zeroed(t.exprIDs, len(list))
	r.Plan().EachExpressionUse(func(id *console.ExprID) { ids[*id] = 1 })
	for i := len(list) - 1; i >= 0; i-- {
		if e := &list[i]; ids[i] != 0 && e.Op.Arity() > 0 {
			if ids[e.A], ids[e.B] = 1, 1; e.Op.Arity() > 2 {
				ids[e.C] = 1
			}
		}
	}
	t.markStalePointers(r, ids)
	if t.exprIDs, r.Expressions = ids, keepMarked(r.Expressions[:0], list, ids); len(r.Expressions) == len(list) {
		return
	}
	r.Plan().EachExpressionUse(func(id *console.ExprID) { *id = console.ExprID(ids[*id]) })
	for i := range r.Expressions {
		if e := &r.Expressions[i]; e.Op.Arity() > 0 {
			if e.A, e.B = console.ExprID(ids[e.A]), console.ExprID(ids[e.B]); e.Op.Arity() > 2 {
				e.C = console.ExprID(ids[e.C])
			}
		}
	}
}

func zeroed(s []uint32, n int) []uint32 {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// keepMarked appends the marked elements of all, and turns each mark into a new position.
func keepMarked[T any](dst, all []T, marks []uint32) []T {
	for i, mark := range marks {
		if mark != 0 {
			marks[i] = uint32(len(dst))
			dst = append(dst, all[i])
		}
	}
	return dst
}
