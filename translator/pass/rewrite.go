package pass

import (
	"shadercache/translator/internal/scratch"
	"shadercache/translator/ir"
)

// A rewriter copies the live part of a Func through a builder, so that a pass can put
// new code, branches included, in place of single instructions.
type rewriter struct {
	b  ir.Builder
	in *ir.Func

	live    []bool
	copies  []ir.Value // by old value
	vars    []ir.Var   // by old phi: the variable that stands for it
	open    []openConstruct
	carried []ir.Carried
	args    []ir.Value
	labels  []uint32
	reached bool // in the old Func, a path leads to this instruction

	// replaceControl, if set after start, is given each marker and jump. It may call control to keep it.
	replaceControl func(v ir.Value, in *ir.Inst)
}

type openConstruct struct {
	opener           ir.Value
	label            ir.Label
	exits, continues int
}

// A replacer returns what stands for the old instruction v, whose operands in the new
// Func are args. It may call Copy on the builder to keep it.
type replacer func(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value

func (r *rewriter) start(out, in *ir.Func, live []bool, options ir.Options) {
	r.b.Start(out, options)
	out.CopyDeclarations(in)
	r.in, r.live, r.open, r.reached, r.replaceControl = in, live, r.open[:0], true, nil
	r.copies, r.vars = scratch.Resized(r.copies, len(in.Insts)), scratch.Resized(r.vars, len(in.Insts))
	r.copies[ir.None] = ir.None
}

func (r *rewriter) run(replace replacer) error {
	f := r.in
	marks := f.Marks
	for i := range f.Insts {
		v, in := ir.Value(i), &f.Insts[i]
		for len(marks) > 0 && marks[0].First == v {
			r.b.At(int(marks[0].Offset))
			marks = marks[1:]
		}
		switch {
		case !r.live[v] || in.Op == ir.OpPhi || in.Op == ir.OpConst:
		case in.Op.IsMarker() || in.Op.IsJump():
			if r.replaceControl != nil {
				r.replaceControl(v, in)
			} else {
				r.control(v, in)
			}
		default:
			r.args = r.args[:0]
			for _, arg := range f.Args(v) {
				r.args = append(r.args, r.copyOf(arg))
			}
			r.copies[v] = replace(v, in, r.args)
		}
		if r.b.Size() > ir.MaxSize {
			return ir.TooLarge(f.Offset(v))
		}
	}
	return r.b.Finish()
}

func (r *rewriter) copyOf(old ir.Value) ir.Value {
	if in := &r.in.Insts[old]; in.Op == ir.OpConst {
		return r.b.Copy(in, nil)
	}
	return r.copies[old]
}

func (r *rewriter) control(v ir.Value, in *ir.Inst) {
	b, f := &r.b, r.in
	switch in.Op {
	case ir.OpIf, ir.OpLoop, ir.OpSwitch:
		r.begin(v, in)
	case ir.OpCase:
		r.labels = r.labels[:0]
		for _, label := range f.Labels(v) {
			r.labels = append(r.labels, uint32(label))
		}
		b.Case(r.labels, in.Flags&ir.Default != 0)
	case ir.OpElse:
		r.endArm()
		b.Else()
	case ir.OpEndIf:
		r.endArm()
		b.EndIf()
	case ir.OpEndLoop:
		b.EndLoop()
	case ir.OpEndSwitch:
		b.EndSwitch()
	case ir.OpBreak:
		c := r.target(v)
		r.edge(f.End(c.opener), &c.exits)
		b.Break(c.label)
	case ir.OpContinue:
		c := r.target(v)
		r.edge(c.opener, &c.continues)
		b.Continue(c.label)
	case ir.OpReturn:
		b.Return()
	case ir.OpKill:
		b.Kill()
	}
	r.reached = !in.Op.IsJump()
	if in.Op == ir.OpEndIf || in.Op == ir.OpEndLoop || in.Op == ir.OpEndSwitch {
		r.reached = r.open[len(r.open)-1].exits > 0
		r.open = r.open[:len(r.open)-1]
		r.readPhis(v)
	}
}

func (r *rewriter) begin(v ir.Value, in *ir.Inst) {
	b := &r.b
	c := openConstruct{opener: v}
	r.declarePhis(r.in.End(v))
	switch in.Op {
	case ir.OpIf:
		b.If(r.copyOf(in.Args[0]))
	case ir.OpSwitch:
		c.label = b.Switch(r.copyOf(in.Args[0]))
	default:
		r.declarePhis(v)
		r.edge(v, &c.continues)
		c.label = b.Loop(r.carried)
		r.readPhis(v)
	}
	r.open = append(r.open, c)
}

func (r *rewriter) target(jump ir.Value) *openConstruct {
	i := len(r.open) - 1
	for r.open[i].opener != r.in.Opener(jump) {
		i--
	}
	return &r.open[i]
}

func (r *rewriter) endArm() {
	if c := &r.open[len(r.open)-1]; r.reached {
		r.edge(r.in.End(c.opener), &c.exits)
	}
}

// declarePhis gives each live phi after a marker a variable, and lists them in r.carried.
func (r *rewriter) declarePhis(marker ir.Value) {
	r.carried = r.carried[:0]
	for phi := range r.in.Phis(marker) {
		if r.live[phi] {
			r.vars[phi] = r.b.NewVars(1)
			r.carried = append(r.carried, ir.Carried{Var: r.vars[phi], Type: r.in.Type(phi)})
		}
	}
}

// edge assigns the phis after a marker their operands for the next edge there.
func (r *rewriter) edge(marker ir.Value, count *int) {
	for phi := range r.in.Phis(marker) {
		if r.live[phi] {
			r.b.Set(r.vars[phi], r.copyOf(r.in.Args(phi)[*count]))
		}
	}
	*count++
}

func (r *rewriter) readPhis(marker ir.Value) {
	for phi := range r.in.Phis(marker) {
		if r.live[phi] {
			r.copies[phi] = r.b.Take(r.vars[phi], r.in.Type(phi))
		}
	}
}
