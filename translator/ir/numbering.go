package ir

// A region is an arm, a case or a loop body: the reach of the values made in it.
type region uint32

const wholeFunc region = 0

// numbering finds earlier pure instructions. Each is chained to one of its operands,
// its key, which is the newest where there is a choice. That operand has seldom been
// used yet and is still in the processor's cache, so a search beats a hash table's.
type numbering struct {
	chains []chain // by value
	scoped []Value // the keys of what the open regions have numbered, oldest first
}

type chain struct {
	lastUser Value // the newest instruction that has this one for its key
	previous Value // the one before this on its key's chain
}

// maxSearch keeps numbering linear in time. What lies further back is computed again.
const maxSearch = 24

// enlist puts v on the chain of a key until the current region ends.
func (b *Builder) enlist(v, key Value) {
	b.chains[v].previous, b.chains[key].lastUser = b.chains[key].lastUser, v
	if b.region != wholeFunc {
		b.scoped = append(b.scoped, key)
	}
}

// forget unchains all but the first n instructions that open regions have numbered.
func (b *Builder) forget(n int) {
	for i := len(b.scoped) - 1; i >= n; i-- {
		key := &b.chains[b.scoped[i]]
		key.lastUser = b.chains[key.lastUser].previous
	}
	b.scoped = b.scoped[:n]
}

// number appends a pure instruction, unless an equal one is in sight.
func (b *Builder) number(key Value, op Op, t Type, flags Flags, x, y, z Value) Value {
	if !b.options.Optimize {
		return b.append(op, t, flags, x, y, z)
	}
	f, chains := b.Func, b.chains
	newest := chains[key].lastUser
	for old, n := newest, 0; old != None && n < maxSearch; old, n = chains[old].previous, n+1 {
		if in := &f.Insts[old]; in.Args[2] == z && in.Args[1] == y && in.Args[0] == x && in.Op == op && in.Type == t && in.Flags == flags {
			return old
		}
	}
	v := b.append(op, t, flags, x, y, z)
	b.enlist(v, key)
	return v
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
