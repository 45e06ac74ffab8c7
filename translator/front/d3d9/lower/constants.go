package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/direct3d9"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/d3d9"
	"shadercache/translator/ir"
)

// How many float constants a device has, beyond which a relative index reads zeros.
const (
	vertexFloats   = 256
	pixelFloats    = 224
	softwareFloats = 8192
)

// constants holds the application's buffers, and the definitions that take precedence over them.
type constants struct {
	buffers     [direct3d9.StateBuffer + 1]uint32 // by register: 1 + its number in the IR
	definitions []*d3d9.Inst
	defined     [d3d9.FileCount][]int32 // by register: 1 + its index in definitions
}

var definedFiles = [d3d9.OpcodeCount]d3d9.File{d3d9.OpDef: d3d9.Float, d3d9.OpDefi: d3d9.Int, d3d9.OpDefb: d3d9.Bool}

func (c *constants) reset() {
	clear(c.buffers[:])
	c.definitions = c.definitions[:0]
	for _, file := range [...]d3d9.File{d3d9.Float, d3d9.Int, d3d9.Bool} {
		c.defined[file] = c.defined[file][:0]
	}
}

// define takes in a definition. It holds for the whole shader, and the last for a register wins.
func (l *lifter) define(in *d3d9.Inst) {
	l.expect(&in.Dst, definedFiles[in.Op])
	table := &l.defined[in.Dst.File]
	if missing := int(in.Dst.Number) + 1 - len(*table); missing > 0 {
		*table = append(*table, make([]int32, missing)...)
	}
	l.definitions = append(l.definitions, in)
	(*table)[in.Dst.Number] = int32(len(l.definitions))
}

func (l *lifter) definition(file d3d9.File, number uint16) *d3d9.Inst {
	if table := l.defined[file]; int(number) < len(table) && table[number] != 0 {
		return l.definitions[table[number]-1]
	}
	return nil
}

// buffer returns one of the client's buffers, and makes it at least so long.
func (l *lifter) buffer(register, rows uint32) ir.Value {
	if l.buffers[register] == 0 {
		r := ir.Resource{
			Binding: contract.Binding{Type: contract.UniformBuffer, Origin: contract.ConstantBuffer, Register: register, Count: 1},
			Float:   register == direct3d9.FloatConstants || register == direct3d9.StateBuffer,
		}
		if register == direct3d9.FloatConstants && l.floatRegisters() == softwareFloats { // no uniform buffer is that large
			r.Binding.Type, r.ReadOnly = contract.StorageBuffer, true
		}
		l.buffers[register] = 1 + l.d3d.AddResource(r)
	}
	number := l.buffers[register] - 1
	r := &l.b.Resources[number]
	r.Length = max(r.Length, rows)
	r.Binding.MinSize = r.Length * d3d.RowBytes
	return l.b.Handle(number, ir.None, 0)
}

func (l *lifter) row(register, row uint32) ir.Value {
	return l.b.LoadRow(l.buffer(register, row+1), l.b.U32(row), ir.Unchecked)
}

// state returns a row of the state buffer.
func (l *lifter) state(row uint32) vector {
	return l.d3d.Split(l.row(direct3d9.StateBuffer, row), maskXYZW)
}

func (l *lifter) intConstant(o *d3d9.Operand) vector {
	l.expect(o, d3d9.Int)
	if def := l.definition(d3d9.Int, o.Number); def != nil {
		return l.literal(def, ir.U32)
	}
	return l.d3d.Split(l.row(direct3d9.IntConstants, uint32(o.Number)), maskXYZ)
}

func (l *lifter) boolConstant(number uint16) ir.Value {
	if def := l.definition(d3d9.Bool, number); def != nil {
		return l.b.U32(def.Words[0])
	}
	return l.b.Extract(l.row(direct3d9.BoolConstants, uint32(number/4)), int(number%4))
}

func (l *lifter) literal(def *d3d9.Inst, t ir.Type) (v vector) {
	for c, word := range def.Words {
		v[c] = l.b.ConstOf(t, uint64(word))
	}
	return v
}

func (l *lifter) readFloatConstant(v *vector, o *d3d9.Operand, mask uint8) {
	b, row, def := &l.b, ir.None, l.definition(d3d9.Float, o.Number)
	if o.Relative {
		row = l.indexedFloats(l.index(o))
	} else if def == nil {
		row = l.floatRow(b.U32(uint32(o.Number)), uint32(o.Number)+1)
	}
	for rest := mask; rest != 0; rest &= rest - 1 {
		c := lowest(rest) & 3
		if row != ir.None {
			v[c] = b.Extract(row, int(o.Swizzle[c]))
		} else {
			v[c] = b.ConstOf(ir.F32, uint64(def.Words[o.Swizzle[c]&3]))
		}
		if l.isPixel1() {
			v[c] = l.clamp(v[c], 1)
		}
	}
}

// floatRegisters returns the size of the file. A shader that names a register past the hardware's
// is for a software device, whatever its version says.
func (l *lifter) floatRegisters() uint32 {
	hardware := vertexFloats
	if l.p.Stage == contract.Pixel {
		hardware = pixelFloats
	}
	if l.p.Version.IsSoftware() || l.floatCount > hardware {
		return softwareFloats
	}
	return uint32(hardware)
}

// floatRow reads a register whose number is below a limit.
func (l *lifter) floatRow(number ir.Value, limit uint32) ir.Value {
	b, buffer := &l.b, l.buffer(direct3d9.FloatConstants, limit)
	if l.floatRegisters() == softwareFloats {
		return b.Load(buffer, b.BinaryImm(ir.OpMul, number, 4), 4, ir.Unchecked)
	}
	return b.LoadRow(buffer, number, ir.Unchecked)
}

func (l *lifter) indexedFloats(number ir.Value) ir.Value {
	b, limit := &l.b, l.floatRegisters()
	row := l.floatRow(b.BinaryImm(ir.OpMinU, number, limit-1), limit)
	row = b.Select(b.BinaryImm(ir.OpLtU, number, limit), row, b.Zero(ir.F32.Vec(4)))
	for _, def := range l.definitions {
		l.step()
		if def.Op == d3d9.OpDef {
			value := l.literal(def, ir.F32)
			row = b.Select(b.BinaryImm(ir.OpEq, number, uint32(def.Dst.Number)), b.Vector(value[:]...), row)
		}
	}
	return row
}
