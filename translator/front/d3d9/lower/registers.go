package lower

import (
	"math/bits"

	"shadercache/translator/contract"
	"shadercache/translator/front/d3d9"
	"shadercache/translator/ir"
)

const (
	maxInterfaceRegisters = 16 // v#, or o#
	texCoordRegisters     = 8
	colorRegisters        = 2
	targetRegisters       = 4
	anyNumber             = 2048 // all that a token can hold
)

// How many registers each file has. That is the most of any version, the software ones included:
// what a device refuses for its own lack of registers is not our concern.
var (
	vertexFileSizes = [d3d9.FileCount]int{
		d3d9.Temp: anyNumber, d3d9.Input: maxInterfaceRegisters, d3d9.Float: softwareFloats, d3d9.Int: anyNumber, d3d9.Bool: anyNumber,
		d3d9.Address: 1, d3d9.LoopCounter: 1, d3d9.Predicate: 1, d3d9.Label: anyNumber, d3d9.Sampler: 4,
		d3d9.RasterOutput: 3, d3d9.ColorOutput: colorRegisters, d3d9.Output: maxInterfaceRegisters,
	}
	pixelFileSizes = [d3d9.FileCount]int{
		d3d9.Temp: anyNumber, d3d9.Input: maxInterfaceRegisters, d3d9.Float: softwareFloats, d3d9.Int: anyNumber, d3d9.Bool: anyNumber,
		d3d9.Texture: texCoordRegisters, d3d9.LoopCounter: 1, d3d9.Predicate: 1, d3d9.Label: anyNumber, d3d9.Sampler: 16,
		d3d9.Misc: 2, d3d9.Target: targetRegisters, d3d9.DepthOutput: 1,
	}
)

func (l *lifter) sizeFiles() [d3d9.FileCount]int {
	sizes := pixelFileSizes
	if l.p.Stage == contract.Vertex {
		sizes = vertexFileSizes
	}
	switch {
	case l.p.Version >= d3d9.Version30:
		sizes[d3d9.Texture], sizes[d3d9.RasterOutput], sizes[d3d9.ColorOutput] = 0, 0, 0
	case l.p.Stage == contract.Vertex:
		sizes[d3d9.Output] = texCoordRegisters
	case l.isPixel1():
		sizes[d3d9.Input], sizes[d3d9.Target], sizes[d3d9.DepthOutput] = colorRegisters, 0, 0
	default:
		sizes[d3d9.Input] = colorRegisters
	}
	return sizes
}

// registers says what stands for each register.
type registers struct {
	// firstVar has, for each file that can be written, the first of four variables to a register.
	// They hold floats, but integers for a0 and masks for p0.
	firstVar [d3d9.FileCount]ir.Var
	varCount int

	inputValues [maxInterfaceRegisters]vector
	texCoords   [texCoordRegisters]vector
	misc        [2]vector
}

func (l *lifter) allocateRegisters() {
	allocate := func(file d3d9.File, count int) {
		l.firstVar[file] = l.b.NewVars(4 * count)
		l.varCount = int(l.firstVar[file]) + 4*count
	}
	allocate(d3d9.Temp, max(l.tempCount, 1))
	allocate(d3d9.Predicate, 1)
	files := []d3d9.File{d3d9.Address, d3d9.RasterOutput, d3d9.ColorOutput, d3d9.Output}
	if l.isPixel11() {
		files = []d3d9.File{d3d9.Texture}
	} else if l.p.Stage == contract.Pixel {
		files = []d3d9.File{d3d9.Target, d3d9.DepthOutput}
	}
	for _, file := range files {
		allocate(file, l.fileSizes[file])
	}
}

// variable returns the first of a register's four variables.
func (l *lifter) variable(file d3d9.File, number uint16) ir.Var {
	return l.firstVar[file] + 4*ir.Var(number)
}

// floats returns what a register that can be written holds. A component that never was is zero.
func (l *lifter) floats(file d3d9.File, number uint16) (v vector) {
	l.b.GetFour(&v, l.variable(file, number), &[4]uint8{0, 1, 2, 3})
	for c := range v {
		v[c] = l.b.As(ir.F32, v[c])
	}
	return v
}

// A set of components or registers is walked as: for rest := set; rest != 0; rest &= rest - 1.
func lowest[T uint8 | uint32](set T) int { return bits.TrailingZeros32(uint32(set)) }
