package lower

import (
	"encoding/binary"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// The graph must be known before registers can be traced, so the targets of s_setpc_b64
// and s_swappc_b64 are guessed as the code is decoded. A single target is proven later,
// by checkJumps; among several, the module chooses by the address that it computes.

const (
	maxJumpTargets = 1024 // of one table
	maxJumpTables  = 256
	maxEntryBytes  = 16
)

// A guess says that a register holds one of base, base+step, and so on.
type guess struct {
	kind       guessKind
	base, step int32
	count      int32 // 0 for no known bound

	// For an entry of a table, the numbers above give its place in the code.
	load    int32 // the instruction that read it
	origin  int32 // tableTarget: what it was added to
	negated bool
}

type guessKind uint8

const (
	number      guessKind = iota
	codeAddress           // counted from the start of the code
	tableEntry
	tableTarget
)

var unknownNumber = guess{step: 1}

// A jumpTable is a run of the code that a scalar load indexes.
type jumpTable struct {
	load       int32
	start, end int32
}

// An assumedJump is a guess that is still to be proven.
type assumedJump struct {
	inst   int32
	offset int32 // negative for the fetch shader
}

type jumpGuesses struct {
	guesses    [128]guess
	tables     []jumpTable
	unproven   []assumedJump
	tableJumps int
	guessed    int  // the instructions that the guesses have followed
	fetched    bool // a shader calls its fetch shader once
}

func (j *jumpGuesses) reset() {
	j.tables, j.unproven, j.tableJumps, j.guessed, j.fetched = j.tables[:0], j.unproven[:0], 0, 0, false
}

func (j *jumpGuesses) forget(first isa.Operand, n int) {
	for r := int(first); r < min(int(first)+n, len(j.guesses)); r++ {
		j.guesses[r] = unknownNumber
	}
}

func (j *jumpGuesses) guessOf(in *inst, o isa.Operand) guess {
	if o.IsScalar() {
		return j.guesses[o]
	}
	if value, ok := in.Constant(o, isa.U32); ok || o == isa.None {
		return guess{base: int32(value), count: 1}
	}
	return unknownNumber
}

func (g guess) scaled(by int32) guess {
	if g.kind != number {
		return unknownNumber
	}
	g.base, g.step = g.base*by, g.step*by
	return g
}

func (g guess) plus(h guess) guess {
	if g.count != 1 || g.kind >= tableEntry {
		g, h = h, g
	}
	switch {
	case g.count != 1 || g.kind >= tableEntry:
	case h.kind == tableEntry && g.kind == codeAddress, h.kind == tableTarget && g.kind == number:
		h.kind, h.origin = tableTarget, h.origin+g.base
		return h
	case g.kind+h.kind <= codeAddress:
		h.kind, h.base = g.kind+h.kind, h.base+g.base
		return h
	}
	return unknownNumber
}

// guessTarget follows the instructions up to the last, which is a jump. Only s_getpc_b64
// gives a place in the code.
func (l *Lifter) guessTarget(jump *inst) guess {
	if !l.actions.has(isa.GetPC) {
		return unknownNumber
	} else if l.guessed == 0 {
		l.forget(0, len(l.guesses))
	}
	for ; l.guessed < len(l.insts)-1; l.guessed++ {
		l.guess(&l.insts[l.guessed])
	}
	return l.guessOf(jump, jump.Src[0])
}

// guess follows the low word of a scalar instruction's result.
func (l *Lifter) guess(in *inst) {
	if in.Op.Family > isa.SMEM || !in.Dst.IsScalar() {
		return
	}
	x, y, result := l.guessOf(in, in.Src[0]), l.guessOf(in, in.Src[1]), unknownNumber
	if does := in.Op.Does; x.kind == number && x.count == 1 && (does == isa.Mul || does == isa.Min || does == isa.Logic) {
		x, y = y, x
	}
	constant := y.kind == number && y.count == 1
	switch op := in.Op; {
	case op.Does == isa.Move:
		result = x
	case op.Does == isa.GetPC:
		result = guess{kind: codeAddress, base: int32(in.Next()), count: 1}
	case op.Does == isa.Add:
		result = x.plus(y)
	case op.Does == isa.ShiftAdd:
		result = x.scaled(1 << op.Arg).plus(y)
	case op.Does == isa.Sub && y.kind == tableEntry:
		y.negated = true
		result = x.plus(y)
	case op.Does == isa.Sub:
		result = x.plus(y.scaled(-1))
	case op.Does == isa.ShiftLeft && constant:
		result = x.scaled(1 << (y.base & 31))
	case op.Does == isa.Mul && constant:
		result = x.scaled(y.base)
	case constant && uint32(y.base) < maxJumpTargets && (op.Does == isa.Min || op.Does == isa.Logic && op.Arg == isa.LogicAnd):
		result.count = y.base + 1
	case op.Does == isa.Load && !op.Has(isa.FromBuffer):
		at := l.guessOf(in, in.Base).plus(guess{base: in.Imm, count: 1}).plus(l.guessOf(in, in.SOffset))
		if at.kind == codeAddress {
			at.kind, at.load = tableEntry, int32(l.guessed)
			result = at
		}
	}
	l.forget(in.Dst, in.scalarResults())
	l.guesses[in.Dst] = result
}

func (l *Lifter) followJump(in *inst, next place) {
	here, g := l.calls[next.call], l.guessTarget(in)
	assume := func(offset int32) {
		in.marks |= jumps
		l.unproven = append(l.unproven, assumedJump{int32(len(l.insts) - 1), offset})
	}
	known, isCall := g.kind == codeAddress && g.count == 1 && !here.fetch, in.Op.Does == isa.SwapPC && in.Dst != isa.Null
	switch {
	case known && isCall:
		assume(g.base)
		l.enterCall(here, g.base, next)
	case known:
		assume(g.base)
		l.goTo(place{next.call, g.base})
	case isCall && next.call == 0 && l.stage == contract.Vertex && !l.fetched:
		l.fetched = true
		assume(-1)
		if code := l.fetchCode(in); l.refusal == nil {
			l.enterCall(call{code: code, fetch: true, site: in.site}, 0, next)
		}
	case !isCall && !here.fetch && (g.kind == tableTarget || g.kind == codeAddress && g.count > 0):
		l.followTable(g, next.call)
	case !isCall && next.call != 0:
		assume(here.returnTo.offset)
		l.goTo(here.returnTo)
	default:
		l.unsupported("the target is not a known place in the shader's own code")
	}
}

// followTable takes a table with no known bound to end at the first entry that is no target.
func (l *Lifter) followTable(g guess, within int32) {
	if l.tableJumps++; l.tableJumps > maxJumpTables {
		l.refuse(contract.TooLarge, "the shader has more than %d jump tables", maxJumpTables)
		return
	}
	code := l.shader.Code
	var targets []int32
	end := g.base
	for n := int32(0); n < g.count || g.count == 0; n++ {
		target := g.base + n*g.step
		if g.kind == tableTarget {
			at := target
			if uint32(g.step) > maxEntryBytes || at < 0 || int(at) > len(code)-4 || at%4 != 0 {
				break
			}
			if target = int32(binary.LittleEndian.Uint32(code[at:])); g.negated {
				target = -target
			}
			target += g.origin
			inTable := target >= g.base && target <= at
			if g.count == 0 && (inTable || target%4 != 0 || isa.Decode(new(isa.Inst), l.gen, code, int(target)) != nil) {
				break
			}
			end = at + 4
		}
		if n == maxJumpTargets {
			l.refuse(contract.TooLarge, "the jump table has more than %d entries", maxJumpTargets)
			return
		}
		targets = append(targets, target)
	}
	if len(targets) == 0 {
		l.unsupported("the jump table is not in the shader's own code")
	} else if g.kind == tableTarget {
		l.insts[g.load].marks |= readsTable
		l.tables = append(l.tables, jumpTable{g.load, g.base, min(end+4, int32(len(code)&^3))})
	}
	slices.Sort(targets)
	for _, target := range slices.Compact(targets) {
		l.goTo(place{within, target})
	}
}

// checkJumps proves the guesses of single targets.
func (l *Lifter) checkJumps() {
	for _, jump := range l.unproven {
		l.in = &l.insts[jump.inst]
		e, ok := l.traceOperand(l.in, l.in.Src[0], isa.U32, 0)
		if ok && jump.offset < 0 {
			ok = l.state.Lookup(e).Op == console.ExprUserData
		} else if ok {
			base, offset := l.splitSum(e)
			ok = l.state.Lookup(base).Op == console.ExprCodeLow && int32(offset) == jump.offset
		}
		if !ok {
			l.unsupported("the target is not a known place in the shader's own code")
		}
	}
}

// inCode turns the low word of a guest address into an offset from the shader's start.
func (l *Lifter) inCode(low ir.Value) ir.Value {
	return l.sub(low, l.tableValue(l.state.Expr(console.Expr{Op: console.ExprCodeLow})))
}

// tableWord reads word n of a scalar load from its jump table, which the module holds.
func (l *Lifter) tableWord(in *inst, n int) ir.Value {
	b := &l.b
	table := l.tables[slices.IndexFunc(l.tables, func(t jumpTable) bool { return &l.insts[t.load] == in })]
	start, rows := len(b.Data), int(table.end-table.start+15)/16
	b.Data = append(b.Data, make([]uint32, 4*rows)...)
	for at := table.start; at < table.end; at += 4 {
		b.Data[start+int(at-table.start)/4] = binary.LittleEndian.Uint32(l.shader.Code[at:])
	}
	handle := b.Handle(b.AddResource(ir.Resource{Space: ir.Table, Start: uint32(start), Length: uint32(rows)}), ir.None, 0)
	at := l.addImm(l.add(l.inCode(l.word(in, in.Base)), l.word(in, in.SOffset)), uint32(in.Imm-table.start)+4*uint32(n))
	row := b.LoadRow(handle, l.shr(at, 4), ir.CheckEach)
	return l.pick(l.field(at, 2, 2), b.Extract(row, 0), b.Extract(row, 1), b.Extract(row, 2), b.Extract(row, 3))
}
