package descriptor

import (
	"slices"

	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
)

// This file finds an image instruction's T# and S#. Each is traced, or comes from a table, or is one
// of a few that are traced.

// An Alternative takes the place of an access's T# and S# if the instruction's registers pass its tests.
type Alternative struct {
	Image, Sampler Descriptor
	Tests          []Test
}

// A Test holds if a register has the same Bits as Value.
type Test struct {
	Reg   program.Reg
	Bits  uint32
	Value Expr
}

// Bits of an S#.
const (
	anisotropyBits    uint32 = 7 << 9             // of word 0
	clampsToBorder    uint32 = 1<<2 | 1<<5 | 1<<8 // of word 0, by axis
	unusedSamplerBits uint32 = 0x3ffff000         // of word 3; the PS5's compiler puts a mask of quads there
)

func (t *Table) imageAccess(in *program.Inst) (a Access) {
	start := newCandidate()
	image := t.used(in, in.Base, isa.Operand(in.ImageWords()))
	if a.Main = t.image(in, image); !a.Main.Bound {
		copy(start.open[:], image)
	}
	if in.Op.Samples() {
		sampler := t.used(in, in.Sampler, 4)
		if table := t.editedSampler(sampler); table.Bound {
			isotropic := Alternative{a.Main, t.withoutAnisotropy(table), []Test{{in.Sampler, anisotropyBits, t.state.Const(0)}}}
			return Access{Main: a.Main, Sampler: table, Alternatives: []Alternative{isotropic}}
		}
		if a.Sampler = t.sampler(sampler); !a.Sampler.Bound {
			t.openSampler(&start, sampler)
		}
	}
	if start == newCandidate() {
		return a
	}
	return t.oneOf(in, a, t.candidates(start))
}

func (t *Table) image(in *program.Inst, words []program.ValueID) Descriptor {
	switch d := t.words(in, in.Base, len(words)); {
	case d.Traced:
		return t.boundImage(in, d.Words)
	case in.Has(isa.R128):
		return t.pick(console.ShortImageTable, words)
	}
	return t.pick(console.ImageTable, words)
}

func (t *Table) boundImage(in *program.Inst, words [8]Expr) Descriptor {
	for i := in.ImageWords(); i < len(words); i++ {
		words[i] = t.state.Const(0)
	}
	if in.Op.Has(isa.Packed) {
		return t.packedImage(in, words)
	}
	return t.bound(console.ImageResource, words)
}

func (t *Table) sampler(words []program.ValueID) Descriptor {
	var found [8]Expr
	traced := true
	for i := 0; i < 3 && traced; i++ {
		found[i], traced = t.Value(words[i])
	}
	if !traced {
		return t.samplerTable(words[0], words)
	}
	// Word 3 is the border's colour. Code that builds an S# with no border need not write it.
	if found[3], traced = t.traceBeside(words[3], unusedSamplerBits, maxBitDepth); !traced {
		if t.state.Read(console.KeyDescriptor, uint32(found[0]), clampsToBorder, 0) != 0 {
			return Descriptor{}
		}
		found[3] = t.state.Const(0)
	}
	return t.bound(console.SamplerResource, found)
}

// samplerTable finds the table that an S# comes from. Its first word is given apart, as it was before any edit.
func (t *Table) samplerTable(first program.ValueID, words []program.ValueID) Descriptor {
	return t.pick(console.SamplerTable, []program.ValueID{first, words[1], words[2], t.beneath(words[3], unusedSamplerBits)})
}

// editedSampler finds the table of an S# whose anisotropy the GPU may have cleared. The PS4's compiler
// does that if the T# has one level.
func (t *Table) editedSampler(words []program.ValueID) (table Descriptor) {
	choice := t.bitwiseOrigin(words[0], 1)
	if _, traced := t.Value(words[0]); traced || choice == nil || choice.Op.Does != isa.Select {
		return table
	}
	for i := range 2 {
		whole, and := t.rootOf(choice, choice.Src[i]), t.bitwiseOrigin(t.rootOf(choice, choice.Src[1-i]), 1)
		if and == nil || and.Op.Does != isa.Logic || and.Op.Arg != isa.LogicAnd {
			continue
		}
		for k := range 2 {
			if mask, _ := and.Constant(and.Src[k], isa.U32); mask == uint64(^anisotropyBits) && t.rootOf(and, and.Src[1-k]) == whole {
				table = t.samplerTable(whole, words)
			}
		}
	}
	return table
}

// withoutAnisotropy binds a table of S#s once more.
func (t *Table) withoutAnisotropy(table Descriptor) Descriptor {
	table.Words[3] = t.state.Const(anisotropyBits)
	table.Resource = t.state.Resource(console.Resource{Kind: console.SamplerTable, Words: table.Words})
	return table
}

func (t *Table) openSampler(c *candidate, words []program.ValueID) {
	const last = firstSamplerWord + 3
	copy(c.open[firstSamplerWord:], words)
	c.open[last] = t.beneath(words[3], unusedSamplerBits)
	if border, traced := t.traceBeside(words[3], unusedSamplerBits, maxBitDepth); traced {
		c.words[last], c.open[last] = border, program.NoValue
	}
}

// oneOf binds what an access lacks to the last candidate, and makes the others its alternatives. Each
// tests the words that tell it from those after it.
func (t *Table) oneOf(in *program.Inst, known Access, candidates []pairWords) Access {
	all := known
	for i, words := range candidates {
		a := Alternative{Image: known.Main, Sampler: known.Sampler}
		if !a.Image.Bound {
			a.Image = t.boundImage(in, [8]Expr(words[:firstSamplerWord]))
		}
		if !a.Sampler.Bound && in.Op.Samples() {
			var sampler [8]Expr
			copy(sampler[:], words[firstSamplerWord:])
			a.Sampler = t.bound(console.SamplerResource, sampler)
		}
		for n, word := range words {
			if slices.ContainsFunc(candidates[i+1:], func(other pairWords) bool { return other[n] != word }) {
				a.Tests = append(a.Tests, testOf(in, n, word))
			}
		}
		all.Main, all.Sampler = a.Image, a.Sampler
		if i < len(candidates)-1 {
			all.Alternatives = append(all.Alternatives, a)
		}
	}
	return all
}

func testOf(in *program.Inst, n int, word Expr) Test {
	switch {
	case n < firstSamplerWord:
		return Test{in.Base + program.Reg(n), console.AllBits, word}
	case n < firstSamplerWord+3:
		return Test{in.Sampler + program.Reg(n-firstSamplerWord), console.AllBits, word}
	}
	return Test{in.Sampler + 3, ^unusedSamplerBits, word}
}

// ChoosesBy reports whether an instruction needs a register of its T# or S# at run time.
func (t *Table) ChoosesBy(in *program.Inst, r program.Reg) bool {
	access := t.Of(in)
	isTested := func(a Alternative) bool {
		return slices.ContainsFunc(a.Tests, func(t Test) bool { return t.Reg == r })
	}
	return access.Main.Pick != nil && r-in.Base < program.Reg(in.ImageWords()) || access.Sampler.Pick != nil && r == in.Sampler ||
		slices.ContainsFunc(access.Alternatives, isTested)
}

func (t *Table) used(in *program.Inst, first, n isa.Operand) (values []program.ValueID) {
	for i := range n {
		values = append(values, t.program.Used(in, first+i))
	}
	return values
}
