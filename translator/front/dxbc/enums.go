package dxbc

import "strconv"

func nameOf[T ~uint8 | ~uint32](names []string, value T) string {
	if uint64(value) < uint64(len(names)) && names[value] != "" {
		return names[value]
	}
	return "unknown" + strconv.FormatUint(uint64(value), 10)
}

// A File is a kind of register.
type File uint8

// The register files, in the format's order.
const (
	Temp File = iota
	Input
	Output
	IndexableTemp
	Immediate32
	Immediate64
	Sampler
	Resource
	ConstantBuffer
	ImmediateConstantBuffer
	Label
	InputPrimitiveID
	OutputDepth
	Null
	Rasterizer
	OutputCoverage
	Stream
	FunctionBody
	FunctionTable
	Interface
	FunctionInput
	FunctionOutput
	OutputControlPointID
	ForkInstanceID
	JoinInstanceID
	InputControlPoint
	OutputControlPoint
	PatchConstant
	DomainPoint
	This
	UAV
	Shared
	ThreadID
	ThreadGroupID
	ThreadIDInGroup
	InputCoverage
	ThreadIDInGroupFlattened
	GSInstanceID
	OutputDepthGE
	OutputDepthLE
	CycleCounter
	OutputStencilRef
	InnerCoverage

	// FileCount is one more than the last file.
	FileCount
)

var fileNames = []string{
	"r", "v", "o", "x", "l", "d", "s", "t", "cb", "icb", "label", "vPrim", "oDepth", "null", "rasterizer",
	"oMask", "m", "fb", "ft", "fp", "fi", "fo", "vOutputControlPointID", "vForkInstanceID", "vJoinInstanceID",
	"vicp", "vocp", "vpc", "vDomain", "this", "u", "g", "vThreadID", "vThreadGroupID", "vThreadIDInGroup",
	"vCoverage", "vThreadIDInGroupFlattened", "vGSInstanceID", "oDepthGE", "oDepthLE", "vCycleCounter",
	"oStencilRef", "vInnerCoverage",
}

func (f File) String() string { return nameOf(fileNames, f) }

// A ReturnType is what one component of a resource reads as.
type ReturnType uint8

// The return types, in the format's order.
const (
	ReturnUnorm ReturnType = iota + 1
	ReturnSnorm
	ReturnSint
	ReturnUint
	ReturnFloat
	ReturnMixed
	ReturnDouble
	ReturnContinued
	ReturnUnused
)

var returnTypeNames = []string{"", "unorm", "snorm", "sint", "uint", "float", "mixed", "double", "continued", "unused"}

func (t ReturnType) String() string { return nameOf(returnTypeNames, t) }

// Controls of dcl_globalFlags.
const (
	RefactoringAllowed     = 1 << 0
	ForceEarlyDepthStencil = 1 << 2
)

// Controls of a UAV's declaration.
const (
	GloballyCoherent       = 1 << 5
	RasterizerOrdered      = 1 << 6
	OrderPreservingCounter = 1 << 12
)

// Controls of sync.
const (
	SyncThreads = 1 << iota
	SyncShared
	SyncUAVGroup
	SyncUAVGlobal
)

// Controls of resinfo. Those of sampleinfo are 0 for floats and 1 for integers.
const (
	ResinfoFloat = iota
	ResinfoReciprocal
	ResinfoUint
)

// ImmediateConstants is the class of custom data that holds the icb.
const ImmediateConstants = 3

// CustomDataClass returns what a block of custom data holds.
func (in *Inst) CustomDataClass() uint32 { return in.Token >> 11 }
