package wave

import (
	"cmp"

	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
)

// This file says what an instruction does to a state of the proof. For the run that is apart,
// it must say what package lower emits.

// A step executes instructions in one run or in both, until their block ends, or one of them changes
// EXEC or takes a vote.
type step struct {
	*prover
	s      *state
	in     *program.Inst
	runs   []run
	active [2]bool // by run: it is one of those, and its bit of EXEC is set

	setsExec bool
	// A vote is a test that another lane may decide. The wave's cell is then the thread's own
	// answer, and if that is none, the wave's may be the opposite.
	votes    bool
	voteCell cell
	none     symbol
}

// A result is a register's new value.
type result struct {
	bits      [2]symbol // by run
	unequal   bool      // as a number
	divergent bool      // as a mask
}

func (e *step) isTogether() bool { return len(e.runs) == 2 }
func (e *step) runsWave() bool   { return e.runs[0] == inWave }

// unknown returns a new bit for each run, which is one bit if the runs are known to agree.
func (e *step) unknown(equal bool) [2]symbol {
	bit := e.symbols.fresh()
	if equal {
		return [2]symbol{bit, bit}
	}
	return [2]symbol{bit, e.symbols.fresh()}
}

func (e *step) execute() {
	code, in := e.program, e.in
	if in.Op.Does == isa.Nop {
		return
	}
	e.symbols.derived = e.symbols.derived[:0]
	common := result{unequal: !e.isTogether() || e.readsUnequal(), divergent: true}
	switch does := in.Op.Does; {
	case does == isa.ReadLane || does == isa.ReadFirstLane:
		common.unequal = !e.readsUniformLane()
	case does == isa.WriteLane:
		e.s.unequalVGPRs.Add(&in.MayWrite) // apart, a spill leaves its VGPR alone
		e.s.divergentVGPRs.Add(&in.MayWrite)
	case in.IsVector() || does == isa.Message && hasEffect(in):
		common = e.vector(common.unequal)
	case does >= isa.BranchSCC && does <= isa.BranchExec:
		e.decide(!common.unequal)
	case does == isa.SetPC && common.unequal && e.isTogether() && len(code.Successors(in.Block)) > 1:
		e.fail(in)
	}
	if defs := code.Defs(in); defs.First != defs.End {
		e.define(defs, common)
	}
}

// define reads every source before it writes any result.
func (e *step) define(defs program.ValueRange, common result) {
	e.results = e.results[:0]
	for id := range defs.All {
		e.results = append(e.results, e.resultOf(id, common))
	}
	for i, value := range e.results {
		e.write(e.program.Values[defs.First+program.ValueID(i)].Reg, value)
	}
}

// readsUnequal reports whether any number that the instruction reads may differ between the runs.
func (e *step) readsUnequal() bool {
	for _, u := range e.program.Uses(e.in) {
		if (e.readsBits(e.in, u) || u.Role == program.AsMask && !e.in.IsVector()) && e.isUnequal(u) {
			return true
		}
	}
	return false
}

func (e *step) isUnequal(u program.Use) bool {
	switch {
	case e.program.IsInvariant(u.Value):
		return false
	case u.Reg == program.SCC:
		return e.s.bits[sccCell][inWave] != e.s.bits[sccCell][apart]
	}
	return e.s.unequalSGPRs.Has(u.Reg)
}

// resultOf returns a value of the instruction. common is what holds of all that it computes.
func (e *step) resultOf(id program.ValueID, common result) result {
	code := e.program
	v := &code.Values[id]
	keepsMask := v.Kind == program.Indexed && v.Facts&program.Mask != 0
	switch {
	case e.needs[id] == 0:
		return result{}
	case v.Kind == program.Balloted:
		return common
	case v.Kind == program.Tested && e.Ballots(id):
		none := no
		if e.in.Op.Does == isa.Compare && e.in.Op.Arg == isa.Equal {
			none = yes
		}
		return result{bits: e.test(e.whole(e.laneWise(0), e.laneWise(code.MaskWords()-1)), sccCell, none)}
	case v.Reg == program.SCC:
		return result{bits: e.unknown(!common.unequal)}
	case v.Kind == program.LaneWise:
		r := e.laneWise(int(v.Part))
		r.unequal = common.unequal || e.Ballots(id)
		return r
	case code.IsCopy(v) || v.Kind == program.Indexed:
		from := code.Source(v)
		common.unequal = !e.isTogether() || e.isUnequal(from) || v.Kind == program.Indexed && common.unequal
		if v.Kind == program.Copied || keepsMask {
			r := e.register(from.Reg)
			r.unequal = common.unequal
			return r
		}
	}
	r := result{unequal: common.unequal}
	if e.Needs(id, Own) {
		r.bits = e.bitsOfNumber(e.descriptors.Constant(id))
		r.divergent = !r.bits[inWave].isKnown()
	}
	return r
}

func (e *step) write(r program.Reg, value result) {
	e.s.unequalSGPRs.Put(r, value.unequal || !e.isTogether())
	c := e.cellOf[r]
	if c == 0 {
		return
	}
	for _, run := range e.runs {
		e.s.bits[c][run] = value.bits[run]
	}
	if e.runsWave() {
		e.s.divergentMasks.Put(r, value.divergent)
	}
	e.setsExec = e.setsExec || r >= isa.Exec && int(r-isa.Exec) < e.program.MaskWords()
}

func (e *step) register(r program.Reg) result {
	return result{bits: e.s.bits[e.cellOf[r]], divergent: e.s.divergentMasks.Has(r)}
}

// word returns the thread's bit in one word of an operand.
func (e *step) word(o isa.Operand, t isa.Type, part int) result {
	switch {
	case o == isa.None:
		return result{}
	case o.IsScalar():
		return e.register(o + program.Reg(part))
	}
	value, isConstant := e.in.Constant(o, t)
	bits := e.bitsOfNumber(uint32(value>>(32*part)), isConstant)
	return result{bits: bits, divergent: !bits[inWave].isKnown()}
}

// whole returns the thread's bit in a mask. Apart it reads the low half.
func (e *step) whole(low, high result) result {
	low.divergent = low.divergent || high.divergent
	if low.bits[inWave] != high.bits[inWave] {
		low.bits[inWave], low.divergent = e.symbols.fresh(), true
	}
	return low
}

func (e *step) mask(o isa.Operand) result {
	return e.whole(e.word(o, isa.U64, 0), e.word(o, isa.U64, e.program.MaskWords()-1))
}

// laneWise returns the thread's bit in one word of a lane-wise result, or of what is compared with zero.
func (e *step) laneWise(part int) result {
	in := e.in
	x, y := e.word(in.Src[0], in.SourceType(0), part), e.word(in.Src[1], in.SourceType(1), part)
	r := result{bits: x.bits, divergent: x.divergent || y.divergent}
	for _, run := range e.runs {
		switch does := in.Op.Does; {
		case does == isa.Logic:
			r.bits[run] = e.logic(in.Op.Arg, x.bits[run], y.bits[run])
		case does == isa.Select || does == isa.MoveIf:
			r.bits[run] = e.choose(e.s.bits[sccCell][run], x.bits[run], y.bits[run])
		case does == isa.WholeQuad && run == inWave && x.bits[run] != yes:
			r.bits[run], r.divergent = e.symbols.derive(operands{x.bits[run]}), true
		}
	}
	return r
}

// logic applies a truth table. Where at most one bit is unknown, the result is a constant, that bit or its negation.
func (e *step) logic(table uint8, x, y symbol) symbol {
	unknown := max(x, y) &^ 1
	if !x.isKnown() && !y.isKnown() && x&^1 != y&^1 {
		return e.symbols.derive(operands{x, y})
	}
	given := func(bit symbol) symbol {
		value := func(s symbol) symbol {
			if s.isKnown() {
				return s
			}
			return bit ^ s&1
		}
		return symbol(table>>(2*value(x)+value(y))) & 1
	}
	if given(no) == given(yes) {
		return given(no)
	}
	return unknown ^ given(no)
}

func (e *step) choose(condition, x, y symbol) symbol {
	switch {
	case condition == yes || x == y:
		return x
	case condition == no:
		return y
	case x.isKnown() && y.isKnown():
		return condition ^ y
	}
	return e.symbols.derive(operands{condition, x, y})
}

// test returns whether a mask has any lane, which goes to a cell; none is the answer if it has not.
// The test is uniform if no idle lane has a bit, and every active lane has the same.
func (e *step) test(mask result, to cell, none symbol) [2]symbol {
	if e.runsWave() {
		own, active := mask.bits[inWave], e.active[inWave]
		holds := active && !mask.divergent || !active && own == no
		uniform := e.assumeUniform(e.in, holds, active && own != yes)
		e.votes, e.voteCell, e.none = !active || !uniform, to, none
	}
	return [2]symbol{mask.bits[inWave] ^ none, mask.bits[apart] ^ none}
}

// decide finds the outcome of a conditional branch.
func (e *step) decide(readsEqual bool) {
	var outcome [2]symbol
	switch in := e.in; {
	case in.Op.Does == isa.BranchSCC:
		outcome = e.register(program.SCC).bits
	case !e.Votes(in):
		outcome = e.unknown(readsEqual)
	case in.Op.Does == isa.BranchVCC:
		outcome = e.test(e.mask(isa.VCC), outcomeCell, no)
	default:
		outcome = e.test(e.mask(isa.Exec), outcomeCell, no)
	}
	for _, run := range e.runs {
		e.s.bits[outcomeCell][run] = outcome[run]
	}
}

// readsUniformLane reports whether the thread's own word is what v_readfirstlane gives its wave.
func (e *step) readsUniformLane() bool {
	if e.in.Op.Does != isa.ReadFirstLane || !e.active[inWave] {
		return false
	}
	source := &e.in.MayRead
	uniform := e.assumeUniform(e.in, !e.s.divergentVGPRs.Meets(source), true)
	return uniform && e.isTogether() && !e.s.unequalVGPRs.Meets(source) && !e.readsUnequal()
}

// vector executes an instruction for the thread, and returns its bit of any mask that results.
func (e *step) vector(unequal bool) (flag result) {
	s, in := e.s, e.in
	unequal = unequal || e.active[inWave] != e.active[apart] || s.unequalVGPRs.Meets(&in.MayRead)
	divergent := !e.active[inWave] || s.divergentVGPRs.Meets(&in.MayRead) || !in.ReplacesResults() && s.divergentVGPRs.Meets(&in.MayWrite)
	if in.Op.Src[2] == isa.Mask {
		mask := e.mask(in.Src[2])
		unequal = unequal || mask.bits[inWave] != mask.bits[apart]
		divergent = divergent || mask.divergent
	}
	divergent = divergent || !e.preservesUniformity()

	computes := e.active[inWave] || e.active[apart]
	switch {
	case !unequal, s.at[apart] == noThread && e.launch.Stage != contract.Compute:
	case computes && hasEffect(in), e.isTogether() && e.takesDerivative(in):
		e.fail(in)
	case e.takesDerivative(in):
		e.derivative = cmp.Or(e.derivative, in)
	}
	if computes && (unequal || in.ReplacesResults()) { // a write in one run alone is always unequal
		s.unequalVGPRs.PutAll(&in.MayWrite, unequal)
	}
	if e.runsWave() {
		s.divergentVGPRs.PutAll(&in.MayWrite, divergent)
	}

	flag = result{bits: e.unknown(!unequal), unequal: true, divergent: divergent}
	for _, run := range e.runs {
		if !e.active[run] {
			flag.bits[run] = no
		}
		if in.Op.Does == isa.Export && in.Has(isa.ValidMask) && e.launch.Stage == contract.Pixel {
			s.bits[killedCell][run] = s.bits[execCell][run] ^ 1
		}
	}
	return flag
}

// hasEffect reports whether an active lane changes anything but its registers.
func hasEffect(in *program.Inst) bool {
	switch in.Op.Does {
	case isa.Store, isa.StoreFormat, isa.Atomic, isa.ImageStore, isa.ImageAtomic:
		return true
	case isa.Message:
		action, _ := in.GSMessage()
		return action != 0
	case isa.Export:
		return in.Mask != 0 && in.Target != isa.TargetNull
	}
	return in.Has(isa.ToLDS)
}

// preservesUniformity reports whether lanes with the same sources get the same result, in every wave of a workgroup.
func (e *step) preservesUniformity() bool {
	in, op := e.in, e.in.Op
	for _, u := range e.program.Uses(in) {
		if e.program.Values[u.Value].Entries&e.waveNumber != 0 && u.Role != program.AsMask {
			return false
		}
	}
	loads := (op.Does == isa.Load || op.Does == isa.LoadFormat) && !in.Has(isa.GLC|isa.GDS)
	switch op.Family {
	case isa.VALU, isa.VOP3P:
		return in.Encoding < isa.DPP16 && op.Does != isa.CountBelow
	case isa.GLOBAL:
		return loads
	case isa.DS:
		return loads && !op.Has(isa.ByLaneID) && e.launch.Stage == contract.Compute
	case isa.MIMG:
		return !hasEffect(in) && !in.Has(isa.GLC) && !e.takesDerivative(in)
	case isa.MUBUF, isa.MTBUF:
		vsharp := &e.descriptors.Of(in).Main
		e.wouldTrust = e.wouldTrust || loads && vsharp.Traced
		return loads && vsharp.Traced && e.trustsLoads && !e.descriptors.AddsLane(vsharp)
	}
	return false
}

// fork goes on from each way in which the instruction can turn out.
func (e *step) fork() {
	cases := append(e.cases[:0], e.s)
	if e.setsExec {
		if exec := e.s.bits[execCell:]; exec[0][inWave] != exec[e.program.MaskWords()-1][inWave] {
			e.fail(e.in)
		}
		for _, r := range e.runs {
			cases = e.split(cases, r, execCell)
		}
	}
	if e.votes {
		cases = e.split(cases, inWave, e.voteCell)
		for _, s := range cases {
			if s.bits[e.voteCell][inWave] == e.none {
				outvoted := e.clone(s)
				outvoted.bits[e.voteCell][inWave] ^= 1
				cases = append(cases, outvoted)
			}
		}
	}
	for _, r := range e.runs {
		cases = e.split(cases, r, outcomeCell)
	}
	e.cases = cases
	for _, s := range cases {
		for part := 0; e.setsExec && e.runsWave() && part < e.program.MaskWords(); part++ {
			s.divergentMasks.Put(isa.Exec+program.Reg(part), s.bits[execCell][inWave] != yes)
		}
		e.leave(s)
	}
}

// leave moves the runs past the instruction.
func (e *step) leave(s *state) {
	in := e.in
	next := e.program.Successors(in.Block)
	if in.Op.Does == isa.SetPC {
		for _, to := range next {
			each := e.clone(s)
			for _, r := range e.runs {
				each.at[r] = e.along(in.Block, to)
			}
			e.reach(each, in)
		}
		return
	}
	for _, r := range e.runs {
		switch outcome := s.bits[outcomeCell][r]; {
		case in != e.program.Last(in.Block):
			s.at[r] = e.placeOf(in.Index + 1)
		case len(next) == 0:
			s.at[r] = ended
		case len(next) == 1 || outcome == symbol(in.Op.Arg):
			s.at[r] = e.along(in.Block, next[0])
		default:
			s.at[r] = e.along(in.Block, next[1])
		}
		s.bits[outcomeCell][r] = no
	}
	e.reach(s, in)
}
