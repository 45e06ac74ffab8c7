package descriptor

import (
	"slices"

	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
)

// This file finds an image instruction's T# and S#. Each is traced, or comes from a table, or is one
// of a few that are traced.

// unusedSamplerBits are in word 3 of an S#. The PS5's compiler puts a mask of quads there.
const unusedSamplerBits uint32 = 0x3ffff000

func (t *Table) imageAccess(in *program.Inst) (a Access) {
	a.Main = t.image(in)
	if !in.Op.Samples() {
		return a
	}
	words := t.used(in, in.Sampler, 4)
	a.Sampler = t.sampler(words)
	if whole := t.withAnisotropy(words[0]); !a.Sampler.Bound && whole != words[0] {
		words[0] = whole
		a.Sampler = t.withOrWithoutAnisotropy(t.pickedSampler(words))
	}
	return a
}

func (t *Table) image(in *program.Inst) Descriptor {
	words := t.used(in, in.Base, isa.Operand(in.ImageWords()))
	bind := func(words [8]Expr) Descriptor {
		for i := in.ImageWords(); i < len(words); i++ {
			words[i] = t.state.Const(0)
		}
		if in.Op.Has(isa.Packed) {
			return t.packedImage(in, words)
		}
		return t.bound(console.ImageResource, words)
	}
	if d := t.words(in, in.Base, len(words)); d.Traced {
		return bind(d.Words)
	}
	if candidates := t.candidates(opening(words)); candidates != nil {
		return oneOf(candidates, func(int) uint32 { return console.AllBits }, bind)
	}
	if in.Has(isa.R128) {
		return t.pick(console.ShortImageTable, words)
	}
	return t.pick(console.ImageTable, words)
}

func (t *Table) sampler(words []program.ValueID) Descriptor {
	bind := func(words [8]Expr) Descriptor { return t.bound(console.SamplerResource, words) }
	start := opening(words)
	start.open[3] = t.beneath(words[3], unusedSamplerBits)
	if border, traced := t.traceBeside(words[3], unusedSamplerBits, maxBitDepth); traced {
		start.words[3], start.open[3] = border, program.NoValue
	}
	if traced := start; t.traceOpenWords(&traced) == nil {
		return bind(traced.words)
	}
	if candidates := t.candidates(start); candidates != nil {
		return oneOf(candidates, func(word int) uint32 {
			return [...]uint32{console.AllBits, console.AllBits, console.AllBits, ^unusedSamplerBits}[word]
		}, bind)
	}
	// Word 3 is the border's colour. Code that builds an S# with no border need not write it.
	start.words[3], start.open[3] = t.state.Const(0), program.NoValue
	const clampsToBorder = 1<<2 | 1<<5 | 1<<8
	if t.traceOpenWords(&start) == nil && t.state.Read(console.KeyDescriptor, uint32(start.words[0]), clampsToBorder, 0) == 0 {
		return bind(start.words)
	}
	return t.pickedSampler(words)
}

func (t *Table) pickedSampler(words []program.ValueID) Descriptor {
	return t.pick(console.SamplerTable, append(slices.Clone(words[:3]), t.beneath(words[3], unusedSamplerBits)))
}

// ChoosesBy reports whether an instruction needs a register of its T# or S# at run time.
func (t *Table) ChoosesBy(in *program.Inst, r program.Reg) bool {
	access := t.Of(in)
	return access.Main.Pick != nil && r-in.Base < program.Reg(in.ImageWords()) || access.Main.tests(int(r-in.Base)) ||
		access.Sampler.Pick != nil && r == in.Sampler || access.Sampler.tests(int(r-in.Sampler))
}

func (d *Descriptor) tests(word int) bool {
	return slices.ContainsFunc(d.Alternatives, func(a Alternative) bool {
		return slices.ContainsFunc(a.Tests, func(t Test) bool { return t.Word == word })
	})
}

// opening returns a candidate of which nothing is traced yet.
func opening(words []program.ValueID) (c candidate) {
	for i := copy(c.open[:], words); i < len(c.open); i++ {
		c.open[i] = program.NoValue
	}
	return c
}

func (t *Table) used(in *program.Inst, first, n isa.Operand) (values []program.ValueID) {
	for i := range n {
		values = append(values, t.program.Used(in, first+i))
	}
	return values
}

// anisotropyBits are in word 0 of an S#.
const anisotropyBits uint32 = 7 << 9

// withOrWithoutAnisotropy binds a table of S#s once more, for where the GPU has cleared those bits.
func (t *Table) withOrWithoutAnisotropy(table Descriptor) Descriptor {
	if !table.Bound {
		return table
	}
	isotropic := table
	isotropic.Words[3] = t.state.Const(anisotropyBits)
	isotropic.Resource = t.state.Resource(console.Resource{Kind: console.SamplerTable, Words: isotropic.Words})
	table.Alternatives = []Alternative{{isotropic, []Test{{0, anisotropyBits, t.state.Const(0)}}}}
	return table
}

// withAnisotropy returns word 0 of an S# as it was before the PS4's compiler cleared its anisotropy
// for a T# with one level. For a T# from a table, only the GPU can make that choice.
func (t *Table) withAnisotropy(id program.ValueID) program.ValueID {
	choice := t.bitwiseOrigin(id, 1)
	if choice == nil || choice.Op.Does != isa.Select {
		return id
	}
	for i := range 2 {
		whole, and := t.rootOf(choice, choice.Src[i]), t.bitwiseOrigin(t.rootOf(choice, choice.Src[1-i]), 1)
		if and == nil || and.Op.Does != isa.Logic || and.Op.Arg != isa.LogicAnd {
			continue
		}
		for k := range 2 {
			if mask, _ := and.Constant(and.Src[k], isa.U32); mask == uint64(^anisotropyBits) && t.rootOf(and, and.Src[1-k]) == whole {
				return whole
			}
		}
	}
	return id
}
