package isa

// An Action is what an instruction does, whatever its unit, types and encoding. A
// comment names the meaning of Op.Arg where there is one.
type Action uint8

// The values of Action.
const (
	Inexpressible Action = iota // decoded, so that it can be refused by name
	Nop

	// Integers, and floats where both exist.
	Move
	Add
	Sub
	AddCarry
	SubBorrow
	Mul
	MulHigh
	Mul24
	MulHigh24
	Mad // unfused
	Mad24
	Min
	Max
	Min3
	Max3
	Median
	Abs
	AbsDiff
	SumAbsDiff // Arg: bits in an element
	SumAbsDiffHigh
	SumAbsDiffMasked
	AverageBytes
	Add3
	ShiftAdd // Arg: the shift, or 0 where it is a source
	AddShift
	XorAdd
	Compare // Arg: the relations that give true
	Class
	Select
	MoveIf

	// Bits.
	Logic  // Arg: the truth table
	Logic3 // Arg: the truth table, applied twice
	AndOr
	ShiftOr
	ShiftLeft
	ShiftRight
	FieldMask
	FieldExtract
	FieldInsert
	Align // Arg: log2 of the bits in a step
	PermuteBytes
	Reverse
	CountBits // Arg: the bit value counted
	FindLow   // Arg: the bit value sought
	FindHigh
	SignExtend // Arg: bits
	SetBit     // Arg: the bit value
	TestBit    // Arg: the bit value
	Replicate
	PackHalves // Arg: bit n takes source n's high half
	WholeQuad
	QuadMask

	// Floats.
	Fma
	MulLegacy
	MadLegacy
	MulLit
	MinLegacy
	MaxLegacy
	Fract
	Trunc
	Ceil
	Floor
	RoundEven
	Exp2
	Log2 // Arg: an Infinity rule
	Rcp  // Arg: an Infinity rule
	Rsq  // Arg: an Infinity rule
	Sqrt
	Sin
	Cos
	Ldexp
	Mantissa
	Exponent
	Cube // Arg: 0 face, 1 s, 2 t, 3 major axis
	DivideScale
	DivideFma
	DivideFixup
	Dot2
	Mix // Arg: 0 for an f32 result, 1 for the low half, 2 for the high

	// Conversions.
	Convert
	ConvertFloor
	ConvertNearest
	ConvertNibble
	ConvertByte // Arg: which
	ConvertNorm // Arg: 1 for signed
	PackNorm    // Arg: 1 for signed
	PackTowardZero
	PackSaturated
	PackByte
	SaturateBytes

	// Lanes and registers.
	ReadFirstLane
	ReadLane
	WriteLane
	CountBelow // Arg: 1 for the high half
	PermuteRow // Arg: 1 to read the other row
	Swizzle
	Permute
	PermuteBack
	MoveRelative // Arg: Relative bits
	Swap
	GetRegister
	SetRegister
	ReadClock
	SetMode // Arg: the field's first bit

	// Control.
	End
	Branch
	BranchSCC  // Arg: 1 to branch when set
	BranchVCC  // Arg: 1 to branch when not zero
	BranchExec // Arg: 1 to branch when not zero
	GetPC
	SetPC
	SwapPC
	Call
	Barrier
	Message
	Trap
	Invalidate // a cache; later loads see other groups' stores

	// Memory.
	Load
	Store
	LoadFormat
	StoreFormat
	Atomic // Arg: an AtomicOp
	Append
	Consume
	OrderedCount
	Interpolate // Arg: 0 p1, 1 p2, 2 mov
	Export
	ImageLoad
	ImageStore
	ImageAtomic // Arg: an AtomicOp
	ImageInfo
	ImageLod
	Sample
	Gather
	GatherRow
	IntersectRay // Arg: words in the node's pointer
)

// The rules for an infinite result of Rcp, Rsq and Log2.
const (
	KeepInfinity = iota
	ClampInfinity
	ZeroInfinity
)

// The operands of MoveRelative that M0 displaces.
const (
	RelativeSource = 1 << iota
	RelativeDest
	RelativeSplit // M0 holds the source's index in bits 0-9 and the destination's in 16-25
)

// An AtomicOp is a read-modify-write. Op.Dst gives its width, sign and whether it is a float's.
type AtomicOp = uint8

// The values of AtomicOp.
const (
	AtomicSwap AtomicOp = iota
	AtomicCompareSwap
	AtomicAdd
	AtomicSub
	AtomicReverseSub
	AtomicMin
	AtomicMax
	AtomicAnd
	AtomicOr
	AtomicXor
	AtomicInc
	AtomicDec
	AtomicMaskOr
	AtomicWrap
)
