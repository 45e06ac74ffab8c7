// Package descriptor traces each V#, T# and S# back to user data, so that a client can find
// and bind it before a draw.
//
// A traced value is an expression in user data, the shader's address and the memory that they
// lead to, which gives what the register holds in every wave. That needs the memory to stay as
// it is during the draw. The method is symbolic evaluation over the SSA form. What depends on a
// lane, on a group's id or on a loop's counter has no expression, but may pick from a table
// (picked.go) or choose among a few descriptors (choice.go), in SGPRs or in each lane (inlanes.go).
package descriptor

import (
	"fmt"
	"strings"

	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/gpustate"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/internal/scratch"
)

// An Expr names an expression of the tracker.
type Expr = console.ExprID

// A Table has the descriptors of a program, and can trace any of its other scalar values.
type Table struct {
	program *program.Program
	launch  *launch.Launch
	state   *gpustate.Tracker

	accesses   []Access
	accessOf   []int32                 // by instruction; the first access is empty
	traces     []trace                 // by value
	records    map[int32]*Records      // by the index of a load
	laneLoads  map[int32]*program.Inst // see LoadReadBy
	alwaysRuns []bool                  // by block
	depth      int                     // of the trace in progress
}

// An Access is what a memory instruction names.
type Access struct {
	Main         Descriptor // the V# or T#
	Sampler      Descriptor
	Alternatives []Alternative // to both, of which the first that passes its tests counts
	InScratch    bool          // the V# leads to the wave's scratch memory
}

// A Descriptor is a V#, a T# or an S#.
type Descriptor struct {
	Traced   bool    // Words are known
	Bound    bool    // the client binds it, as Resource
	Words    [8]Expr // or, with Pick, those of its table
	Resource uint32
	Pick     *Pick    // set if Resource is a table
	Packing  *Packing // set for the traced T# of an instruction that moves texels as bits
}

// A Tracer keeps its memory from one program to the next, so a table lasts until its next Trace.
type Tracer struct{ table Table }

// Trace returns the table of a program, and proves the jumps that its graph assumed. An error
// is a *contract.Refusal.
func (r *Tracer) Trace(p *program.Program, start *launch.Launch, state *gpustate.Tracker) (*Table, error) {
	t := &r.table
	*t = Table{
		program: p, launch: start, state: state, alwaysRuns: p.Unavoidable(),
		accesses: scratch.Zeroed(t.accesses, 1), accessOf: scratch.Zeroed(t.accessOf, len(p.Insts)), traces: scratch.Zeroed(t.traces, len(p.Values)),
	}
	for _, jump := range p.AssumedJumps {
		if in := &p.Insts[jump.Inst]; !t.leadsTo(in, jump.Offset) {
			return nil, in.UnknownTarget()
		}
	}
	scratchOffset := start.Entries(launch.ScratchOffset)
	for in := range p.All {
		if in.Op.Does < isa.Load {
			continue
		}
		var access Access
		switch op := in.Op; {
		case op.Family == isa.MUBUF && (t.dependsOn(in, in.Base, scratchOffset) || t.dependsOn(in, in.SOffset, scratchOffset)):
			access.InScratch = true
		case op.Family == isa.MUBUF || op.Family == isa.MTBUF || op.Has(isa.FromBuffer):
			access.Main = t.words(in, in.Base, 4)
			if access.Main.Traced && !in.Has(isa.Addr64) {
				access.Main = t.bound(console.BufferResource, access.Main.Words)
			}
		case op.Family == isa.MIMG && op.Does != isa.IntersectRay:
			access = t.imageAccess(in)
		default:
			continue
		}
		t.accessOf[in.Index] = int32(len(t.accesses))
		t.accesses = append(t.accesses, access)
	}
	return t, nil
}

// Of returns what an instruction names.
func (t *Table) Of(in *program.Inst) *Access { return &t.accesses[t.accessOf[in.Index]] }

// AlwaysRuns reports whether no branch can keep the program from an instruction.
func (t *Table) AlwaysRuns(in *program.Inst) bool { return t.alwaysRuns[in.Block] }

// ReadsAddress reports whether an instruction needs the SGPRs of its V# or base address at run time.
func (t *Table) ReadsAddress(in *program.Inst) bool {
	access := t.Of(in)
	return !access.InScratch && !access.Main.Traced
}

// Flattened returns the expression of a scalar load's result, if the client puts that in the flat table.
func (t *Table) Flattened(in *program.Inst, result program.ValueID) (Expr, bool) {
	if in.Op.Family != isa.SMEM || in.Op.Has(isa.FromBuffer) || in.ReadsJumpTable {
		return 0, false
	}
	return t.Value(result)
}

// AddsLane reads add_tid in a traced V#, and guards it.
func (t *Table) AddsLane(vsharp *Descriptor) bool {
	return t.state.Read(console.KeyDescriptor, uint32(vsharp.Words[3]), 1<<23, 0) != 0
}

func (t *Table) dependsOn(in *program.Inst, o isa.Operand, entries uint64) bool {
	return o.IsScalar() && t.program.Values[t.program.Used(in, o)].Entries&entries != 0
}

// words traces n registers that an instruction reads.
func (t *Table) words(in *program.Inst, first isa.Operand, n int) (d Descriptor) {
	for i := range n {
		d.Words[i], d.Traced = t.Value(t.program.Used(in, first+isa.Operand(i)))
		if !d.Traced {
			return Descriptor{}
		}
	}
	return d
}

// bound makes a resource of traced words.
func (t *Table) bound(kind console.ResourceKind, words [8]Expr) Descriptor {
	return Descriptor{Traced: true, Bound: true, Words: words, Resource: t.state.Resource(console.Resource{Kind: kind, Words: words})}
}

// leadsTo reports whether a jump's register is proved to hold an offset in the code.
func (t *Table) leadsTo(jump *program.Inst, offset int32) bool {
	e, ok := t.Operand(jump, jump.Src[0], isa.U32, 0)
	switch {
	case !ok:
		return false
	case offset == program.ToFetchShader:
		return t.state.Lookup(e).Op == console.ExprUserData
	}
	base, sum := t.splitSum(e)
	return t.state.Lookup(base).Op == console.ExprCodeLow && int32(sum) == offset
}

// String lists the instructions that name descriptors, each with the first word of those.
func (t *Table) String() string {
	var text strings.Builder
	for in := range t.program.All {
		if t.accessOf[in.Index] == 0 {
			continue
		}
		access := t.Of(in)
		fmt.Fprintf(&text, "%#x %s: ", in.Site, in.Op.Name)
		for _, a := range access.Alternatives {
			text.WriteString(t.describePair(in, &a.Image, &a.Sampler) + ", or ")
		}
		if access.InScratch {
			text.WriteString("scratch memory")
		} else {
			text.WriteString(t.describePair(in, &access.Main, &access.Sampler))
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func (t *Table) describePair(in *program.Inst, main, sampler *Descriptor) string {
	if in.Op.Samples() {
		return t.describe(main) + "; " + t.describe(sampler)
	}
	return t.describe(main)
}

func (t *Table) describe(d *Descriptor) string {
	const depth = 6
	switch {
	case d.Pick != nil:
		return fmt.Sprintf("table %d with a stride of %d, picked at %#x", d.Resource, d.Pick.Stride, d.Pick.By.Site)
	case d.Bound:
		return fmt.Sprintf("resource %d from %s", d.Resource, t.spell(d.Words[0], depth))
	case d.Traced:
		return "unbound from " + t.spell(d.Words[0], depth)
	}
	return "untraced"
}

func (t *Table) spell(id Expr, depth int) string {
	e := t.state.Lookup(id)
	switch {
	case e.Op == console.ExprConst:
		return fmt.Sprintf("%#x", e.Imm)
	case e.Op == console.ExprUserData:
		return fmt.Sprint("user", e.Imm)
	case e.Op == console.ExprCodeLow || e.Op == console.ExprCodeHigh:
		return e.Op.String()
	case depth == 0:
		return "..."
	}
	operands := t.spell(e.A, depth-1) + ", " + t.spell(e.B, depth-1)
	switch e.Op {
	case console.ExprLoad:
		operands += fmt.Sprint(", ", e.Imm)
	case console.ExprSelect:
		operands += ", " + t.spell(e.C, depth-1)
	}
	return fmt.Sprintf("%v(%s)", e.Op, operands)
}
