package isa

import (
	"fmt"
	"strings"
)

// A Syntax prints instructions as LLVM's assembler reads them.
type Syntax struct {
	Gen    Generation
	Wave32 bool
}

// Disassemble lists code, one instruction a line after its offset. Words that are no
// instruction, such as constants after the program, appear as .long.
func (s Syntax) Disassemble(code []byte) string {
	var out strings.Builder
	var in Inst
	for offset := 0; offset+4 <= len(code); {
		if Decode(&in, s.Gen, code, offset) != nil {
			fmt.Fprintf(&out, "/*%06x*/ .long 0x%02x%02x%02x%02x\n", offset, code[offset+3], code[offset+2], code[offset+1], code[offset])
			offset += 4
			continue
		}
		fmt.Fprintf(&out, "/*%06x*/ %s\n", offset, s.Format(&in))
		offset += int(in.Size)
	}
	return out.String()
}

// Format returns the text of one instruction.
func (s Syntax) Format(in *Inst) string {
	p := printer{Syntax: s, Inst: in, name: in.Op.Name}
	switch in.Op.Family {
	case SOP2, SOP1, SOPC:
		p.scalar()
	case SOPK, SOPP:
		p.immediate()
	case VALU, VOP3P:
		p.vector()
	case VINTRP:
		p.interpolation()
	case SMEM:
		p.smem()
	case DS:
		p.ds()
	case MUBUF, MTBUF:
		p.buffer()
	case MIMG:
		p.image()
	case EXP:
		p.export()
	default:
		p.flat()
	}
	text := p.name
	if len(p.operands) > 0 {
		text += " " + strings.Join(p.operands, ", ")
	}
	return text + p.modifiers
}

type printer struct {
	Syntax
	*Inst
	name      string
	operands  []string
	modifiers string
}

func (p *printer) add(format string, args ...any) {
	p.operands = append(p.operands, fmt.Sprintf(format, args...))
}

func (p *printer) modifier(present bool, format string, args ...any) {
	if present {
		p.modifiers += " " + fmt.Sprintf(format, args...)
	}
}

var flagNames = map[Flag]string{
	Clamp: "clamp", OffEn: "offen", IdxEn: "idxen", Addr64: "addr64", GLC: "glc", SLC: "slc", DLC: "dlc",
	ToLDS: "lds", TFE: "tfe", LWE: "lwe", GDS: "gds", Unnormalized: "unorm", Array: "da", R128: "r128",
	A16: "a16", D16: "d16", Done: "done", Compressed: "compr", ValidMask: "vm",
	BoundCtrl: "bound_ctrl:1", FetchInactive: "fi:1",
}

func (p *printer) flags(flags ...Flag) {
	for _, f := range flags {
		p.modifier(p.Has(f), "%s", flagNames[f])
	}
}

var (
	pairNames    = map[Operand]string{VCC: "vcc", Exec: "exec"}
	gcnPairNames = map[Operand]string{FlatScratch: "flat_scratch", 108: "tba", 110: "tma"}
	sourceNames  = map[Operand]string{
		M0: "m0", Null: "null", VCCZ: "src_vccz", ExecZ: "src_execz", SCC: "src_scc", LDSDirect: "src_lds_direct",
		SharedBase: "src_shared_base", SharedBase + 1: "src_shared_limit", SharedBase + 2: "src_private_base",
		SharedBase + 3: "src_private_limit", SharedBase + 4: "src_pops_exiting_wave_id",
		Half: "0.5", Half + 1: "-0.5", Half + 2: "1.0", Half + 3: "-1.0", Half + 4: "2.0", Half + 5: "-2.0",
		Half + 6: "4.0", Half + 7: "-4.0", Half + 8: "0.15915494309189532",
	}
)

// text spells an operand that is n registers wide.
func (p *printer) text(o Operand, n int) string {
	span := func(file string, first Operand) string {
		if n <= 1 {
			return fmt.Sprintf("%s%d", file, first)
		}
		return fmt.Sprintf("%s[%d:%d]", file, first, int(first)+n-1)
	}
	pair, firstTemp := pairNames[o&^1], VCC+2
	if p.Gen == GCN {
		pair, firstTemp = pair+gcnPairNames[o&^1], VCC+6
	}
	switch {
	case o == None:
		return "off"
	case o.IsVector():
		return span("v", o-V0)
	case o == Literal:
		return fmt.Sprintf("%#x", p.Literal)
	case sourceNames[o] != "":
		return sourceNames[o]
	case o >= Zero:
		value, _ := p.Constant(o, I64)
		return fmt.Sprint(int64(value))
	case pair != "" && n == 1:
		return pair + [...]string{"_lo", "_hi"}[o&1]
	case pair != "" && n == 2 && o&1 == 0:
		return pair
	case o >= firstTemp:
		return span("ttmp", o-firstTemp)
	}
	return span("s", o)
}

func (p *printer) words(t Type) int {
	if t == Mask && p.Wave32 {
		return 1
	}
	return t.Words()
}

// register adds an operand, if the instruction has it.
func (p *printer) register(o Operand, n int) {
	if o != None {
		p.add("%s", p.text(o, n))
	}
}

func (p *printer) scalar() {
	p.register(p.Dst, p.Op.Dst.Words())
	p.register(p.Src[0], p.Op.Src[0].Words())
	if p.Op.Family != SOP1 {
		p.register(p.Src[1], p.Op.Src[1].Words())
	}
}

func (p *printer) immediate() {
	op := p.Op
	if op.Does == SetRegister {
		p.add("%#x", uint16(p.Imm))
		p.register(p.Src[0], 1)
		return
	}
	if p.Dst != None {
		p.register(p.Dst, op.Dst.Words())
	} else {
		p.register(p.Src[0], op.Src[0].Words())
	}
	if op.Src[0] == I16 {
		p.add("%d", p.Imm)
	} else if op.Family == SOPK || op.Src[0] != Void {
		p.add("%#x", uint16(p.Imm))
	}
}

var partNames = [...]string{"BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"}

func (p *printer) vector() {
	op := p.Op
	code := op.Codes[p.Gen]
	short := op.Family == VALU && (code < vop2Base+0x40 || code >= vop1Base && code < interpBase)
	if short && !op.Has(LiteralMid|LiteralLast|TwoHalves) && (op.Does < ReadFirstLane || op.Does > WriteLane) && op.Does != Swap {
		p.name += [...]string{"_e32", "_e64", "_sdwa", "_dpp", "_dpp"}[p.Encoding]
	}
	if p.Gen == GCN || !op.Has(WritesExec) {
		p.register(p.Dst, p.words(op.Dst))
	}
	p.register(p.SDst, p.words(Mask))
	count := 0
	for i, t := range op.Src {
		if t != Void && (i < 2 || !op.Has(Accumulates)) {
			p.source(i, t)
			count++
		}
	}
	list := func(name string, bits uint8, n int, usual uint8) {
		digits := make([]string, n)
		for i := range digits {
			digits[i] = fmt.Sprint(bits >> i & 1)
		}
		p.modifier(bits != usual, "%s:[%s]", name, strings.Join(digits, ","))
	}
	switch {
	case op.Does == Mix:
		list("op_sel", p.OpSel, count, 0)
		list("op_sel_hi", p.OpSelHi, count, 0)
	case op.Family == VOP3P:
		list("op_sel", p.OpSel, count, 0)
		list("op_sel_hi", p.OpSelHi, count, 1<<count-1)
		list("neg_lo", p.Neg, count, 0)
		list("neg_hi", p.NegHi, count, 0)
	default:
		list("op_sel", p.OpSel&7|p.OpSel>>3<<count, count+1, 0)
	}
	p.outputModifiers()
	switch p.Encoding {
	case SDWA:
		p.modifier(op.Dst != Mask, "dst_sel:%s dst_unused:UNUSED_%s", partNames[p.DstPart], [...]string{"PAD", "SEXT", "PRESERVE"}[p.DstUnused])
		for i, part := range p.SrcPart {
			p.modifier(op.Src[i] != Void, "src%d_sel:%s", i, partNames[part])
		}
	case DPP16:
		p.dpp()
	case DPP8:
		p.modifier(true, "dpp8:%s", p.lanes(8, 3))
		p.flags(FetchInactive)
	}
}

func (p *printer) source(i int, t Type) {
	text := p.text(p.Src[i], p.words(t))
	if p.Abs>>i&1 != 0 {
		text = "|" + text + "|"
	}
	if p.Neg>>i&1 != 0 && !p.Op.Has(TwoHalves) {
		text = "neg(" + text + ")"
	}
	if p.Sext>>i&1 != 0 {
		text = "sext(" + text + ")"
	}
	p.add("%s", text)
}

func (p *printer) outputModifiers() {
	p.flags(Clamp)
	p.modifier(p.OMod != 0, "%s", [...]string{"", "mul:2", "mul:4", "div:2"}[p.OMod])
}

func (p *printer) lanes(count, width int) string {
	lanes := make([]string, count)
	for i := range lanes {
		lanes[i] = fmt.Sprint(word(p.Control).bits(i*width, width))
	}
	return "[" + strings.Join(lanes, ",") + "]"
}

var dppNames = [...]string{
	RowShiftLeft: "row_shl", RowShiftRight: "row_shr", RowRotateRight: "row_ror", WaveShiftLeft: "wave_shl",
	WaveRotateLeft: "wave_rol", WaveShiftRight: "wave_shr", WaveRotateRight: "wave_ror", RowMirror: "row_mirror",
	RowHalfMirror: "row_half_mirror", RowBroadcast: "row_bcast", RowShare: "row_share", RowXorMask: "row_xmask",
}

func (p *printer) dpp() {
	switch kind, n := p.DPP(p.Gen); kind {
	case QuadPerm:
		p.modifier(true, "quad_perm:%s", p.lanes(4, 2))
	case RowMirror, RowHalfMirror:
		p.modifier(true, "%s", dppNames[kind])
	default:
		p.modifier(true, "%s:%d", dppNames[kind], n)
	}
	p.modifier(true, "row_mask:%#x bank_mask:%#x", p.RowMask, p.BankMask)
	p.flags(BoundCtrl, FetchInactive)
}

func (p *printer) interpolation() {
	if p.Encoding == VOP3 {
		p.name += "_e64"
	}
	p.register(p.Dst, 1)
	if p.Src[0] == None {
		p.add("%s", [...]string{"p10", "p20", "p0"}[p.Imm])
	} else {
		p.source(0, F32)
	}
	p.add("attr%d.%c", p.Attr, "xyzw"[p.Channel])
	p.outputModifiers()
}
