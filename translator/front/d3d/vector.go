package d3d

import (
	"math/bits"

	"shadercache/translator/ir"
)

// A Vector holds a value for some of a register's four components, or a formula's operands.
type Vector = [4]ir.Value

// Splat puts one value in all four components.
func Splat(v ir.Value) Vector { return Vector{v, v, v, v} }

const allComponents = 0b1111

// Split takes some components out of an IR vector. Those that it lacks are zero.
func (sh *Shader) Split(whole ir.Value, components uint8) (v Vector) {
	count := sh.b.Type(whole).Count()
	for rest := components; rest != 0; rest &= rest - 1 {
		if c := lowest(rest); c < count {
			v[c] = sh.b.Extract(whole, c)
		} else {
			v[c] = sh.b.U32(0)
		}
	}
	return v
}

// A set of components or registers is walked as: for rest := set; rest != 0; rest &= rest - 1.
func lowest[T uint8 | uint32](set T) int { return bits.TrailingZeros32(uint32(set)) }

func component(first ir.Var, register uint32, c int) ir.Var {
	return first + ir.Var(4*register) + ir.Var(c)
}

// lookUp returns a table's entry, or the zero value if it has none.
func lookUp[T any](table []T, id uint32) (found T) {
	if id < uint32(len(table)) {
		found = table[id]
	}
	return found
}
