// Package spvcheck tells a whole SPIR-V module from one that was cut short, or is no module.
//
// It is not a validator. It knows only the few instructions that frame a module, so that it
// accepts any version and extension. A cut inside an instruction leaves that instruction short.
// A cut between two leaves a function open, or takes away something that an earlier instruction
// refers to: entry points, names and decorations all come before the code. The one cut that
// passes is one that drops only what nothing refers to, and what it leaves is a whole module.
package spvcheck

import (
	"encoding/binary"
	"errors"
	"fmt"
)

const (
	magic      = 0x07230203
	wordSize   = 4
	headerSize = 5 * wordSize
)

const (
	opName                            = 5
	opMemoryModel                     = 14
	opEntryPoint                      = 15
	opFunction                        = 54
	opFunctionEnd                     = 56
	opFunctionCall                    = 57
	opDecorate                        = 71
	opGraphEntryPointARM              = 4182
	opGraphARM                        = 4183
	opGraphEndARM                     = 4186
	opCooperativeMatrixReduceNV       = 5366
	opCooperativeMatrixPerElementOpNV = 5369
)

var le = binary.LittleEndian

// Check returns an error unless module is a whole SPIR-V module with an entry point, in the
// little-endian form that Vulkan takes. Its time and memory are linear in the module's size.
func Check(module []byte) error {
	switch {
	case len(module) < wordSize || le.Uint32(module) != magic:
		return errors.New("it does not start as SPIR-V")
	case len(module) < headerSize:
		return errors.New("it ends inside its header")
	case len(module)%wordSize != 0:
		return errors.New("it ends inside a word")
	}
	o := outline{bodies: map[uint32]bool{}}
	for at := headerSize; at < len(module); {
		size := wordSize * int(le.Uint16(module[at+2:]))
		if size == 0 {
			return fmt.Errorf("the instruction at byte %d has no length", at)
		}
		if size > len(module)-at {
			return fmt.Errorf("it ends inside the instruction at byte %d", at)
		}
		if err := o.add(module[at : at+size]); err != nil {
			return fmt.Errorf("at byte %d, %w", at, err)
		}
		at += size
	}
	return o.finish()
}

type instruction []byte

func (i instruction) opcode() uint16 { return le.Uint16(i) }

// word returns 0, which is no id, past the end of the instruction.
func (i instruction) word(n int) uint32 {
	if n*wordSize >= len(i) {
		return 0
	}
	return le.Uint32(i[n*wordSize:])
}

// An outline is what the instructions so far define, and what they promise. A body is a
// function, or a graph of SPV_ARM_graph.
type outline struct {
	hasMemoryModel, hasEntryPoint bool
	inBody                        bool

	bodies map[uint32]bool
	called []uint32 // entry points included

	annotated []uint32 // ids with a name or a decoration
	// results has the first two operands of every other instruction. Whatever the opcode, a
	// result id is one of those.
	results []uint32
}

func (o *outline) add(inst instruction) error {
	switch inst.opcode() {
	case opName, opDecorate:
		o.annotated = append(o.annotated, inst.word(1))
		return nil
	case opMemoryModel:
		o.hasMemoryModel = true
	case opEntryPoint:
		o.hasEntryPoint = true
		o.called = append(o.called, inst.word(2))
	case opGraphEntryPointARM:
		o.hasEntryPoint = true
		o.called = append(o.called, inst.word(1))
	case opFunctionCall:
		o.called = append(o.called, inst.word(3))
	case opCooperativeMatrixPerElementOpNV:
		o.called = append(o.called, inst.word(4))
	case opCooperativeMatrixReduceNV:
		o.called = append(o.called, inst.word(5))
	case opFunction, opGraphARM:
		if o.inBody {
			return errors.New("a function starts inside another")
		}
		o.inBody = true
		o.bodies[inst.word(2)] = true
	case opFunctionEnd, opGraphEndARM:
		if !o.inBody {
			return errors.New("a function ends that never started")
		}
		o.inBody = false
	}
	o.results = append(o.results, inst.word(1), inst.word(2))
	return nil
}

func (o *outline) finish() error {
	switch {
	case o.inBody:
		return errors.New("it ends inside a function")
	case !o.hasMemoryModel:
		return errors.New("it has no memory model")
	case !o.hasEntryPoint:
		return errors.New("it has no entry point")
	}
	for _, id := range o.called {
		if !o.bodies[id] {
			return fmt.Errorf("it lacks the function %%%d", id)
		}
	}
	appears := make(map[uint32]bool, len(o.annotated))
	for _, id := range o.annotated {
		appears[id] = false
	}
	for _, id := range o.results {
		if _, wanted := appears[id]; wanted {
			appears[id] = true
		}
	}
	for _, id := range o.annotated {
		if !appears[id] {
			return fmt.Errorf("it names or decorates %%%d, and does not define it", id)
		}
	}
	return nil
}
