package isa

// An Operand is a register or a constant, numbered as in a VOP3 source field.
type Operand uint16

// Operands with a meaning of their own. Those below FlatScratch are SGPRs.
const (
	FlatScratch Operand = 104 // GCN only; two more SGPRs on RDNA2
	VCC         Operand = 106
	M0          Operand = 124
	Null        Operand = 125
	Exec        Operand = 126
	Zero        Operand = 128 // then 1 to 64, then -1 to -16
	MinusOne    Operand = 193
	dpp8        Operand = 233
	dpp8Fetch   Operand = 234
	SharedBase  Operand = 235 // then the shared limit, the private base and the private limit
	Half        Operand = 240 // then -0.5, 1, -1, 2, -2, 4, -4, 1/2π
	sdwa        Operand = 249
	dpp16       Operand = 250
	VCCZ        Operand = 251
	ExecZ       Operand = 252
	SCC         Operand = 253
	LDSDirect   Operand = 254
	Literal     Operand = 255 // in Inst.Literal
	V0          Operand = 256
	None        Operand = 0xffff
)

// IsScalar reports whether o is a scalar register, VCC, M0 and EXEC included.
func (o Operand) IsScalar() bool { return o < Zero && o != Null }

// IsVector reports whether o is a VGPR.
func (o Operand) IsVector() bool { return o >= V0 && o != None }

var (
	inlineF16 = [9]uint16{0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118}
	inlineF32 = [9]uint32{0x3f000000, 0xbf000000, 0x3f800000, 0xbf800000, 0x40000000, 0xc0000000, 0x40800000, 0xc0800000, 0x3e22f983}
	inlineF64 = [9]uint64{0x3fe << 52, 0xbfe << 52, 0x3ff << 52, 0xbff << 52, 0x400 << 52, 0xc00 << 52, 0x401 << 52, 0xc01 << 52, 0x3fc45f306dc9c882}
)

// Constant returns the bits of a source that is a constant, as an operand of type t sees
// them. Types of up to 32 bits get 32, since a modifier may choose the high half.
func (in *Inst) Constant(o Operand, t Type) (value uint64, ok bool) {
	switch {
	case o == Null:
	case o >= Zero && o < MinusOne:
		value = uint64(o - Zero)
	case o >= MinusOne && o < MinusOne+16:
		value = ^uint64(o - MinusOne)
	case o >= Half && o < sdwa:
		switch {
		case t.Bits() == 64:
			value = inlineF64[o-Half]
		case t == F16:
			value = uint64(inlineF16[o-Half])
		default:
			value = uint64(inlineF32[o-Half])
		}
	case o == Literal && t == F64:
		value = uint64(in.Literal) << 32
	case o == Literal && t == I64:
		value = uint64(int32(in.Literal))
	case o == Literal:
		value = uint64(in.Literal)
	default:
		return 0, false
	}
	if t.Bits() <= 32 {
		value = uint64(uint32(value))
	}
	return value, true
}

// An Encoding tells apart the forms of a vector instruction.
type Encoding uint8

// The values of Encoding.
const (
	Plain Encoding = iota
	VOP3
	SDWA
	DPP16
	DPP8
)

// A Flag is a one-bit field of an instruction.
type Flag uint32

// The values of Flag.
const (
	Clamp Flag = 1 << iota
	BoundCtrl
	FetchInactive
	OffEn
	IdxEn
	Addr64
	GLC
	SLC
	DLC
	ToLDS
	TFE
	LWE
	GDS
	Unnormalized
	Array // GCN's da
	R128
	A16
	D16
	Done
	Compressed
	ValidMask
	NSA // the image address registers are listed in Inst.More
)

// A Part is the piece of a register that SDWA reads or writes.
type Part uint8

// The values of Part. Bytes 1 to 3 follow Byte0.
const (
	Byte0 Part = 0
	Word0 Part = 4
	Word1 Part = 5
	Dword Part = 6
)

// What SDWA does with the rest of the destination.
const (
	UnusedPad = iota
	UnusedSext
	UnusedPreserve
)

// Export targets.
const (
	TargetMRT0  = 0
	TargetZ     = 8
	TargetNull  = 9
	TargetPos0  = 12
	TargetPrim  = 20
	TargetParam = 32
)

// An Inst is a decoded instruction. Operands that the encoding implies, such as VCC, are
// spelled out; those that it lacks are None.
type Inst struct {
	Op       *Op
	Literal  uint32
	Flags    Flag
	Dst      Operand    // also what a memory instruction returns
	Src      [4]Operand // ALU sources, export channels; DS: address, data0, data1
	SDst     Operand    // a carry out
	Encoding Encoding
	OMod     uint8 // 1, 2, 3: times 2, times 4, halved

	// Bit n is for source n. Bit 3 of OpSel is for the destination.
	Neg, Abs, Sext, OpSel, OpSelHi, NegHi uint8

	Offset  uint32 // bytes from the start of the code
	Imm     int32  // simm16, sign-extended; a memory offset in bytes; DS: offset1<<8 | offset0
	Control uint32 // DPP16's control, or DPP8's eight lanes

	// Memory other than DS.
	Addr    Operand // the first address VGPR
	Data    Operand // the first data VGPR, loaded or stored
	Base    Operand // the first SGPR of the V#, T# or base address
	Sampler Operand
	SOffset Operand

	Size uint8 // bytes

	SrcPart           [2]Part
	DstPart           Part
	DstUnused         uint8
	RowMask, BankMask uint8

	Mask    uint8     // an image's dmask; an export's enabled channels
	Target  uint8     // of an export
	Attr    uint8     // of an interpolation, whose Imm is v_interp_mov's vertex: 0 P10, 1 P20, 2 P0
	Channel uint8     // of an interpolation
	Format  uint8     // tbuffer. GCN: nfmt<<4 | dfmt; RDNA2: the unified format
	Dim     uint8     // RDNA2 images: the T#'s type less 8
	More    [12]uint8 // NSA: the address VGPRs after the first
}

// Has reports whether the instruction has any of the flags.
func (in *Inst) Has(f Flag) bool { return in.Flags&f != 0 }

// ActionSources returns Src in the order that the op's action takes them.
func (in *Inst) ActionSources() [4]Operand {
	sources := in.Src
	if in.Op.Has(Reversed) {
		sources[0], sources[1] = sources[1], sources[0]
	}
	return sources
}

// Next returns the offset of the instruction that follows.
func (in *Inst) Next() uint32 { return in.Offset + uint32(in.Size) }

// BranchTarget returns the offset that a branch or s_call_b64 goes to, which may be
// outside the code.
func (in *Inst) BranchTarget() int { return int(in.Offset) + 4 + 4*int(in.Imm) }

// Address returns the nth address VGPR of an image instruction, or None if it has too few.
func (in *Inst) Address(n int) Operand {
	switch {
	case n == 0 || !in.Has(NSA) && int(in.Addr-V0)+n < 256:
		return in.Addr + Operand(n)
	case in.Has(NSA) && n <= int(in.Size)-8:
		return V0 + Operand(in.More[n-1])
	}
	return None
}

// RayWords returns how many address registers an IntersectRay has: the node's pointer, the ray's
// extent and origin, and then its direction and the inverse of that, which may be halves.
func (in *Inst) RayWords() int {
	if in.Has(A16) {
		return int(in.Op.Arg) + 7
	}
	return int(in.Op.Arg) + 10
}

// Samples reports whether an image instruction takes an S#.
func (o *Op) Samples() bool {
	return o.Does == Sample || o.Does == Gather || o.Does == GatherRow || o.Does == ImageLod || o.Has(HalfGradients)
}

// DataWords returns how many registers a load or store moves for each address, or an
// atomic returns.
func (o *Op) DataWords() int {
	switch {
	case o.Does == Atomic || o.Dst.Bits() == 64:
		return o.Dst.Words()
	case o.Dst == F16:
		return int(o.Arg+1) / 2
	}
	return int(o.Arg)
}

// DSOffsets returns the n offsets, in bytes, that a DS instruction adds to its address.
func (in *Inst) DSOffsets() (offsets [2]uint32, n int) {
	if !in.Op.Has(TwoAddresses) {
		return [2]uint32{uint32(in.Imm)}, 1
	}
	step := 4 * uint32(in.Op.DataWords())
	if in.Op.Has(Stride64) {
		step *= 64
	}
	return [2]uint32{uint32(in.Imm) & 0xff * step, uint32(in.Imm) >> 8 * step}, 2
}

// OrderedFields are what a ds_ordered_count has in place of an offset.
type OrderedFields struct {
	Offset    uint32 // of the first counter, in bytes
	Counters  uint32 // on RDNA2. One takes the word of the first active lane; of several, counter n takes that of lane n.
	Operation uint32

	ReleasesTurn, LastOfWave bool
}

// Operations of a ds_ordered_count.
const (
	OrderedAdd = iota
	OrderedSwap
)

// Ordered returns the fields of a ds_ordered_count.
func (in *Inst) Ordered() OrderedFields {
	imm := uint32(in.Imm)
	return OrderedFields{
		Offset: imm & 0xfc, Counters: imm>>14&3 + 1, Operation: imm >> 12 & 3,
		ReleasesTurn: imm>>8&1 != 0, LastOfWave: imm>>9&1 != 0,
	}
}

// WritesScalar reports whether a vector instruction's Dst is a scalar register.
func (o *Op) WritesScalar() bool {
	return o.Dst == Mask || o.Does == ReadLane || o.Does == ReadFirstLane
}

// Hardware registers of s_getreg and s_setreg.
const (
	RegisterMode        = 1
	RegisterMemoryBases = 15
	RegisterScratchLow  = 20
	RegisterScratchHigh = 21
)

// RegisterField returns the hardware register that s_getreg or s_setreg names, and its bits.
func (in *Inst) RegisterField() (id, offset, mask uint32) {
	imm := uint32(uint16(in.Imm))
	offset = imm >> 6 & 31
	return imm & 63, offset, uint32(uint64(2)<<(imm>>11)-1) << offset
}
