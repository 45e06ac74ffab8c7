package program

import (
	"encoding/binary"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
)

// The graph must be known before registers can be traced, so the targets of s_setpc_b64
// and s_swappc_b64 are guessed as the code is decoded. A single target is proven later,
// by package descriptor; among several, the module chooses by the address that it computes.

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

// A JumpTable is a run of the code that a scalar load indexes.
type JumpTable struct {
	Load       int32 // the instruction
	Start, End int32
}

// An AssumedJump goes through a register to what was guessed to be a single place.
type AssumedJump struct {
	Inst   int32
	Offset int32 // or ToFetchShader
}

// ToFetchShader is the offset of a call of the address in user data.
const ToFetchShader = -1

// BackHalfAddress is the first SGPR of the address at which a PS5 stage goes on after its front half.
const BackHalfAddress = 6

type jumpGuesses struct {
	guesses    [128]guess
	tableJumps int
	guessed    int // the instructions that the guesses have followed
}

func (j *jumpGuesses) forget(first isa.Operand, n int) {
	for r := int(first); r < min(int(first)+n, len(j.guesses)); r++ {
		j.guesses[r] = unknownNumber
	}
}

func (j *jumpGuesses) guessOf(in *Inst, o isa.Operand) guess {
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
func (d *decoder) guessTarget(jump *Inst) guess {
	if !d.Does(isa.GetPC) {
		return unknownNumber
	} else if d.guessed == 0 {
		d.forget(0, len(d.guesses))
	}
	for ; d.guessed < len(d.Insts)-1; d.guessed++ {
		d.guess(&d.Insts[d.guessed])
	}
	return d.guessOf(jump, jump.Src[0])
}

// guess follows the low word of a scalar instruction's result.
func (d *decoder) guess(in *Inst) {
	if in.Op.Family > isa.SMEM || !in.Dst.IsScalar() {
		return
	}
	x, y, result := d.guessOf(in, in.Src[0]), d.guessOf(in, in.Src[1]), unknownNumber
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
		at := d.guessOf(in, in.Base).plus(guess{base: in.Imm, count: 1}).plus(d.guessOf(in, in.SOffset))
		if at.kind == codeAddress {
			at.kind, at.load = tableEntry, int32(d.guessed)
			result = at
		}
	}
	d.forget(in.Dst, in.ScalarResults())
	d.guesses[in.Dst] = result
}

// UnknownTarget refuses a jump whose target was not found, or not proved.
func (in *Inst) UnknownTarget() error {
	return in.Refuse(contract.Unsupported, "the target is not a known place in the shader's own code")
}

func (d *decoder) followJump(in *Inst, next place) error {
	here, g := d.calls[next.call], d.guessTarget(in)
	assume := func(offset int32) {
		in.HasAssumedTarget = true
		d.AssumedJumps = append(d.AssumedJumps, AssumedJump{in.Index, offset})
	}
	known, isCall := g.kind == codeAddress && g.count == 1 && !here.isFetch, in.Op.Does == isa.SwapPC && in.Dst != isa.Null
	switch {
	case known && isCall:
		assume(g.base)
		return d.enterCall(in, here, g.base, next)
	case known:
		assume(g.base)
		d.goTo(place{next.call, g.base})
		return nil
	case next.call == 0 && d.fetch != nil && (d.Gen == isa.GCN && isCall || d.Gen == isa.RDNA2 && !isCall && in.Src[0] == BackHalfAddress):
		assume(ToFetchShader)
		code, err := d.fetch(in)
		if err != nil {
			return err
		}
		d.fetch = nil // a shader calls its fetch shader once
		return d.enterCall(in, call{code: code, isFetch: true, site: in.Site}, 0, next)
	case !isCall && !here.isFetch && (g.kind == tableTarget || g.kind == codeAddress && g.count > 0):
		return d.followTable(in, g, next.call)
	case !isCall && next.call != 0:
		assume(here.returnTo.offset)
		d.goTo(here.returnTo)
		return nil
	}
	return in.UnknownTarget()
}

// followTable takes a table with no known bound to end at the first entry that is no target.
func (d *decoder) followTable(in *Inst, g guess, within int32) error {
	if d.tableJumps++; d.tableJumps > maxJumpTables {
		return in.Refuse(contract.TooLarge, "the shader has more than %d jump tables", maxJumpTables)
	}
	code := d.Code
	var targets []int32
	end := g.base
	for n := int32(0); n < g.count || g.count == 0; n++ {
		target := g.base + n*g.step
		if g.kind == tableTarget {
			at := target
			if uint32(g.step) > maxEntryBytes || at < 0 || int(at) > len(code)-4 || at%4 != 0 {
				break
			}
			target = int32(binary.LittleEndian.Uint32(code[at:]))
			if g.negated {
				target = -target
			}
			target += g.origin
			inTable := target >= g.base && target <= at
			if g.count == 0 && (inTable || target%4 != 0 || isa.Decode(new(isa.Inst), d.Gen, code, int(target)) != nil) {
				break
			}
			end = at + 4
		}
		if n == maxJumpTargets {
			return in.Refuse(contract.TooLarge, "the jump table has more than %d entries", maxJumpTargets)
		}
		targets = append(targets, target)
	}
	if len(targets) == 0 {
		return in.Refuse(contract.Unsupported, "the jump table is not in the shader's own code")
	}
	if g.kind == tableTarget {
		d.Insts[g.load].ReadsJumpTable = true
		d.JumpTables = append(d.JumpTables, JumpTable{g.load, g.base, min(end+4, int32(len(code)&^3))})
	}
	slices.Sort(targets)
	for _, target := range slices.Compact(targets) {
		d.goTo(place{within, target})
	}
	return nil
}
