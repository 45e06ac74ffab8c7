package lower

import (
	"math/bits"

	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

const (
	// maxTemps is four times what Direct3D allows, for r# and for each x#.
	maxTemps     = 16384
	maxTableRows = 4096
)

// registers says which of the builder's variables and arrays stand for the registers.
type registers struct {
	temps     ir.Var // the first of four to a register
	tempCount uint32

	// indexed holds, by file, the registers in this phase's index ranges.
	indexed [dxbc.FileCount]uint32

	arrays    []indexableTemp
	constants constantTable
}

// An indexableTemp is an array for each component, which lets a driver drop the unused
// ones. Each has a spare last word that takes the stores out of bounds.
type indexableTemp struct {
	firstResource uint32
	length        uint32 // zero if it is not declared
}

// constantTable is the icb. It has a last row of zeros for reads out of bounds.
type constantTable struct {
	resource uint32
	declared bool
}

func (r *registers) reset() { *r = registers{arrays: r.arrays[:0]} }

// allocateTemps goes by the registers in use. Windows takes no notice of dcl_temps, and tools
// that patch shaders, such as ENB, leave it too low.
func (l *Lifter) allocateTemps() {
	l.tempCount = uint32(min(l.p.Temps(), maxTemps))
	l.temps = l.b.NewVars(4 * int(l.tempCount))
}

func (l *Lifter) declareIndexableTemp(id, length uint32) {
	if length > maxTemps {
		l.d3d.Refuse(contract.TooLarge, "an array of more than %d registers", maxTemps)
	}
	*entry(l, &l.arrays, id) = indexableTemp{uint32(len(l.b.Resources)), max(length, 1)}
	for range 4 {
		l.d3d.AddResource(ir.Resource{Space: ir.Private, Length: max(length, 1) + 1, Float: true})
	}
}

func (l *Lifter) declareImmediateConstants(in *dxbc.Inst) {
	switch {
	case l.constants.declared || in.Words%4 != 0:
		l.d3d.Malformed("there can be one immediate constant buffer, of whole rows")
	case in.Words/4 > maxTableRows:
		l.d3d.Refuse(contract.TooLarge, "an immediate constant buffer of more than %d rows", maxTableRows)
	}
	table := ir.Resource{Space: ir.Table, Start: uint32(len(l.b.Data)), Length: in.Words/4 + 1}
	for i := range int(in.Words) {
		l.b.Data = append(l.b.Data, l.p.Word(in, i))
	}
	l.b.Data = append(l.b.Data, 0, 0, 0, 0)
	l.constants = constantTable{l.d3d.AddResource(table), true}
}

func (l *Lifter) declareIndexRange(o *dxbc.Operand, count uint32) {
	first := l.d3d.InRange("the first register", o.Values[max(o.Indices, 1)-1], 0, d3d.IORegisters-1)
	l.d3d.InRange("the register count", count, 0, d3d.IORegisters-first)
	l.indexed[sameFile(o.File)] |= uint32(1<<uint64(count)-1) << first
}

// sameFile gives the two names of a stage's input vertices one number.
func sameFile(f dxbc.File) dxbc.File {
	if f == dxbc.InputControlPoint {
		return dxbc.Input
	}
	return f
}

// candidates returns the registers that a relative index into a file may reach.
func (l *Lifter) candidates(file dxbc.File) uint32 {
	if set := l.indexed[sameFile(file)]; set != 0 {
		return set
	}
	return 1<<d3d.IORegisters - 1
}

// These become refusals in Lift. A call to refuse would keep temp, the most used function
// here, from being inlined.
var (
	errIndexedTemp  = contract.Refuse(contract.Malformed, 0, "", "an r register cannot be indexed")
	errTooManyTemps = contract.Refuse(contract.TooLarge, 0, "", "more than %d temporary registers", maxTemps)
)

// temp returns the variable of an r# register's first component.
func (l *Lifter) temp(o *dxbc.Operand) ir.Var {
	if o.IsRelative(0) {
		panic(errIndexedTemp)
	}
	if o.Values[0] >= maxTemps {
		panic(errTooManyTemps)
	}
	return l.temps + ir.Var(4*o.Values[0])
}

// arrayElement returns an x# operand's array, whether its index is in bounds, and the
// index to use.
func (l *Lifter) arrayElement(o *dxbc.Operand) (array indexableTemp, inBounds, index ir.Value) {
	if array = lookUp(l.arrays, o.Values[0]); array.length == 0 {
		l.d3d.Malformed("it uses an x register that is not declared")
	}
	index = l.index(o, 1)
	return array, l.b.BinaryImm(ir.OpLtU, index, array.length), l.b.BinaryImm(ir.OpMinU, index, array.length)
}

func (l *Lifter) readArray(o *dxbc.Operand, components uint8) (v vector) {
	b := &l.b
	array, inBounds, index := l.arrayElement(o)
	for rest := components; rest != 0; rest &= rest - 1 {
		c := lowest(rest)
		v[c] = b.Select(inBounds, b.Load(b.Handle(array.firstResource+uint32(c), ir.None, 0), index, 1, ir.Unchecked), b.F32(0))
	}
	return v
}

func (l *Lifter) readImmediateConstants(o *dxbc.Operand, components uint8) (v vector) {
	if !l.constants.declared {
		l.d3d.Malformed("there is no immediate constant buffer")
	}
	b := &l.b
	table := &b.Resources[l.constants.resource]
	row := b.BinaryImm(ir.OpMinU, l.index(o, 0), table.Length-1)
	if known, ok := b.Const(row); ok {
		for c, word := range b.Data[table.Start+4*uint32(known):][:4] {
			v[c] = b.U32(word)
		}
		return v
	}
	return l.d3d.Split(b.LoadRow(b.Handle(l.constants.resource, ir.None, 0), row, ir.Unchecked), components)
}

// A set of components or registers is walked as: for rest := set; rest != 0; rest &= rest - 1.
func lowest[T uint8 | uint32](set T) int { return bits.TrailingZeros32(uint32(set)) }
