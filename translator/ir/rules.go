package ir

import "shadercache/translator/contract"

// A rule reports whether an instruction's result and operands have fitting types. The
// operands are in range, but may be None, whose type is Void.
type rule func(f *Func, in *Inst, args []Value) bool

func (f *Func) allAre(t Type, args []Value) bool {
	for _, arg := range args {
		if f.Type(arg) != t {
			return false
		}
	}
	return true
}

// hasIf reports whether v has the type t when it is wanted, and is None when it is not.
func (f *Func) hasIf(wanted bool, v Value, t Type) bool {
	if !wanted {
		return v == None
	}
	return f.Type(v) == t
}

func (f *Func) optional(v Value, t Type) bool { return f.hasIf(v != None, v, t) }

func noValues(_ *Func, in *Inst, _ []Value) bool { return in.Type == Void }

func anyScalar(_ *Func, in *Inst, _ []Value) bool { return in.Type >= Bool && in.Type <= F64 }

func typed(result Type, operands ...Type) rule {
	return func(f *Func, in *Inst, args []Value) bool {
		for i, arg := range args {
			if i >= len(operands) || f.Type(arg) != operands[i] {
				return false
			}
		}
		return in.Type == result && len(args) == len(operands)
	}
}

func converts(from, to func(Type) bool) rule {
	return func(f *Func, in *Inst, args []Value) bool {
		return from(f.Type(args[0])) && to(in.Type) && f.Type(args[0]) != in.Type
	}
}

func sameWidth(f *Func, in *Inst, args []Value) bool {
	for _, arg := range args {
		if f.Type(arg).Bits() != in.Type.Bits() {
			return false
		}
	}
	return in.Type.Bits() > 0
}

func selection(f *Func, in *Inst, args []Value) bool {
	return in.Type.Bits() > 0 && f.Type(args[0]) == Bool && f.allAre(in.Type, args[1:])
}

func vector(f *Func, in *Inst, args []Value) bool {
	return in.Type.Bits() > 0 && len(args) > 1 && len(args) == in.Type.Count() && f.allAre(in.Type.Scalar(), args)
}

func component(f *Func, in *Inst, args []Value) bool {
	from := f.Type(args[0])
	return from.Count() > 1 && from.Scalar() == in.Type && in.Imm() < uint32(from.Count())
}

func components(f *Func, in *Inst, args []Value) bool {
	from := f.Type(args[0])
	for i := range in.Type.Count() {
		if int(in.Imm()>>(2*i)&3) >= from.Count() {
			return false
		}
	}
	return from.Count() > 1 && in.Type.Count() > 1 && from.Scalar() == in.Type.Scalar()
}

func dotProduct(f *Func, in *Inst, args []Value) bool {
	from := f.Type(args[0])
	return in.Type.IsFloat() && from.Count() > 1 && from.Scalar() == in.Type && f.Type(args[1]) == from
}

func bitwise(f *Func, in *Inst, args []Value) bool {
	return (in.Type == Bool || in.Type.IsInt()) && f.allAre(in.Type, args)
}

func intArith(f *Func, in *Inst, args []Value) bool {
	return in.Type.IsInt() && f.allAre(in.Type, args)
}

func wordArith(f *Func, in *Inst, args []Value) bool { return in.Type == U32 && f.allAre(U32, args) }

func insertBits(f *Func, in *Inst, args []Value) bool {
	return len(args) == 4 && wordArith(f, in, args)
}

func shift(f *Func, in *Inst, args []Value) bool {
	return intArith(f, in, args[:1]) && f.Type(args[1]).IsInt()
}

func floatArith(f *Func, in *Inst, args []Value) bool {
	return in.Type.IsFloat() && f.allAre(in.Type, args)
}

func intCompare(f *Func, in *Inst, args []Value) bool {
	return in.Type == Bool && f.Type(args[0]).IsInt() && f.Type(args[0]) == f.Type(args[1])
}

func floatCompare(f *Func, in *Inst, args []Value) bool {
	return in.Type == Bool && f.Type(args[0]).IsFloat() && f.Type(args[0]) == f.Type(args[1])
}

func laneValue(f *Func, in *Inst, args []Value) bool {
	return (in.Type.IsInt() || in.Type.IsFloat()) && f.Type(args[0]) == in.Type && f.allAre(U32, args[1:])
}

func partAccess(f *Func, in *Inst, args []Value) bool {
	number, part := in.Part()
	if number >= uint32(len(f.Ports)) {
		return false
	}
	port := &f.Ports[number]
	return port.Output && port.Length > 0 && part < max(port.Parts, uint32(port.Type.Count())) &&
		typed(Void, U32, port.Type.Scalar())(f, in, args)
}

func meshTasks(f *Func, in *Inst, args []Value) bool {
	return len(args) == 4 && f.optional(args[0], Handle) && typed(Void, U32, U32, U32)(f, in, args[1:])
}

func onQuery(result Type, operands ...Type) rule {
	fits := typed(result, operands...)
	return onResource(func(f *Func, in *Inst, r *Resource, rest []Value) bool {
		return r.Space == RayQueries && fits(f, in, rest)
	})
}

func rayAnswer(_ *Func, in *Inst, r *Resource, _ []Value) bool {
	return r.Space == RayQueries && in.Type != Void && in.Type == QuestionOf(in).Property.Type()
}

func portAccess(f *Func, in *Inst, args []Value) bool {
	if in.Imm() >= uint32(len(f.Ports)) {
		return false
	}
	port := &f.Ports[in.Imm()]
	if port.Output == (in.Op == OpInput) || !f.hasIf(port.Length > 0, args[0], U32) {
		return false
	}
	if in.Op == OpOutput {
		return in.Type == Void && f.Type(args[1]) == port.Type
	}
	return in.Type == port.Type
}

func interpolation(operands ...Type) rule {
	attribute, weights := typed(F32.Vec(4), operands...), typed(F32.Vec(3), operands...)
	return func(f *Func, in *Inst, args []Value) bool {
		return in.Imm() < uint32(len(f.Ports)) && !f.Ports[in.Imm()].Output &&
			f.Ports[in.Imm()].Type == in.Type && (attribute(f, in, args) || weights(f, in, args))
	}
}

func handle(f *Func, in *Inst, args []Value) bool {
	if in.Type != Handle || in.Imm() >= uint32(len(f.Resources)) {
		return false
	}
	r := &f.Resources[in.Imm()]
	if r.Space == Device {
		return f.Type(args[0]) == U32.Vec(2)
	}
	return f.hasIf(r.Space == Descriptor && r.Binding.Count != 1 || r.Space == RayQueries && r.Length > 1, args[0], U32)
}

func residency(f *Func, in *Inst, args []Value) bool {
	return in.Type == Bool && f.Insts[args[0]].Flags&Sparse != 0
}

// onResource makes a rule for an instruction whose first operand is a handle.
func onResource(check func(f *Func, in *Inst, r *Resource, rest []Value) bool) rule {
	return func(f *Func, in *Inst, args []Value) bool {
		return len(args) > 0 && f.Insts[args[0]].Op == OpHandle && check(f, in, f.Resource(args[0]), args[1:])
	}
}

func (f *Func) isSampler(v Value) bool {
	return f.Insts[v].Op == OpHandle && f.Resource(v).Is(contract.Sampler)
}

func rowLoad(f *Func, in *Inst, r *Resource, rest []Value) bool {
	return r.HasRows() && in.Type == r.Word().Vec(4) && f.Type(rest[0]) == U32
}

func wordAccess(f *Func, in *Inst, r *Resource, rest []Value) bool {
	data := in.Type
	if in.Op == OpStore {
		if data = f.Type(rest[1]); in.Type != Void || r.ReadOnly {
			return false
		}
	}
	return r.HasWords() && f.Type(rest[0]) == U32 && data == r.Word()
}

func bufferLength(_ *Func, in *Inst, r *Resource, _ []Value) bool {
	return r.Is(contract.StorageBuffer) && in.Type == U32
}

func atomic(f *Func, in *Inst, r *Resource, rest []Value) bool {
	if in.Op == OpAtomicCompareExchange && len(rest) != 3 || !intArith(f, in, rest[1:]) || in.Type != r.Word() {
		return false
	}
	if r.IsStorageImage() {
		return r.Binding.Atomics && r.Texel() == U32 && f.Type(rest[0]) == U32.Vec(Shape(r.Binding.Dimension).Coords())
	}
	return r.HasWords() && r.Space != Private && !r.ReadOnly && !r.Float && f.Type(rest[0]) == U32
}

func sampling(f *Func, in *Inst, r *Resource, rest []Value) bool {
	if len(rest) != samplingOperands-1 || !r.HasMips() {
		return false
	}
	var s Sampling
	copy(s[1:], rest)
	shape := Shape(r.Binding.Dimension)
	result := r.Texel().Vec(4)
	if in.Op == OpSample && s[SampleReference] != None {
		result = F32
	}
	return in.Type == result && f.isSampler(s[SampleSampler]) && f.Type(s[SampleCoord]) == F32.Vec(shape.Coords()) &&
		f.optional(s[SampleReference], F32) && f.optional(s[SampleBias], F32) &&
		f.optional(s[SampleLevel], F32) && f.optional(s[SampleMinLevel], F32) &&
		f.optional(s[SampleGradX], F32.Vec(shape.Axes)) && f.Type(s[SampleGradY]) == f.Type(s[SampleGradX]) &&
		f.optional(s[SampleOffset], U32.Vec(shape.Axes))
}

func texelAccess(f *Func, in *Inst, r *Resource, rest []Value) bool {
	shape := Shape(r.Binding.Dimension)
	coords := shape.Coords()
	if in.Op == OpImageStore && shape.Multisampled {
		coords++
	}
	if !r.IsImage() || shape.Coords() != shape.Sizes || f.Type(rest[0]) != U32.Vec(coords) {
		return false
	}
	if in.Op == OpImageStore {
		return r.IsStorageImage() && in.Type == Void && f.Type(rest[1]) == r.Texel().Vec(4)
	}
	return in.Type == r.Texel().Vec(4) && f.hasIf(r.HasMips() || shape.Multisampled, rest[1], U32)
}

func imageQuery(f *Func, in *Inst, r *Resource, rest []Value) bool {
	shape := Shape(r.Binding.Dimension)
	switch in.Op {
	case OpImageSize:
		return r.IsImage() && in.Type == U32.Vec(shape.Sizes) && f.hasIf(r.HasMips(), rest[0], U32)
	case OpImageLevels:
		return r.HasMips() && in.Type == U32
	case OpImageSamples:
		return shape.Multisampled && in.Type == U32
	}
	return r.HasMips() && in.Type == F32.Vec(2) && f.isSampler(rest[0]) && f.Type(rest[1]) == F32.Vec(shape.Axes)
}
