package ir

// A region is an arm, a case or a loop body: the reach of the values made in it.
type region uint32

// numbering finds earlier pure instructions. Each is chained to one of its operands,
// its key, which is the newest where there is a choice. That operand has seldom been
// used yet and is still in the processor's cache, so a search beats a hash table's.
type numbering struct {
	chains []chain // by value
	newest Value   // of the numbered instructions in sight

	// Instructions with no operand, which would crowd one chain, by resource and by port.
	handles, inputs []Value
}

type chain struct {
	lastUser Value  // the newest instruction that has this one for its key
	summary  uint32 // a bit for each instruction ever on the chain, which spares most searches

	key      Value
	previous Value // the one before this on its key's chain
	older    Value // the one before this on any chain
}

// forgotten is the key of an instruction that is out of sight.
const forgotten = ^None

func (n *numbering) reset() {
	n.chains, n.newest, n.handles, n.inputs = n.chains[:0], None, n.handles[:0], n.inputs[:0]
}

// summaryBit is the same for equal instructions, and seldom for others with one key.
func summaryBit(op Op, x, y, z Value) uint32 { return 1 << ((Value(op) + x + 2*y + z) & 31) }

// maxSearch keeps numbering linear in time. What lies further back is computed again.
const maxSearch = 24

// enlist puts v on the chain of a key until the current region ends.
func (b *Builder) enlist(v, key Value) {
	own, head := &b.chains[v], &b.chains[key]
	own.previous, own.key, own.older = head.lastUser, key, b.newest
	head.lastUser, b.newest = v, v
}

// forget unchains the instructions that came after a marker.
func (b *Builder) forget(marker Value) {
	chains, v := b.chains, b.newest
	for v > marker {
		own := &chains[v]
		chains[own.key].lastUser, own.key, v = own.previous, forgotten, own.older
	}
	b.newest = v
}

// number appends a pure instruction, unless an equal one is in sight.
func (b *Builder) number(key Value, op Op, t Type, flags Flags, x, y, z Value) Value {
	f, chains := b.Func, b.chains
	head, bit := &chains[key], summaryBit(op, x, y, z)
	if head.summary&bit != 0 && b.options.Optimize {
		for old, n := head.lastUser, 0; old != None && n < maxSearch; old, n = chains[old].previous, n+1 {
			if in := &f.Insts[old]; in.Args[2] == z && in.Args[1] == y && in.Args[0] == x && in.Op == op && in.Type == t && in.Flags == flags {
				return old
			}
		}
	}
	v := f.put(op, t, flags, x, y, z)
	own := &chains[v]
	own.previous, own.key, own.older = head.lastUser, key, b.newest
	head.lastUser, head.summary, b.newest = v, head.summary|bit, v
	if int(v)+1 == len(chains) {
		return b.reserve(v)
	}
	return v
}

// numberIn is number for an instruction that has only an immediate, which indexes a table.
func (b *Builder) numberIn(table *[]Value, op Op, t Type, imm uint32) Value {
	for int(imm) >= len(*table) {
		*table = append(*table, None)
	}
	place := &(*table)[imm]
	if *place == None || b.chains[*place].key == forgotten {
		*place = b.append(op, t, 0, None, None, Value(imm))
		b.enlist(*place, None)
	}
	return *place
}

// numberList is number for an instruction with an operand list.
func (b *Builder) numberList(op Op, t Type, flags Flags, imm uint32, args []Value) Value {
	if !b.options.Optimize {
		return b.appendList(op, t, flags, imm, args)
	}
	key := b.keyAmong(args, imm)
search:
	for old, n := b.chains[key].lastUser, 0; old != None && n < maxSearch; old, n = b.chains[old].previous, n+1 {
		in := &b.Insts[old]
		if in.Op != op || in.Type != t || in.Flags != flags || in.Imm() != imm || int(in.Args[1]) != len(args) {
			continue
		}
		for i, arg := range b.list(in) {
			if arg != args[i] {
				continue search
			}
		}
		return old
	}
	v := b.appendList(op, t, flags, imm, args)
	b.enlist(v, key)
	return v
}

// keyAmong returns the newest computed operand, or else any operand. An instruction
// that has none is filed under its immediate.
func (b *Builder) keyAmong(args []Value, imm uint32) (key Value) {
	var constant Value
	for _, arg := range args {
		if b.isConst(arg) {
			constant = max(constant, arg)
		} else {
			key = max(key, arg)
		}
	}
	switch {
	case key != None:
		return key
	case constant != None:
		return constant
	}
	return b.U32(imm)
}
