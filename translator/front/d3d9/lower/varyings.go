package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/d3d9"
	"shadercache/translator/ir"
)

// Stages meet by semantic, and are translated apart. Each semantic that exists before Shader Model
// 3 has a fixed location, so those stages fit as they are. Any other takes a location that its own
// shader has free, and linking moves a pixel shader's input to where the vertex shader has it.
//
// No specialisation constant can change how an input is interpolated. So the two colours travel
// twice, once without interpolation, and the pixel shader chooses. A driver drops the other copy.

// The fixed locations. TEXCOORD0 to TEXCOORD7 come first.
const (
	colorLocation     = texCoordRegisters
	flatColorLocation = colorLocation + colorRegisters
	fogLocation       = flatColorLocation + colorRegisters
	fixedLocations    = fogLocation + 1

	guaranteedLocations = 16
	maxLocations        = 32
)

const flatColorName = "FLATCOLOR"

var fogSemantic = d3d9.Semantic{Usage: d3d9.Fog}

func color(index int) d3d9.Semantic { return d3d9.Semantic{Usage: d3d9.Color, Index: uint8(index)} }

func texCoord(index int) d3d9.Semantic {
	return d3d9.Semantic{Usage: d3d9.TexCoord, Index: uint8(index)}
}

func hasFlatCopy(s d3d9.Semantic) bool { return s.Usage == d3d9.Color && s.Index < colorRegisters }

func fixedLocation(s d3d9.Semantic) (location uint32, ok bool) {
	switch {
	case s.Usage == d3d9.TexCoord && s.Index < texCoordRegisters:
		return uint32(s.Index), true
	case hasFlatCopy(s):
		return colorLocation + uint32(s.Index), true
	}
	return fogLocation, s == fogSemantic
}

// locations is the set of those that a stage has given out or must keep.
type locations uint32

func reserveLocations(declared []declaration) (taken locations) {
	for _, d := range declared {
		if location, ok := fixedLocation(d.Semantic); ok {
			taken |= 1 << location
		}
		if hasFlatCopy(d.Semantic) {
			taken |= 1 << (flatColorLocation + d.Index)
		}
	}
	return taken
}

// locate returns a semantic's location. Past the fixed ones, it stays within those that every
// device has for as long as it can.
func (l *lifter) locate(s d3d9.Semantic, taken *locations) uint32 {
	if location, ok := fixedLocation(s); ok {
		return location
	}
	for location := range uint32(maxLocations) {
		if location < guaranteedLocations {
			location = (fixedLocations + location) % guaranteedLocations
		}
		if *taken>>location&1 == 0 {
			*taken |= 1 << location
			return location
		}
	}
	l.d3d.Refuse(contract.Unsupported, "its semantics need more than %d locations", maxLocations)
	return 0
}

// addPort adds a vector of floats to the interface, and lists it in reflection.
func (l *lifter) addPort(p ir.Port, semantic string, index uint8, register int, mask uint8) uint32 {
	p.Type = ir.F32.Vec(4)
	port := l.b.AddPort(p)
	l.list(port, semantic, index, register, mask)
	return port
}

func (l *lifter) list(port uint32, semantic string, index uint8, register int, mask uint8) {
	p := &l.b.Ports[port]
	v := contract.Variable{
		Semantic: semantic, SemanticIndex: uint32(index), Register: int32(register), Mask: mask, Type: contract.Float,
		Location: int32(p.Location), Builtin: p.Builtin, Interpolation: p.Interpolation,
	}
	if p.Builtin != contract.NoBuiltin {
		v.Location = contract.NoLocation
	}
	l.b.Elements = append(l.b.Elements, ir.Element{Variable: v, Port: port})
}

// noRegister is in reflection for what has no register with a number.
const noRegister = -1
