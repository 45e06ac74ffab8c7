package ir

import "math/bits"

// A Routine is code that many shaders need as it is. A front end builds it once, and the
// SPIR-V writer writes it once and then copies it in place of each call, which costs far less
// than building it there. Passes and the WGSL writer take no calls; see Options.Routines.
//
// Its first parameters are the handles of its resources, which are buffers or shared memory. It calls nothing,
// has no ports, and returns only at its end.
type Routine struct {
	Func
	Reads uint32 // a bit for each parameter that it uses
	op    Op     // that calls it
}

// A Signature lists a routine's parameters and results.
type Signature struct{ Params, Results []Type }

// HandleParam adds a parameter that is a resource like r.
func (b *Builder) HandleParam(r Resource) uint32 {
	b.Params = append(b.Params, Handle)
	return b.AddResource(r)
}

// Param adds a parameter, after any that are handles.
func (b *Builder) Param(t Type) Value {
	b.Params = append(b.Params, t)
	return b.append(OpParam, t, 0, None, None, Value(len(b.Params)-1))
}

// Yield adds a result.
func (b *Builder) Yield(v Value) {
	b.Results = append(b.Results, b.Type(v))
	b.append(OpYield, Void, 0, v, None, Value(len(b.Results)-1))
}

// FinishRoutine is Finish for a builder that was started on r.Func.
func (b *Builder) FinishRoutine(r *Routine) error {
	r.op = OpCompute
	for v, in := range r.Insts {
		for _, arg := range r.Args(Value(v)) {
			if from := &r.Insts[arg]; from.Op == OpParam || from.Op == OpHandle {
				r.Reads |= 1 << from.Imm()
			}
		}
		if in.Op == OpLoad && r.op == OpCompute && !r.Resource(in.Args[0]).ReadOnly {
			r.op = OpCall
		} else if in.Op.is(effect) && !in.Op.is(jump) && in.Op != OpYield {
			r.op = OpPerform
		}
	}
	return b.Finish()
}

// Call runs one of Func.Routines, and returns its first result if it has any. There is an
// argument for each parameter that it reads.
func (b *Builder) Call(number uint32, args []Value) Value {
	r := b.Routines[number]
	b.snapshots += len(r.Insts)
	for i := 0; r.op == OpPerform && !b.dead && i < len(r.Resources); i++ {
		if r.Resources[i].Binding.Atomics {
			b.Resource(args[r.Position(uint32(i))]).Binding.Atomics = true
		}
	}
	if r.op == OpCall || r.op == OpPerform && !b.dead {
		return b.appendList(r.op, r.firstResult(), 0, number, args)
	}
	return b.Emit(r.op, r.firstResult(), 0, number, args...)
}

// Position returns where a parameter is among a call's arguments.
func (r *Routine) Position(param uint32) int { return bits.OnesCount32(r.Reads & (1<<param - 1)) }

func (r *Routine) firstResult() Type {
	if len(r.Results) == 0 {
		return Void
	}
	return r.Results[0]
}

// Result returns a later result of a call, or of the call that a parameter stands for.
func (b *Builder) Result(call Value, n int, t Type) Value {
	if n == 0 {
		return call
	} else if b.isConst(call) { // no path leads to it
		return b.ConstOf(t, 0)
	}
	return b.append(OpResult, t, 0, call, None, Value(n))
}

// IsCall reports whether op runs a routine.
func (op Op) IsCall() bool { return op >= OpCompute && op <= OpPerform }

func param(f *Func, in *Inst, _ []Value) bool {
	return int(in.Imm()) < len(f.Params) && f.Params[in.Imm()] == in.Type
}

func yielded(f *Func, in *Inst, args []Value) bool {
	return in.Type == Void && int(in.Imm()) < len(f.Results) && f.Results[in.Imm()] == f.Type(args[0])
}

func call(f *Func, in *Inst, args []Value) bool {
	if int(in.Imm()) >= len(f.Routines) {
		return false
	}
	r := f.Routines[in.Imm()]
	for i, t := range r.Params {
		if r.Reads>>i&1 != 0 && (r.Position(uint32(i)) >= len(args) || f.Type(args[r.Position(uint32(i))]) != t) {
			return false
		}
	}
	return len(args) == bits.OnesCount32(r.Reads) && in.Op == r.op && in.Type == r.firstResult()
}

func result(f *Func, in *Inst, args []Value) bool {
	from := &f.Insts[args[0]]
	if !from.Op.IsCall() || int(from.Imm()) >= len(f.Routines) {
		return from.Op == OpParam
	}
	results := f.Routines[from.Imm()].Results
	return int(in.Imm()) < len(results) && results[in.Imm()] == in.Type
}
