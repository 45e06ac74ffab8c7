package irtest

import (
	"errors"
	"fmt"
	"math/bits"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

func truth(holds bool) uint32 {
	if holds {
		return 1
	}
	return 0
}

var arithmetic = map[ir.Op]func(x, y, z uint32) uint32{
	ir.OpBitcast:  func(x, _, _ uint32) uint32 { return x },
	ir.OpSelect:   func(x, y, z uint32) uint32 { return y&-x | z&(x-1) },
	ir.OpAnd:      func(x, y, _ uint32) uint32 { return x & y },
	ir.OpOr:       func(x, y, _ uint32) uint32 { return x | y },
	ir.OpXor:      func(x, y, _ uint32) uint32 { return x ^ y },
	ir.OpNot:      func(x, _, _ uint32) uint32 { return ^x },
	ir.OpAdd:      func(x, y, _ uint32) uint32 { return x + y },
	ir.OpSub:      func(x, y, _ uint32) uint32 { return x - y },
	ir.OpMul:      func(x, y, _ uint32) uint32 { return x * y },
	ir.OpNeg:      func(x, _, _ uint32) uint32 { return -x },
	ir.OpMinU:     func(x, y, _ uint32) uint32 { return min(x, y) },
	ir.OpMaxU:     func(x, y, _ uint32) uint32 { return max(x, y) },
	ir.OpMaxS:     func(x, y, _ uint32) uint32 { return uint32(max(int32(x), int32(y))) },
	ir.OpShl:      func(x, y, _ uint32) uint32 { return x << y },
	ir.OpShrU:     func(x, y, _ uint32) uint32 { return x >> y },
	ir.OpBitsU:    func(x, y, z uint32) uint32 { return x >> y & (1<<z - 1) },
	ir.OpBitCount: func(x, _, _ uint32) uint32 { return uint32(bits.OnesCount32(x)) },
	ir.OpFindLSB:  func(x, _, _ uint32) uint32 { return uint32(bits.Len32(x&-x) - 1) },
	ir.OpEq:       func(x, y, _ uint32) uint32 { return truth(x == y) },
	ir.OpNe:       func(x, y, _ uint32) uint32 { return truth(x != y) },
	ir.OpLtU:      func(x, y, _ uint32) uint32 { return truth(x < y) },
	ir.OpGeU:      func(x, y, _ uint32) uint32 { return truth(x >= y) },
	ir.OpLtS:      func(x, y, _ uint32) uint32 { return truth(int32(x) < int32(y)) },
	ir.OpGeS:      func(x, y, _ uint32) uint32 { return truth(int32(x) >= int32(y)) },
}

var atomics = map[ir.Op]ir.Op{ir.OpAtomicAdd: ir.OpAdd, ir.OpAtomicAnd: ir.OpAnd, ir.OpAtomicOr: ir.OpOr}

// execute computes for the inactive invocations too, which no one reads: a value leaves its construct only through a phi.
func (m *Machine) execute(v ir.Value) {
	in := &m.f.Insts[v]
	first, second, third := in.Operands()
	x, y, z, result := m.values[first][0], m.values[second][0], m.values[third][0], m.values[v][0]
	zeros := m.values[ir.None][0]
	if apply := arithmetic[in.Op]; apply != nil {
		kept := ^uint32(0)
		if in.Type == ir.Bool {
			kept = 1
		}
		for i := range result {
			result[i] = apply(x[i], y[i], z[i]) & kept
		}
		return
	}
	switch in.Op {
	case ir.OpHandle:
	case ir.OpVector:
		for n, part := range m.f.Args(v) {
			m.values[v][n] = m.values[part][0]
		}
	case ir.OpExtract:
		copy(result, m.values[first][in.Imm()])
	case ir.OpSpecConst:
		clear(result) // nothing is specialised
	case ir.OpLoadRow:
		clear(zeros)
		m.values[v] = [4]column{zeros, zeros, zeros, zeros}
	case ir.OpInput:
		m.input(v, m.f.Ports[in.Imm()].Builtin)
	case ir.OpLength:
		m.fill(v, func(int) uint32 { return uint32(len(m.buffer)) })
	case ir.OpLoad, ir.OpStore, ir.OpAtomicAdd, ir.OpAtomicAnd, ir.OpAtomicOr:
		m.access(in.Op, m.f.Insts[first].Imm(), y, z, result)
	case ir.OpBarrier:
		if in.Flags&ir.WaitForGroup != 0 {
			m.requireEveryone("a barrier")
			for _, words := range m.touched {
				clear(words)
			}
		}
	case ir.OpQuadBroadcast:
		m.requireEveryone("a quad operation")
		m.fill(v, func(i int) uint32 { return x[i&^3|int(in.Imm())] })
	default:
		m.err = fmt.Errorf("%v is not interpreted", in.Op)
	}
}

func (m *Machine) requireEveryone(what string) {
	if m.active != m.everyone {
		m.err = fmt.Errorf("only some invocations reach %s", what)
	}
}

// input takes the group to be the first, and a row, and none of a quad to be a helper.
func (m *Machine) input(v ir.Value, which contract.Builtin) {
	zeros := make(column, m.size)
	m.values[v][1], m.values[v][2], m.values[v][3] = zeros, zeros, zeros
	switch which {
	case contract.LocalInvocationID, contract.LocalInvocationIndex, contract.SubgroupInvocationID:
		m.fill(v, func(i int) uint32 { return uint32(i) })
	case contract.WorkgroupID, contract.HelperInvocation:
		clear(m.values[v][0])
	default:
		m.err = fmt.Errorf("the input %v is not interpreted", which)
	}
}

func (m *Machine) access(op ir.Op, resource uint32, addresses, operands, results column) {
	memory := m.buffer
	if r := &m.f.Resources[resource]; r.Space == ir.Shared {
		if m.shared[resource] == nil {
			m.shared[resource], m.touched[resource] = make([]uint32, r.Length), make([]accesses, r.Length)
		}
		memory = m.shared[resource]
	}
	touched, update := m.touched[resource], arithmetic[atomics[op]]
	for i := range m.active.all {
		at := addresses[i]
		if int(at) >= len(memory) {
			m.err = fmt.Errorf("word %d is out of bounds", at)
			return
		}
		if touched != nil && touched[at].races(op, i) {
			m.err = errors.New("invocations race in shared memory")
		}
		results[i] = memory[at]
		if op == ir.OpStore {
			memory[at] = operands[i]
		} else if op != ir.OpLoad {
			memory[at] = update(memory[at], operands[i], 0)
		}
	}
}

// races records an access, and reports whether its order with another invocation's matters.
func (a *accesses) races(op ir.Op, invocation int) bool {
	var self group
	self[invocation/64] = 1 << (invocation % 64)
	own, others := &a.atomics, a.writers.with(a.readers)
	switch op {
	case ir.OpLoad:
		own, others = &a.readers, a.writers.with(a.atomics)
	case ir.OpStore:
		own, others = &a.writers, others.with(a.atomics)
	}
	*own = own.with(self)
	return others.without(self) != group{}
}
