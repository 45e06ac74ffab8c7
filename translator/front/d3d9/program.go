// Package d3d9 decodes and disassembles Direct3D 8 and 9 bytecode, Shader Model 1 to 3, by
// Microsoft's "Shader Code Format". It checks that the tokens are well formed; what they mean is
// the lifter's concern.
package d3d9

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"shadercache/translator/contract"
)

// A Program is a decoded shader. It keeps its memory from one Decode to the next.
type Program struct {
	Stage   contract.Stage
	Version Version
	Insts   []Inst // without comments
}

// InstAt returns the instruction that starts at a byte offset, or nil.
func (p *Program) InstAt(offset int) *Inst {
	i, found := slices.BinarySearchFunc(p.Insts, offset, func(in Inst, offset int) int { return cmp.Compare(int(in.Offset), offset) })
	if !found {
		return nil
	}
	return &p.Insts[i]
}

// A Version has the major number in its high byte and the minor in its low.
type Version uint16

// The versions at which a rule changes.
const (
	Version14 Version = 0x104
	Version20 Version = 0x200
	Version30 Version = 0x300

	version2x     Version = 0x201
	softwareMinor Version = 0xff
)

// IsSoftware reports whether the shader is for a software device, which has more registers.
func (v Version) IsSoftware() bool { return v&0xff == softwareMinor }

func (v Version) String() string {
	switch {
	case v.IsSoftware():
		return fmt.Sprintf("%d_sw", v>>8)
	case v == version2x:
		return "2_x"
	}
	return fmt.Sprintf("%d_%d", v>>8, v&0xff)
}

// An Inst is an instruction, a declaration or a constant's definition.
type Inst struct {
	Offset  uint32
	Op      Opcode
	Control uint8 // a Comparison, or texld's Projects or Biases

	Coissued   bool // it runs together with the one before
	Predicated bool
	Sources    uint8

	Dst, Predicate Operand
	Src            [4]Operand
	Words          [4]uint32 // a constant's value, or a declaration's token
}

// The controls of texld.
const (
	Projects = 1
	Biases   = 2
)

// A Comparison is the control of ifc, breakc and setp.
type Comparison uint8

// The comparisons.
const (
	Greater Comparison = iota + 1
	Equal
	GreaterEqual
	Less
	NotEqual
	LessEqual
)

var comparisonNames = []string{"", "gt", "eq", "ge", "lt", "ne", "le"}

func (c Comparison) String() string { return nameOf(comparisonNames, c) }

// Semantic returns what a declaration says that an input or an output is for.
func (in *Inst) Semantic() Semantic {
	return Semantic{Usage(in.Words[0] & 0x1f), uint8(in.Words[0] >> 16 & 0xf)}
}

// TextureType returns what a declaration says that a sampler reads.
func (in *Inst) TextureType() TextureType { return TextureType(in.Words[0] >> 27 & 0xf) }

// A Semantic is how stages, and a vertex declaration, name a value.
type Semantic struct {
	Usage Usage
	Index uint8
}

// A Usage is a D3DDECLUSAGE.
type Usage uint8

// The usages that the pipeline gives a meaning, and one more than the last.
const (
	Position   Usage = 0
	PointSize  Usage = 4
	TexCoord   Usage = 5
	Color      Usage = 10
	Fog        Usage = 11
	UsageCount Usage = 14
)

var usageNames = []string{
	"POSITION", "BLENDWEIGHT", "BLENDINDICES", "NORMAL", "PSIZE", "TEXCOORD", "TANGENT", "BINORMAL",
	"TESSFACTOR", "POSITIONT", "COLOR", "FOG", "DEPTH", "SAMPLE",
}

func (u Usage) String() string { return nameOf(usageNames, u) }

// A TextureType is a D3DSAMPLER_TEXTURE_TYPE.
type TextureType uint8

// The texture types. Direct3D 9 has no textures of one dimension, and reads those as flat ones.
const (
	UnknownTexture TextureType = iota
	Texture1D
	Texture2D
	TextureCube
	TextureVolume
)

var textureTypeNames = []string{"unknown", "1d", "2d", "cube", "volume"}

func (t TextureType) String() string { return nameOf(textureTypeNames, t) }

// An Operand is a register.
type Operand struct {
	File   File
	Number uint16

	// With Relative, a component of a0, or else aL, is added to the number.
	Relative       bool
	IndexFile      File
	IndexComponent uint8

	// Of a source.
	Swizzle  [4]uint8
	Modifier Modifier

	// Of a destination.
	Mask  uint8
	Flags ResultFlags
	Shift int8 // the result is multiplied by two to this power
}

// ResultFlags are the modifiers of a destination.
type ResultFlags uint8

// The flags.
const (
	Saturate ResultFlags = 1 << iota
	PartialPrecision
	Centroid
)

// A File is a kind of register.
type File uint8

// The files, by the format's numbers but for Texture.
const (
	Temp File = iota
	Input
	Float
	Address
	RasterOutput // oPos, oFog and oPts
	ColorOutput  // a vertex shader's oD#
	Output       // oT#, or from vs_3_0 on o#
	Int
	Target // oC#
	DepthOutput
	Sampler
	float2048 // these three continue Float
	float4096
	float6144
	Bool
	LoopCounter
	halfTemp // never used
	Misc     // vPos and vFace
	Label
	Predicate
	Texture // what a pixel shader means by Address's number

	// FileCount is one more than the last file.
	FileCount
)

// The registers of RasterOutput and of Misc.
const (
	OutPosition, OutFog, OutPointSize = 0, 1, 2
	InPosition, InFace                = 0, 1
)

// A Modifier changes a source as it is read.
type Modifier uint8

// The modifiers.
const (
	Plain Modifier = iota
	Negated
	Biased
	BiasedNegated
	Signed // biased, then doubled
	SignedNegated
	Complemented
	Doubled
	DoubledNegated
	OverZ
	OverW
	Absolute
	AbsoluteNegated
	Not

	// ModifierCount is one more than the last modifier.
	ModifierCount
)

func nameOf[T ~uint8](names []string, value T) string {
	if int(value) < len(names) {
		return names[value]
	}
	return "unknown" + strconv.Itoa(int(value))
}
